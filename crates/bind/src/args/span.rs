//! Which bytes of host memory a call touches, and when. No arithmetic here can overflow.

use std::ops::Range;

use super::{Handle, Param};
use crate::cuda::Opaque;
use crate::error::Result;
use crate::lifetimes::Keeper;

/// A linear, 2D or 3D region, counted from the address that is passed.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// In bytes, rows and slices.
    origin: [usize; 3],
    size: [usize; 3],
    pitch: usize,
    rows_per_slice: usize,
}

/// The layout of a span whose gaps have been left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packing {
    pub pitch: usize,
    pub rows_per_slice: usize,
}

impl From<usize> for Span {
    #[inline]
    fn from(bytes: usize) -> Self {
        rows(bytes, bytes, 1)
    }
}

/// `height` rows of `width` bytes, `pitch` bytes apart.
#[inline]
pub fn rows(pitch: usize, width: usize, height: usize) -> Span {
    Span::pitched([0; 3], [width, height, 1], pitch, height)
}

impl Span {
    #[inline]
    pub fn pitched(
        origin: [usize; 3],
        size: [usize; 3],
        pitch: usize,
        rows_per_slice: usize,
    ) -> Self {
        Self { origin, size, pitch, rows_per_slice }
    }

    /// The end of the region along an axis. It saturates, and no Java memory is that large.
    #[inline]
    fn reach(&self, axis: usize) -> usize {
        self.origin[axis].saturating_add(self.size[axis])
    }

    /// CUDA may take a pitch or a slice height of 0 to mean tightly packed.
    #[inline]
    fn offset_of(&self, x: usize, y: usize, z: usize) -> usize {
        let or_packed = |given: usize, axis| if given == 0 { self.reach(axis) } else { given };
        let row = z.saturating_mul(or_packed(self.rows_per_slice, 1)).saturating_add(y);
        row.saturating_mul(or_packed(self.pitch, 0)).saturating_add(x)
    }

    /// One past the last byte that is touched.
    #[inline]
    pub fn end(&self) -> usize {
        if self.size.contains(&0) {
            return 0;
        }
        self.offset_of(self.reach(0), self.reach(1) - 1, self.reach(2) - 1)
    }

    /// Whether `runs` gives exactly the bytes touched, and not just a range around them.
    pub fn is_exact(&self) -> bool {
        (self.reach(1) <= 1 && self.reach(2) <= 1)
            || (self.pitch >= self.reach(0)
                && (self.reach(2) <= 1 || self.rows_per_slice >= self.reach(1)))
    }

    /// The contiguous ranges of a span that `require_within` has accepted.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let [x, y, z] = self.origin;
        let [width, height, depth] = match self.size {
            _ if self.end() == 0 => [0; 3],
            _ if !self.is_exact() => [self.end(), 1, 1],
            [width, height, depth] if self.pitch == width => [width * height, 1, depth],
            size => size,
        };
        (0..depth).flat_map(move |slice| {
            (0..height).map(move |row| {
                let start = if self.is_exact() { self.offset_of(x, y + row, z + slice) } else { 0 };
                start..start + width
            })
        })
    }

    /// How many bytes are touched, in an exact span that `require_within` has accepted.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.size.iter().product()
    }

    /// In bytes, rows and slices.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Whether there are bytes, and CUDA would judge their packed form as it judges this one.
    #[inline]
    pub fn can_be_packed(&self) -> bool {
        let has_room = self.pitch >= self.reach(0)
            && (self.rows_per_slice >= self.reach(1)
                || (self.rows_per_slice == 0 && self.reach(2) <= 1));
        self.end() > 0 && self.is_exact() && (has_room || self.bytes() == self.end())
    }

    /// Nothing if the bytes are packed as they are.
    #[inline]
    pub fn packing(&self) -> Option<Packing> {
        let rows_per_slice = self.rows_per_slice.min(self.size[1]);
        (self.bytes() < self.end()).then_some(Packing { pitch: self.size[0], rows_per_slice })
    }

    /// The length of each contiguous range, in a span that can be packed.
    #[inline]
    pub fn run_length(&self) -> usize {
        match self.size {
            _ if self.bytes() == self.end() => self.bytes(),
            [width, height, _] if self.pitch == width => width * height,
            [width, ..] => width,
        }
    }

    /// Cuts a range of the packed bytes into contiguous parts, each with its offset in the span.
    #[inline]
    pub fn runs_of(&self, packed: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let ([x, y, z], [width, height, _], run) = (self.origin, self.size, self.run_length());
        let (mut start, mut within) = (packed.start, packed.start % run);
        let (mut row, mut slice) =
            ((start - within) / width % height, (start - within) / width / height);
        let rows_per_run = run / width;
        std::iter::from_fn(move || {
            let part = start..(start + run - within).min(packed.end);
            let offset = self.offset_of(x, y + row, z + slice).wrapping_add(within);
            (start, within, row) = (part.end, 0, row + rows_per_run);
            if row >= height {
                (row, slice) = (0, slice + 1);
            }
            (!part.is_empty()).then_some((offset, part))
        })
    }

    #[inline]
    pub fn require_within(&self, available: usize, at: Param) -> Result {
        match self.end() {
            end if end <= available => Ok(()),
            end if end > i64::MAX as usize => Err(at.refuse(format_args!(
                "needs a size that is negative or above 2^63 bytes, but has {available} bytes"
            ))),
            end => Err(at.refuse(format_args!("needs {end} bytes, but has {available}"))),
        }
    }
}

/// When CUDA touches the memory.
#[derive(Clone, Copy, Debug)]
pub enum Timing {
    /// Before the call returns.
    Now,
    /// In the order of a stream.
    Queued(Opaque),
    /// Whenever a graph is launched.
    Kept(Keeper),
}

impl<S: Handle> From<S> for Timing {
    fn from(stream: S) -> Self {
        Self::Queued(stream.opaque())
    }
}

/// The rule of a host memory argument.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub span: Span,
    pub timing: Timing,
}

impl<S: Into<Span>> From<S> for Access {
    #[inline]
    fn from(span: S) -> Self {
        Self { span: span.into(), timing: Timing::Now }
    }
}

#[inline]
pub fn queued(span: impl Into<Span>, stream: impl Handle) -> Access {
    Access { span: span.into(), timing: stream.into() }
}

#[cfg(test)]
mod tests;
