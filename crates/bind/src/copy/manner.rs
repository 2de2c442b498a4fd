//! The ways in which a thread can move a piece. They differ only in where they leave the buffer.

use super::cache;
use super::plan::Direction;
use super::prefetch::{self, Purpose};
use crate::error::Result;
use crate::jvm::{Bytes, Hint, Holder, Jvm};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Manner {
    /// In the core's own cache. It is the least work, but the bus must ask the core for each line.
    Cached,
    /// In the shared cache. That suits the bus best, and halves the rate of a core.
    Demoting,
    /// In memory. Only an upload can do this.
    Streaming,
}

/// The Java memory that a buffer is filled from or drained into.
pub struct JavaSide<'bytes, H> {
    pub bytes: &'bytes Bytes<H>,
    pub offset: usize,
    /// Of the first of the bytes, not of the offset.
    pub hint: Option<Hint>,
}

impl Manner {
    pub fn transfer<H: Holder>(
        self,
        direction: Direction,
        JavaSide { bytes, offset, hint }: JavaSide<'_, H>,
        buffer: &mut [u8],
        jvm: Jvm,
    ) -> Result {
        let (hint, len) = (hint.map(|hint| hint.plus(offset)), buffer.len());
        let fetch = |purpose| hint.into_iter().for_each(|at| prefetch::bands(at, len, purpose));
        match direction {
            Direction::Upload if self == Self::Streaming => {
                cache::fill_bypassing(buffer, hint, |at, part| bytes.read(jvm, offset + at, part))?;
            }
            Direction::Upload => {
                fetch(Purpose::Reading);
                prefetch::bands(Hint::from(&*buffer), len, Purpose::Writing);
                bytes.read(jvm, offset, buffer)?;
            }
            Direction::Download => {
                fetch(Purpose::Writing);
                bytes.write(jvm, offset, buffer)?;
            }
        }
        if self == Self::Demoting {
            cache::demote(buffer);
        }
        Ok(())
    }
}
