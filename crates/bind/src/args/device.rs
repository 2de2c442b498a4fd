//! A Pointer in a place where a library wants device memory.

use std::fmt;

use super::pointer::{has_java_memory, native_and_offset};
use super::{ObjectArg, Param, Pointer};
use crate::args::Meaning;
use crate::cuda::Opaque;
use crate::error::{Failure, Result};
use crate::jvm::Obj;

/// An address that the GPU uses. An empty Pointer is NULL, and Java memory is refused
/// unless the call would never look at it.
#[derive(Clone, Copy)]
pub struct Device(pub Opaque);

#[cold]
fn refusal(at: Param) -> Failure {
    at.refuse(
        "must point to device memory, but points to a Java array, a buffer or other Pointers; \
         copy the data to the device, and pass that address",
    )
}

impl<'a> ObjectArg<'a> for Device {
    type Class = Pointer;
    type Known = ();
    type Rule = ();
    type C = Opaque;
    const MEANING: Meaning = Meaning::DEVICE;

    fn take(at: Param, pointer: Obj<Pointer>, (): ()) -> Result<Self> {
        let (native, offset) = native_and_offset(&pointer)?;
        // Java memory has no address there, so a right call reads only the two numbers.
        if native == 0 && has_java_memory(&pointer)? {
            return if at.only_measures() { Ok(Self(Opaque(0))) } else { Err(refusal(at)) };
        }
        Ok(Self(Opaque(native.wrapping_add(offset) as usize)))
    }
    #[inline]
    fn to_c(&mut self) -> Result<Opaque> {
        Ok(self.0)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
