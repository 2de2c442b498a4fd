//! Debug mode: makes the guilty call report the error.
//!
//! It never stops a program that works without it.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::cuda::constants::CUDA_ERROR_NOT_READY;
use crate::cuda::driver::{self, RelaxedCapture, cuLaunchHostFunc, cuStreamQuery, output};
use crate::cuda::{Held, Opaque};
use crate::error::{Failure, Result};
use crate::launch::name_of;
use crate::log::Level;
use crate::memory::{Scratch, until_nul};
use crate::settings;
use crate::sync::lock;

/// Queued work may wait for something that the calling thread does only later.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// The streams that have outlasted a wait, and have not caught up since.
static LATE: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
/// In debug mode, waits for what `call` has queued, unless it is captured, and gives its error.
#[inline]
pub fn wait(call: &str, stream: Opaque, kernel: Option<Opaque>) -> Result {
    if settings::debug() { wait_and_blame(call, stream, kernel) } else { Ok(()) }
}

#[cold]
fn wait_and_blame(call: &str, stream: Opaque, kernel: Option<Opaque>) -> Result {
    if driver::is_capturing(stream)? {
        return Ok(());
    }
    // After a fault the context answers no more questions, so the name is taken first.
    let kernel = kernel.map(|kernel| format!(" of kernel {}", name_of(kernel))).unwrap_or_default();
    let _relaxed = RelaxedCapture::begin();
    let is_late = lock(&LATE).contains(&stream.0);
    let Some(result) = outcome_within(stream, if is_late { Duration::ZERO } else { LONGEST_WAIT })
    else {
        if lock(&LATE).insert(stream.0) && !is_late {
            Level::Error.log(format_args!(
                "{call}{kernel} has not ended after {LONGEST_WAIT:?}; its stream is not waited for \
                 until it catches up"
            ));
        }
        return if is_late { Ok(()) } else { cuLaunchHostFunc(stream, has_caught_up, stream) };
    };
    has_caught_up(stream);
    result.inspect_err(|failure| {
        Level::Error.log(format_args!("{call}{kernel} failed on the GPU: {}", describe(failure)));
    })
}

extern "system" fn has_caught_up(stream: Opaque) {
    lock(&LATE).remove(&stream.0);
}

fn outcome_within(stream: Opaque, limit: Duration) -> Option<Result> {
    let start = Instant::now();
    loop {
        match (cuStreamQuery(stream), start.elapsed()) {
            (Err(Failure::Status(CUDA_ERROR_NOT_READY)), waited) if waited >= limit => return None,
            (Err(Failure::Status(CUDA_ERROR_NOT_READY)), waited) => {
                std::thread::sleep((waited / 8).min(Duration::from_millis(10)));
            }
            (result, _) => return Some(result),
        }
    }
}

/// The name of the driver's status, or else the failure's own words.
pub fn describe(failure: &Failure) -> String {
    let name = if let Failure::Status(code) = failure { driver::error_name(*code) } else { None };
    name.unwrap_or_else(|| failure.to_string())
}

/// Passes a compiler's result on. In debug mode a failure prints the log that these two calls give.
#[allow(unsafe_code)]
pub fn with_log<P: Copy>(
    call: &str,
    result: Result,
    program: P,
    size_of: fn(P, &mut usize) -> Result,
    read: fn(P, Held<*mut u8>) -> Result,
) -> Result {
    let log = || {
        let log = Scratch::zeroed(output(|size| size_of(program, size))?)?;
        // SAFETY: the block has the size that the compiler has asked for, and room for a NUL.
        read(program, unsafe { Held::new(log.start()) }).map(|()| log)
    };
    if settings::debug()
        && matches!(result, Err(Failure::Status(_)))
        && let Ok(log) = log()
        // The Java API compiles under this name. It mends what it can, and throws the rest.
        && !until_nul(&log).contains("/dev/null/jcuda.cu")
    {
        Level::Error.log(format_args!("{call} failed\n{}", until_nul(&log).trim_end()));
    }
    result
}
