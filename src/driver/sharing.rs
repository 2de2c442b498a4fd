//! Memory of other APIs, and memory that several GPUs see at one address.

use super::prelude::*;

java_class!(pub enum HandleClass = "jcuda/driver/CUDA_EXTERNAL_MEMORY_HANDLE_DESC_handle");

structs! { "jcuda/driver";
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC_win32 { handle: Pointer, name: Pointer }
    Descriptor in HandleClass { fd: i32 }
    Win32 in HandleClass { win32: CUDA_EXTERNAL_MEMORY_HANDLE_DESC_win32 }
    SciBuffer in HandleClass { nvSciBufObject: Pointer }
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC {
        r#type: i32, #[by(r#type)] handle: Chosen<ExternalHandle>, size: u64, flags: u32,
        reserved: Reserved<[u32; 16]>,
    }
    CUDA_EXTERNAL_MEMORY_BUFFER_DESC {
        offset: u64, size: u64, flags: u32, reserved: Reserved<[u32; 16]>,
    }
    CUmulticastObjectProp { numDevices: u32, size: usize, handleTypes: u64, flags: u64 }
}

union!(ExternalHandle in HandleClass: 2 words {
    1 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD => Descriptor,
    2 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32 => Win32,
    3 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_KMT => Win32,
    4 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_D3D12_HEAP => Win32,
    5 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_D3D12_RESOURCE => Win32,
    6 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_D3D11_RESOURCE => Win32,
    7 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_D3D11_RESOURCE_KMT => Win32,
    8 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_NVSCIBUF => SciBuffer,
    9 as CU_EXTERNAL_MEMORY_HANDLE_TYPE_DMABUF_FD => Descriptor,
});

natives! {
    cuImportExternalMemory(extMem_out: Out<CUexternalMemory>,
        memHandleDesc: In<CUDA_EXTERNAL_MEMORY_HANDLE_DESC>);
    cuExternalMemoryGetMappedBuffer(devPtr: Out<CUdeviceptr>, extMem: CUexternalMemory,
        bufferDesc: In<CUDA_EXTERNAL_MEMORY_BUFFER_DESC>);
    #[ends(extMem)]
    cuDestroyExternalMemory(extMem: CUexternalMemory);

    #[since(12.1)]
    cuMulticastCreate(mcHandle: Out<CUmemGenericAllocationHandle>, prop: In<CUmulticastObjectProp>);
    #[since(12.1)]
    cuMulticastGetGranularity(granularity: Out<usize>, prop: In<CUmulticastObjectProp>, option: i32);
    #[since(12.1)]
    cuMulticastAddDevice(mcHandle: CUmemGenericAllocationHandle, dev: CUdevice);
    #[since(12.1)]
    cuMulticastBindMem(mcHandle: CUmemGenericAllocationHandle, mcOffset: usize,
        memHandle: CUmemGenericAllocationHandle, memOffset: usize, size: usize, flags: u64);
    #[since(12.1)]
    cuMulticastBindAddr(mcHandle: CUmemGenericAllocationHandle, mcOffset: usize,
        memptr: CUdeviceptr, size: usize, flags: u64);
    #[since(12.1)]
    cuMulticastUnbind(mcHandle: CUmemGenericAllocationHandle, dev: CUdevice, mcOffset: usize,
        size: usize);
}
