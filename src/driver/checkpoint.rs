//! Moving a process's state off its GPUs, and back.

use super::device::CUuuid;
use super::prelude::*;

structs! { "jcuda/driver";
    CUcheckpointLockArgs { timeoutMs: u32, reserved0: Reserved<u32>, reserved1: Reserved<[u64; 7]> }
    CUcheckpointCheckpointArgs { reserved: Reserved<[u64; 8]> }
    CUcheckpointGpuPair { oldUuid: CUuuid, newUuid: CUuuid }
    CUcheckpointRestoreArgs {
        #[by(gpuPairsCount)] gpuPairs: Items<CUcheckpointGpuPair>, gpuPairsCount: u32,
        reserved: Reserved<[u8; 44]>, reserved1: Reserved<u64>,
    }
    CUcheckpointUnlockArgs { reserved: Reserved<[u64; 8]> }
}

impl HasPointers for CUcheckpointRestoreArgs {}

natives! {
    #[since(12.8)]
    cuCheckpointProcessGetState(pid: i32, state: Out<i32>);
    #[since(12.8)]
    cuCheckpointProcessGetRestoreThreadId(pid: i32, tid: Out<i32>);
    #[since(12.8)]
    cuCheckpointProcessLock(pid: i32, args: Option<In<CUcheckpointLockArgs>>);
    #[since(12.8)]
    cuCheckpointProcessCheckpoint(pid: i32, args: Option<In<CUcheckpointCheckpointArgs>>);
    #[since(12.8)]
    cuCheckpointProcessRestore(pid: i32, args: Option<Answered<CUcheckpointRestoreArgs>>);
    #[since(12.8)]
    cuCheckpointProcessUnlock(pid: i32, args: Option<In<CUcheckpointUnlockArgs>>);
}
