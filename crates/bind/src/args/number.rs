//! Numbers passed by value. Java's signed types are taken bit for bit as C's unsigned ones.

use std::marker::PhantomData;

use super::{Arg, Param};
use crate::args::Meaning;
use crate::error::Result;
use crate::jvm::{JavaChar, Passed, Reference};

macro_rules! scalars {
    ($($java:ty: $($c:ty),*;)*) => {$($(
        impl Arg<'_> for $c {
            type Java = $java;
            type Known = Self;
            type Rule = ();
            type C = Self;

            #[inline]
            fn inspect(_: Param, java: $java) -> Result<Self> {
                Ok(java as Self)
            }
            #[inline]
            fn read(at: Param, java: $java, (): ()) -> Result<Self> {
                Self::inspect(at, java)
            }
            #[inline]
            fn lower(&mut self) -> Result<Self> {
                Ok(*self)
            }
        }
    )*)*};
}

scalars! {
    i8: u8;
    i16: u16;
    i32: i32, u32;
    i64: i64, u64, usize;
    f32: f32;
    f64: f64;
}

/// Java's `char` and `boolean`, which C has in other sizes.
macro_rules! narrowed {
    ($($ty:ty: $java:ty => $c:ty, $convert:expr;)*) => {$(
        impl Arg<'_> for $ty {
            type Java = $java;
            type Known = Self;
            type Rule = ();
            type C = $c;

            #[inline]
            fn inspect(_: Param, java: $java) -> Result<Self> {
                Ok($convert(java))
            }
            #[inline]
            fn read(at: Param, java: $java, (): ()) -> Result<Self> {
                Self::inspect(at, java)
            }
            #[inline]
            fn lower(&mut self) -> Result<$c> {
                Ok(*self as $c)
            }
        }
    )*};
}

narrowed! {
    char: JavaChar => u8, |JavaChar(unit)| char::from(unit as u8);
    bool: bool => i32, std::convert::identity;
}

/// An object that the native never looks at.
pub struct Unused<C>(PhantomData<C>);

impl<C> std::fmt::Debug for Unused<C> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("_")
    }
}

impl<'a, C: Reference> Arg<'a> for Unused<C> {
    type Java = Passed<'a, C>;
    type Known = ();
    type Rule = ();
    type C = ();
    const MEANING: Meaning = Meaning::filled("Is not used.");

    fn inspect(_: Param, _: Self::Java) -> Result {
        Ok(())
    }
    fn read(_: Param, _: Self::Java, (): ()) -> Result<Self> {
        Ok(Self(PhantomData))
    }
    fn lower(&mut self) -> Result {
        Ok(())
    }
}
