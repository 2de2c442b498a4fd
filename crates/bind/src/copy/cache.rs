//! Keeps the pinned bytes of an upload out of the cores' private caches, as far as x86-64 has the means.
//!
//! The bus must ask a core for every line that it holds. With the lines spread over many cores,
//! that cut the rate of 16 MiB copies to a half or less.
#![allow(unsafe_code)]

use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};
use std::cell::Cell;

use crate::error::Result;

const LINE: usize = 64;
const BAND: usize = 16 << 10;

type Line = [__m128i; LINE / size_of::<__m128i>()];

/// It stays in the first-level cache between the two passes.
#[repr(align(64))]
struct Band([u8; BAND]);

/// Fills a staging buffer from `read`, which gets an offset and the memory for that part.
pub fn fill_bypassing(
    buffer: &mut [u8],
    mut read: impl FnMut(usize, &mut [u8]) -> Result,
) -> Result {
    thread_local!(static IDLE: Cell<Option<Box<Band>>> = const { Cell::new(None) });

    let mut band = IDLE.take().unwrap_or_else(|| Box::new(Band([0; BAND])));
    let result = buffer.chunks_mut(BAND).zip((0..).step_by(BAND)).try_for_each(|(part, start)| {
        let band = &mut band.0[..part.len()];
        read(start, band).map(|()| stream(band, part))
    });
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { _mm_sfence() };
    IDLE.set(Some(band));
    result
}

/// Copies with stores that pass the caches by.
fn stream(from: &[u8], to: &mut [u8]) {
    // SAFETY: any bytes are valid vectors.
    let (head, lines, tail) = unsafe { to.align_to_mut::<Line>() };
    head.copy_from_slice(&from[..head.len()]);
    tail.copy_from_slice(&from[from.len() - tail.len()..]);
    for (to, from) in lines.iter_mut().zip(from[head.len()..].chunks_exact(LINE)) {
        for (to, from) in to.iter_mut().zip(from.chunks_exact(size_of::<__m128i>())) {
            // SAFETY: both sides hold one vector, `to` is aligned, and the caller fences.
            unsafe { _mm_stream_si128(to, _mm_loadu_si128(from.as_ptr().cast())) };
        }
    }
}

#[cfg(test)]
mod tests;
