//! The ways in which a thread can move a piece. They differ only in what they do to the caches.

use super::plan::Direction;
use super::{cache, touch};
use crate::error::Result;
use crate::jvm::{Bytes, Global, Jvm, Object};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Manner {
    Plain,
    /// Leaves the buffer out of the core's own cache, where the bus would have to ask for it.
    SparingTheBus,
    /// Fetches the memory before it copies, which helps when the cores are the slower side.
    ReadingAhead,
}

impl Manner {
    /// Gives the manner to use in place of this one. Only the calling thread can find out.
    pub fn prepared(self, jvm: Jvm) -> Self {
        if self == Self::ReadingAhead && !touch::prepare(jvm) { Self::Plain } else { self }
    }

    pub fn transfer(
        self,
        direction: Direction,
        (host, offset): (&Bytes<Global<Object>>, usize),
        buffer: &mut [u8],
        jvm: Jvm,
    ) -> Result {
        if self == Self::ReadingAhead {
            touch::read_ahead(host, offset..offset + buffer.len(), jvm);
        }
        match (direction, self) {
            (Direction::Upload, Self::Plain) => host.read(jvm, offset, buffer),
            (Direction::Upload, Self::SparingTheBus) => {
                cache::fill_bypassing(buffer, |at, part| host.read(jvm, offset + at, part))
            }
            (Direction::Upload, Self::ReadingAhead) => {
                cache::claim(buffer);
                host.read(jvm, offset, buffer)
            }
            (Direction::Download, Self::SparingTheBus) => {
                host.write(jvm, offset, buffer).map(|()| cache::demote(buffer))
            }
            (Direction::Download, _) => host.write(jvm, offset, buffer),
        }
    }
}
