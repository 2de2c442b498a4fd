//! `jcuda.Pointer`: what it points at, and how an address is stored in it.

use std::fmt;

use super::handle::{NATIVE_POINTER, end_in_array, forget_life};
use super::{Handle, NativePointerObject, ObjectArg, Param, Succeeded};
use crate::args::Meaning;
use crate::error::Result;
use crate::jvm::{Buffer, Extends, Field, LocalBytes, Obj, Objects, Ref};
use crate::word;

pub(crate) type Elements = Objects<NativePointerObject>;

static BYTE_OFFSET: Field<Pointer, i64> = Field::new("byteOffset");
static BUFFER: Field<Pointer, Ref<Buffer>> = Field::new("buffer");
static POINTERS: Field<Pointer, Ref<Elements>> = Field::new("pointers");

/// The capacity of the buffer over an allocation that is too large for one.
const CAPPED: usize = i32::MAX as usize;

// By value it is an address alone: a direct buffer's, or else `nativePointer`, plus the offset.
word!(
    Pointer(usize),
    "jcuda/Pointer",
    [NativePointerObject],
    load_address,
    store_address,
    "In: an address of host or device memory, which the call takes as a number.",
    "Out: receives an address, of device memory unless the call's name says otherwise."
);

fn load_address(from: &Obj<Pointer>) -> Result<i64> {
    let buffer = from.get(&BUFFER)?.map(|buffer| buffer.bytes()).transpose()?;
    match buffer.and_then(|bytes| bytes.address()) {
        Some(address) => Ok(from.get(&BYTE_OFFSET)?.wrapping_add(address as i64)),
        None => load_device_address(from),
    }
}

#[inline]
pub(super) fn native_and_offset(from: &Obj<Pointer>) -> Result<(i64, i64)> {
    Ok((from.get(&NATIVE_POINTER)?, from.get(&BYTE_OFFSET)?))
}

/// An empty array counts as none.
pub(super) fn has_java_memory(pointer: &Obj<Pointer>) -> Result<bool> {
    let bytes = pointer.get(&BUFFER)?.map(|buffer| buffer.bytes()).transpose()?;
    Ok(bytes.is_some_and(|bytes| bytes.size() > 0) || pointer.get(&POINTERS)?.is_some())
}

#[inline]
pub fn load_device_address<C: Extends<Pointer>>(from: &Obj<C>) -> Result<i64> {
    native_and_offset(from.upcast()).map(|(native, offset)| native.wrapping_add(offset))
}

/// Afterwards the Pointer names this address and nothing else, whatever it was used for before.
pub fn store_address<C: Extends<Pointer>>(into: &Obj<C>, address: i64, _: &Succeeded) -> Result {
    let into: &Obj<Pointer> = into.upcast();
    into.set(&NATIVE_POINTER, address)?;
    into.set(&BYTE_OFFSET, 0)?;
    into.set(&BUFFER, None)?;
    into.set(&POINTERS, None)?;
    forget_life(into.upcast())
}

/// What a Pointer points at.
pub enum Target<'a> {
    /// Memory of unknown size.
    Address(usize),
    Memory(Memory<'a>),
    /// The objects of `Pointer.to(objects...)`, and a byte offset that lies within their table.
    Table(Obj<'a, Elements>, usize),
}

/// An array or a direct buffer, from an offset that lies within it.
pub struct Memory<'a> {
    pub bytes: LocalBytes<'a>,
    pub offset: usize,
    /// Whether CUDA allocated it.
    pub from_cuda: bool,
    /// The buffer that keeps direct memory alive, unless CUDA allocated that.
    pub direct_buffer: Option<Obj<'a, Buffer>>,
}

impl<'a> Memory<'a> {
    pub fn remaining(&self) -> usize {
        self.bytes.size() - self.offset
    }

    pub fn address(&self) -> Option<usize> {
        self.bytes.address().map(|address| address + self.offset)
    }
}

fn offset_within(offset: i64, size: usize, at: Param) -> Result<usize> {
    usize::try_from(offset).ok().filter(|&offset| offset <= size).ok_or_else(|| {
        at.refuse(format_args!("needs a byte offset from 0 to {size}, but has {offset}"))
    })
}

impl<'a> Target<'a> {
    pub fn of(pointer: &Obj<'a, Pointer>, at: Param<'a>, written: bool) -> Result<Self> {
        let offset = pointer.get(&BYTE_OFFSET)?;
        if let Some(elements) = pointer.get(&POINTERS)? {
            let offset = offset_within(offset, elements.length() * size_of::<usize>(), at)?;
            return Ok(Self::Table(elements, offset));
        }
        let native = pointer.get(&NATIVE_POINTER)?;
        let unbounded = Self::Address(native.wrapping_add(offset) as usize);
        let Some(buffer) = pointer.get(&BUFFER)? else { return Ok(unbounded) };
        let mut bytes = buffer.bytes()?;
        if bytes.address().is_none() {
            bytes.truncate(end_in_array(pointer.upcast())?);
        }
        let from_cuda = native != 0 && bytes.address() == Some(native as usize);
        if from_cuda && bytes.size() == CAPPED {
            return Ok(unbounded);
        }
        // `Pointer.to` itself refuses a read-only heap buffer.
        if written && !from_cuda && bytes.address().is_some() && buffer.is_read_only()? {
            return Err(at.refuse("is written to, but is a read-only buffer"));
        }
        let offset = offset_within(offset, bytes.size(), at)?;
        let direct_buffer = (!from_cuda && bytes.address().is_some()).then_some(buffer);
        Ok(Self::Memory(Memory { bytes, offset, from_cuda, direct_buffer }))
    }

    /// What an element of a table stands for. A handle stands for its value, and null for 0.
    pub fn of_element(
        element: Option<Obj<'a, NativePointerObject>>,
        at: Param<'a>,
        written: bool,
    ) -> Result<Self> {
        let Some(element) = element else { return Ok(Self::Address(0)) };
        match element.downcast::<Pointer>()? {
            Some(pointer) => Self::of(pointer, at, written),
            None => Ok(Self::Address(element.get(&NATIVE_POINTER)? as usize)),
        }
    }
}

/// The lasting address of native memory or of a direct buffer.
#[derive(Debug)]
pub struct Address(pub usize);

impl<'a> ObjectArg<'a> for Address {
    type Class = Pointer;
    type Known = ();
    type Rule = ();
    type C = usize;
    const MEANING: Meaning = Meaning::of("In: a direct buffer, or native memory.");

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, (): ()) -> Result<Self> {
        let address = match Target::of(&pointer, at, false)? {
            Target::Address(address) => Some(address),
            Target::Memory(memory) => memory.address(),
            Target::Table(..) => None,
        };
        address
            .map(Self)
            .ok_or_else(|| at.refuse("must point to a direct buffer or to native memory"))
    }
    fn to_c(&mut self) -> Result<usize> {
        Ok(self.0)
    }
}

/// Receives an allocation. Its rule is the size, if Java is to get a buffer over the memory.
pub struct OutHost<'a, P: Handle> {
    address: P,
    visible: Option<usize>,
    pointer: Obj<'a, P::Class>,
}

impl<'a, P: Handle<Class: Extends<Pointer>>> ObjectArg<'a> for OutHost<'a, P> {
    type Class = P::Class;
    type Known = ();
    type Rule = Option<usize>;
    type C = *mut P;
    const MEANING: Meaning =
        Meaning::filled("Out: receives the address of memory that the host can use.");

    fn take(_: Param<'a>, pointer: Obj<'a, P::Class>, visible: Option<usize>) -> Result<Self> {
        Ok(Self { address: P::default(), visible, pointer })
    }
    fn to_c(&mut self) -> Result<*mut P> {
        Ok(&raw mut self.address)
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        let (pointer, address): (&Obj<Pointer>, _) =
            (self.pointer.upcast(), self.address.opaque().0);
        store_address(pointer, address as i64, done)?;
        let Some(size) = self.visible.filter(|_| address != 0) else { return Ok(()) };
        let buffer = pointer.jvm().new_direct_buffer(address, size.min(CAPPED) as i32)?;
        pointer.set(&BUFFER, Some(buffer.upcast()))
    }
}

impl<P: Handle> fmt::Debug for OutHost<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address.fmt(f)
    }
}
