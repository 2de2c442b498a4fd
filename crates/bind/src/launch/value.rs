//! Whether a value from Java reaches a parameter of some size as it was meant.

use std::fmt;

use crate::jvm::ElementType;

const WORD: usize = size_of::<u64>();

/// What Java has behind one entry.
#[derive(Clone, Copy, Debug)]
pub struct Given {
    /// All that follow the entry's offset. The driver finds zeroes after them.
    pub bytes: usize,
    pub elements: ElementType,
    /// The first of those bytes.
    pub word: u64,
}

impl Given {
    pub const ADDRESSES: ElementType = ElementType::of::<i64>();

    pub fn new(bytes: usize, elements: ElementType, start: &[u8]) -> Self {
        let (mut word, len) = ([0; WORD], start.len().min(WORD));
        word[..len].copy_from_slice(&start[..len]);
        Self { bytes, elements, word: u64::from_le_bytes(word) }
    }

    /// The driver tells only sizes, so a parameter that the bytes fill may be a struct of them.
    #[inline]
    pub fn arrives_in(&self, size: usize) -> bool {
        let element = usize::from(self.elements.size).min(self.bytes);
        if size < element {
            self.is_unchanged(element, size)
        } else if size <= self.bytes {
            true
        } else if size <= WORD {
            self.bytes > 0 && self.is_unchanged(self.bytes, size)
        } else {
            self.bytes > element && lacks_only_padding(self.bytes, size)
        }
    }

    /// Whether the number in the first `from` bytes is the same when cut or padded to `to`.
    fn is_unchanged(&self, from: usize, to: usize) -> bool {
        let spare = 8 * (WORD - from);
        let value = match self.elements.is_signed {
            true => i128::from((self.word << spare) as i64 >> spare),
            false => i128::from(self.word << spare >> spare),
        };
        match self.elements.is_real || to == 0 {
            true => value == 0,
            false if to > from => value >= 0,
            // The parameter may be signed or unsigned.
            false => (-(1 << (8 * to - 1))..1 << (8 * to)).contains(&value),
        }
    }
}

/// A struct's size is rounded up to its alignment, which is 16 at most.
pub fn lacks_only_padding(has: usize, size: usize) -> bool {
    let alignment = 1 << size.trailing_zeros().min(4);
    size > WORD && has > size / 2 && has + alignment > size
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ElementType { size, is_real, .. } = self.elements;
        let spare = 64 - 8 * u32::from(size);
        match (size, is_real) {
            _ if self.bytes != size.into() && (size < 8 || self.bytes < 8) => {
                write!(f, "{} bytes", self.bytes)
            }
            (4, true) => f.write_str("a float of 4 bytes"),
            (_, true) => f.write_str("a double of 8 bytes"),
            _ if self.bytes != size.into() => write!(f, "{} bytes, in elements of 8", self.bytes),
            _ => write!(f, "the integer {} in {size} bytes", (self.word << spare) as i64 >> spare),
        }
    }
}
