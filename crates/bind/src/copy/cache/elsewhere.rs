//! Other processors leave a buffer in whichever cache it is.
#![allow(unsafe_code)]

use crate::error::Result;

pub fn fill_bypassing(
    buffer: &mut [u8],
    mut read: impl FnMut(usize, &mut [u8]) -> Result,
) -> Result {
    read(0, buffer)
}

/// # Safety
/// As for `copy_nonoverlapping`.
pub unsafe fn copy_bypassing(to: *mut u8, from: *const u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { to.copy_from_nonoverlapping(from, len) };
}

pub fn fence() {}
