//! How a copy is cut up. The figures were tuned on an H100; docs/performance.md has the method.

use std::ops::Range;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Below this, one more pass over the bytes costs less than the extra calls to the driver.
pub const SMALLEST: usize = 64 * KIB;
/// The unit in which pinned memory is registered and shared out.
pub const SLOT_BYTES: usize = 2 * MIB;

pub fn knob(name: &str, default: usize) -> usize {
    static KNOBS: std::sync::LazyLock<Vec<(String, usize)>> = std::sync::LazyLock::new(|| {
        std::env::var("KNOBS")
            .unwrap_or_default()
            .split(',')
            .filter_map(|p| p.split_once('=').map(|(k, v)| (k.to_string(), v.parse().unwrap())))
            .collect()
    });
    KNOBS.iter().find(|(k, _)| k == name).map_or(default, |(_, v)| *v)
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
    ///
    /// `may_overlap` marks an asynchronous upload, which the driver lets a program run ahead of
    /// while it is small.
    pub fn new(size: usize, workers: usize, is_direct: bool, may_overlap: bool) -> Option<Self> {
        let helpers = if size < knob("helpmin", 1024) * KIB {
            0
        } else {
            workers.min(size / (knob("perhelper", 512) * KIB))
        };
        // The driver reads a direct buffer in place, which takes three of our threads to beat.
        let is_worthwhile = size >= knob("smallest", 64) * KIB && (!is_direct || helpers >= 2);
        let would_stall = may_overlap && (is_direct || size < 4 * MIB);
        let chunk = (size / knob("chunks", 16))
            .next_power_of_two()
            .clamp(knob("minchunk", 128) * KIB, knob("maxchunk", 2048) * KIB);
        (is_worthwhile && !would_stall).then(|| Self {
            size,
            chunk,
            piece: chunk.min(knob("piece", 256) * KIB),
            helpers,
        })
    }

    pub fn chunks(&self) -> usize {
        self.size.div_ceil(self.chunk)
    }

    /// How many slots keep the bus and the threads busy.
    pub fn slots(&self) -> usize {
        self.size.div_ceil(SLOT_BYTES).min(2 + self.helpers / 2).min(knob("slots", 8))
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
