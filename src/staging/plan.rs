//! How a copy is cut up. The figures were tuned on an H100; docs/performance.md has the method.

use std::ops::Range;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Below this, the driver's own handling of pageable memory is as fast as pinned memory.
pub const SMALLEST: usize = 2 * KIB;
/// The unit in which pinned memory is registered and shared out.
pub const SLOT_BYTES: usize = 2 * MIB;

/// A copy up to this size is one chunk. From twice this, it gets a worker for each such share.
const SMALLEST_CHUNK: usize = 128 * KIB;
const MOST_SLOTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Upload,
    Download,
}

/// A copy moves over the bus in chunks. A thread fills or drains a chunk one piece at a time.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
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
            if size < 2 * SMALLEST_CHUNK { 0 } else { workers.min(size / SMALLEST_CHUNK) };
        let smallest = match direction {
            // The driver uses a direct buffer in place, which takes several of our threads to beat.
            _ if is_direct && helpers < 2 => return None,
            // A program may run ahead of such a copy, as long as the driver can buffer all of it.
            Direction::Upload if is_async || is_direct => 4 * MIB,
            Direction::Upload => 32 * KIB,
            Direction::Download => SMALLEST,
        };
        let chunk = (size / 8).next_power_of_two().clamp(SMALLEST_CHUNK, SLOT_BYTES);
        let piece = if size <= 16 * MIB { 64 * KIB } else { 128 * KIB };
        (size >= smallest).then_some(Self { size, chunk, piece, helpers })
    }

    /// Whether to fill buffers past the caches. In the largest uploads the array's own bytes push
    /// them out, and the second pass costs more than it saves.
    pub fn bypasses_caches(&self) -> bool {
        self.size <= self.helpers * 8 * MIB
    }

    /// Whether workers should evict buffers that they have drained. With few workers, or in a large
    /// download, the bus gains less than that costs.
    pub fn demotes_buffers(&self) -> bool {
        self.helpers >= 4 && self.size <= self.helpers * 4 * MIB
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
