//! One value behind a Pointer: on the host or on the device, as a handle's pointer mode says.
//!
//! In host mode a library has read or written the value when it returns. So an array's bytes are
//! copied into the argument itself, and nothing is pinned, allocated or waited for.

use std::fmt;
use std::marker::PhantomData;

use super::{Handle, Memory, Number, ObjectArg, Param, Pointer, Span, Succeeded, Target, Width};
use crate::cuda::Opaque;
use crate::cuda::driver::PointerAttributes;
use crate::error::Result;
use crate::jvm::Obj;

/// A handle that has a pointer mode.
pub trait PointerMode: Handle {
    fn is_device_mode(handle: Opaque) -> Result<bool>;
}

/// Who says where a scalar is. A row gives the handle, or `ON_HOST`.
#[derive(Clone, Copy)]
pub struct Placement(Opaque, fn(Opaque) -> Result<bool>);

/// For a call that has no pointer mode.
pub const ON_HOST: Placement = Placement(Opaque(0), |_| Ok(false));

impl<H: PointerMode> From<H> for Placement {
    #[inline]
    fn from(handle: H) -> Self {
        Self(handle.opaque(), H::is_device_mode)
    }
}

impl Placement {
    /// A handle that cannot tell is left to the call itself, which then gives its own status.
    fn is_device(self) -> bool {
        self.1(self.0).unwrap_or(false)
    }
}

/// For a scalar whose type another argument gives. Its rule is `of_type` or `of_width`.
pub enum Untyped {}

/// The rule of an `Untyped` scalar.
pub struct Typed(Option<Width>, Placement);

/// A scalar of a `cudaDataType`.
pub fn of_type(data_type: i32, placement: impl Into<Placement>) -> Typed {
    of_width(Width::of_type(data_type), placement)
}

/// Without a width the library is left to refuse the type, and can touch only our copy.
pub fn of_width(width: Option<Width>, placement: impl Into<Placement>) -> Typed {
    Typed(width, placement.into())
}

/// What the row must say of a scalar of this type.
pub trait Kind {
    type Rule;
    fn typed(rule: Self::Rule) -> Typed;
}

impl<T: Number> Kind for T {
    type Rule = Placement;
    #[inline]
    fn typed(placement: Placement) -> Typed {
        Typed(Some(T::WIDTH), placement)
    }
}

impl Kind for Untyped {
    type Rule = Typed;
    #[inline]
    fn typed(rule: Typed) -> Typed {
        rule
    }
}

/// Room for the widest scalar, which is the five doubles of a modified rotation.
#[repr(align(16))]
struct Cell([u8; 48]);

enum Held<'a> {
    Address(usize),
    Copy(Cell, usize, Memory<'a>),
}

impl<'a> Held<'a> {
    fn new(at: Param<'a>, pointer: &Obj<'a, Pointer>, rule: Typed, written: bool) -> Result<Self> {
        let Typed(width, placement) = rule;
        let memory = match Target::of(pointer, at, written)? {
            Target::Memory(memory) => memory,
            Target::Table(..) => {
                return Err(at.refuse("must point to a value, not to other Pointers"));
            }
            Target::Address(address) => {
                // The library would read it with the processor, and end the JVM.
                let is_read_here = !written && address != 0 && !placement.is_device();
                if is_read_here
                    && PointerAttributes::of(address).is_ok_and(|it| it.is_on_device_alone())
                {
                    return Err(at.refuse("is read on the host, but points to device memory"));
                }
                return Ok(Self::Address(address));
            }
        };
        let mut cell = Cell([0; _]);
        let bytes = width.map_or(memory.remaining().min(cell.0.len()), |width| width.bytes);
        match (width, memory.bytes.element_size()) {
            (Some(Width { part, .. }), Some(has)) if has != part && has != 1 => {
                return Err(at.refuse(format_args!(
                    "needs an array whose elements have {part} bytes, but they have {has}"
                )));
            }
            _ => Span::from(bytes).require_within(memory.remaining(), at)?,
        }
        if let Some(address) = memory.address() {
            return Ok(Self::Address(address));
        }
        if placement.is_device() {
            return Err(at.refuse(
                "must point to device memory, as the handle's pointer mode says, but points to a \
                 Java array",
            ));
        }
        memory.bytes.read(at.jvm, memory.offset, &mut cell.0[..bytes])?;
        Ok(Self::Copy(cell, bytes, memory))
    }
}

pub struct Scalar<'a, T, const WRITTEN: bool> {
    held: Held<'a>,
    at: Param<'a>,
    kind: PhantomData<T>,
}

/// Such as `alpha`.
pub type ScalarIn<'a, T> = Scalar<'a, T, false>;
/// A result, or a value that is read and changed. Only its own bytes are written back.
pub type ScalarOut<'a, T> = Scalar<'a, T, true>;

impl<'a, T: Kind, const WRITTEN: bool> ObjectArg<'a> for Scalar<'a, T, WRITTEN> {
    type Class = Pointer;
    type Known = ();
    type Rule = T::Rule;
    type C = Opaque;

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, rule: T::Rule) -> Result<Self> {
        Ok(Self { held: Held::new(at, &pointer, T::typed(rule), WRITTEN)?, at, kind: PhantomData })
    }
    #[inline]
    fn to_c(&mut self) -> Result<Opaque> {
        Ok(Opaque(match &mut self.held {
            Held::Address(address) => *address,
            Held::Copy(cell, ..) => cell.0.as_mut_ptr() as usize,
        }))
    }
    #[inline]
    fn write(&mut self, _: &Succeeded) -> Result {
        match &self.held {
            Held::Copy(cell, bytes, memory) if WRITTEN => {
                memory.bytes.write(self.at.jvm, memory.offset, &cell.0[..*bytes])
            }
            _ => Ok(()),
        }
    }
}

impl<T, const WRITTEN: bool> fmt::Debug for Scalar<'_, T, WRITTEN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.held {
            Held::Address(address) => write!(f, "{address:#x}"),
            Held::Copy(cell, bytes, _) => write!(f, "bytes {:02x?}", &cell.0[..*bytes]),
        }
    }
}
