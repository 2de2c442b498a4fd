//! C unions. Only the member that a tag selects moves between Java and C.

use std::fmt::{self, Debug};

use super::{Loans, ObjectArg, Param, Succeeded, Timing, Value};
use crate::error::Result;
use crate::jvm::{Class, Obj};
use crate::memory::Plain;

/// What to do with the member that a tag selects.
pub enum Visit<'a> {
    Load,
    Check,
    Store(&'a Succeeded),
}

impl Visit<'_> {
    pub fn member<M: Value>(self, member: &mut M, object: &Obj<M::Class>, at: Param) -> Result {
        const { assert!(!M::LENDS) };
        match self {
            Self::Load => member.load(object, at, &mut Loans::new(Timing::Now)),
            Self::Check => M::check(object, at),
            Self::Store(done) => member.store(object, at, done),
        }
    }
}

/// A union whose members are groups of fields of one Java class. Declare one with `union!`.
pub trait Union: Plain + Debug {
    type Class: Class;
    const TAGS: &'static [i32];
    /// Does nothing for a tag that selects no member.
    fn visit(&mut self, tag: i32, visit: Visit<'_>, object: &Obj<Self::Class>, at: Param)
    -> Result;
}

/// Declares a union of so many 8-byte words, and the layout that each tag selects.
#[macro_export]
macro_rules! union {
    ($name:ident in $class:ty: $words:literal words { $($tag:literal => $member:ty),* $(,)? }) => {
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug)]
        #[repr(transparent)]
        pub struct $name([u64; $words]);

        #[allow(unsafe_code)]
        // SAFETY: numbers.
        unsafe impl $crate::memory::Plain for $name {}

        #[cfg(test)]
        inventory::submit!($crate::declarations::CUnion {
            name: stringify!($name),
            size: size_of::<$name>(),
            members: || vec![$(($tag, std::any::type_name::<$member>())),*],
        });

        impl $crate::args::Union for $name {
            type Class = $class;
            const TAGS: &'static [i32] = &[$($tag),*];

            fn visit(
                &mut self,
                tag: i32,
                visit: $crate::args::Visit<'_>,
                object: &$crate::jvm::Obj<$class>,
                at: $crate::args::Param,
            ) -> $crate::error::Result {
                use $crate::memory::member;
                match tag {
                    $($tag => visit.member::<$member>(member(&mut self.0), object, at),)*
                    _ => Ok(()),
                }
            }
        }
    };
}

/// A resource descriptor: a head that holds the tag, the union, and flags that must be zero.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Tagged<Head, U> {
    head: Head,
    union: U,
    flags: u32,
}

#[allow(unsafe_code)]
// SAFETY: every member is plain.
unsafe impl<Head: Plain, U: Plain> Plain for Tagged<Head, U> {}

impl<Head: Value<Class = U::Class> + Into<i32>, U: Union> Value for Tagged<Head, U> {
    type Class = U::Class;

    fn load(&mut self, from: &Obj<U::Class>, at: Param, loans: &mut Loans) -> Result {
        self.head.load(from, at, loans)?;
        self.union.visit(self.head.into(), Visit::Load, from, at)
    }
    fn check(into: &Obj<U::Class>, at: Param) -> Result {
        U::TAGS.iter().try_for_each(|&tag| U::zeroed().visit(tag, Visit::Check, into, at))
    }
    fn store(&self, into: &Obj<U::Class>, at: Param, done: &Succeeded) -> Result {
        self.head.store(into, at, done)?;
        { self.union }.visit(self.head.into(), Visit::Store(done), into, at)
    }
}

/// An attribute's value. Its rule is the attribute's id, which selects the member.
pub struct Attribute<U: Union, const OUTPUT: bool> {
    value: U,
    tag: i32,
    object: Obj<U::Class>,
    at: Param,
}

pub type TaggedIn<U> = Attribute<U, false>;
pub type TaggedOut<U> = Attribute<U, true>;

impl<U: Union, const OUTPUT: bool> ObjectArg for Attribute<U, OUTPUT> {
    type Class = U::Class;
    type Known = ();
    type Rule = i32;
    type C = *mut U;

    fn take(at: Param, object: Obj<U::Class>, tag: i32) -> Result<Self> {
        if !U::TAGS.contains(&tag) {
            // JCuda's wording: the class `CUstreamAttrValue` gives "Invalid CUstreamAttrID".
            let class = U::Class::NAME.rsplit('/').next().unwrap_or_default();
            let message = format!("Invalid {}", class.replace("Value", "ID"));
            return Err(crate::error::Exception::IllegalArgument.with(message));
        }
        let mut value = U::zeroed();
        value.visit(tag, if OUTPUT { Visit::Check } else { Visit::Load }, &object, at)?;
        Ok(Self { value, tag, object, at })
    }
    fn to_c(&mut self) -> Result<*mut U> {
        Ok(&raw mut self.value)
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        if OUTPUT {
            self.value.visit(self.tag, Visit::Store(done), &self.object, self.at)
        } else {
            Ok(())
        }
    }
}

impl<U: Union, const OUTPUT: bool> Debug for Attribute<U, OUTPUT> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
