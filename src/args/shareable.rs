//! The operating system's handle to an allocation. The rule of both types is the handle type.

use std::fmt;

use super::pointer::store_address;
use super::value::load_by_value;
use super::{HostIn, HostOut, ObjectArg, Param, Pointer, Succeeded, Target};
use crate::cuda::Opaque;
use crate::error::Result;
use crate::jvm::Obj;
use crate::memory::Scratch;

const FILE_DESCRIPTOR: i32 = 1;
const FABRIC: i32 = 8;
const FABRIC_BYTES: usize = 64;

/// A descriptor or a HANDLE is the Pointer's own value. A fabric handle is what it points at.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "one lives on the stack, for one call")]
pub enum Shareable {
    Value(Pointer),
    Fabric(HostIn),
}

impl ObjectArg for Shareable {
    type Class = Pointer;
    type Known = ();
    type Rule = i32;
    type C = Opaque;

    fn take(at: Param, pointer: Obj<Pointer>, kind: i32) -> Result<Self> {
        match kind {
            FABRIC => HostIn::take(at, pointer, FABRIC_BYTES.into()).map(Self::Fabric),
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
pub enum OutShareable {
    Value(Scratch<i64>, Obj<Pointer>),
    Memory(HostOut),
}

impl ObjectArg for OutShareable {
    type Class = Pointer;
    type Known = ();
    type Rule = i32;
    type C = Opaque;

    fn take(at: Param, pointer: Obj<Pointer>, kind: i32) -> Result<Self> {
        let size = match kind {
            FILE_DESCRIPTOR => size_of::<i32>(),
            FABRIC => FABRIC_BYTES,
            _ => size_of::<usize>(),
        };
        match Target::of(&pointer, at, true)? {
            Target::Address(_) if kind != FABRIC => Ok(Self::Value(Scratch::zeroed(1)?, pointer)),
            target => HostOut::new(target, size.into(), at).map(Self::Memory),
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

impl fmt::Debug for OutShareable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value, _) => value[0].fmt(f),
            Self::Memory(host) => host.fmt(f),
        }
    }
}
