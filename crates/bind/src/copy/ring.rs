//! The pinned memory that a pipeline's chunks go through, and how long they are.

use super::far::Region;
use super::mover::Buffer;
use super::pinned::{self, Context, Lease};
use super::{Direction, JavaEnd};

const MIB: usize = 1 << 20;
const FEWEST_SLOTS: usize = 4;
const SHORTEST: usize = 2 * MIB;
/// The launch of a much longer graph waits for room in the driver's queue.
pub const FEW_CHUNKS: usize = 256;
/// Even with the shortest ring that it takes, a copy has no more chunks than this.
const MOST_CHUNKS: usize = 2048;

pub struct Ring {
    memory: Lease,
    /// Whole chunks, unless it holds the whole copy.
    len: usize,
    pub chunk: usize,
}

impl Ring {
    pub fn lease(
        java: JavaEnd,
        direction: Direction,
        workers: usize,
        region: &Region,
        context: &Context,
    ) -> Option<Self> {
        let size = java.span.bytes();
        let (chunk, ring) = preferred_chunk_and_ring(size, workers);
        // A queued upload that the ring holds whole need not wait for its stream.
        let is_queued = direction == Direction::Upload && java.stream().is_some();
        let wanted = if is_queued { size } else { ring.min(size) }.min(pinned::LARGEST);
        // A copy that no one buffer holds rather takes a very short ring than memory of its size.
        let least =
            if size > pinned::LARGEST { size / MOST_CHUNKS * FEWEST_SLOTS } else { wanted / 2 };
        let mut memory = context.lease_between(least.max(SHORTEST).min(wanted), wanted)?;
        let room = memory.bytes().len();
        if room == size {
            return Some(Self { memory, len: size, chunk: region.chunk_within(chunk) });
        }
        let chunk = region.chunk_within(chunk.min(room / FEWEST_SLOTS));
        Some(Self { memory, len: room / chunk * chunk, chunk })
    }

    pub fn slots(&self) -> usize {
        self.len.div_ceil(self.chunk)
    }

    pub fn buffer(&mut self) -> Buffer<'_> {
        Buffer::new(&mut self.memory.bytes()[..self.len])
    }
}

/// Few threads are quickest with a ring that stays in the cache. More need one that evens them out.
fn preferred_chunk_and_ring(size: usize, workers: usize) -> (usize, usize) {
    let (largest, ring) = match size / MIB {
        _ if workers < 2 => (2 * MIB, 8 * MIB),
        ..=64 => (4 * MIB, 16 * MIB),
        _ => (8 * MIB, 32 * MIB),
    };
    let parts = if size < 16 * MIB { FEWEST_SLOTS } else { 2 * FEWEST_SLOTS };
    let chunk = size.div_ceil(parts).min(largest).max(size / FEW_CHUNKS);
    (chunk, ring.max(FEWEST_SLOTS * chunk))
}
