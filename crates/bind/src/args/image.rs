//! Code images on their way to CUDA: PTX text is tidied, and binaries pass unchanged.

use std::fmt;
use std::marker::PhantomData;

use super::text::cut_short;
use super::{Count, ObjectArg, Param, Pointer, Span, Target, code};
use crate::args::Meaning;
use crate::cuda::Opaque;
use crate::error::Result;
use crate::jvm::{Array, Obj};
use crate::memory::Scratch;

enum Stored {
    /// Native memory of unknown size, for which the caller answers.
    Address(usize),
    /// A copy, which zeroes follow, and the offset at which the image starts.
    Copy(Scratch, usize),
}

/// An image in a `C`. Its rule is its size in bytes, where the call is given one.
pub struct Code<'a, C, Rule = ()> {
    stored: Stored,
    size: usize,
    /// A direct buffer with no size given may be a reused one, with anything after the text's NUL.
    may_have_a_tail: bool,
    at: Param<'a>,
    kinds: PhantomData<(C, Rule)>,
}

/// An image whose own format says where it ends.
pub type Image<'a> = Code<'a, Pointer>;
pub type ImageBytes<'a> = Code<'a, Array<u8>>;
/// Input for the linker. Call `prepare` once its kind is known.
pub type LinkInput<'a> = Code<'a, Pointer, usize>;
/// Input for the PTX compiler.
pub type PtxText<'a> = Code<'a, Array<u8>, usize>;

impl<'a, C, Rule> Code<'a, C, Rule> {
    fn new(stored: Stored, size: usize, at: Param<'a>) -> Self {
        Self { stored, size, may_have_a_tail: false, at, kinds: PhantomData }
    }

    fn of_pointer(pointer: &Obj<Pointer>, size: Option<usize>, at: Param<'a>) -> Result<Self> {
        match Target::of(pointer, at, false)? {
            Target::Address(address) => {
                Ok(Self::new(Stored::Address(address), size.unwrap_or(0), at))
            }
            Target::Table(..) => Err(at.refuse("must point to code, not to other Pointers")),
            Target::Memory(memory) => {
                let may_have_a_tail = size.is_none() && memory.address().is_some();
                let size = size.unwrap_or(memory.remaining());
                Span::from(size).require_within(memory.remaining(), at)?;
                let mut copy = Scratch::zeroed(size)?;
                memory.bytes.read(at.jvm, memory.offset, &mut copy)?;
                Ok(Self { may_have_a_tail, ..Self::new(Stored::Copy(copy, 0), size, at) })
            }
        }
    }

    fn of_array(array: &Obj<Array<u8>>, size: usize, at: Param<'a>) -> Result<Self> {
        Ok(Self::new(Stored::Copy(array.prefix(size)?, 0), size, at))
    }

    /// Tidies the image if it may be text, refuses a cut-off binary, and gives the size.
    pub fn prepare(&mut self, may_be_text: bool) -> Result<usize> {
        let Stored::Copy(bytes, start) = &mut self.stored else { return Ok(self.size) };
        match code::declared_size(bytes) {
            Some(needed) => Span::from(needed).require_within(bytes.len(), self.at)?,
            None if may_be_text => *start = tidy(bytes, self.may_have_a_tail, self.at)?,
            None => {}
        }
        Ok(self.size - *start)
    }

    /// For a library that would follow a null address.
    pub fn refuse_null(&self) -> Result {
        match self.stored {
            Stored::Address(0) => Err(self.at.refuse("must point to code, but points to nothing")),
            _ => Ok(()),
        }
    }

    /// The size without a byte-order mark.
    pub fn size(&self) -> usize {
        self.size - if let Stored::Copy(_, start) = self.stored { start } else { 0 }
    }

    fn prepared(mut self) -> Result<Self> {
        self.prepare(true).map(|_| self)
    }

    /// The PTX compiler crashes on any byte outside ASCII, where it should report junk.
    fn into_ascii(mut self) -> Result<Self> {
        if let Stored::Copy(bytes, start) = &mut self.stored {
            *start = tidy(bytes, false, self.at)?;
            bytes.iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
        }
        Ok(self)
    }

    fn address(&self) -> Opaque {
        Opaque(match &self.stored {
            Stored::Address(address) => *address,
            Stored::Copy(bytes, start) => bytes.address() + start,
        })
    }
}

/// Gives the offset at which the text starts.
fn tidy(bytes: &mut [u8], may_have_a_tail: bool, at: Param) -> Result<usize> {
    let start = code::tidy_ptx(bytes);
    let is_all_text = !may_have_a_tail && code::looks_like_ptx(&bytes[start..]);
    code::inner_nul(bytes).filter(|_| is_all_text).map_or(Ok(start), |nul| Err(cut_short(at, nul)))
}

impl<'a> Image<'a> {
    /// What a file holds, if it can be read.
    pub fn of_file(path: &str, at: Param<'a>) -> Option<Self> {
        let bytes = Scratch::copy_of(&std::fs::read(path).ok()?).ok()?;
        let size = bytes.len();
        Some(Self::new(Stored::Copy(bytes, 0), size, at))
    }
}

macro_rules! images {
    ($($class:ty, $rule:ty: $take:expr;)*) => {$(
        impl<'a> ObjectArg<'a> for Code<'a, $class, $rule> {
            type Class = $class;
            type Known = ();
            type Rule = $rule;
            type C = Opaque;
    const MEANING: Meaning = Meaning::of("In: code in host memory.");

            fn take(at: Param<'a>, object: Obj<$class>, rule: $rule) -> Result<Self> {
                let take: fn(&Obj<$class>, $rule, Param<'a>) -> Result<Self> = $take;
                take(&object, rule, at)
            }
            fn to_c(&mut self) -> Result<Opaque> {
                Ok(self.address())
            }
        }
    )*};
}

images! {
    Pointer, (): |pointer, (), at| Self::of_pointer(pointer, None, at)?.prepared();
    Pointer, usize: |pointer, size, at| Self::of_pointer(pointer, Some(size), at);
    Array<u8>, (): |array, (), at| Self::of_array(array, array.length(), at)?.prepared();
    Array<u8>, usize: |array, size, at| {
        let size = Count::from(size).within(array.length(), at)?;
        Self::of_array(array, size, at).and_then(Self::into_ascii)
    };
}

impl<C, Rule> fmt::Debug for Code<'_, C, Rule> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stored {
            Stored::Address(address) => write!(f, "{address:#x}"),
            Stored::Copy(..) => write!(f, "image of {} bytes", self.size),
        }
    }
}
