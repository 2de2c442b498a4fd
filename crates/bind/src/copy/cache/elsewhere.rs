//! Other processors leave a buffer in whichever cache it is.

use super::prefetch::{self, Purpose};
use crate::error::Result;
use crate::jvm::Hint;

pub fn fill_bypassing(
    buffer: &mut [u8],
    source: Option<Hint>,
    mut read: impl FnMut(usize, &mut [u8]) -> Result,
) -> Result {
    if let Some(source) = source {
        prefetch::bands(source, buffer.len(), Purpose::Reading);
    }
    read(0, buffer)
}

pub fn can_demote() -> bool {
    false
}

pub fn demote(_buffer: &[u8]) {}
