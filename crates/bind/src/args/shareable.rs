//! The operating system's handle to an allocation. The rule of both types is the handle type.

use std::fmt;

use super::pointer::store_address;
use super::value::load_by_value;
use super::{HostIn, HostOut, ObjectArg, Param, Pointer, Succeeded, Target};
use crate::args::Meaning;
use crate::constants;
use crate::cuda::Opaque;
use crate::error::Result;
use crate::jvm::Obj;
use crate::memory::Scratch;

constants!(i32: CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR = 1, CU_MEM_HANDLE_TYPE_FABRIC = 8);
constants!(usize: CU_IPC_HANDLE_SIZE = 64);

/// A descriptor or a HANDLE is the Pointer's own value. A fabric handle is what it points at.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "one lives on the stack, for one call")]
pub enum Shareable<'a> {
    Value(Pointer),
    Fabric(HostIn<'a>),
}

impl<'a> ObjectArg<'a> for Shareable<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = i32;
    type C = Opaque;
    const MEANING: Meaning = Meaning::of(
        "In: the system's handle as the Pointer's value, or a fabric handle in host memory.",
    );

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, kind: i32) -> Result<Self> {
        match kind {
            CU_MEM_HANDLE_TYPE_FABRIC => {
                HostIn::take(at, pointer, CU_IPC_HANDLE_SIZE.into())?.on_host().map(Self::Fabric)
            }
            _ => load_by_value(&pointer, at).map(Self::Value),
        }
    }
    fn to_c(&mut self) -> Result<Opaque> {
        match self {
            Self::Value(value) => Ok(Opaque(value.0)),
            Self::Fabric(host) => host.to_c(),
        }
    }
}

/// A bare Pointer receives the handle as its value. One that has memory receives it there, as in C.
#[allow(clippy::large_enum_variant, reason = "it lives on the stack for one call")]
pub enum OutShareable<'a> {
    Value(Scratch<i64>, Obj<'a, Pointer>),
    Memory(HostOut<'a>),
}

impl<'a> ObjectArg<'a> for OutShareable<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = i32;
    type C = Opaque;
    const MEANING: Meaning =
        Meaning::filled("Out: receives the handle, in its host memory if it has any.");

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, kind: i32) -> Result<Self> {
        let size = match kind {
            CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR => size_of::<i32>(),
            CU_MEM_HANDLE_TYPE_FABRIC => CU_IPC_HANDLE_SIZE,
            _ => size_of::<usize>(),
        };
        match Target::of(&pointer, at, true)? {
            Target::Address(_) if kind != CU_MEM_HANDLE_TYPE_FABRIC => {
                Ok(Self::Value(Scratch::zeroed(1)?, pointer))
            }
            target => HostOut::new(target, size.into(), at)?.on_host().map(Self::Memory),
        }
    }
    fn to_c(&mut self) -> Result<Opaque> {
        match self {
            Self::Value(value, _) => Ok(Opaque(value.address())),
            Self::Memory(host) => host.to_c(),
        }
    }
    fn finish(&mut self) -> Result {
        if let Self::Memory(host) = self { host.finish() } else { Ok(()) }
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        match self {
            Self::Value(value, pointer) => store_address(pointer, value[0], done),
            Self::Memory(host) => host.write(done),
        }
    }
}

impl fmt::Debug for OutShareable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value, _) => value[0].fmt(f),
            Self::Memory(host) => host.fmt(f),
        }
    }
}
