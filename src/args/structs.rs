//! Structs: one list of members gives the C layout, and the way to and from the Java object.

use std::fmt::{self, Debug};
use std::marker::PhantomData;

use super::value::new_object;
use super::{Create, Loans, Param, Succeeded, Value};
use crate::error::{Exception, Result};
use crate::jvm::{Absent, Array, Class, Element, Extends, Field, Obj, Ref, Type};
use crate::memory::Plain;

/// A member of a C struct, and the kind of Java field that holds it.
pub trait Member: Plain + Debug {
    type Java: Type;
    /// See `Value::LENDS`.
    const LENDS: bool = false;

    fn load<C: Class>(&mut self, of: Place<'_, C, Self::Java>, loans: &mut Loans) -> Result;
    fn check<C: Class>(_of: Place<'_, C, Self::Java>) -> Result {
        Ok(())
    }
    fn store<C: Class>(&self, of: Place<'_, C, Self::Java>, done: &Succeeded) -> Result;
}

/// A field of one object. The two share the class `C`, so they cannot be mismatched.
pub struct Place<'a, C: 'static, T: 'static> {
    owner: &'a Obj<C>,
    field: &'static Field<C, T>,
    pub(super) at: Param,
}

impl<'a, C: Class, T: Type> Place<'a, C, T> {
    pub fn new(owner: &'a Obj<C>, field: &'static Field<C, T>, at: Param) -> Self {
        Self { owner, field, at: at.field(field.name()) }
    }

    pub(crate) fn get(&self) -> Result<T::Get> {
        self.owner.get(self.field)
    }

    pub(crate) fn set(&self, value: T::Put<'_>, _: &Succeeded) -> Result {
        self.owner.set(self.field, value)
    }
}

macro_rules! number_members {
    ($($java:ty: $($c:ty),*;)*) => {$($(
        impl Member for $c {
            type Java = $java;
            fn load<C: Class>(&mut self, of: Place<'_, C, $java>, _: &mut Loans) -> Result {
                of.get().map(|value| *self = value as Self)
            }
            fn store<C: Class>(&self, of: Place<'_, C, $java>, done: &Succeeded) -> Result {
                of.set(*self as $java, done)
            }
        }
    )*)*};
}

number_members! {
    i8: u8;
    i16: u16;
    i32: i32, u32;
    i64: u64, usize;
    f32: f32;
}

fn array_at<C: Class, E: Element>(
    of: &Place<'_, C, Ref<Array<E>>>,
    len: usize,
) -> Result<Obj<Array<E>>> {
    let array = of.at.require(of.get()?)?;
    of.at.require_length(Exception::IllegalArgument, len, array.length())?;
    Ok(array)
}

/// An array is filled in place, and may be longer than C's.
impl<E: Element, const N: usize> Member for [E; N] {
    type Java = Ref<Array<E>>;
    fn load<C: Class>(&mut self, of: Place<'_, C, Self::Java>, _: &mut Loans) -> Result {
        array_at(&of, N)?.read(0, self)
    }
    fn check<C: Class>(of: Place<'_, C, Self::Java>) -> Result {
        array_at(&of, N).map(drop)
    }
    fn store<C: Class>(&self, of: Place<'_, C, Self::Java>, _: &Succeeded) -> Result {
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
}

impl<E: Element, const N: usize> Member for Exact<[E; N]> {
    type Java = Ref<Array<E>>;
    fn load<C: Class>(&mut self, of: Place<'_, C, Self::Java>, loans: &mut Loans) -> Result {
        Self::check(Place { ..of })?;
        self.0.load(of, loans)
    }
    fn check<C: Class>(of: Place<'_, C, Self::Java>) -> Result {
        match array_at(&of, N)?.length() {
            len if len == N => Ok(()),
            len => Err(of.at.refuse(format_args!("needs a length of exactly {N}, but has {len}"))),
        }
    }
    fn store<C: Class>(&self, of: Place<'_, C, Self::Java>, done: &Succeeded) -> Result {
        self.0.store(of, done)
    }
}

impl<T: Plain + Debug> Member for Reserved<T> {
    type Java = Absent;
    fn load<C: Class>(&mut self, _: Place<'_, C, Absent>, _: &mut Loans) -> Result {
        Ok(())
    }
    fn store<C: Class>(&self, _: Place<'_, C, Absent>, _: &Succeeded) -> Result {
        Ok(())
    }
}

impl<T: Value> Member for Required<T> {
    type Java = Ref<T::Class>;
    const LENDS: bool = T::LENDS;
    fn load<C: Class>(&mut self, of: Place<'_, C, Self::Java>, loans: &mut Loans) -> Result {
        load_nested(&mut self.0, of, false, loans)
    }
    fn check<C: Class>(of: Place<'_, C, Self::Java>) -> Result {
        T::check(&of.at.require(of.get()?)?, of.at)
    }
    fn store<C: Class>(&self, of: Place<'_, C, Self::Java>, done: &Succeeded) -> Result {
        self.0.store(&of.at.require(of.get()?)?, of.at, done)
    }
}

impl<T: Value, N: Create<Class: Extends<T::Class>>> Member for Fresh<T, N> {
    type Java = Ref<T::Class>;
    const LENDS: bool = T::LENDS;
    fn load<C: Class>(&mut self, of: Place<'_, C, Self::Java>, loans: &mut Loans) -> Result {
        load_nested(&mut self.0, of, true, loans)
    }
    fn store<C: Class>(&self, of: Place<'_, C, Self::Java>, done: &Succeeded) -> Result {
        let object = N::create(of.at.jvm)?;
        self.0.store(object.upcast(), of.at, done)?;
        of.set(Some(object.upcast()), done)
    }
}

pub fn load_nested<C: Class, T: Value>(
    value: &mut T,
    of: Place<'_, C, Ref<T::Class>>,
    null_is_zero: bool,
    loans: &mut Loans,
) -> Result {
    match of.get()? {
        None if null_is_zero => Ok(()),
        object => value.load(&of.at.require(object)?, of.at, loans),
    }
}

pub fn check_nested<C: Class, T: Value>(of: Place<'_, C, Ref<T::Class>>) -> Result {
    of.get()?.map_or(Ok(()), |object| T::check(&object, of.at))
}

/// Fills the object that is in the field, or installs one if there is none.
pub fn store_nested<C: Class, T: Create>(
    value: &T,
    of: Place<'_, C, Ref<T::Class>>,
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
            use $crate::args::expansion::{check_nested, load_nested, store_nested};
            use $crate::args::{Loans, Member, Place, Succeeded, Value};
            use $crate::error::Result;
            use $crate::jvm::{Class, Ref};

            impl Member for $ty {
                type Java = Ref<<Self as Value>::Class>;
                const LENDS: bool = <Self as Value>::LENDS;
                fn load<C: Class>(
                    &mut self,
                    of: Place<'_, C, Self::Java>,
                    loans: &mut Loans,
                ) -> Result {
                    load_nested(self, of, $null_is_zero, loans)
                }
                fn check<C: Class>(of: Place<'_, C, Self::Java>) -> Result {
                    check_nested::<C, Self>(of)
                }
                fn store<C: Class>(
                    &self,
                    of: Place<'_, C, Self::Java>,
                    done: &Succeeded,
                ) -> Result {
                    store_nested(self, of, done)
                }
            }
        };
    };
}

/// Declares C structs, each carried by the Java class of the same name.
///
/// `Name in Class` declares a layout whose members are fields of another type's class: one member
/// of a union, or a second form of the same struct.
#[macro_export]
macro_rules! structs {
    (@class $package:literal, $name:ident) => {
        $crate::java_class!($name = concat!($package, "/", stringify!($name)));
        $crate::creatable!($name);
        $crate::nested_member!($name, null_is_zero: false);
    };
    (@class $package:literal, $name:ident, $class:ty) => {};
    (@carrier $name:ident) => { $name };
    (@carrier $name:ident, $class:ty) => { $class };
    ($package:literal; $(
        $(#[$doc:meta])* $name:ident $(in $class:ty)? { $($member:ident: $ty:ty),* $(,)? }
    )*) => {$(
        $(#[$doc])*
        #[allow(non_camel_case_types, non_snake_case)]
        #[derive(Clone, Copy, Debug)]
        #[repr(C)]
        pub struct $name { $(pub $member: $ty),* }

        $crate::structs!(@class $package, $name $(, $class)?);

        #[allow(non_upper_case_globals)]
        const _: () = {
            use $crate::args::{Loans, Member, Param, Place, Succeeded, Value};
            use $crate::error::Result;
            use $crate::jvm::{Field, Obj};
            type Carrier = $crate::structs!(@carrier $name $(, $class)?);

            #[allow(non_snake_case)]
            struct Fields { $($member: Field<Carrier, <$ty as Member>::Java>),* }
            static FIELDS: Fields = Fields { $($member: Field::new(stringify!($member))),* };

            #[allow(unsafe_code)]
            // SAFETY: every member is plain, since `Member` requires it.
            unsafe impl $crate::memory::Plain for $name {}

            impl Value for $name {
                type Class = Carrier;
                const LENDS: bool = false $(|| <$ty as Member>::LENDS)*;

                fn load(&mut self, from: &Obj<Carrier>, at: Param, loans: &mut Loans) -> Result {
                    $(
                        let place = Place::new(from, &FIELDS.$member, at);
                        Member::load(&mut self.$member, place, loans)?;
                    )*
                    Ok(())
                }
                fn check(into: &Obj<Carrier>, at: Param) -> Result {
                    $(<$ty as Member>::check(Place::new(into, &FIELDS.$member, at))?;)*
                    Ok(())
                }
                fn store(&self, into: &Obj<Carrier>, at: Param, done: &Succeeded) -> Result {
                    $(Member::store(&self.$member, Place::new(into, &FIELDS.$member, at), done)?;)*
                    Ok(())
                }
            }

            #[cfg(test)]
            inventory::submit!($crate::declarations::CStruct {
                name: stringify!($name),
                java_class: <Carrier as $crate::jvm::Class>::NAME,
                size: size_of::<$name>(),
                members: &[$($crate::declarations::CMember {
                    name: stringify!($member),
                    offset: std::mem::offset_of!($name, $member),
                    size: size_of::<$ty>(),
                    rust_type: std::any::type_name::<$ty>,
                    java_descriptor: <<$ty as Member>::Java as $crate::jvm::Type>::descriptor,
                }),*],
            });
        };
    )*};
}
