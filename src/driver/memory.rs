//! Allocation, fills, and sharing between processes.

use super::prelude::*;

structs! { "jcuda/driver";
    CUipcEventHandle { reserved: [u8; 64] }
    CUipcMemHandle { reserved: [u8; 64] }
}

constants!(u32: CU_MEM_ATTACH_HOST = 2);

natives! {
    cuMemGetInfo = cuMemGetInfo_v2(free: OutOrZero<usize>, total: OutOrZero<usize>);
    #[makes(dptr)]
    cuMemAlloc = cuMemAlloc_v2(dptr: Out<CUdeviceptr>, bytesize: usize);
    #[makes(dptr)]
    cuMemAllocPitch = cuMemAllocPitch_v2(dptr: Out<CUdeviceptr>, pPitch: Out<usize>,
        WidthInBytes: usize, Height: usize, ElementSizeBytes: u32);
    #[makes(dptr)]
    cuMemAllocManaged(dptr: OutHost<CUdeviceptr>[(flags == CU_MEM_ATTACH_HOST).then_some(bytesize)],
        bytesize: usize, flags: u32);
    #[ends(dptr)]
    cuMemFree = cuMemFree_v2(dptr: CUdeviceptr);
    #[any_address]
    cuMemGetAddressRange = cuMemGetAddressRange_v2(pbase: OptionalOut<CUdeviceptr>,
        psize: OptionalOut<usize>, dptr: CUdeviceptr);

    #[makes(pp)]
    cuMemAllocHost = cuMemAllocHost_v2(pp: OutHost<Pointer>[bytesize], bytesize: usize);
    #[makes(pp)]
    cuMemHostAlloc(pp: OutHost<Pointer>[bytes], bytes: usize, Flags: u32);
    #[ends(p)]
    cuMemFreeHost(p: Pointer);
    cuMemHostRegister = cuMemHostRegister_v2(p: Pinnable[bytesize], bytesize: usize, Flags: u32)
        => around(lifetimes::register);
    cuMemHostUnregister(p: Pointer)
        => around(lifetimes::unregister);
    cuMemHostGetDevicePointer = cuMemHostGetDevicePointer_v2(ret: Out<CUdeviceptr>,
        p: Pinnable[0_usize], Flags: u32);
    cuMemHostGetFlags(pFlags: Out<u32>, p: Pinnable[0_usize]);

    cuMemsetD8 = cuMemsetD8_v2(dstDevice: CUdeviceptr, uc: u8, N: usize);
    cuMemsetD16 = cuMemsetD16_v2(dstDevice: CUdeviceptr, us: u16, N: usize);
    cuMemsetD32 = cuMemsetD32_v2(dstDevice: CUdeviceptr, ui: u32, N: usize);
    cuMemsetD2D8 = cuMemsetD2D8_v2(dstDevice: CUdeviceptr, dstPitch: usize, uc: u8, Width: usize,
        Height: usize);
    cuMemsetD2D16 = cuMemsetD2D16_v2(dstDevice: CUdeviceptr, dstPitch: usize, us: u16, Width: usize,
        Height: usize);
    cuMemsetD2D32 = cuMemsetD2D32_v2(dstDevice: CUdeviceptr, dstPitch: usize, ui: u32, Width: usize,
        Height: usize);
    cuMemsetD8Async(dstDevice: CUdeviceptr, uc: u8, N: usize, hStream: Queue<CUstream>);
    cuMemsetD16Async(dstDevice: CUdeviceptr, us: u16, N: usize, hStream: Queue<CUstream>);
    cuMemsetD32Async(dstDevice: CUdeviceptr, ui: u32, N: usize, hStream: Queue<CUstream>);
    cuMemsetD2D8Async(dstDevice: CUdeviceptr, dstPitch: usize, uc: u8, Width: usize, Height: usize,
        hStream: Queue<CUstream>);
    cuMemsetD2D16Async(dstDevice: CUdeviceptr, dstPitch: usize, us: u16, Width: usize,
        Height: usize, hStream: Queue<CUstream>);
    cuMemsetD2D32Async(dstDevice: CUdeviceptr, dstPitch: usize, ui: u32, Width: usize,
        Height: usize, hStream: Queue<CUstream>);

    cuIpcGetEventHandle(pHandle: Out<CUipcEventHandle>, event: CUevent);
    cuIpcOpenEventHandle(phEvent: Out<CUevent>, handle: Copied<CUipcEventHandle>);
    cuIpcGetMemHandle(pHandle: Out<CUipcMemHandle>, dptr: CUdeviceptr);
    cuIpcOpenMemHandle = cuIpcOpenMemHandle_v2(pdptr: OutOrZero<CUdeviceptr>,
        handle: Copied<CUipcMemHandle>, Flags: u32);
    cuIpcCloseMemHandle(dptr: CUdeviceptr);
}
