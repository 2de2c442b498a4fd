//! Parameters that Java has read, as `jcuda.LaunchValues` lays them out.

use super::signature::Signature;
use super::value::Given;
use crate::jvm::ElementType;

const WORD: usize = size_of::<u64>();
/// The upper half of a record's first word. The lower is the size of the value that follows.
const REAL: u64 = 1;

/// The values of one launch, each after a word that describes it.
#[derive(Clone, Copy)]
pub struct Records<'m> {
    pub words: &'m [u64],
    pub count: usize,
}

impl<'m> Records<'m> {
    /// Each description, with the first word of its value.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (u64, &'m u64)> {
        let mut rest = self.words;
        (0..self.count).map_while(move |_| {
            let (&description, values) = rest.split_first()?;
            rest = values.get((description as u32 as usize).div_ceil(WORD).max(1)..)?;
            Some((description, values.first()?))
        })
    }

    /// Whether no parameter is known to be missing, or to arrive changed.
    #[inline]
    pub fn suit(self, kernel: &Signature) -> bool {
        kernel.count.is_none_or(|count| count <= self.count)
            && self.iter().zip(&kernel.sizes).all(|((description, &word), &size)| {
                description as u32 == size || given(description, word).arrives_in(size as usize)
            })
    }

    /// Fills the table that the driver takes. It refuses the null at the end if it needs more.
    #[inline]
    pub fn fill(self, table: &mut [usize]) {
        for (slot, (_, value)) in table.iter_mut().zip(self.iter()) {
            *slot = std::ptr::from_ref(value) as usize;
        }
        table[self.count] = 0;
    }
}

fn given(description: u64, word: u64) -> Given {
    let elements = ElementType {
        size: description as u8,
        is_real: description >> 32 == REAL,
        is_signed: true,
    };
    Given { bytes: elements.size.into(), elements, word }
}
