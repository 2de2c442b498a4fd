//! Virtual memory management.

use super::prelude::*;

structs! { "jcuda/driver";
    CUmemLocation { r#type: i32, id: i32 }
    CUmemAccessDesc { location: Fresh<CUmemLocation>, flags: i32 }
    CUmemAllocationProp_allocFlags {
        compressionType: u8, gpuDirectRDMACapable: u8, usage: u16, reserved: Reserved<[u8; 4]>,
    }
    CUmemAllocationProp {
        r#type: i32, requestedHandleTypes: i32, location: Fresh<CUmemLocation>,
        win32HandleMetaData: Fresh<Pointer, CUdeviceptr>,
        allocFlags: CUmemAllocationProp_allocFlags,
    }
}

natives! {
    #[any_address]
    cuMemAddressReserve(ptr: Out<CUdeviceptr>, size: usize, alignment: usize,
        addr: Option<CUdeviceptr>, flags: u64);
    cuMemAddressFree(ptr: CUdeviceptr, size: usize);
    cuMemCreate(handle: Out<CUmemGenericAllocationHandle>, size: usize,
        prop: In<CUmemAllocationProp>, flags: u64);
    cuMemRelease(handle: CUmemGenericAllocationHandle);
    cuMemMap(ptr: CUdeviceptr, size: usize, offset: usize, handle: CUmemGenericAllocationHandle,
        flags: u64);
    cuMemUnmap(ptr: CUdeviceptr, size: usize);
    cuMemSetAccess(ptr: CUdeviceptr, size: usize, desc: List<CUmemAccessDesc>[count], count: usize);
    cuMemGetAccess(flags: OutOrZero<u64>, location: In<CUmemLocation>, ptr: CUdeviceptr);
    cuMemGetAllocationGranularity(granularity: OutOrZero<usize>, prop: In<CUmemAllocationProp>,
        option: i32);
    cuMemGetAllocationPropertiesFromHandle(prop: Out<CUmemAllocationProp>,
        handle: CUmemGenericAllocationHandle);
    cuMemRetainAllocationHandle(handle: Out<CUmemGenericAllocationHandle>, addr: Pointer);
    cuMemExportToShareableHandle(shareableHandle: OutShareable[handleType],
        handle: CUmemGenericAllocationHandle, handleType: i32, flags: u64);
    cuMemImportFromShareableHandle(handle: Out<CUmemGenericAllocationHandle>,
        osHandle: Shareable[shHandleType], shHandleType: i32);
}
