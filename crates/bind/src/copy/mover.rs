//! Moves the bytes of a span between Java memory and their packed form.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::job::{Division, Job};
use super::source::HUGE_PAGE;
use super::{Direction, JavaEnd, cache, workers};
use crate::args::Span;
use crate::error::Result;
use crate::jvm::{Bytes, Global, Holder, Jvm, LocalBytes, Object};

/// Stays in a core's cache on its way from one array to another.
const BOUNCE: usize = 16 << 10;
/// An array is pinned for no more than this many bytes at a time.
const LONGEST_PIN: usize = 64 << 10;
const PAGE: usize = 4096;

/// Java memory that any thread can move.
pub struct Mover {
    bytes: Bytes<Global<Object>>,
    offset: usize,
    span: Span,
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

/// How the bytes are moved.
#[derive(Clone, Copy)]
struct Manner {
    direction: Direction,
    bypasses_caches: bool,
    /// With no pin a bypass takes a second pass, which pays only for an upload by several threads.
    bypasses_without_pin: bool,
    /// Whether the copy is long enough, or has enough rows, to gain from a pin.
    wants_pin: bool,
}

impl Manner {
    const SHORTEST_BYPASSING_UPLOAD: usize = 2 << 20;
    const SHORTEST_BYPASSING_DOWNLOAD: usize = 8 << 20;
    const LEAST_EFFORT_FOR_A_PIN: usize = 128 << 10;
    const SHORT_ROW: usize = 2 << 10;

    fn of(direction: Direction, span: &Span, is_shared: bool) -> Self {
        let bypasses_caches = match direction {
            Direction::Upload => is_shared || span.bytes() >= Self::SHORTEST_BYPASSING_UPLOAD,
            Direction::Download => span.bytes() >= Self::SHORTEST_BYPASSING_DOWNLOAD,
        };
        // A large array starts 16 bytes into a page, which makes AMD's `memcpy` into it five times
        // slower than the JVM's loop.
        let gains = bypasses_caches
            || direction == Direction::Upload
            || span.run_length() <= Self::SHORT_ROW;
        let wants_pin = gains && workers::effort(span) >= Self::LEAST_EFFORT_FOR_A_PIN;
        let bypasses_without_pin = direction == Direction::Upload && is_shared;
        Self { direction, bypasses_caches, bypasses_without_pin, wants_pin }
    }

    fn apply<H: Holder>(self, side: Side<H>, jvm: Jvm, start: usize, packed: &mut [u8]) -> Result {
        let direction = self.direction;
        let mut parts = packed.chunks_mut(LONGEST_PIN).zip((start..).step_by(LONGEST_PIN));
        parts.try_for_each(|(part, start)| {
            if self.wants_pin && self.in_place(side, jvm, start, part)? {
                Ok(())
            } else if self.bypasses_without_pin {
                cache::fill_bypassing(part, |at, to| {
                    move_part(side, jvm, direction, start + at, to)
                })
            } else {
                move_part(side, jvm, direction, start, part)
            }
        })
    }

    /// Moves straight from or to Java memory, or gives false if that may not be pinned.
    fn in_place<H: Holder>(
        self,
        (bytes, offset, span): Side<H>,
        jvm: Jvm,
        start: usize,
        packed: &mut [u8],
    ) -> Result<bool> {
        // Another thread may be writing the rest of an element, so its parts go through the JVM.
        let element = bytes.element_size().filter(|_| self.direction == Direction::Download);
        let mask = element.map_or(0, |size| size - 1);
        let mut edges = Vec::new();
        let Some(pinned) = bytes.pin(jvm) else { return Ok(false) };
        for (at, run) in span.runs_of(start..start + packed.len()) {
            let (at, run) = (offset + at, run.start - start..run.end - start);
            assert!(at + run.len() <= bytes.size(), "range outside Java memory");
            let head = (at.wrapping_neg() & mask).min(run.len());
            let whole = run.start + head..run.end - ((run.len() - head) & mask);
            if whole != run {
                let tail = at + whole.end - run.start;
                edges.extend([(at, run.start..whole.start), (tail, whole.end..run.end)]);
            }
            let (java, ours) = (pinned.start().wrapping_add(at + head), &mut packed[whole]);
            let (to, from) = match self.direction {
                Direction::Upload => (ours.as_mut_ptr(), java),
                Direction::Download => (java, ours.as_mut_ptr()),
            };
            // SAFETY: one range lies in the pinned memory, and the other is our own.
            unsafe {
                if self.bypasses_caches {
                    cache::copy_bypassing(to, from, ours.len());
                } else {
                    to.copy_from_nonoverlapping(from, ours.len());
                }
            }
        }
        cache::fence();
        drop(pinned);
        edges.into_iter().try_for_each(|(at, edge)| bytes.write(jvm, at, &packed[edge]))?;
        Ok(true)
    }
}

impl Mover {
    pub fn shared(java: JavaEnd) -> Result<Self> {
        let memory = java.memory;
        memory.bytes.prepare_for_workers(java.jvm)?;
        Ok(Self { bytes: memory.bytes.shared()?, offset: memory.offset, span: java.span })
    }

    /// # Safety
    /// The span is host memory that lives until the mover's job is dropped.
    pub unsafe fn at(address: usize, span: Span) -> Result<Self> {
        // SAFETY: the caller's promise.
        let bytes = unsafe { LocalBytes::at(address, span.end()) };
        Ok(Self { bytes: bytes.shared()?, offset: 0, span })
    }

    /// Moves the bytes to other memory on the host.
    pub fn job_to<'m>(self, target: Self, division: Division) -> Job<'m> {
        Job::new(division, move |jvm, bytes| self.move_to(&target, jvm, bytes))
    }

    fn side(&self) -> Side<'_, Global<Object>> {
        (&self.bytes, self.offset, &self.span)
    }

    fn move_to(&self, target: &Self, jvm: Jvm, bytes: Range<usize>) -> Result {
        let (mut bounce, writing) =
            ([0; BOUNCE], Manner::of(Direction::Download, &target.span, false));
        bytes.clone().step_by(BOUNCE).try_for_each(|start| {
            let part = &mut bounce[..BOUNCE.min(bytes.end - start)];
            move_part(self.side(), jvm, Direction::Upload, start, part)?;
            writing.apply(target.side(), jvm, start, part)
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
        Manner::of(direction, &java.span, false).apply(side, java.jvm, 0, packed)
    }

    /// In a ring, the division's gate must open only the chunks whose place is free.
    pub fn job(self, java: JavaEnd, direction: Direction, division: Division) -> Result<Job<'b>> {
        let (mover, Self { address, len, .. }) = (Mover::shared(java)?, self);
        let manner = Manner::of(direction, &java.span, division.workers > 0);
        Ok(Job::new(division, move |jvm, bytes| {
            let at = bytes.start % len;
            assert!(bytes.len() <= len - at, "a piece crosses the end of the ring");
            // SAFETY: the part lies in the memory, which the job borrows until every claimed piece
            // is finished, and the claim of a piece makes its place this thread's own.
            let packed =
                unsafe { std::slice::from_raw_parts_mut((address + at) as *mut u8, bytes.len()) };
            manner.apply(mover.side(), jvm, bytes.start, packed)
        }))
    }

    /// Has the system hand out the pages of new memory. It changes no byte, so the driver may be
    /// writing them meanwhile.
    pub fn first_touch(self, division: Division) -> Job<'b> {
        let Self { address, len, .. } = self;
        Job::new(Division { size: len, piece: HUGE_PAGE, ..division }, move |_, bytes| {
            for at in bytes.step_by(PAGE) {
                // SAFETY: the byte lies in the memory, which the job borrows.
                let byte = unsafe { AtomicU8::from_ptr((address + at) as *mut u8) };
                // A read alone would be given the system's shared page of zeroes.
                let _ = byte.compare_exchange(0, 0, Relaxed, Relaxed);
            }
            Ok(())
        })
    }
}
