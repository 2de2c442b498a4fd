//! Memory pools.

use super::prelude::*;
use super::unified::cudaMemLocation;

structs! { "jcuda/runtime";
    cudaMemAccessDesc { location: cudaMemLocation, flags: i32 }
    cudaMemPoolProps {
        allocType: i32, handleTypes: i32, location: cudaMemLocation,
        win32SecurityAttributes: Pointer, maxSize: usize, usage: u16, reserved: Reserved<[u8; 54]>,
    }
    cudaMemPoolPtrExportData { reserved: [u8; 64] }
}

natives! {
    cudaMemPoolCreate(memPool: Out<cudaMemPool>, poolProps: In<cudaMemPoolProps>);
    #[ends(memPool)]
    cudaMemPoolDestroy(memPool: cudaMemPool);
    cudaMemPoolTrimTo(memPool: cudaMemPool, minBytesToKeep: usize);
    #[makes_on(devPtr, hStream)]
    cudaMallocAsync(devPtr: Out<Pointer>, size: usize, hStream: Option<cudaStream_t>);
    #[makes_on(ptr, stream)]
    cudaMallocFromPoolAsync(ptr: Out<Pointer>, size: usize, memPool: cudaMemPool,
        stream: Option<cudaStream_t>);
    #[ends(devPtr)]
    cudaFreeAsync(devPtr: Pointer, hStream: Option<cudaStream_t>);

    /// The three flags for reuse are ints, and the other attributes longs.
    cudaMemPoolGetAttribute(memPool: cudaMemPool, attr: i32,
        value: ValueInOut[size_of_pool_attribute(attr)]);
    /// The three flags for reuse are ints, and the other attributes longs.
    cudaMemPoolSetAttribute(memPool: cudaMemPool, attr: i32,
        value: ValueIn[size_of_pool_attribute(attr)]);
    cudaMemPoolGetAccess(flags: Out<i32>, memPool: cudaMemPool, location: In<cudaMemLocation>);
    cudaMemPoolSetAccess(memPool: cudaMemPool, descList: List<cudaMemAccessDesc>[count], count: usize);

    cudaDeviceGetDefaultMemPool(memPool: Out<cudaMemPool>, device: i32);
    cudaDeviceGetMemPool(memPool: Out<cudaMemPool>, device: i32);
    cudaDeviceSetMemPool(device: i32, memPool: cudaMemPool);
    #[since(13.0)]
    cudaMemGetDefaultMemPool(memPool: Out<cudaMemPool>, location: In<cudaMemLocation>, r#type: i32);
    #[since(13.0)]
    cudaMemGetMemPool(memPool: Out<cudaMemPool>, location: In<cudaMemLocation>, r#type: i32);
    #[since(13.0)]
    cudaMemSetMemPool(location: In<cudaMemLocation>, r#type: i32, memPool: cudaMemPool);

    cudaMemPoolExportToShareableHandle(shareableHandle: OutShareable[handleType],
        memPool: cudaMemPool, handleType: i32, flags: u32);
    cudaMemPoolImportFromShareableHandle(memPool: Out<cudaMemPool>,
        shareableHandle: Shareable[handleType], handleType: i32, flags: u32);
    cudaMemPoolExportPointer(exportData: Out<cudaMemPoolPtrExportData>, ptr: Pointer);
    cudaMemPoolImportPointer(ptr: Out<Pointer>, memPool: cudaMemPool,
        exportData: In<cudaMemPoolPtrExportData>);
}
