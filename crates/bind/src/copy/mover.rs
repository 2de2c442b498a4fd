//! Moves the bytes of a span between Java memory and their packed form.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use super::job::Job;
use super::{Direction, JavaEnd, cache, prefetch};
use crate::args::Span;
use crate::error::Result;
use crate::jvm::{Bytes, Global, Hint, Holder, Jvm, Object};

/// Stays in a core's cache on its way from one array to another.
const BOUNCE: usize = 16 << 10;

/// Java memory that any thread can move.
pub struct Mover {
    bytes: Bytes<Global<Object>>,
    offset: usize,
    span: Span,
    hint: Option<Hint>,
}

/// Java memory, the offset of the span in it, and the span.
type Side<'s, H> = (&'s Bytes<H>, usize, &'s Span);

/// Fills or drains `packed`, which stands for the packed bytes from `start` on.
fn move_part<H: Holder>(
    (bytes, offset, span): Side<H>,
    jvm: Jvm,
    direction: Direction,
    start: usize,
    packed: &mut [u8],
) -> Result {
    span.runs_of(start..start + packed.len()).try_for_each(|(at, part)| {
        let part = &mut packed[part.start - start..part.end - start];
        match direction {
            Direction::Upload => bytes.read(jvm, offset + at, part),
            Direction::Download => bytes.write(jvm, offset + at, part),
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Upload,
    /// It passes the caches by. docs/copies.md has what that gains.
    LongUpload,
    Download,
}

impl Manner {
    const SHORTEST_LONG: usize = 256 << 10;

    fn of(direction: Direction, span: &Span) -> Self {
        match direction {
            Direction::Upload if span.bytes() >= Self::SHORTEST_LONG => Self::LongUpload,
            Direction::Upload => Self::Upload,
            Direction::Download => Self::Download,
        }
    }

    fn apply<H: Holder>(self, side: Side<H>, jvm: Jvm, start: usize, packed: &mut [u8]) -> Result {
        match self {
            Self::Upload => move_part(side, jvm, Direction::Upload, start, packed),
            Self::LongUpload => cache::fill_bypassing(packed, |at, part| {
                move_part(side, jvm, Direction::Upload, start + at, part)
            }),
            Self::Download => move_part(side, jvm, Direction::Download, start, packed),
        }
    }
}

impl Mover {
    pub fn shared(java: JavaEnd) -> Result<Self> {
        let memory = java.memory;
        memory.bytes.prepare_for_workers(java.jvm)?;
        let hint = memory.bytes.hint().filter(|_| java.span.packing().is_none());
        Ok(Self { bytes: memory.bytes.shared()?, offset: memory.offset, span: java.span, hint })
    }

    fn move_part(&self, jvm: Jvm, direction: Direction, start: usize, packed: &mut [u8]) -> Result {
        move_part((&self.bytes, self.offset, &self.span), jvm, direction, start, packed)
    }

    fn move_piece(&self, jvm: Jvm, manner: Manner, start: usize, packed: &mut [u8]) -> Result {
        if let Some(hint) = self.hint.filter(|_| manner == Manner::Download) {
            prefetch::bands(hint.plus(self.offset + start), packed.len());
        }
        manner.apply((&self.bytes, self.offset, &self.span), jvm, start, packed)
    }

    pub fn move_to(&self, target: &Self, jvm: Jvm, bytes: Range<usize>) -> Result {
        let mut bounce = [0; BOUNCE];
        bytes.clone().step_by(BOUNCE).try_for_each(|start| {
            let part = &mut bounce[..BOUNCE.min(bytes.end - start)];
            self.move_part(jvm, Direction::Upload, start, part)?;
            target.move_part(jvm, Direction::Download, start, part)
        })
    }
}

/// Native memory for packed bytes, which the bus and other threads use too. It is a ring for a
/// copy that is longer.
#[derive(Clone, Copy)]
pub struct Buffer<'b> {
    address: usize,
    len: usize,
    borrowed: PhantomData<&'b mut [u8]>,
}

impl<'b> Buffer<'b> {
    pub fn new(bytes: &'b mut [u8]) -> Self {
        Self { address: bytes.as_mut_ptr() as usize, len: bytes.len(), borrowed: PhantomData }
    }

    /// Where the packed byte with this number lies.
    pub fn address_of(&self, byte: usize) -> usize {
        self.address + byte % self.len
    }

    pub fn move_alone(self, java: JavaEnd, direction: Direction) -> Result {
        // SAFETY: the memory is borrowed, and a copy has either a job or this call.
        let packed = unsafe { std::slice::from_raw_parts_mut(self.address as *mut u8, self.len) };
        let side = (&java.memory.bytes, java.memory.offset, &java.span);
        Manner::of(direction, &java.span).apply(side, java.jvm, 0, packed)
    }

    /// In a ring, the job may open only the bytes whose place is free.
    pub fn job(self, java: JavaEnd, direction: Direction) -> Result<Job<'b>> {
        let (mover, Self { address, len, .. }) = (Mover::shared(java)?, self);
        let manner = Manner::of(direction, &java.span);
        Ok(Job::new(&java.span, move |jvm, bytes| {
            let at = bytes.start % len;
            assert!(bytes.len() <= len - at, "a piece crosses the end of the ring");
            // SAFETY: the part lies in the memory, which the job borrows until every claimed piece
            // is finished, and the claim of a piece makes its place this thread's own.
            let packed =
                unsafe { std::slice::from_raw_parts_mut((address + at) as *mut u8, bytes.len()) };
            mover.move_piece(jvm, manner, bytes.start, packed)
        }))
    }
}
