//! The calls of graphs' host nodes. CUDA is given a number for each, never an address, so a call
//! that comes too late finds nothing instead of freed memory.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::dispatch::{Call, dispatch};
use crate::cuda::Opaque;
use crate::sync::lock;

static CALLS: Mutex<BTreeMap<usize, Arc<dyn Call>>> = Mutex::new(BTreeMap::new());

/// Keeps a call registered. Dropping it releases the call, as when an enqueue fails.
pub struct Ticket(Opaque);

impl Ticket {
    pub fn new(call: impl Call) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let (number, call) = (NEXT.fetch_add(1, Ordering::Relaxed), Arc::new(call));
        lock(&CALLS).insert(number, call);
        Self(Opaque(number))
    }

    pub fn number(&self) -> Opaque {
        self.0
    }

    /// From now on it is CUDA that ends the call's life, through `release`.
    pub fn hand_over(self) {
        std::mem::forget(self);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        remove(self.0);
    }
}

/// The call comes back so that it is dropped outside the lock.
fn remove(number: Opaque) -> Option<Arc<dyn Call>> {
    lock(&CALLS).remove(&number.0)
}

fn find_any(number: Opaque) -> Option<Arc<dyn Call>> {
    lock(&CALLS).get(&number.0).cloned()
}

pub fn find<C: Call>(number: Opaque) -> Option<Arc<C>> {
    let call: Arc<dyn Any + Send + Sync> = find_any(number)?;
    call.downcast().ok()
}

pub extern "system" fn run_and_keep(number: Opaque) {
    if let Some(call) = find_any(number) {
        dispatch(call, 0);
    }
}

pub extern "system" fn release(number: Opaque) {
    remove(number);
}
