//! Parameters that Java has read, as `jcuda.LaunchValues` lays them out.

use std::mem::MaybeUninit;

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

    /// The records as an array, if no value is longer than a word. Nothing then waits for a size.
    #[inline]
    fn as_pairs(self) -> Option<&'m [[u64; 2]]> {
        (self.words.len() == 2 * self.count).then_some(self.words.as_chunks().0)
    }

    /// Whether each value fits a word, and none is known to be missing or to arrive changed.
    #[inline]
    pub fn suit(self, kernel: &Signature) -> bool {
        kernel.count.is_none_or(|count| count <= self.count)
            && self.as_pairs().is_some_and(|pairs| {
                pairs.iter().zip(&kernel.sizes).all(|(&[description, word], &size)| {
                    description as u32 == size || arrives_in(description, word, size)
                })
            })
    }

    /// Fills the table that the driver takes. It refuses the null at the end if it needs more.
    #[inline]
    pub fn fill(self, table: &mut [MaybeUninit<usize>]) {
        let point = |(slot, value): (&mut MaybeUninit<usize>, &u64)| {
            slot.write(std::ptr::from_ref(value) as usize);
        };
        let slots = table.iter_mut();
        match self.as_pairs() {
            Some(pairs) => slots.zip(pairs.iter().map(|[_, value]| value)).for_each(point),
            None => slots.zip(self.iter().map(|(_, value)| value)).for_each(point),
        }
        table[self.count].write(0);
    }
}

#[cold]
fn arrives_in(description: u64, word: u64, size: u32) -> bool {
    let elements = ElementType {
        size: description as u8,
        is_real: description >> 32 == REAL,
        is_signed: true,
    };
    Given { bytes: elements.size.into(), elements, word }.arrives_in(size as usize)
}
