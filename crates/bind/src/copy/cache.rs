//! Stores that pass the caches by, as far as x86-64 has the means.
//!
//! The bus must ask a core for every line that it holds. With the lines spread over many cores,
//! that cut the rate of 16 MiB uploads to a half or less. And an ordinary store first reads the line
//! that it overwrites.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _MM_HINT_T1, _mm_prefetch, _mm_sfence, _mm256_loadu_si256, _mm256_stream_si256,
};
use std::cell::Cell;

use crate::error::Result;

const LINE: usize = 64;
const PAGE: usize = 4096;
const BAND: usize = 16 << 10;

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

/// # Safety
/// As for `copy_nonoverlapping`, and `fence` follows before anything else touches the target.
pub unsafe fn copy_bypassing(to: *mut u8, from: *const u8, len: usize) {
    let head = if is_x86_feature_detected!("avx2") { to.align_offset(LINE).min(len) } else { len };
    let tail = len - (len - head) % LINE;
    // SAFETY: the three parts lie in both ranges. Without AVX2 the head is all.
    unsafe {
        to.copy_from_nonoverlapping(from, head);
        if tail > head {
            stream_lines(to.add(head), from.add(head), tail - head);
        }
        to.add(tail).copy_from_nonoverlapping(from.add(tail), len - tail);
    }
}

/// # Safety
/// As for `copy_bypassing`, with whole lines of the target, on a processor that has AVX2.
#[target_feature(enable = "avx2")]
unsafe fn stream_lines(to: *mut u8, from: *const u8, len: usize) {
    for line in (0..len).step_by(LINE) {
        // By itself the processor reads ahead only within a page. A prefetch never faults.
        _mm_prefetch::<_MM_HINT_T1>(from.wrapping_add(line + PAGE).cast());
        for at in [line, line + size_of::<__m256i>()] {
            // SAFETY: the vector lies in both ranges, and is aligned in the target.
            unsafe {
                _mm256_stream_si256(to.add(at).cast(), _mm256_loadu_si256(from.add(at).cast()))
            };
        }
    }
}

/// Makes the thread's bypassing stores visible before its later ones.
pub fn fence() {
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { _mm_sfence() };
}

#[cfg(test)]
mod tests;
