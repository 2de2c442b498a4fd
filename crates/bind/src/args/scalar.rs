//! One value behind a Pointer: on the host or on the device, as a handle's pointer mode says.
//!
//! In host mode a library has read or written the value when it returns. So an array's bytes are
//! copied into the argument itself, and nothing is pinned, allocated or waited for.

use std::fmt;
use std::marker::PhantomData;

use super::{
    Failed, Handle, Memory, Number, ObjectArg, Param, Pointer, Span, Succeeded, Target, Width,
};
use crate::args::Meaning;
use crate::cuda::Opaque;
use crate::cuda::driver::{self, PointerAttributes};
use crate::error::Result;
use crate::jvm::{LocalBytes, Obj};

/// A handle that has a pointer mode.
pub trait PointerMode: Handle {
    fn is_device_mode(handle: Opaque) -> Result<bool>;
}

/// Who says where a scalar is, and what the library takes in host mode besides host memory. A row
/// gives the handle, or `ON_HOST`.
#[derive(Clone, Copy)]
pub struct Placement {
    handle: Opaque,
    is_device_mode: fn(Opaque) -> Result<bool>,
    takes_device_memory: bool,
    takes_null: bool,
}

/// For a call that has no pointer mode.
pub const ON_HOST: Placement = Placement {
    handle: Opaque(0),
    is_device_mode: |_| Ok(false),
    takes_device_memory: false,
    takes_null: false,
};

impl<H: PointerMode> From<H> for Placement {
    #[inline]
    fn from(handle: H) -> Self {
        Self { handle: handle.opaque(), is_device_mode: H::is_device_mode, ..ON_HOST }
    }
}

impl Placement {
    /// For a result that the library copies from the GPU, and does not store with the processor.
    pub fn or_device_if(self, is_copied: bool) -> Self {
        Self { takes_device_memory: is_copied, ..self }
    }

    /// For a scalar that the library may do without, or whose absence it reports by itself.
    pub const fn or_null_if(self, is_optional: bool) -> Self {
        Self { takes_null: is_optional, ..self }
    }

    /// A handle that cannot tell is left to the call itself, which then gives its own status.
    fn is_device(self) -> bool {
        (self.is_device_mode)(self.handle).unwrap_or(false)
    }

    /// Refuses a bare address at which the processor would fault in host mode.
    fn check_on_host(self, address: usize, at: Param) -> Result {
        let is_on_device =
            || PointerAttributes::of(address).is_ok_and(|it| it.is_on_device_alone());
        let found = match address {
            0 if !self.takes_null => "nothing",
            1.. if !self.takes_device_memory && is_on_device() => "device memory",
            _ => return Ok(()),
        };
        if at.only_measures() {
            return Ok(());
        }
        Err(at.refuse(format_args!("must point to host memory, but points to {found}")))
    }
}

/// For a scalar whose type another argument gives. Its rule is `of_type` or `of_width`.
pub enum Untyped {}

/// The rule of an `Untyped` scalar.
#[derive(Clone, Copy)]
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
    /// With the number of bytes that go back to Java.
    Copy(Cell, usize, Memory<'a>),
}

impl<'a> Held<'a> {
    fn new(at: Param<'a>, pointer: &Obj<'a, Pointer>, rule: Typed, written: bool) -> Result<Self> {
        let Typed(width, placement) = rule;
        match Target::of(pointer, at, written)? {
            Target::Table(..) => Err(at.refuse("must point to a value, not to other Pointers")),
            Target::Address(address) if placement.is_device() => Ok(Self::Address(address)),
            Target::Address(address) => {
                placement.check_on_host(address, at)?;
                misaligned(address, width).map_or(Ok(Self::Address(address)), |memory| {
                    Self::copy_of(memory, width, written, at)
                })
            }
            Target::Memory(memory) if placement.is_device() && !at.only_measures() => {
                Self::for_the_gpu(memory, width, written, at)
            }
            Target::Memory(memory) => Self::copy_of(memory, width, written, at),
        }
    }

    #[cold]
    fn for_the_gpu(
        memory: Memory<'a>,
        width: Option<Width>,
        written: bool,
        at: Param,
    ) -> Result<Self> {
        let Some(address) = memory.address().filter(|&address| driver::gpu_reaches(address)) else {
            return Err(at.refuse(
                "must point to device or pinned memory, as the handle's pointer mode says, but \
                 points to a Java array or an ordinary buffer",
            ));
        };
        // The GPU uses these very bytes, so none can be added, and it may write them at any time.
        Span::from(width.map_or(0, |width| width.bytes)).require_within(memory.remaining(), at)?;
        Self::copy_of(memory, width, written, at).map(|_| Self::Address(address))
    }

    fn copy_of(memory: Memory<'a>, width: Option<Width>, written: bool, at: Param) -> Result<Self> {
        let (mut cell, element) = (Cell([0; _]), usize::from(memory.bytes.elements().size));
        let bytes = width.map_or(memory.remaining().min(cell.0.len()), |width| width.bytes);
        let has = bytes.max(element).min(memory.remaining());
        memory.bytes.read(at.jvm, memory.offset, &mut cell.0[..has])?;
        let other = width.filter(|width| has < bytes || (element != width.part && element != 1));
        let Some(width) = other else { return Ok(Self::Copy(cell, bytes, memory)) };
        let is_zero = |part: &[u8]| part.iter().all(|&byte| byte == 0);
        let is_wider_integer = width.is_integer
            && !memory.bytes.elements().is_real
            && width.bytes == width.part
            && has == element
            && has > bytes;
        let arrives = match is_wider_integer {
            true => written || is_zero(&cell.0[bytes..has]),
            false => !written && has > 0 && (element > 1 || has == 1) && is_zero(&cell.0[..has]),
        };
        if arrives {
            return Ok(Self::Copy(cell, has, memory));
        }
        if at.only_measures() {
            return Ok(Self::Copy(cell, 0, memory));
        }
        if element == width.part || element == 1 {
            Span::from(bytes).require_within(has, at)?;
        }
        Err(at.refuse(format_args!(
            "needs an array whose elements have {} bytes, but they have {element}",
            width.part
        )))
    }
}

/// The libraries load a complex double with an instruction that faults unless it is aligned.
#[allow(unsafe_code)]
fn misaligned<'a>(address: usize, width: Option<Width>) -> Option<Memory<'a>> {
    const ALIGNMENT: usize = align_of::<Cell>();
    let is_needed = width?.bytes == ALIGNMENT && !address.is_multiple_of(ALIGNMENT);
    if !is_needed || PointerAttributes::of(address).is_ok_and(|it| it.is_on_device_alone()) {
        return None;
    }
    // SAFETY: the program has named these bytes for the library to use with the processor.
    let bytes = unsafe { LocalBytes::at(address, ALIGNMENT) };
    Some(Memory { bytes, offset: 0, from_cuda: false, direct_buffer: None })
}

pub struct Scalar<'a, T, const WRITTEN: bool> {
    held: Held<'a>,
    width: Option<Width>,
    at: Param<'a>,
    kind: PhantomData<T>,
}

/// Such as `alpha`. Zero is zero in any width, and an integer may come in a wider one.
pub type ScalarIn<'a, T> = Scalar<'a, T, false>;
/// A result, or a value that is read and changed. Only its own element is written back.
pub type ScalarOut<'a, T> = Scalar<'a, T, true>;

impl<'a, T: Kind, const WRITTEN: bool> ObjectArg<'a> for Scalar<'a, T, WRITTEN> {
    type Class = Pointer;
    type Known = ();
    type Rule = T::Rule;
    type C = Opaque;
    const MEANING: Meaning = Meaning::of(match WRITTEN {
        false => {
            "In: one value on the host, or on the device if the handle's pointer mode says so."
        }
        true => {
            "Out: one value on the host, or on the device if the handle's pointer mode says so."
        }
    });

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, rule: T::Rule) -> Result<Self> {
        let rule @ Typed(width, _) = T::typed(rule);
        Ok(Self { held: Held::new(at, &pointer, rule, WRITTEN)?, width, at, kind: PhantomData })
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
        match &mut self.held {
            Held::Copy(cell, bytes, memory) if WRITTEN => {
                if let Some(own) = self.width.map(|width| width.bytes).filter(|own| own < bytes) {
                    let sign = (cell.0[own - 1] as i8 >> 7) as u8;
                    cell.0[own..*bytes].fill(sign);
                }
                memory.bytes.write(self.at.jvm, memory.offset, &cell.0[..*bytes])
            }
            _ => Ok(()),
        }
    }
}

/// For a call whose width follows from the values. Its rule has no width.
impl ScalarIn<'_, Untyped> {
    /// The value of a float, a double, or a zero of any type. Other bytes do not say what they mean.
    pub fn real(&self) -> Option<f64> {
        let Held::Copy(Cell(cell), bytes @ 1.., memory) = &self.held else { return None };
        let elements = memory.bytes.elements();
        let first = if elements.is_real { elements.size.into() } else { size_of::<f64>() };
        match (elements.is_real, &cell[..first.min(*bytes)]) {
            (true, &[a, b, c, d]) => Some(f32::from_ne_bytes([a, b, c, d]).into()),
            (true, double) => double.try_into().ok().map(f64::from_ne_bytes),
            (false, other) => other.iter().all(|&byte| byte == 0).then_some(0.0),
        }
    }

    /// Has the library find this value, as a double or as a float. It is never rounded.
    pub fn replace(&mut self, value: f64, as_double: bool) -> Result {
        if !as_double && f64::from(value as f32) != value && !value.is_nan() {
            return Err(self
                .at
                .refuse(format_args!("is read as a float, and no float is {value}")));
        }
        if let Held::Copy(Cell(cell), bytes, _) = &mut self.held {
            let bits = if as_double { value.to_bits() } else { (value as f32).to_bits().into() };
            *bytes = size_of::<u64>();
            cell[..*bytes].copy_from_slice(&bits.to_le_bytes());
        }
        Ok(())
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

/// A number on the host that says which argument was wrong, and so is written after a failure too.
#[derive(Debug)]
pub struct Info<'a>(ScalarOut<'a, i32>);

impl<'a> ObjectArg<'a> for Info<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = ();
    type C = Opaque;
    const MEANING: Meaning =
        Meaning::of("Out: an int on the host, which is written after a failure too.");

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, (): ()) -> Result<Self> {
        ScalarOut::take(at, pointer, ON_HOST).map(Self)
    }
    fn to_c(&mut self) -> Result<Opaque> {
        self.0.to_c()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.0.write(done)
    }
    fn write_failure(&mut self, failed: &Failed) -> Result {
        self.0.write(failed.permit())
    }
}
