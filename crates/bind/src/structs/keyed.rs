//! Members that depend on another: a list on its count, and a union on its tag.
//!
//! `#[by(other)]` before the member names that other one.

use std::fmt::{self, Debug};

use super::{Member, Place, PointerFields, Union, Visit};
use crate::args::value::new_object;
use crate::args::{Count, Create, Param, Succeeded};
use crate::error::Result;
use crate::jvm::{Absent, Class, NewArray, Obj, Objects, Ref};
use crate::memory::{Plain, Scratch};

/// The address of a list, which Java has as an array. Only `load` or CUDA makes it other than null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Listed<T, const READ: bool>(*mut T);

/// An input, or a member of an output. With a count of 0 it may be null.
pub type Items<T> = Listed<T, true>;
/// A list of CUDA's own, which it names in a struct that is otherwise an input.
pub type CudaItems<T> = Listed<T, false>;

#[allow(unsafe_code)]
// SAFETY: a raw pointer.
unsafe impl<T: Plain, const READ: bool> Plain for Listed<T, READ> {}

impl<T> Items<T> {
    /// # Safety
    /// The list outlives the struct that this goes into, and its length is that struct's count.
    #[allow(unsafe_code)]
    pub unsafe fn borrowed(list: &mut [T]) -> Self {
        Self(if list.is_empty() { std::ptr::null_mut() } else { list.as_mut_ptr() })
    }
}

impl<T: Create<Class: Class>, const READ: bool> Listed<T, READ> {
    /// The count must be the one that belongs to the list, and the call just over.
    #[allow(unsafe_code)]
    fn items(&self, count: usize) -> impl ExactSizeIterator<Item = T> {
        let indexes = 0..if self.0.is_null() { 0 } else { count };
        // SAFETY: the address is that of our own block, which the argument still holds, or one that
        // CUDA has just given. Either has this many items.
        indexes.map(|index| unsafe { self.0.add(index).read_unaligned() })
    }

    pub(crate) fn to_java<'a>(
        self,
        count: usize,
        at: Param<'a>,
        done: &Succeeded,
    ) -> Result<Obj<'a, Objects<T::Class>>> {
        let items = self.items(count);
        let array = Objects::<T::Class>::new(at.jvm, items.len())?;
        for (index, item) in items.enumerate() {
            array.set_element(index, Some(&new_object(&item, at, done)?))?;
        }
        Ok(array)
    }
}

impl<T: Create<Class: Class>, const READ: bool> Member for Listed<T, READ> {
    type Java = Ref<Objects<T::Class>>;
    const HAS_POINTERS: bool = READ;

    fn load<'a, C: Class>(
        &mut self,
        of: Place<'_, 'a, C, Self::Java>,
        fields: &mut PointerFields<'a>,
    ) -> Result {
        if !READ || of.key == 0 {
            return Ok(());
        }
        let array = of.at.require(of.get()?)?;
        let mut items = Scratch::<T>::zeroed(Count::from(of.key).within(array.length(), of.at)?)?;
        for (index, item) in items.iter_mut().enumerate() {
            item.load(&of.at.require(array.element(index)?)?, of.at, fields)?;
        }
        self.0 = items.start();
        fields.lists.push(Box::new(items));
        Ok(())
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        of.set(Some(&self.to_java(of.key as usize, of.at, done)?), done)
    }
    fn answer<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        if !READ {
            return self.store(of, done);
        }
        self.items(of.key as usize).enumerate().try_for_each(|(index, item)| {
            let element = of.at.require(of.get()?)?.element(index)?;
            item.answer(&of.at.require(element)?, of.at, done)
        })
    }
}

impl<T, const READ: bool> Debug for Listed<T, READ> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn visit<'a, U: Union>(
    union: &mut U,
    tag: i64,
    visit: Visit<'_, 'a>,
    object: &Obj<'a, U::Class>,
    at: Param<'a>,
) -> Result {
    if matches!(visit, Visit::Load(_)) && !U::TAGS.contains(&(tag as i32)) {
        return Err(at.refuse(format_args!("needs a kind among {:?}, but has {tag}", U::TAGS)));
    }
    union.visit(tag as i32, visit, object, at)
}

macro_rules! unions {
    ($($(#[$doc:meta])* $name:ident: $java:ty, |$of:ident| $object:expr, $at:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        #[repr(transparent)]
        pub struct $name<U>(pub U);

        #[allow(unsafe_code)]
        // SAFETY: transparent over plain data.
        unsafe impl<U: Plain> Plain for $name<U> {}

        impl<U: Union> Member for $name<U> {
            type Java = $java;
            const HAS_POINTERS: bool = U::HAS_POINTERS;

            fn load<'a, C: Class>(
                &mut self,
                $of: Place<'_, 'a, C, Self::Java>,
                fields: &mut PointerFields<'a>,
            ) -> Result {
                visit(&mut self.0, $of.key, Visit::Load(fields), $object, $at)
            }
            fn store<C: Class>(&self, $of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
                visit(&mut { self.0 }, $of.key, Visit::Store(done), $object, $at)
            }
            fn answer<C: Class>(&self, $of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
                visit(&mut { self.0 }, $of.key, Visit::Answer(done), $object, $at)
            }
        }
    )*};
}

unions! {
    /// A union that is an object of its own in Java.
    Chosen: Ref<U::Class>, |of| &of.at.require(of.get()?)?, of.at;
    /// A union without a name, whose members are fields of the struct around it.
    Inline: Absent, |of| of.owner.downcast()?.expect("the struct's own class"), of.around;
}
