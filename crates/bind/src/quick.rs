//! The twin of a row for which Java has read every argument, so that no JNI call is left.

use crate::args::{Handle, PointerMode};
use crate::error::{Failure, Result};
use crate::log::Level;
use crate::{panics, settings};

/// Has Java call the row itself, which traces, explains and throws. No library has such a status.
const NOT_MADE: i32 = -1;

#[inline(always)]
pub fn run<H: PointerMode>(handle: H, call: impl FnOnce() -> Result) -> i32 {
    let attempt = || match Level::Trace.is_on() || settings::debug() {
        false if H::is_device_mode(Handle::opaque(handle)).is_ok_and(|it| !it) => call(),
        _ => Err(Failure::Status(NOT_MADE)),
    };
    match panics::contain("a call", attempt) {
        Ok(()) => 0,
        Err(Failure::Status(status)) => status,
        Err(_) => NOT_MADE,
    }
}
