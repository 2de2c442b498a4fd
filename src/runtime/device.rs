//! Versions, errors, devices, peer access and the profiler.

use super::array::cudaChannelFormatDesc;
use super::prelude::*;
use jcuda_bind::cuda::DRIVER;
use jcuda_bind::error::Failure;
use jcuda_bind::memory::CudaText;

natives! {
    #[deviceless]
    cudaDriverGetVersion(driverVersion: Option<Out<i32>>) => around(query_version);
    #[deviceless]
    cudaRuntimeGetVersion(runtimeVersion: Option<Out<i32>>) => around(query_version);
    #[deviceless]
    cudaGetLastError();
    #[deviceless]
    cudaPeekAtLastError();
    #[deviceless]
    cudaGetErrorName(error: i32) -> CudaText;
    #[deviceless]
    cudaGetErrorString(error: i32) -> CudaText;

    #[deviceless]
    cudaGetDeviceCount(count: OutOrZero<i32>) => around(count_devices);
    cudaGetDevice(device: OutOrZero<i32>);
    #[plain_by_hand]
    #[deviceless]
    cudaSetDevice(device: i32);
    #[deviceless]
    cudaInitDevice(device: i32, deviceFlags: u32, flags: u32);
    #[deviceless]
    cudaSetValidDevices(device_arr: Numbers<i32>[len], len: i32);
    cudaGetDeviceFlags(flags: OutOrZero<u32>);
    cudaSetDeviceFlags(flags: u32);
    #[plain_by_hand]
    cudaDeviceReset()
        => around(lifetimes::ending_context);
    cudaDeviceSynchronize();
    cudaCtxResetPersistingL2Cache();

    #[deviceless]
    cudaDeviceGetAttribute(value: OutOrZero<i32>, attr: i32, device: i32);
    cudaDeviceGetLimit(pValue: Out<usize>, limit: i32);
    cudaDeviceSetLimit(limit: i32, value: usize);
    cudaDeviceGetCacheConfig(pCacheConfig: Out<i32>);
    cudaDeviceSetCacheConfig(cacheConfig: i32);
    cudaDeviceGetSharedMemConfig(pConfig: Out<i32>);
    cudaDeviceSetSharedMemConfig(config: i32);
    cudaDeviceGetStreamPriorityRange(leastPriority: Option<Out<i32>>,
        greatestPriority: Option<Out<i32>>);
    cudaDeviceGetTexture1DLinearMaxWidth(maxWidthInElements: Out<usize>,
        fmtDesc: In<cudaChannelFormatDesc>, device: i32);
    #[deviceless]
    cudaDeviceGetByPCIBusId(device: OutOrZero<i32>, pciBusId: Text);
    #[deviceless]
    cudaDeviceGetPCIBusId(pciBusId: OutChars[len], len: i32, device: i32);

    cudaDeviceGetP2PAttribute(value: OutOrZero<i32>, attr: i32, srcDevice: i32, dstDevice: i32);
    cudaDeviceCanAccessPeer(canAccessPeer: Out<i32>, device: i32, peerDevice: i32);
    cudaDeviceEnablePeerAccess(peerDevice: i32, flags: u32);
    cudaDeviceDisablePeerAccess(peerDevice: i32);

    cudaProfilerStart();
    cudaProfilerStop();

    // CUDA 13 has only the newer names, which do the same in 12.
    #[renamed]
    #[plain_by_hand]
    cudaThreadExit = cudaDeviceReset() => around(lifetimes::ending_context);
    #[renamed]
    cudaThreadSynchronize = cudaDeviceSynchronize();
    #[renamed]
    cudaThreadGetLimit = cudaDeviceGetLimit(pValue: OptionalOut<usize, true>, limit: i32);
    #[renamed]
    cudaThreadSetLimit = cudaDeviceSetLimit(limit: i32, value: usize);
    #[renamed]
    cudaThreadGetCacheConfig = cudaDeviceGetCacheConfig(config: Out<i32>);
    #[renamed]
    cudaThreadSetCacheConfig = cudaDeviceSetCacheConfig(cacheConfig: i32);
}

functions! { RUNTIME;
    fn cudaGetErrorName(error: i32) -> CudaText;
}

pub fn error_name(code: i32) -> Option<String> {
    cudaGetErrorName(code).ok()?.copy()
}

/// Programs ask this to learn whether there is a GPU, so it answers even with no CUDA at all.
fn count_devices<A>(args: &mut A, count: Cuda<A>) -> Result {
    constants!(i32: cudaErrorInsufficientDriver = 35);
    if RUNTIME.is_available() || DRIVER.is_available() {
        count(args)
    } else {
        Err(Failure::Status(cudaErrorInsufficientDriver))
    }
}
