//! Asks for memory before it is copied.
//!
//! A copy goes through one page after another, and the processor reads ahead only within a page.
//! Going through several pages abreast keeps that many more requests in flight.
#![allow(unsafe_code)]

use crate::jvm::Hint;

pub const LINE: usize = 64;
const PAGE: usize = 4096;
const PAGES_ABREAST: usize = 4;
/// The pages that are fetched together.
pub const BAND: usize = PAGES_ABREAST * PAGE;

#[derive(Clone, Copy)]
pub enum Purpose {
    Reading,
    Writing,
}

/// The offset of the line that is fetched as number `turn`.
#[inline]
pub const fn offset_in_turn(turn: usize) -> usize {
    let (band, turn) = (turn / (BAND / LINE), turn % (BAND / LINE));
    band * BAND + turn % PAGES_ABREAST * PAGE + turn / PAGES_ABREAST * LINE
}

/// Fetches the whole bands among these bytes.
#[inline]
pub fn bands(start: Hint, len: usize, purpose: Purpose) {
    for turn in 0..len / BAND * (BAND / LINE) {
        line(start.plus(offset_in_turn(turn)), purpose);
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
pub fn line(at: Hint, purpose: Purpose) {
    use std::arch::asm;
    let at = at.for_prefetch();
    // SAFETY: both instructions change no memory and never fault, whatever the address.
    unsafe {
        match purpose {
            Purpose::Reading => asm!("prefetcht0 [{}]", in(reg) at, options(nostack, readonly)),
            Purpose::Writing => asm!("prefetchw [{}]", in(reg) at, options(nostack, readonly)),
        }
    }
}

#[cfg(target_arch = "aarch64")]
#[inline]
pub fn line(at: Hint, purpose: Purpose) {
    use std::arch::asm;
    let at = at.for_prefetch();
    // SAFETY: both instructions change no memory and never fault, whatever the address.
    unsafe {
        match purpose {
            Purpose::Reading => {
                asm!("prfm pldl2keep, [{}]", in(reg) at, options(nostack, readonly))
            }
            Purpose::Writing => {
                asm!("prfm pstl2keep, [{}]", in(reg) at, options(nostack, readonly))
            }
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn line(_at: Hint, _purpose: Purpose) {}

#[cfg(test)]
mod tests;
