//! Memory that CUDA uses where it lies.

use std::fmt;

use super::{ObjectArg, Param, Pointer, Span, Target};
use crate::args::Meaning;
use crate::cuda::Opaque;
use crate::error::Result;
use crate::jvm::{Buffer, Obj};

/// Its rule is the span, which a direct buffer must hold.
pub struct Resident<'a, const PINNED: bool> {
    pub(crate) address: Opaque,
    pub(crate) direct_buffer: Option<Obj<'a, Buffer>>,
}

/// Memory that the GPU fills. An array has no address, so CUDA gives its error for null.
pub type InPlace<'a> = Resident<'a, false>;
/// Memory that is, or is to be, page-locked. It must have an address.
pub type Pinnable<'a> = Resident<'a, true>;

impl<'a, const PINNED: bool> ObjectArg<'a> for Resident<'a, PINNED> {
    type Class = Pointer;
    type Known = ();
    type Rule = Span;
    type C = Opaque;
    const MEANING: Meaning = Meaning::of(match PINNED {
        true => "In: host memory with a lasting address, such as a direct buffer.",
        false => "Out: device memory, or pinned host memory.",
    });

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, span: Span) -> Result<Self> {
        let (address, direct_buffer) = match Target::of(&pointer, at, !PINNED)? {
            Target::Address(address) => (address, None),
            Target::Memory(memory) if memory.address().is_some() => {
                span.require_within(memory.remaining(), at)?;
                (memory.address().unwrap_or_default(), memory.direct_buffer)
            }
            Target::Memory(_) | Target::Table(..) => (0, None),
        };
        if PINNED && address == 0 {
            return Err(at.refuse("must point to a direct buffer or to native memory"));
        }
        Ok(Self { address: Opaque(address), direct_buffer })
    }
    fn to_c(&mut self) -> Result<Opaque> {
        Ok(self.address)
    }
}

impl<const PINNED: bool> fmt::Debug for Resident<'_, PINNED> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address.fmt(f)
    }
}
