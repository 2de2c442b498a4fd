//! The library's state, and the status that JCuda keeps beside the library's own.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use jcuda_bind::error::{Failure, status};
use jcuda_bind::prelude::*;

/// One for the process, as in JCuda.
static KEPT: AtomicI32 = AtomicI32::new(0);

/// Keeps a status for the next `cublasGetError`.
pub fn keep(code: i32) -> Failure {
    KEPT.store(code, Relaxed);
    Failure::Status(code)
}

fn keeping<A>(args: &mut A, call: Cuda<A>) -> Result {
    match call(args) {
        Err(Failure::Status(code)) => Err(keep(code)),
        result => result.inspect(|()| KEPT.store(0, Relaxed)),
    }
}

/// The library's error comes first. Both are reset.
fn or_kept(args: &mut (), ask: Cuda<()>) -> Result {
    let kept = KEPT.swap(0, Relaxed);
    ask(args).and_then(|()| status(kept))
}

natives! {
    cublasInit();
    cublasShutdown();
    #[by_hand]
    cublasGetError() => around(or_kept);
    #[makes(devicePtr)]
    cublasAlloc(n: i32, elemSize: i32, devicePtr: Out<Pointer>) => around(keeping);
    #[ends(devicePtr)]
    cublasFree(devicePtr: Device) => around(keeping);
    cublasSetKernelStream(stream: Option<cudaStream_t>);
}
