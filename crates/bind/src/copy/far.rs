//! The end of a copy that is not Java memory, and the parts of it that a range of bytes covers.

use std::ops::Range;

use super::pinned::Context;
use crate::args::Span;
use crate::cuda::Opaque;
use crate::cuda::transfers::{Allocation, Side, Storage, has_plain_rows};

/// What CUDA's devices give as their largest pitch.
const LARGEST_PITCH: usize = i32::MAX as usize;
/// A row that is longer than a chunk is cut at multiples of this, and so between elements.
const GRAIN: usize = 4096;

/// Where the call says that the memory is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Location {
    Device(usize),
    Host(usize),
    /// CUDA tells by the address.
    Unified(usize),
    Array(Opaque),
}

/// The far end as the call describes it, which may be wrong. Its size is that of the Java end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Far {
    pub location: Location,
    /// In bytes, rows and slices.
    pub origin: [usize; 3],
    /// Absent in a linear copy.
    pub pitch: Option<usize>,
    pub rows_per_slice: usize,
}

impl Far {
    pub fn new(location: Location, pitch: Option<usize>) -> Self {
        Self { location, origin: [0; 3], pitch, rows_per_slice: 0 }
    }

    /// Gives nothing unless the plain call would take it, and a graph of this context can reach it.
    pub(super) fn region(self, size: [usize; 3], context: &Context) -> Option<Region> {
        let (address, is_on_host) = match self.location {
            Location::Array(array) => {
                let (storage, origin) = (Storage::Array(array), self.origin);
                let is_small = origin.iter().all(|&start| start <= LARGEST_PITCH);
                let side = Side { storage, origin, pitch: 0, rows_per_slice: 0 };
                return (is_small && has_plain_rows(array)).then_some(Region { side, size });
            }
            Location::Device(address) => (address, Some(false)),
            Location::Host(address) => (address, Some(true)),
            Location::Unified(address) => (address, None),
        };
        let (pitch, rows_per_slice, bytes) = self.layout(size)?;
        let found = Allocation::at(address)?;
        let is_reachable = found.device == context.device
            && (found.context.0 == 0 || found.context == context.owner)
            && is_on_host.is_none_or(|expected| expected == found.is_on_host);
        (is_reachable && bytes.end <= found.remaining).then(|| {
            let storage = if found.is_on_host { Storage::Host } else { Storage::Device };
            Region::linear(storage(address + bytes.start), pitch, rows_per_slice, size)
        })
    }

    /// The pitch, the rows of a slice, and the offsets from the first byte to past the last.
    fn layout(&self, [width, height, depth]: [usize; 3]) -> Option<(usize, usize, Range<usize>)> {
        let [x, y, z] = self.origin;
        let [right, bottom, back] =
            [x.checked_add(width)?, y.checked_add(height)?, z.checked_add(depth)?];
        let pitch = match self.pitch {
            Some(pitch) => (right..=LARGEST_PITCH).contains(&pitch).then_some(pitch)?,
            None => right,
        };
        let rows = if self.rows_per_slice == 0 && back == 1 { bottom } else { self.rows_per_slice };
        let offset = |x: usize, y: usize, z: usize| {
            z.checked_mul(rows)?.checked_add(y)?.checked_mul(pitch)?.checked_add(x)
        };
        let bytes = offset(x, y, z)?..offset(right, bottom - 1, back - 1)?;
        (rows >= bottom).then_some((pitch, rows, bytes))
    }
}

/// A box of memory that a graph can copy to or from.
#[derive(Debug, PartialEq)]
pub struct Region {
    side: Side,
    size: [usize; 3],
}

/// What one step of a graph copies.
#[derive(Debug)]
pub struct Block {
    /// The number of its first byte, among the packed ones.
    pub start: usize,
    pub side: Side,
    pub size: [usize; 3],
}

impl Region {
    /// Rows and slices with no gap between them are joined, since CUDA copies that faster.
    fn linear(storage: Storage, pitch: usize, rows_per_slice: usize, size: [usize; 3]) -> Self {
        let size = match size {
            [width, height, depth] if depth > 1 && rows_per_slice > height => {
                [width, height, depth]
            }
            [width, height, depth] if pitch == width => [width * height * depth, 1, 1],
            [width, height, depth] => [width, height * depth, 1],
        };
        Self { side: Side { storage, origin: [0; 3], pitch, rows_per_slice }, size }
    }

    /// The address and the layout, if it is pinned memory.
    pub fn on_host(&self) -> Option<(usize, Span)> {
        let Side { storage: Storage::Host(address), origin, pitch, rows_per_slice } = self.side
        else {
            return None;
        };
        Some((address, Span::pitched(origin, self.size, pitch, rows_per_slice)))
    }

    /// A length up to `most` that is whole slices, or else whole rows, and so takes few steps.
    pub fn chunk_within(&self, most: usize) -> usize {
        let [width, height, _] = self.size;
        let unit = [width * height, width].into_iter().find(|&unit| unit <= most).unwrap_or(GRAIN);
        most / unit * unit
    }

    /// Cuts a range of the packed bytes into parts of a row, rows of a slice, and whole slices.
    pub fn blocks(&self, mut packed: Range<usize>) -> impl Iterator<Item = Block> {
        let [width, height, _] = self.size;
        std::iter::from_fn(move || {
            let (start, left) = (packed.start, packed.len());
            let at = [start % width, start / width % height, start / width / height];
            let size = match at {
                _ if left == 0 => return None,
                [x, ..] if x > 0 || left < width => [left.min(width - x), 1, 1],
                [_, y, _] if y > 0 || left < width * height => {
                    [width, (left / width).min(height - y), 1]
                }
                _ => [width, height, left / width / height],
            };
            packed.start += size.iter().product::<usize>();
            Some(Block { start, side: self.side_from(at, size), size })
        })
    }

    fn side_from(&self, at: [usize; 3], [width, height, depth]: [usize; 3]) -> Side {
        let Side { storage, origin, pitch, rows_per_slice } = self.side;
        let offset = at[0] + pitch * (at[1] + rows_per_slice * at[2]);
        let storage = match storage {
            Storage::Host(start) => Storage::Host(start + offset),
            Storage::Device(start) => Storage::Device(start + offset),
            Storage::Array(_) => {
                return Side { origin: [0, 1, 2].map(|axis| origin[axis] + at[axis]), ..self.side };
            }
        };
        let pitch = if height * depth == 1 { width } else { pitch };
        let rows_per_slice = if depth == 1 { height } else { rows_per_slice };
        Side { storage, origin, pitch, rows_per_slice }
    }
}

#[cfg(test)]
mod tests;
