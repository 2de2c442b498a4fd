//! Asks for Java memory before a download is written to it.
//!
//! A copy goes through one page after another, and the processor reads ahead only within a page.
//! Going through several pages abreast keeps that many more requests in flight.
#![allow(unsafe_code)]

use crate::jvm::Hint;

const LINE: usize = 64;
const PAGE: usize = 4096;
const PAGES_ABREAST: usize = 4;
/// The pages that are fetched together.
const BAND: usize = PAGES_ABREAST * PAGE;

/// The offset of the line that is fetched as number `turn`.
#[inline]
const fn offset_in_turn(turn: usize) -> usize {
    let (band, turn) = (turn / (BAND / LINE), turn % (BAND / LINE));
    band * BAND + turn % PAGES_ABREAST * PAGE + turn / PAGES_ABREAST * LINE
}

/// Fetches the whole bands among these bytes.
#[inline]
pub fn bands(start: Hint, len: usize) {
    for turn in 0..len / BAND * (BAND / LINE) {
        line(start.plus(offset_in_turn(turn)));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn line(at: Hint) {
    use std::arch::asm;
    let at = at.for_prefetch();
    // SAFETY: the instruction changes no memory and never faults, whatever the address.
    unsafe { asm!("prefetchw [{}]", in(reg) at, options(nostack, readonly)) }
}

#[cfg(target_arch = "aarch64")]
#[inline]
fn line(at: Hint) {
    use std::arch::asm;
    let at = at.for_prefetch();
    // SAFETY: the instruction changes no memory and never faults, whatever the address.
    unsafe { asm!("prfm pstl2keep, [{}]", in(reg) at, options(nostack, readonly)) }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn line(_at: Hint) {}

#[cfg(test)]
mod tests;
