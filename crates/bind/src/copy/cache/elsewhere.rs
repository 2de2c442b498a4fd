//! Other processors leave a buffer in whichever cache it is.

use crate::error::Result;

pub fn fill_bypassing(
    buffer: &mut [u8],
    mut read: impl FnMut(usize, &mut [u8]) -> Result,
) -> Result {
    read(0, buffer)
}
