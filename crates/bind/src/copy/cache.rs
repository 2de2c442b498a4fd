//! Stores that pass the caches by, as far as x86-64 has the means.
//!
//! The bus must ask a core for every line that it holds. With the lines spread over many cores,
//! that cut the rate of 16 MiB uploads to a half or less. And an ordinary store first reads the line
//! that it overwrites.
#![allow(unsafe_code)]

use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};
use std::cell::Cell;

use crate::error::Result;

const LINE: usize = 64;
const PAGE: usize = 4096;
const BAND: usize = 4 * PAGE;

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
        // SAFETY: both have this length, and the fence follows.
        read(start, band)
            .map(|()| unsafe { copy_bypassing(part.as_mut_ptr(), band.as_ptr(), band.len()) })
    });
    fence();
    IDLE.set(Some(band));
    result
}

/// The processor reads ahead only within a page, so this goes through several pages abreast.
///
/// # Safety
/// As for `copy_nonoverlapping`, and `fence` follows before anything else touches the target.
pub unsafe fn copy_bypassing(to: *mut u8, from: *const u8, len: usize) {
    let head = to.align_offset(LINE).min(len);
    let bands = head + (len - head) / BAND * BAND;
    let lines = len - (len - head) % LINE;
    let line = |start: usize| {
        for at in (start..start + LINE).step_by(size_of::<__m128i>()) {
            // SAFETY: the line lies in both ranges, and is aligned in the target.
            unsafe { _mm_stream_si128(to.add(at).cast(), _mm_loadu_si128(from.add(at).cast())) };
        }
    };
    for band in (head..bands).step_by(BAND) {
        for at in (band..band + PAGE).step_by(LINE) {
            (0..BAND / PAGE).for_each(|page| line(at + page * PAGE));
        }
    }
    (bands..lines).step_by(LINE).for_each(line);
    for edge in [0..head, lines..len] {
        // SAFETY: the edges lie in both ranges.
        unsafe { to.add(edge.start).copy_from_nonoverlapping(from.add(edge.start), edge.len()) };
    }
}

/// Makes the thread's bypassing stores visible before its later ones.
pub fn fence() {
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { _mm_sfence() };
}

#[cfg(test)]
mod tests;
