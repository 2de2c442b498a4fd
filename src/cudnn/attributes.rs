//! Values behind a Pointer whose meaning a type or a label gives.

use jcuda_bind::jvm::Obj;
use jcuda_bind::prelude::*;

constants! { i32:
    CUDNN_TYPE_HANDLE = 0, CUDNN_TYPE_BOOLEAN = 2, CUDNN_TYPE_INT64 = 3, CUDNN_TYPE_DOUBLE = 5,
    CUDNN_TYPE_VOID_PTR = 6, CUDNN_TYPE_BACKEND_DESCRIPTOR = 15, CUDNN_TYPE_CHAR = 24,
    CUDNN_TYPE_FRACTION = 26,

    CUDNN_PARAM_XDESC = 0, CUDNN_PARAM_BN_EQSCALEBIAS_DESC = 3, CUDNN_PARAM_ACTIVATION_DESC = 6,
    CUDNN_PARAM_CONV_DESC = 7, CUDNN_PARAM_WDESC = 8, CUDNN_PARAM_DWDESC = 10,
    CUDNN_PARAM_YDESC = 12, CUDNN_PARAM_DYDESC = 14, CUDNN_PARAM_YSTATS_DESC = 16,
    CUDNN_PARAM_BN_SCALEBIAS_MEANVAR_DESC = 19, CUDNN_PARAM_ZDESC = 26,
    CUDNN_PARAM_BN_Z_EQSCALEBIAS_DESC = 28, CUDNN_PARAM_ACTIVATION_BITMASK_DESC = 31,
    CUDNN_PARAM_DXDESC = 33, CUDNN_PARAM_DZDESC = 35,

    CUDNN_SCALAR_SIZE_T_WORKSPACE_SIZE_IN_BYTES = 100,
}

/// The span of an attribute of the graph API.
pub fn bytes_in(attribute_type: i32, count: i64) -> usize {
    match attribute_type {
        CUDNN_TYPE_BOOLEAN | CUDNN_TYPE_CHAR => bytes_of::<u8>(count),
        CUDNN_TYPE_INT64 | CUDNN_TYPE_DOUBLE => bytes_of::<u64>(count),
        CUDNN_TYPE_HANDLE | CUDNN_TYPE_VOID_PTR | CUDNN_TYPE_BACKEND_DESCRIPTOR => {
            bytes_of::<usize>(count)
        }
        CUDNN_TYPE_FRACTION => bytes_of::<[i64; 2]>(count),
        // A float, an int or an enumerator.
        _ => bytes_of::<u32>(count),
    }
}

/// The new value of an attribute. Its rule is the type and the count.
#[derive(Debug)]
pub struct Elements<'a>(HostIn<'a>);

impl<'a> ObjectArg<'a> for Elements<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = (i32, i64);
    type C = Opaque;
    const MEANING: Meaning = Meaning::HOST_IN;

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, (kind, count): (i32, i64)) -> Result<Self> {
        let target = Target::of(&pointer, at, false)?;
        if let Target::Table(elements, _) = &target {
            for index in 0..elements.length() {
                match Target::of_element(elements.element(index)?, at, false)? {
                    Target::Address(_) => {}
                    Target::Memory(memory) if memory.address().is_some() => {}
                    _ => {
                        return Err(at.refuse(format_args!(
                            "has Java memory as element {index}, whose address cuDNN would keep; \
                             use device memory, pinned memory or a direct buffer"
                        )));
                    }
                }
            }
        }
        HostIn::new(target, bytes_in(kind, count).into(), at)?.on_host().map(Self)
    }
    fn to_c(&mut self) -> Result<Opaque> {
        self.0.to_c()
    }
}

/// What a label of a fused operation's pack stands for.
pub enum Labelled {
    Descriptor,
    DeviceMemory,
    Bytes(usize),
}

pub fn constant(label: i32) -> Labelled {
    match label {
        CUDNN_PARAM_XDESC
        | CUDNN_PARAM_BN_EQSCALEBIAS_DESC
        | CUDNN_PARAM_ACTIVATION_DESC
        | CUDNN_PARAM_CONV_DESC
        | CUDNN_PARAM_WDESC
        | CUDNN_PARAM_DWDESC
        | CUDNN_PARAM_YDESC
        | CUDNN_PARAM_DYDESC
        | CUDNN_PARAM_YSTATS_DESC
        | CUDNN_PARAM_BN_SCALEBIAS_MEANVAR_DESC
        | CUDNN_PARAM_ZDESC
        | CUDNN_PARAM_BN_Z_EQSCALEBIAS_DESC
        | CUDNN_PARAM_ACTIVATION_BITMASK_DESC
        | CUDNN_PARAM_DXDESC
        | CUDNN_PARAM_DZDESC => Labelled::Descriptor,
        _ => Labelled::Bytes(size_of::<i32>()),
    }
}

pub fn variant(label: i32) -> Labelled {
    match label {
        ..CUDNN_SCALAR_SIZE_T_WORKSPACE_SIZE_IN_BYTES => Labelled::DeviceMemory,
        _ => Labelled::Bytes(size_of::<u64>()),
    }
}

/// A member of a pack. Its rule is `constant` or `variant`.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "it lives on the stack for one call")]
pub enum Packed<'a, const READ: bool, const WRITTEN: bool> {
    Address(Opaque),
    Value(Host<'a, READ, WRITTEN>),
}

pub type PackIn<'a> = Packed<'a, true, false>;
pub type PackOut<'a> = Packed<'a, false, true>;

/// C takes the descriptor itself, which Java can put in a Pointer only as `Pointer.to(descriptor)`.
fn descriptor_in<'a>(pointer: &Obj<'a, Pointer>, at: Param<'a>) -> Result<Opaque> {
    let target = match Target::of(pointer, at, false)? {
        Target::Table(elements, 0) if elements.length() == 1 => {
            Target::of_element(elements.element(0)?, at, false)?
        }
        target => target,
    };
    match target {
        Target::Address(descriptor) => Ok(Opaque(descriptor)),
        _ => Err(at.refuse("must be Pointer.to(descriptor) for this label")),
    }
}

impl<'a, const READ: bool, const WRITTEN: bool> ObjectArg<'a> for Packed<'a, READ, WRITTEN> {
    type Class = Pointer;
    type Known = ();
    type Rule = Labelled;
    type C = Opaque;
    const MEANING: Meaning = Meaning::host(READ, WRITTEN);

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, labelled: Labelled) -> Result<Self> {
        Ok(match labelled {
            Labelled::Descriptor => Self::Address(descriptor_in(&pointer, at)?),
            Labelled::DeviceMemory => Self::Address(Device::take(at, pointer, ())?.0),
            Labelled::Bytes(bytes) => Self::Value(Host::take(at, pointer, bytes.into())?),
        })
    }
    fn to_c(&mut self) -> Result<Opaque> {
        match self {
            Self::Address(address) => Ok(*address),
            Self::Value(value) => value.to_c(),
        }
    }
    fn finish(&mut self) -> Result {
        if let Self::Value(value) = self { value.finish() } else { Ok(()) }
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        if let Self::Value(value) = self { value.write(done) } else { Ok(()) }
    }
}
