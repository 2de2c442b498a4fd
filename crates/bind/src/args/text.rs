//! Strings. They are real UTF-8 both ways, except for file names.

use std::fmt::{self, Debug};

use super::{Count, Cuda, Failed, ObjectArg, Param, Succeeded, code};
use crate::args::Meaning;
use crate::cuda::driver::output;
use crate::error::{Exception, Failure, Result};
use crate::jvm::{JavaString, Obj, Objects};
use crate::memory::{CudaText, Scratch, before_nul, push, until_nul};

/// How a string becomes bytes.
pub trait Encoding {
    fn encode(string: &Obj<JavaString>, text: &str) -> Result<Scratch>;
}

/// UTF-8, without the byte-order mark or the line ends of some editors, which CUDA cannot take.
pub enum Utf8 {}
/// The encoding of the platform's file names.
pub enum FileName {}
/// A compiler option: a file name if it names a file or a folder, else UTF-8.
pub enum CompilerOption {}

impl Encoding for Utf8 {
    fn encode(_: &Obj<JavaString>, text: &str) -> Result<Scratch> {
        let mut bytes = Scratch::copy_of(text.trim_start_matches('\u{feff}').as_bytes())?;
        code::mend_line_ends(&mut bytes);
        Ok(bytes)
    }
}

impl Encoding for FileName {
    fn encode(string: &Obj<JavaString>, text: &str) -> Result<Scratch> {
        string.file_name(text)
    }
}

impl Encoding for CompilerOption {
    fn encode(string: &Obj<JavaString>, text: &str) -> Result<Scratch> {
        let names_file = ["-I", "--include-path", "-include", "--pre-include"];
        if names_file.iter().any(|option| text.starts_with(option)) {
            string.file_name(text)
        } else {
            Scratch::copy_of(text.as_bytes())
        }
    }
}

pub(super) fn cut_short(at: Param, index: usize) -> Failure {
    at.refuse(format_args!(
        "has a NUL at index {index}, where CUDA would drop the rest of the text. \
        Text that was saved as UTF-16 and read as something else has many"
    ))
}

/// A NUL-terminated input string.
pub struct Encoded<E>(Scratch, std::marker::PhantomData<E>);

pub type Text = Encoded<Utf8>;
pub type Path = Encoded<FileName>;

impl<E> Encoded<E> {
    /// Takes the bytes out, for a library that keeps their address after the call.
    pub fn keep(&mut self) -> Result<Scratch> {
        Scratch::zeroed(0).map(|empty| std::mem::replace(&mut self.0, empty))
    }
}

impl<'a, E: Encoding> ObjectArg<'a> for Encoded<E> {
    type Class = JavaString;
    type Known = ();
    type Rule = ();
    type C = *mut u8;

    fn take(at: Param, string: Obj<JavaString>, (): ()) -> Result<Self> {
        let text = string.text()?;
        if let Some(nul) = code::inner_nul(text.as_bytes()) {
            return Err(cut_short(at, text[..nul].encode_utf16().count()));
        }
        Ok(Self(E::encode(&string, &text)?, std::marker::PhantomData))
    }
    fn to_c(&mut self) -> Result<*mut u8> {
        Ok(self.0.start())
    }
}

impl<E> Encoded<E> {
    pub fn as_str(&self) -> std::borrow::Cow<'_, str> {
        until_nul(&self.0)
    }
}

/// Shows the start of a text, on one line.
fn excerpt(bytes: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    const SHOWN: usize = 80;
    let text = until_nul(&bytes[..bytes.len().min(4 * (SHOWN + 1))]);
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => write!(f, "{:?}...", &text[..end]),
        None => write!(f, "{text:?}"),
    }
}

impl<E> Debug for Encoded<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        excerpt(&self.0, f)
    }
}

/// An input array of strings. Its rule is the count.
pub struct EncodedList<E> {
    addresses: Scratch<*mut u8>,
    texts: Vec<Encoded<E>>,
}

pub type TextList = EncodedList<Utf8>;
pub type OptionList = EncodedList<CompilerOption>;

impl<'a, E: Encoding> ObjectArg<'a> for EncodedList<E> {
    type Class = Objects<JavaString>;
    type Known = ();
    type Rule = Count;
    type C = *mut *mut u8;

    fn take(at: Param, array: Obj<Self::Class>, count: Count) -> Result<Self> {
        let mut addresses = Scratch::zeroed(count.within(array.length(), at)?)?;
        let mut texts = Vec::new();
        for (index, address) in addresses.iter_mut().enumerate() {
            if let Some(string) = count.element(&array, index, at)? {
                let mut text = Encoded::take(at, string, ())?;
                *address = text.to_c()?;
                push(&mut texts, text)?;
            }
        }
        Ok(Self { addresses, texts })
    }
    fn to_c(&mut self) -> Result<*mut *mut u8> {
        Ok(self.addresses.start())
    }
}

impl<E> Debug for EncodedList<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.texts.fmt(f)
    }
}

fn store(array: &Obj<Objects<JavaString>>, text: &[u8]) -> Result {
    array.set_element(0, Some(&array.jvm().decode(text)?))
}

/// Element 0 receives a copy of a string that CUDA owns.
pub struct OutCudaText<'a, const NULL_ON_FAILURE: bool> {
    text: CudaText,
    array: Obj<'a, Objects<JavaString>>,
}

pub type OutText<'a> = OutCudaText<'a, false>;
pub type OutTextOrNull<'a> = OutCudaText<'a, true>;

impl<'a, const NULL_ON_FAILURE: bool> ObjectArg<'a> for OutCudaText<'a, NULL_ON_FAILURE> {
    type Class = Objects<JavaString>;
    type Known = ();
    type Rule = ();
    type C = *mut CudaText;
    const MEANING: Meaning = Meaning::FILLED;

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        at.require_length(Exception::IllegalArgument, 1, array.length())?;
        Ok(Self { text: crate::memory::Plain::zeroed(), array })
    }
    fn to_c(&mut self) -> Result<*mut CudaText> {
        Ok(&raw mut self.text)
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        let stored = self.text.read(|text| store(&self.array, text));
        stored.unwrap_or_else(|| self.array.set_element(0, None))
    }
    fn write_failure(&mut self, _: &Failed) -> Result {
        // What a failed call left there may not be a string, so not even a trace may read it.
        self.text = crate::memory::Plain::zeroed();
        if NULL_ON_FAILURE { self.array.set_element(0, None) } else { Ok(()) }
    }
}

impl<const NULL_ON_FAILURE: bool> Debug for OutCudaText<'_, NULL_ON_FAILURE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// The rule of `OutChars`: who says how long the text may be.
pub enum Capacity {
    Given(i32),
    /// The binding asks CUDA, and then calls `OutChars::reserve`.
    Queried,
}

impl From<i32> for Capacity {
    fn from(len: i32) -> Self {
        Self::Given(len)
    }
}

/// Element 0 receives a string that CUDA writes into our memory.
pub struct OutChars<'a> {
    chars: Scratch,
    array: Obj<'a, Objects<JavaString>>,
}

impl<'a> OutChars<'a> {
    pub fn reserve(&mut self, len: usize) -> Result {
        Scratch::zeroed(len).map(|chars| self.chars = chars)
    }
}

impl<'a> ObjectArg<'a> for OutChars<'a> {
    type Class = Objects<JavaString>;
    type Known = ();
    type Rule = Capacity;
    type C = *mut u8;
    const MEANING: Meaning = Meaning::FILLED;

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, capacity: Capacity) -> Result<Self> {
        // JCuda throws different exceptions for an empty array in the two kinds of call.
        let (len, exception) = match capacity {
            Capacity::Given(len) => {
                (Count::from(len).within(usize::MAX, at)?, Exception::ArrayIndexOutOfBounds)
            }
            Capacity::Queried => (0, Exception::IllegalArgument),
        };
        at.require_length(exception, 1, array.length())?;
        Ok(Self { chars: Scratch::zeroed(len)?, array })
    }
    fn to_c(&mut self) -> Result<*mut u8> {
        Ok(self.chars.start())
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        store(&self.array, before_nul(&self.chars))
    }
}

impl Debug for OutChars<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        excerpt(&self.chars, f)
    }
}

type GetText<'a, H> = (H, OutChars<'a>);

/// The body of a compiler's getter, which takes no size: `size_of` is asked for it first.
pub fn text_sized_by<'a, H: Copy>(
    size_of: fn(H, &mut usize) -> Result,
) -> impl Fn(&mut GetText<'a, H>, Cuda<GetText<'a, H>>) -> Result {
    move |args, get| {
        args.1.reserve(output(|size| size_of(args.0, size))?)?;
        get(args)
    }
}
