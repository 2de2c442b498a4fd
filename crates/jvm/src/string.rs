//! Java strings to and from real UTF-8, and file names in the platform's encoding.

use super::array::index;
use super::{Absent, Array, JavaString, Jvm, Method, Obj, Ref, properties};
use jcuda_base::error::Result;
use jcuda_base::memory::Scratch;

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
        let units: Vec<u16> = text.encode_utf16().collect();
        // SAFETY: the length is the vector's, and the result is a String.
        unsafe { Obj::created(self, jni!(self, NewString, units.as_ptr(), index(units.len()))) }
    }
}

impl Obj<'_, JavaString> {
    pub fn text(&self) -> Result<String> {
        // SAFETY: the object is a String.
        let len = unsafe { jni!(self.jvm(), GetStringLength, self.raw()) };
        let units = Scratch::<u16>::zeroed(len as usize)?;
        // SAFETY: the block holds the whole string, which cannot change.
        unsafe { jni!(self.jvm(), GetStringRegion, self.raw(), 0, len, units.start()) };
        self.jvm().check()?;
        Ok(String::from_utf16_lossy(&units))
    }

    /// The bytes that name this file to the operating system.
    ///
    /// Where the locale cannot spell the name, as under `LC_ALL=C`, UTF-8 is the best guess.
    pub fn file_name(&self) -> Result<Vec<u8>> {
        let text = self.text()?;
        let encoded =
            if text.is_ascii() { None } else { self.jvm().clear_exception(self.encoded(&text)) };
        Ok(encoded.flatten().unwrap_or_else(|| text.into_bytes()))
    }

    fn encoded(&self, text: &str) -> Result<Option<Vec<u8>>> {
        type Name = Ref<JavaString>;
        static ENCODE: Method<JavaString, (Name,), Ref<Array<u8>>> = Method::new("getBytes");
        static DECODE: Method<JavaString, (Ref<Array<u8>>, Name), Absent> = Method::constructor();
        let charset = properties::property(self.jvm(), "sun.jnu.encoding")?;
        let Some(bytes) = self.call(&ENCODE, (charset.as_ref(),))? else { return Ok(None) };
        if DECODE.construct(self.jvm(), (Some(&bytes), charset.as_ref()))?.text()? != text {
            return Ok(None);
        }
        Ok(Some(bytes.prefix(bytes.length())?.to_vec()))
    }
}
