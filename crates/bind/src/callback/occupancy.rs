//! The occupancy callback. It runs on the calling thread, and CUDA gives it no user data.

use std::cell::Cell;

use super::Retained;
use crate::error::{Failure, Result};
use crate::jvm::{Global, Method, thread};
use crate::{java_class, panics};

java_class!(pub enum CUoccupancyB2DSize = "jcuda/driver/CUoccupancyB2DSize");

pub type SizeFunction = Option<extern "system" fn(i32) -> usize>;

thread_local! {
    /// The callback of the call in progress, until it fails. Then its failure.
    static CURRENT: Cell<Option<Result<Global<CUoccupancyB2DSize>>>> = const { Cell::new(None) };
}

extern "system" fn shared_memory_for(block_size: i32) -> usize {
    static CALL: Method<CUoccupancyB2DSize, (i32,), i64> = Method::new("call");
    let mut bytes = 0;
    let run = |callback: Global<_>| {
        panics::contain("an occupancy callback", || {
            let answer = thread::enter(|jvm| callback.on(jvm).call(&CALL, (block_size,)));
            bytes = answer.unwrap_or(Ok(0))? as usize;
            Ok(callback)
        })
    };
    CURRENT.set(CURRENT.take().map(|state| state.and_then(run)));
    bytes
}

/// Makes the call. The callback's first exception ends the callbacks, and reaches the caller.
pub fn with_size_function(
    callback: &Option<Retained<CUoccupancyB2DSize>>,
    call: impl FnOnce(SizeFunction) -> Result,
) -> Result {
    let Some(callback) = callback else { return call(None) };
    CURRENT.set(Some(Ok(callback.0.to_global()?)));
    let result = call(Some(shared_memory_for));
    let thrown: Option<Failure> = CURRENT.take().and_then(Result::err);
    thrown.map_or(result, Err)
}
