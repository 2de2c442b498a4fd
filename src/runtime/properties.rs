//! `cudaDeviceProp`, the one struct whose layout differs between CUDA 12 and 13.

use super::prelude::*;
use jcuda_bind::cuda::driver::cuDeviceGetAttribute;
use jcuda_bind::memory::Plain;

/// Declares both layouts from one list. Between the groups in braces stand the members that 13
/// has dropped, each with the driver attribute that still gives its value.
macro_rules! layouts {
    ($(
        { $($kept:ident: $ty:ty),* $(,)? } $($dropped:ident from $attribute:ident = $id:literal),*
    )*) => {
        constants!(i32: $($($attribute = $id,)*)*);

        structs! { "jcuda/runtime";
            cudaDeviceProp { $($($kept: $ty,)* $($dropped: i32,)*)* reserved: Reserved<[i32; 63]> }
            DeviceProp13 in cudaDeviceProp { $($($kept: $ty,)*)* reserved: Reserved<[i32; 63]> }
        }

        impl DeviceProp13 {
            fn from_12(older: &cudaDeviceProp) -> Self {
                Self { $($($kept: older.$kept,)*)* reserved: Plain::zeroed() }
            }

            fn to_12(self, attribute: impl Fn(i32) -> i32) -> cudaDeviceProp {
                cudaDeviceProp {
                    $($($kept: self.$kept,)* $($dropped: attribute($attribute),)*)*
                    reserved: Plain::zeroed(),
                }
            }
        }
    };
}

structs! { "jcuda/runtime";
    cudaUUID { bytes: [u8; 16] }
}

layouts! {
    {
        name: [u8; 256], uuid: Required<cudaUUID>, luid: [u8; 8], luidDeviceNodeMask: u32,
        totalGlobalMem: usize, sharedMemPerBlock: usize, regsPerBlock: i32, warpSize: i32,
        memPitch: usize, maxThreadsPerBlock: i32, maxThreadsDim: [i32; 3], maxGridSize: [i32; 3],
    }
    clockRate from CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13
    {
        totalConstMem: usize, major: i32, minor: i32, textureAlignment: usize,
        texturePitchAlignment: usize,
    }
    deviceOverlap from CU_DEVICE_ATTRIBUTE_GPU_OVERLAP = 15
    { multiProcessorCount: i32 }
    kernelExecTimeoutEnabled from CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT = 17
    { integrated: i32, canMapHostMemory: i32 }
    computeMode from CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20
    { maxTexture1D: i32, maxTexture1DMipmap: i32 }
    maxTexture1DLinear from CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH = 69
    {
        maxTexture2D: [i32; 2], maxTexture2DMipmap: [i32; 2], maxTexture2DLinear: [i32; 3],
        maxTexture2DGather: [i32; 2], maxTexture3D: [i32; 3], maxTexture3DAlt: [i32; 3],
        maxTextureCubemap: i32, maxTexture1DLayered: [i32; 2], maxTexture2DLayered: [i32; 3],
        maxTextureCubemapLayered: [i32; 2], maxSurface1D: i32, maxSurface2D: [i32; 2],
        maxSurface3D: [i32; 3], maxSurface1DLayered: [i32; 2], maxSurface2DLayered: [i32; 3],
        maxSurfaceCubemap: i32, maxSurfaceCubemapLayered: [i32; 2], surfaceAlignment: usize,
        concurrentKernels: i32, ECCEnabled: i32, pciBusID: i32, pciDeviceID: i32, pciDomainID: i32,
        tccDriver: i32, asyncEngineCount: i32, unifiedAddressing: i32,
    }
    memoryClockRate from CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36
    {
        memoryBusWidth: i32, l2CacheSize: i32, persistingL2CacheMaxSize: i32,
        maxThreadsPerMultiProcessor: i32, streamPrioritiesSupported: i32,
        globalL1CacheSupported: i32, localL1CacheSupported: i32, sharedMemPerMultiprocessor: usize,
        regsPerMultiprocessor: i32, managedMemory: i32, isMultiGpuBoard: i32,
        multiGpuBoardGroupID: i32, hostNativeAtomicSupported: i32,
    }
    singleToDoublePrecisionPerfRatio from CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO = 87
    {
        pageableMemoryAccess: i32, concurrentManagedAccess: i32, computePreemptionSupported: i32,
        canUseHostPointerForRegisteredMem: i32, cooperativeLaunch: i32,
    }
    cooperativeMultiDeviceLaunch from CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH = 96
    {
        sharedMemPerBlockOptin: usize, pageableMemoryAccessUsesHostPageTables: i32,
        directManagedMemAccessFromHost: i32, maxBlocksPerMultiProcessor: i32,
        accessPolicyMaxWindowSize: i32, reservedSharedMemPerBlock: usize,
        hostRegisterSupported: i32, sparseCudaArraySupported: i32,
        hostRegisterReadOnlySupported: i32, timelineSemaphoreInteropSupported: i32,
        memoryPoolsSupported: i32, gpuDirectRDMASupported: i32,
        gpuDirectRDMAFlushWritesOptions: u32,
        gpuDirectRDMAWritesOrdering: i32, memoryPoolSupportedHandleTypes: u32,
        deferredMappingCudaArraySupported: i32, ipcEventSupported: i32, clusterLaunch: i32,
        unifiedFunctionPointers: i32,
    }
}

natives! {
    #[deviceless]
    cudaGetDeviceProperties(prop: Out<cudaDeviceProp>, device: i32) => instead(get_properties);
    #[deviceless]
    cudaChooseDevice(device: Out<i32>, prop: In<cudaDeviceProp>) => instead(choose_device);
}

// CUDA 12 also exports the bare name, for an older layout, so the version decides.
mod v12 {
    use super::*;
    functions! { RUNTIME;
        pub fn cudaGetDeviceProperties = cudaGetDeviceProperties_v2(
            prop: &mut cudaDeviceProp, device: i32);
        pub fn cudaChooseDevice(device: &mut i32, prop: &mut cudaDeviceProp);
    }
}

mod v13 {
    use super::*;
    functions! { RUNTIME;
        pub fn cudaGetDeviceProperties(prop: &mut DeviceProp13, device: i32);
        pub fn cudaChooseDevice(device: &mut i32, prop: &mut DeviceProp13);
    }
}

fn get_properties((prop, device): &mut (Out<cudaDeviceProp>, i32)) -> Result {
    if !RUNTIME.is_13()? {
        return v12::cudaGetDeviceProperties(&mut prop.value, *device);
    }
    let attribute = |id| output(|value| cuDeviceGetAttribute(value, id, *device)).unwrap_or(0);
    prop.value = output(|newer| v13::cudaGetDeviceProperties(newer, *device))?.to_12(attribute);
    Ok(())
}

fn choose_device((device, In(prop)): &mut (Out<i32>, In<cudaDeviceProp>)) -> Result {
    if RUNTIME.is_13()? {
        v13::cudaChooseDevice(&mut device.value, &mut DeviceProp13::from_12(prop))
    } else {
        v12::cudaChooseDevice(&mut device.value, prop)
    }
}
