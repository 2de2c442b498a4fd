//! The calls that CUDA may still make. It is given a number for each, never an address, so a call
//! that comes too late finds nothing instead of freed memory.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crate::cuda::Opaque;
use crate::error::{Failure, Result};
use crate::guard::{self, lock};
use crate::jvm::{Jvm, thread};
use crate::log::Level;

pub trait Call: Any + Send + Sync {
    fn run(&self, jvm: Jvm, status: i32) -> Result;
}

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

    /// From now on it is CUDA that ends the call's life, through `run_once` or `release`.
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

/// Runs on CUDA's thread. Whatever goes wrong is reported there, and the stream carries on.
fn dispatch(call: Option<Arc<dyn Call>>, status: i32) {
    let Some(call) = call else { return };
    thread::enter(|jvm| {
        let result = guard::contain("a callback", move || {
            guard::panic_if_planted("callback");
            call.run(jvm, status)
        });
        if let Err(failure) = result {
            Level::Error.log(format_args!("A callback failed with {failure}"));
            if matches!(failure, Failure::JavaPending) {
                jvm.print_exception();
            }
        }
    });
}

pub extern "system" fn run_once(number: Opaque) {
    dispatch(remove(number), 0);
}

pub extern "system" fn run_once_with_status(_stream: Opaque, status: i32, number: Opaque) {
    dispatch(remove(number), status);
}

pub extern "system" fn run_and_keep(number: Opaque) {
    dispatch(find_any(number), 0);
}

pub extern "system" fn release(number: Opaque) {
    remove(number);
}
