//! Keeps panics from crossing into Java or CUDA.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Exception, Result};

/// Runs `work`, and turns a panic into an `IllegalStateException` that names `place`.
#[inline]
pub fn contain<T>(place: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(describe(place, &*panic)))
}

#[cold]
fn describe(place: &str, panic: &(dyn std::any::Any + Send)) -> crate::error::Failure {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Exception::IllegalState.with(format!("Internal error of jcuda-rs in {place}: {text}"))
}
