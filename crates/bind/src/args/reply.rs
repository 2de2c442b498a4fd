//! What a native gives back to Java: a status, a number, an object or nothing.

use std::fmt::Debug;

use super::value::new_object;
use super::{Copied, Create, Param, arg};
use crate::error::{Result, status};
use crate::jvm::{ByteBuffer, JavaString, JniType, Obj, Passed};
use crate::memory::CudaText;

/// The result of a row. A row that names none has `()`, which stands for a status.
pub trait Reply<'a>: Debug + Sized {
    type Java: JniType;
    const IS_STATUS: bool = false;
    fn success(self, at: Param<'a>) -> Result<Self::Java>;
    fn failure(status: i32) -> Self::Java;
}

/// A result that the C function returns by itself.
pub trait Returned: Sized {
    type C;
    fn from_c(value: Self::C) -> Result<Self>;
}

impl Reply<'_> for () {
    type Java = i32;
    const IS_STATUS: bool = true;
    #[inline]
    fn success(self, _: Param) -> Result<i32> {
        Ok(0)
    }
    fn failure(status: i32) -> i32 {
        status
    }
}

impl Returned for () {
    type C = i32;
    #[inline]
    fn from_c(code: i32) -> Result {
        status(code)
    }
}

/// Nothing, in C and in Java.
#[derive(Debug)]
pub struct Void;

impl Reply<'_> for Void {
    type Java = ();
    fn success(self, _: Param) -> Result {
        Ok(())
    }
    fn failure(_: i32) {}
}

impl Returned for Void {
    type C = ();
    fn from_c((): ()) -> Result<Self> {
        Ok(Self)
    }
}

macro_rules! numbers {
    ($($java:ty: $($c:ty),*;)*) => {$($(
        impl Reply<'_> for $c {
            type Java = $java;
            #[inline]
            fn success(self, _: Param) -> Result<$java> {
                Ok(self as $java)
            }
            fn failure(_: i32) -> $java {
                Default::default()
            }
        }

        impl Returned for $c {
            type C = Self;
            #[inline]
            fn from_c(value: Self) -> Result<Self> {
                Ok(value)
            }
        }
    )*)*};
}

numbers! {
    bool: bool;
    i32: i32, u32;
    i64: i64, u64, usize;
    f32: f32;
    f64: f64;
}

impl<'a, T: Create> Reply<'a> for Copied<T> {
    type Java = Passed<'a, T::Class>;
    fn success(self, at: Param<'a>) -> Result<Self::Java> {
        new_object(&self.0, at, &arg::for_new_object()).map(Obj::into_result)
    }
    fn failure(_: i32) -> Self::Java {
        Passed::NULL
    }
}

impl<T> Returned for Copied<T> {
    type C = T;
    fn from_c(value: T) -> Result<Self> {
        Ok(Self(value))
    }
}

impl<'a> Reply<'a> for String {
    type Java = Passed<'a, JavaString>;
    fn success(self, at: Param<'a>) -> Result<Self::Java> {
        at.jvm.new_string(&self).map(Obj::into_result)
    }
    fn failure(_: i32) -> Self::Java {
        Passed::NULL
    }
}

/// A direct `ByteBuffer` over host memory that it does not own.
#[derive(Debug)]
pub struct View {
    pub address: usize,
    pub len: i32,
}

impl<'a> Reply<'a> for View {
    type Java = Passed<'a, ByteBuffer>;
    fn success(self, at: Param<'a>) -> Result<Self::Java> {
        at.jvm.new_direct_buffer(self.address, self.len).map(Obj::into_result)
    }
    fn failure(_: i32) -> Self::Java {
        Passed::NULL
    }
}

impl<'a> Reply<'a> for CudaText {
    type Java = Passed<'a, JavaString>;
    fn success(self, at: Param<'a>) -> Result<Self::Java> {
        self.copy().map_or(Ok(Passed::NULL), |text| text.success(at))
    }
    fn failure(_: i32) -> Self::Java {
        Passed::NULL
    }
}

impl Returned for CudaText {
    type C = Self;
    fn from_c(text: Self) -> Result<Self> {
        Ok(text)
    }
}
