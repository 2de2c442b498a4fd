//! Java strings to and from real UTF-8, and file names in the platform's encoding.

use super::array::index;
use super::{Absent, Array, JavaString, Jvm, Method, Obj, Ref, properties};
use jcuda_base::error::Result;
use jcuda_base::memory::{Scratch, exhausted};

/// JNI's own encoding of names and messages, with a final NUL.
pub(super) fn modified_utf8(text: &str) -> Vec<u8> {
    let tail = |bits: u16| 0x80 | (bits & 0x3f) as u8;
    let mut bytes = Vec::with_capacity(text.len() + 1);
    for unit in text.encode_utf16() {
        match unit {
            1..0x80 => bytes.push(unit as u8),
            0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(unit)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(unit >> 6), tail(unit)]),
        }
    }
    bytes.push(0);
    bytes
}

impl<'a> Jvm<'a> {
    pub fn new_string(self, text: &str) -> Result<Obj<'a, JavaString>> {
        self.decode(text.as_bytes())
    }

    /// Makes a string of UTF-8, in which U+FFFD stands for what is not.
    pub fn decode(self, bytes: &[u8]) -> Result<Obj<'a, JavaString>> {
        let decoded = bytes.utf8_chunks().flat_map(|chunk| {
            chunk.valid().encode_utf16().chain(chunk.invalid().first().map(|_| 0xfffd))
        });
        let mut units = Scratch::zeroed(bytes.len())?;
        let len = units.iter_mut().zip(decoded).map(|(place, unit)| *place = unit).count();
        // SAFETY: the block holds that many units, and the result is a String.
        unsafe { Obj::created(self, jni!(self, NewString, units.start(), index(len))) }
    }
}

impl Obj<'_, JavaString> {
    fn length(&self) -> usize {
        // SAFETY: the object is a String.
        unsafe { jni!(self.jvm(), GetStringLength, self.raw()) as usize }
    }

    fn read(&self, units: &mut [u16]) -> Result {
        let (start, len) = (units.as_mut_ptr(), index(units.len()));
        // SAFETY: the slice has `len` units, and the JVM checks the string's bounds.
        unsafe { jni!(self.jvm(), GetStringRegion, self.raw(), 0, len, start) };
        self.jvm().check()
    }

    pub fn text(&self) -> Result<String> {
        let mut units = Scratch::zeroed(self.length())?;
        self.read(&mut units)?;
        let chars = char::decode_utf16(units.iter().copied())
            .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
        let (mut text, len) = (String::new(), chars.clone().map(char::len_utf8).sum());
        text.try_reserve_exact(len).map_err(|_| exhausted(len))?;
        text.extend(chars);
        Ok(text)
    }

    /// Compares it with a name of at most 16 letters, without allocating.
    pub(super) fn is_ascii(&self, name: &[u8]) -> Result<bool> {
        if self.length() != name.len() {
            return Ok(false);
        }
        let units = &mut [0; 16][..name.len()];
        self.read(units)?;
        Ok(units.iter().zip(name).all(|(&unit, &letter)| unit == letter.into()))
    }

    /// The bytes that name this file to the operating system. `text` is its own.
    ///
    /// Where the locale cannot spell the name, as under `LC_ALL=C`, UTF-8 is the best guess.
    pub fn file_name(&self, text: &str) -> Result<Scratch> {
        let encoded =
            if text.is_ascii() { None } else { self.jvm().clear_exception(self.encoded(text)) };
        encoded.flatten().map_or_else(|| Scratch::copy_of(text.as_bytes()), Ok)
    }

    fn encoded(&self, text: &str) -> Result<Option<Scratch>> {
        type Name = Ref<JavaString>;
        static ENCODE: Method<JavaString, (Name,), Ref<Array<u8>>> = Method::new("getBytes");
        static DECODE: Method<JavaString, (Ref<Array<u8>>, Name), Absent> = Method::constructor();
        let charset = properties::property(self.jvm(), "sun.jnu.encoding")?;
        let Some(bytes) = self.call(&ENCODE, (charset.as_ref(),))? else { return Ok(None) };
        if DECODE.construct(self.jvm(), (Some(&bytes), charset.as_ref()))?.text()? != text {
            return Ok(None);
        }
        bytes.prefix(bytes.length()).map(Some)
    }
}
