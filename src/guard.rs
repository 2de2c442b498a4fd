//! Keeps panics from crossing into Java or CUDA, and from poisoning shared state.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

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

/// Locks `mutex`. What we keep under locks is whole between statements, so poison is ignored.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A place at which a test build can be told to panic. It is nothing in other builds.
#[inline(always)]
pub fn panic_if_planted(place: &str) {
    if cfg!(feature = "planted-panic") {
        let planted = std::env::var("JCUDA_PLANTED_PANIC").unwrap_or_default();
        assert!(!planted.split(',').any(|name| name == place), "planted panic");
    }
}
