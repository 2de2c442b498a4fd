//! Arrays that cuSOLVER reads and writes with the processor.

use std::fmt;
use std::marker::PhantomData;

use jcuda_bind::jvm::Obj;
use jcuda_bind::prelude::*;

use crate::via_device::with_own_status;

/// How many values a call touches, and when.
pub struct Extent(pub i128, pub Timing);

impl<N: Into<i128>> From<N> for Extent {
    fn from(count: N) -> Self {
        Self(count.into(), Timing::Now)
    }
}

/// The row pointers of a matrix have one entry for each row, and one for the end.
pub fn with_end(rows: i32) -> i64 {
    i64::from(rows) + 1
}

/// A Pointer to values in host memory. Device memory is refused, since it would end the JVM.
pub struct OnHost<'a, T, const WRITTEN: bool>(pub Host<'a, true, WRITTEN>, PhantomData<T>);

pub type Given<'a, T> = OnHost<'a, T, false>;
/// What the call leaves alone, such as the solution of a singular system, keeps its value.
pub type Filled<'a, T> = OnHost<'a, T, true>;

impl<'a, T: Number, const WRITTEN: bool> ObjectArg<'a> for OnHost<'a, T, WRITTEN> {
    type Class = Pointer;
    type Known = ();
    type Rule = Extent;
    type C = Opaque;
    const MEANING: Meaning = Meaning::host(!WRITTEN, WRITTEN);

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, extent: Extent) -> Result<Self> {
        let Extent(count, timing) = extent;
        let timing = if count > 0 { timing } else { Timing::Now };
        let access = Access { span: bytes_of::<T>(count).into(), timing };
        Ok(Self(with_own_status(Host::take(at, pointer, access))?.on_host()?, PhantomData))
    }
    fn to_c(&mut self) -> Result<Opaque> {
        self.0.to_c()
    }
    fn finish(&mut self) -> Result {
        with_own_status(self.0.finish())
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.0.write(done)
    }
}

impl<T, const WRITTEN: bool> fmt::Debug for OnHost<'_, T, WRITTEN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
