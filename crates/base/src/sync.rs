//! Locks that a panic cannot poison.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`. What we keep under locks is whole between statements, so poison is ignored.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
