//! How a copy is cut up. The figures were tuned on an H100; docs/performance.md has the method.

use std::ops::Range;

use super::cache;
use super::manner::Manner::{self, Cached, Demoting, Streaming};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Below this, the driver's own handling of pageable memory is as fast as pinned memory.
pub const SMALLEST: usize = 2 * KIB;
/// The unit in which pinned memory is registered and shared out.
pub const SLOT_BYTES: usize = 2 * MIB;

/// A copy up to this size is one chunk. A shared one has a worker for each such part, plus one.
const SMALLEST_CHUNK: usize = 128 * KIB;
pub const SMALLEST_SHARED: usize = 2 * SMALLEST_CHUNK;
const MOST_SLOTS: usize = 12;
/// With fewer workers than this, the cores are slower than the bus whatever they do.
const FULL_CREW: usize = 4;
/// It takes this many to keep the bus busy while they demote what they write.
const DEMOTING_CREW: usize = 12;
/// More workers than this that stream for long only take the memory's time from the bus.
const STREAMING_CREW: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Upload,
    Download,
}

/// A copy moves over the bus in chunks. A thread fills or drains a chunk one piece at a time.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub direction: Direction,
    pub size: usize,
    /// A power of two that divides a slot.
    pub chunk: usize,
    /// A power of two that divides a chunk.
    pub piece: usize,
    /// Workers besides the calling thread.
    pub helpers: usize,
}

impl Plan {
    /// Gives nothing where the plain call is as good.
    pub fn new(
        size: usize,
        direction: Direction,
        is_direct: bool,
        is_async: bool,
        workers: usize,
    ) -> Option<Self> {
        let helpers =
            if size < SMALLEST_SHARED { 0 } else { workers.min(size / SMALLEST_CHUNK + 1) };
        let smallest = match direction {
            // The driver uses a direct buffer in place, which takes several of our threads to beat.
            _ if is_direct && helpers < 2 => return None,
            // A program may run ahead of such a copy, as long as the driver can buffer all of it.
            Direction::Upload if is_async || is_direct => 4 * MIB,
            Direction::Upload => 32 * KIB,
            Direction::Download => SMALLEST,
        };
        let chunks = if size <= MIB { 4 } else { 8 };
        let chunk = size.div_ceil(chunks).next_power_of_two().clamp(SMALLEST_CHUNK, SLOT_BYTES);
        let piece = match size {
            ..=MIB => 32 * KIB,
            _ if helpers < FULL_CREW => 256 * KIB,
            _ if size <= 16 * MIB => 64 * KIB,
            _ => 128 * KIB,
        };
        (size >= smallest).then_some(Self { direction, size, chunk, piece, helpers })
    }

    /// The manners worth trying. The first does well on most hosts.
    pub fn manners(&self) -> &'static [Manner] {
        let is_long = self.is_long();
        let may_demote =
            self.helpers >= DEMOTING_CREW && self.size > 8 * MIB && cache::can_demote();
        let can_outrun_the_bus = self.helpers >= FULL_CREW && self.size <= self.helpers * 4 * MIB;
        match self.direction {
            Direction::Upload if may_demote && is_long => &[Demoting, Streaming, Cached],
            Direction::Upload if may_demote => &[Demoting, Streaming],
            Direction::Upload if is_long => &[Streaming, Cached],
            Direction::Upload => &[Streaming],
            Direction::Download if can_outrun_the_bus => &[Demoting],
            Direction::Download => &[Cached],
        }
    }

    /// Only a copy that goes round its ring several times shows the cost of cached lines. A
    /// shorter one is fast or slow by how the copy before it has left the buffers.
    fn is_long(&self) -> bool {
        self.size > self.helpers.max(FULL_CREW) * 8 * MIB
    }

    /// The same cuts, with no more workers than are of use in this manner.
    pub fn staffed_for(self, manner: Manner) -> Self {
        let is_capped = manner == Streaming && self.is_long();
        if is_capped { Self { helpers: self.helpers.min(STREAMING_CREW), ..self } } else { self }
    }

    /// A shorter copy's Java memory is mostly in the caches, where asking for it only costs time.
    pub fn reads_ahead(&self) -> bool {
        self.size > MIB
    }

    pub fn chunks(&self) -> usize {
        self.size.div_ceil(self.chunk)
    }

    /// How many slots keep the bus and the threads busy.
    pub fn slots(&self) -> usize {
        self.size.div_ceil(SLOT_BYTES).min(2 + self.helpers).min(MOST_SLOTS)
    }

    /// The number of pieces in the first `chunks` chunks.
    pub fn pieces_in(&self, chunks: usize) -> usize {
        (chunks * self.chunk).min(self.size).div_ceil(self.piece)
    }

    pub fn chunk_bytes(&self, chunk: usize) -> Range<usize> {
        chunk * self.chunk..((chunk + 1) * self.chunk).min(self.size)
    }

    pub fn piece_bytes(&self, piece: usize) -> Range<usize> {
        piece * self.piece..((piece + 1) * self.piece).min(self.size)
    }
}

#[cfg(test)]
mod tests;
