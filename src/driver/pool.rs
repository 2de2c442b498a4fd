//! Memory pools.

use super::prelude::*;
use super::virtual_memory::{CUmemAccessDesc, CUmemLocation};

structs! { "jcuda/driver";
    CUmemPoolProps {
        allocType: i32, handleTypes: i32, location: Fresh<CUmemLocation>,
        win32SecurityAttributes: Pointer,
        maxSize: Added<usize>, usage: Added<u16>, reserved: Reserved<[u8; 54]>,
    }
    CUmemPoolPtrExportData { reserved: [u8; 64] }
}

natives! {
    cuMemPoolCreate(pool: Out<CUmemoryPool>, poolProps: In<CUmemPoolProps>);
    #[ends(pool)]
    cuMemPoolDestroy(pool: Option<CUmemoryPool>);
    cuMemPoolTrimTo(pool: CUmemoryPool, minBytesToKeep: usize);
    #[makes_on(dptr, hStream)]
    cuMemAllocAsync(dptr: Out<CUdeviceptr>, bytesize: usize, hStream: Option<CUstream>);
    #[makes_on(dptr, hStream)]
    cuMemAllocFromPoolAsync(dptr: Out<CUdeviceptr>, bytesize: usize, pool: CUmemoryPool,
        hStream: Option<CUstream>);
    #[ends(dptr)]
    cuMemFreeAsync(dptr: CUdeviceptr, hStream: Option<CUstream>);

    /// The three flags for reuse are ints, and the other attributes longs.
    cuMemPoolGetAttribute(pool: CUmemoryPool, attr: i32,
        value: ValueInOut[size_of_pool_attribute(attr)]);
    /// The three flags for reuse are ints, and the other attributes longs.
    cuMemPoolSetAttribute(pool: CUmemoryPool, attr: i32, value: ValueIn[size_of_pool_attribute(attr)]);
    cuMemPoolGetAccess(flags: Out<i32>, memPool: CUmemoryPool, location: In<CUmemLocation>);
    cuMemPoolSetAccess(pool: CUmemoryPool, map: List<CUmemAccessDesc>[count], count: usize);

    cuDeviceGetDefaultMemPool(pool_out: Out<CUmemoryPool>, dev: CUdevice);
    cuDeviceGetMemPool(pool: Out<CUmemoryPool>, dev: CUdevice);
    cuDeviceSetMemPool(dev: CUdevice, pool: CUmemoryPool);
    #[since(13.0)]
    cuMemGetDefaultMemPool(pool_out: Out<CUmemoryPool>, location: In<CUmemLocation>, r#type: i32);
    #[since(13.0)]
    cuMemGetMemPool(pool: Out<CUmemoryPool>, location: In<CUmemLocation>, r#type: i32);
    #[since(13.0)]
    cuMemSetMemPool(location: In<CUmemLocation>, r#type: i32, pool: CUmemoryPool);

    cuMemPoolExportToShareableHandle(handle_out: OutShareable[handleType], pool: CUmemoryPool,
        handleType: i32, flags: u64);
    cuMemPoolImportFromShareableHandle(pool_out: Out<CUmemoryPool>, handle: Shareable[handleType],
        handleType: i32, flags: u64);
    cuMemPoolExportPointer(shareData_out: Out<CUmemPoolPtrExportData>, ptr: CUdeviceptr);
    cuMemPoolImportPointer(ptr_out: Out<CUdeviceptr>, pool: CUmemoryPool,
        shareData: In<CUmemPoolPtrExportData>);
}
