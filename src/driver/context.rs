//! Contexts, primary contexts and peer access.

use super::prelude::*;

natives! {
    cuDevicePrimaryCtxRetain(pctx: Out<CUcontext>, dev: CUdevice);
    #[plain_by_hand]
    cuDevicePrimaryCtxRelease = cuDevicePrimaryCtxRelease_v2(dev: CUdevice)
        => around(lifetimes::ending_context);
    #[plain_by_hand]
    cuDevicePrimaryCtxReset = cuDevicePrimaryCtxReset_v2(dev: CUdevice)
        => around(lifetimes::ending_context);
    cuDevicePrimaryCtxSetFlags = cuDevicePrimaryCtxSetFlags_v2(dev: CUdevice, flags: u32);
    cuDevicePrimaryCtxGetState(dev: CUdevice, flags: OutOrZero<u32>, active: OutOrZero<i32>);

    #[plain_by_hand]
    cuCtxCreate = cuCtxCreate_v2(pctx: Out<CUcontext>, flags: u32, dev: CUdevice);
    #[ends(ctx)]
    #[plain_by_hand]
    cuCtxDestroy = cuCtxDestroy_v2(ctx: CUcontext)
        => around(lifetimes::ending_context);
    cuCtxAttach(pctx: Out<CUcontext>, flags: u32);
    cuCtxDetach(ctx: CUcontext)
        => around(lifetimes::ending_context);
    #[plain_by_hand]
    cuCtxPushCurrent = cuCtxPushCurrent_v2(ctx: CUcontext);
    cuCtxPopCurrent = cuCtxPopCurrent_v2(pctx: Out<CUcontext>);
    cuCtxSetCurrent(ctx: Option<CUcontext>);
    cuCtxGetCurrent(pctx: Out<CUcontext>);
    cuCtxSynchronize();

    cuCtxGetDevice(device: Out<CUdevice>);
    cuCtxGetFlags(flags: OutOrZero<u32>);
    #[since(12.1)]
    cuCtxSetFlags(flags: u32);
    #[since(12.5)]
    cuCtxRecordEvent(hCtx: CUcontext, hEvent: CUevent);
    #[since(12.5)]
    cuCtxWaitEvent(hCtx: CUcontext, hEvent: CUevent);
    cuCtxGetId(ctx: Option<CUcontext>, ctxId: OutOrZero<u64>);
    cuCtxGetApiVersion(ctx: Option<CUcontext>, version: Out<u32>);
    cuCtxGetLimit(pValue: OutOrZero<usize>, limit: i32);
    cuCtxSetLimit(limit: i32, value: usize);
    cuCtxGetCacheConfig(config: Out<i32>);
    cuCtxSetCacheConfig(config: i32);
    cuCtxGetSharedMemConfig(pConfig: Out<i32>);
    cuCtxSetSharedMemConfig(config: i32);
    cuCtxGetStreamPriorityRange(leastPriority: Option<Out<i32>>,
        greatestPriority: Option<Out<i32>>);
    cuCtxResetPersistingL2Cache();

    cuCtxEnablePeerAccess(peerContext: CUcontext, Flags: u32);
    cuCtxDisablePeerAccess(peerContext: CUcontext);
}
