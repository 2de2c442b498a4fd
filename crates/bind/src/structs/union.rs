//! C unions. Only the member that a tag selects moves between Java and C.

use std::fmt::{self, Debug};

use super::PointerFields;
use crate::args::Meaning;
use crate::args::{ObjectArg, Param, Succeeded, Timing, Value};
use crate::error::{Exception, Failure, Result};
use crate::jvm::{Class, Obj};
use crate::memory::Plain;

/// What to do with the member that a tag selects.
pub enum Visit<'v, 'a> {
    Load(&'v mut PointerFields<'a>),
    Check,
    Store(&'v Succeeded),
    Answer(&'v Succeeded),
}

impl<'a> Visit<'_, 'a> {
    pub fn member<M: Value>(
        self,
        member: &mut M,
        object: &Obj<'a, M::Class>,
        at: Param<'a>,
    ) -> Result {
        match self {
            Self::Load(fields) => member.load(object, at, fields),
            Self::Check => M::check(object, at),
            Self::Store(done) => member.store(object, at, done),
            Self::Answer(done) => member.answer(object, at, done),
        }
    }
}

/// A union whose members are groups of fields of one Java class. Declare one with `union!`.
pub trait Union: Plain + Debug {
    type Class: Class;
    const TAGS: &'static [i32];
    /// See `Value::HAS_POINTERS`.
    const HAS_POINTERS: bool;
    /// Does nothing for a tag that selects no member.
    fn visit<'a>(
        &mut self,
        tag: i32,
        visit: Visit<'_, 'a>,
        object: &Obj<'a, Self::Class>,
        at: Param<'a>,
    ) -> Result;
}

/// Declares a union of so many 8-byte words, and the layout that each tag selects.
///
/// A tag is followed by its name in the headers, unless the declaration tests know that.
#[macro_export]
macro_rules! union {
    ($name:ident in $class:ty: $words:literal words {
        $($tag:literal $(as $selector:ident)? => $member:ty),* $(,)?
    }) => {
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug)]
        #[repr(transparent)]
        pub struct $name(pub [u64; $words]);

        #[allow(unsafe_code)]
        // SAFETY: numbers.
        unsafe impl $crate::memory::Plain for $name {}

        $crate::base::declare!(CUnion {
            name: stringify!($name),
            size: size_of::<$name>(),
            members: || vec![$(
                ($tag, concat!($(stringify!($selector))?), std::any::type_name::<$member>())
            ),*],
        });

        impl $crate::structs::Union for $name {
            type Class = $class;
            const TAGS: &'static [i32] = &[$($tag),*];
            const HAS_POINTERS: bool = false $(|| <$member as $crate::args::Value>::HAS_POINTERS)*;

            fn visit<'a>(
                &mut self,
                tag: i32,
                visit: $crate::structs::Visit<'_, 'a>,
                object: &$crate::jvm::Obj<'a, $class>,
                at: $crate::args::Param<'a>,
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
    const HAS_POINTERS: bool = U::HAS_POINTERS;

    fn load<'a>(
        &mut self,
        from: &Obj<'a, U::Class>,
        at: Param<'a>,
        fields: &mut PointerFields<'a>,
    ) -> Result {
        self.head.load(from, at, fields)?;
        self.union.visit(self.head.into(), Visit::Load(fields), from, at)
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
pub struct Attribute<'a, U: Union, const OUTPUT: bool> {
    value: U,
    tag: i32,
    object: Obj<'a, U::Class>,
    at: Param<'a>,
}

pub type TaggedIn<'a, U> = Attribute<'a, U, false>;
pub type TaggedOut<'a, U> = Attribute<'a, U, true>;

impl<'a, U: Union, const OUTPUT: bool> ObjectArg<'a> for Attribute<'a, U, OUTPUT> {
    type Class = U::Class;
    type Known = ();
    type Rule = i32;
    type C = *mut U;
    const MEANING: Meaning = if OUTPUT { Meaning::FILLED } else { Meaning::PLAIN };

    fn take(at: Param<'a>, object: Obj<'a, U::Class>, tag: i32) -> Result<Self> {
        const { assert!(!U::HAS_POINTERS) };
        let invalid = || {
            // JCuda's wording: the class `CUstreamAttrValue` gives "Invalid CUstreamAttrID".
            let class = U::Class::NAME.rsplit('/').next().unwrap_or_default();
            Exception::IllegalArgument.with(format!("Invalid {}", class.replace("Value", "ID")))
        };
        if !U::TAGS.contains(&tag) {
            return Err(invalid());
        }
        let mut value = U::zeroed();
        let loaded =
            value.visit(tag, Visit::Load(&mut PointerFields::new(Timing::Now)), &object, at);
        // The published class has fields for only some of the attributes.
        if matches!(loaded, Err(Failure::JavaPending)) {
            at.jvm.clear_exception(loaded);
            return Err(invalid());
        }
        if OUTPUT {
            value = U::zeroed();
            value.visit(tag, Visit::Check, &object, at)?;
        } else {
            loaded?;
        }
        Ok(Self { value, tag, object, at })
    }
    fn to_c(&mut self) -> Result<*mut U> {
        Ok(&raw mut self.value)
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        if OUTPUT {
            self.value.visit(self.tag, Visit::Store(done), &self.object, self.at)
        } else {
            self.value.visit(self.tag, Visit::Answer(done), &self.object, self.at)
        }
    }
}

impl<U: Union, const OUTPUT: bool> Debug for Attribute<'_, U, OUTPUT> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
