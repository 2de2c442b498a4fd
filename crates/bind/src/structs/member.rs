//! Structs: one list of members gives the C layout, and the way to and from the Java object.

use std::fmt::{self, Debug};
use std::marker::PhantomData;

use super::PointerFields;
use crate::args::value::new_object;
use crate::args::{Create, Param, Succeeded, Value};
use crate::error::{Exception, Result};
use crate::jvm::{Absent, Array, Class, Element, Extends, Field, Obj, Ref, Type};
use crate::memory::Plain;

/// A member of a C struct, and the kind of Java field that holds it.
pub trait Member: Plain + Debug {
    type Java: Type;
    /// See `Value::HAS_POINTERS`.
    const HAS_POINTERS: bool = false;

    fn load<'a, C: Class>(
        &mut self,
        of: Place<'_, 'a, C, Self::Java>,
        fields: &mut PointerFields<'a>,
    ) -> Result;
    fn check<C: Class>(_of: Place<'_, '_, C, Self::Java>) -> Result {
        Ok(())
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result;
    /// See `Value::answer`.
    #[inline]
    fn answer<C: Class>(&self, _: Place<'_, '_, C, Self::Java>, _: &Succeeded) -> Result {
        Ok(())
    }
}

/// A field of one object. The two share the class `C`, so they cannot be mismatched.
pub struct Place<'o, 'a, C: 'static, T: 'static> {
    pub(super) owner: &'o Obj<'a, C>,
    field: &'static Field<C, T>,
    pub at: Param<'a>,
    /// The struct that it is in.
    pub(super) around: Param<'a>,
    /// The value of the member that `#[by(..)]` names.
    pub(super) key: i64,
}

impl<'o, 'a, C: Class, T: Type> Place<'o, 'a, C, T> {
    pub fn new(owner: &'o Obj<'a, C>, field: &'static Field<C, T>, at: Param<'a>) -> Self {
        Self { owner, field, at: at.field(field.name()), around: at, key: 0 }
    }

    /// For `structs!` alone, which knows that the key is this member's count or tag.
    #[doc(hidden)]
    pub fn by(self, key: i64) -> Self {
        Self { key, ..self }
    }

    pub fn get(&self) -> Result<T::Get<'a>> {
        self.owner.get(self.field)
    }

    pub fn set(&self, value: T::Put<'_>, _: &Succeeded) -> Result {
        self.owner.set(self.field, value)
    }
}

macro_rules! number_members {
    ($($java:ty: $($c:ty),*;)*) => {$($(
        impl Member for $c {
            type Java = $java;
            fn load<C: Class>(&mut self, of: Place<'_, '_, C, $java>, _: &mut PointerFields) -> Result {
                of.get().map(|value| *self = value as Self)
            }
            fn store<C: Class>(&self, of: Place<'_, '_, C, $java>, done: &Succeeded) -> Result {
                of.set(*self as $java, done)
            }
        }
    )*)*};
}

number_members! {
    i8: u8;
    i16: u16;
    i32: i32, u32;
    i64: i64, u64, usize;
    f32: f32;
    f64: f64;
}

fn array_at<'a, C: Class, E: Element>(
    of: &Place<'_, 'a, C, Ref<Array<E>>>,
    len: usize,
) -> Result<Obj<'a, Array<E>>> {
    let array = of.at.require(of.get()?)?;
    of.at.require_length(Exception::IllegalArgument, len, array.length())?;
    Ok(array)
}

/// An array is filled in place, and may be longer than C's.
impl<E: Element, const N: usize> Member for [E; N] {
    type Java = Ref<Array<E>>;
    fn load<C: Class>(
        &mut self,
        of: Place<'_, '_, C, Self::Java>,
        _: &mut PointerFields,
    ) -> Result {
        array_at(&of, N)?.read(0, self)
    }
    fn check<C: Class>(of: Place<'_, '_, C, Self::Java>) -> Result {
        array_at(&of, N).map(drop)
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, _: &Succeeded) -> Result {
        array_at(&of, N)?.write(0, self)
    }
}

macro_rules! wrappers {
    ($($(#[$doc:meta])* $name:ident<T $(, $extra:ident)?>;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name<T $(, $extra = T)?>(pub T $(, PhantomData<$extra>)?);

        #[allow(unsafe_code)]
        // SAFETY: transparent over plain data.
        unsafe impl<T: Plain $(, $extra: Plain)?> Plain for $name<T $(, $extra)?> {}

        impl<T: Debug $(, $extra)?> Debug for $name<T $(, $extra)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

wrappers! {
    /// An array whose Java length must be C's.
    Exact<T>;
    /// A member that Java has no field for. It goes in as zero.
    Reserved<T>;
    /// An object field that may never be null, and is filled in place.
    Required<T>;
    /// An object field in which null means zero. An output installs a new `N`.
    Fresh<T, N>;
    /// A member that only the class in jcuda-rs.jar has. With the published class it is `Reserved`.
    Added<T>;
    /// A result within a struct that is an input. The struct is passed as `Answered`.
    Filled<T>;
}

impl<T: Member> Member for Added<T> {
    type Java = T::Java;
    fn load<'a, C: Class>(
        &mut self,
        of: Place<'_, 'a, C, Self::Java>,
        fields: &mut PointerFields<'a>,
    ) -> Result {
        if of.field.exists(of.at.jvm) { self.0.load(of, fields) } else { Ok(()) }
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        if of.field.exists(of.at.jvm) { self.0.store(of, done) } else { Ok(()) }
    }
}

impl<T: Member> Member for Filled<T> {
    type Java = T::Java;
    fn load<C: Class>(&mut self, _: Place<'_, '_, C, Self::Java>, _: &mut PointerFields) -> Result {
        Ok(())
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        self.0.store(of, done)
    }
    fn answer<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        self.0.store(of, done)
    }
}

impl<E: Element, const N: usize> Member for Exact<[E; N]> {
    type Java = Ref<Array<E>>;
    fn load<'a, C: Class>(
        &mut self,
        of: Place<'_, 'a, C, Self::Java>,
        fields: &mut PointerFields<'a>,
    ) -> Result {
        Self::check(Place { ..of })?;
        self.0.load(of, fields)
    }
    fn check<C: Class>(of: Place<'_, '_, C, Self::Java>) -> Result {
        match array_at(&of, N)?.length() {
            len if len == N => Ok(()),
            len => Err(of.at.refuse(format_args!("needs a length of exactly {N}, but has {len}"))),
        }
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        self.0.store(of, done)
    }
}

impl<T: Plain + Debug> Member for Reserved<T> {
    type Java = Absent;
    fn load<C: Class>(&mut self, _: Place<'_, '_, C, Absent>, _: &mut PointerFields) -> Result {
        Ok(())
    }
    fn store<C: Class>(&self, _: Place<'_, '_, C, Absent>, _: &Succeeded) -> Result {
        Ok(())
    }
}

impl<T: Value> Member for Required<T> {
    type Java = Ref<T::Class>;
    const HAS_POINTERS: bool = T::HAS_POINTERS;
    fn load<'a, C: Class>(
        &mut self,
        of: Place<'_, 'a, C, Self::Java>,
        fields: &mut PointerFields<'a>,
    ) -> Result {
        load_nested(&mut self.0, of, false, fields)
    }
    fn check<C: Class>(of: Place<'_, '_, C, Self::Java>) -> Result {
        T::check(&of.at.require(of.get()?)?, of.at)
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        self.0.store(&of.at.require(of.get()?)?, of.at, done)
    }
}

impl<T, N> From<T> for Fresh<T, N> {
    fn from(value: T) -> Self {
        Self(value, PhantomData)
    }
}

impl<T: Value, N: Create<Class: Extends<T::Class>>> Member for Fresh<T, N> {
    type Java = Ref<T::Class>;
    const HAS_POINTERS: bool = T::HAS_POINTERS;
    fn load<'a, C: Class>(
        &mut self,
        of: Place<'_, 'a, C, Self::Java>,
        fields: &mut PointerFields<'a>,
    ) -> Result {
        load_nested(&mut self.0, of, true, fields)
    }
    fn store<C: Class>(&self, of: Place<'_, '_, C, Self::Java>, done: &Succeeded) -> Result {
        let object = N::create(of.at.jvm)?;
        self.0.store(object.upcast(), of.at, done)?;
        of.set(Some(object.upcast()), done)
    }
}

pub fn load_nested<'a, C: Class, T: Value>(
    value: &mut T,
    of: Place<'_, 'a, C, Ref<T::Class>>,
    null_is_zero: bool,
    fields: &mut PointerFields<'a>,
) -> Result {
    match of.get()? {
        None if null_is_zero => Ok(()),
        object => value.load(&of.at.require(object)?, of.at, fields),
    }
}

pub fn check_nested<C: Class, T: Value>(of: Place<'_, '_, C, Ref<T::Class>>) -> Result {
    of.get()?.map_or(Ok(()), |object| T::check(&object, of.at))
}

/// Fills the object that is in the field, or installs one if there is none.
pub fn store_nested<C: Class, T: Create>(
    value: &T,
    of: Place<'_, '_, C, Ref<T::Class>>,
    done: &Succeeded,
) -> Result {
    match of.get()? {
        Some(object) => value.store(&object, of.at, done),
        None => of.set(Some(&new_object(value, of.at, done)?), done),
    }
}

/// Lets a handle or a struct be a member of a struct.
#[doc(hidden)]
#[macro_export]
macro_rules! nested_member {
    ($ty:ident, null_is_zero: $null_is_zero:literal) => {
        const _: () = {
            use $crate::args::{Succeeded, Value};
            use $crate::error::Result;
            use $crate::jvm::{Class, Ref};
            use $crate::structs::{Member, Place, PointerFields};
            use $crate::structs::{check_nested, load_nested, store_nested};

            impl Member for $ty {
                type Java = Ref<<Self as Value>::Class>;
                const HAS_POINTERS: bool = <Self as Value>::HAS_POINTERS;
                fn load<'a, C: Class>(
                    &mut self,
                    of: Place<'_, 'a, C, Self::Java>,
                    fields: &mut PointerFields<'a>,
                ) -> Result {
                    load_nested(self, of, $null_is_zero, fields)
                }
                fn check<C: Class>(of: Place<'_, '_, C, Self::Java>) -> Result {
                    check_nested::<C, Self>(of)
                }
                fn store<C: Class>(
                    &self,
                    of: Place<'_, '_, C, Self::Java>,
                    done: &Succeeded,
                ) -> Result {
                    store_nested(self, of, done)
                }
                fn answer<C: Class>(
                    &self,
                    of: Place<'_, '_, C, Self::Java>,
                    done: &Succeeded,
                ) -> Result {
                    of.get()?.map_or(Ok(()), |object| Value::answer(self, &object, of.at, done))
                }
            }
        };
    };
}
