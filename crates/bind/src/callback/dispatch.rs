//! Running Java code on CUDA's threads.
#![allow(unsafe_code)]

use std::any::Any;
use std::ops::Deref;

use super::{HostTrampoline, StreamTrampoline};
use crate::cuda::Opaque;
use crate::error::{Failure, Result};
use crate::jvm::{Jvm, thread};
use crate::log::Level;
use crate::{panics, planted};

pub trait Call: Any + Send + Sync {
    fn run(&self, jvm: Jvm, status: i32) -> Result;
}

/// To be called before CUDA is given a callback, so that none enters a JVM that is shutting down.
pub fn watch_for_exit(jvm: Jvm) {
    thread::watch_for_exit(jvm, include_bytes!(concat!(env!("OUT_DIR"), "/jcuda/ExitHook.class")));
}

/// Whatever goes wrong is reported on CUDA's thread, and the stream carries on.
pub fn dispatch(call: impl Deref<Target: Call>, status: i32) {
    thread::enter_afresh(|jvm| {
        let result = panics::contain("a callback", move || {
            planted::panic_at("callback");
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

/// Gives CUDA a call that it makes once, which ends its life. So does a failure of `enqueue`.
///
/// `enqueue` passes the data to CUDA with one of the two functions.
pub fn once<C: Call>(
    call: C,
    enqueue: impl FnOnce(HostTrampoline, StreamTrampoline, Opaque) -> Result,
) -> Result {
    extern "system" fn as_stream_callback<C: Call>(_stream: Opaque, status: i32, data: Opaque) {
        // SAFETY: this is the box that `once` gave up, and CUDA calls back a single time.
        dispatch(unsafe { Box::from_raw(data.0 as *mut C) }, status);
    }
    extern "system" fn as_host_function<C: Call>(data: Opaque) {
        as_stream_callback::<C>(Opaque(0), 0, data);
    }

    let call = Box::into_raw(Box::new(call));
    enqueue(as_host_function::<C>, as_stream_callback::<C>, Opaque(call as usize))
        // SAFETY: CUDA has refused the call, so the box is still ours.
        .inspect_err(|_| drop(unsafe { Box::from_raw(call) }))
}
