//! Sharing memory with OpenGL.

use super::prelude::*;

natives! {
    cuGraphicsGLRegisterBuffer(pCudaResource: Out<CUgraphicsResource>, buffer: u32, Flags: u32);
    cuGraphicsGLRegisterImage(pCudaResource: Out<CUgraphicsResource>, image: u32, target: u32,
        Flags: u32);
    #[ends(resource)]
    cuGraphicsUnregisterResource(resource: CUgraphicsResource);
    cuGraphicsResourceSetMapFlags = cuGraphicsResourceSetMapFlags_v2(resource: CUgraphicsResource,
        flags: u32);
    cuGraphicsMapResources(count: u32, resources: List<CUgraphicsResource>[with_nulls(count)],
        hStream: Option<CUstream>);
    cuGraphicsUnmapResources(count: u32, resources: List<CUgraphicsResource>[with_nulls(count)],
        hStream: Option<CUstream>);
    cuGraphicsResourceGetMappedPointer = cuGraphicsResourceGetMappedPointer_v2(
        pDevPtr: OutOrZero<CUdeviceptr>, pSize: OutOrZero<usize>, resource: CUgraphicsResource);
    cuGraphicsSubResourceGetMappedArray(pArray: OutOrZero<CUarray>, resource: CUgraphicsResource,
        arrayIndex: u32, mipLevel: u32);
    cuGraphicsResourceGetMappedMipmappedArray(pMipmappedArray: OutOrZero<CUmipmappedArray>,
        resource: CUgraphicsResource);
    cuGLGetDevices = cuGLGetDevices_v2(pCudaDeviceCount: Out<u32>,
        pCudaDevices: OutList<CUdevice>[cudaDeviceCount], cudaDeviceCount: u32, deviceList: i32)
        => around(list_devices);

    // The deprecated calls.
    cuGLInit();
    #[plain_by_hand]
    cuGLCtxCreate = cuGLCtxCreate_v2(pCtx: Out<CUcontext>, Flags: u32, device: CUdevice);
    cuGLSetBufferObjectMapFlags(buffer: u32, Flags: u32);
    cuGLMapBufferObject = cuGLMapBufferObject_v2(dptr: Out<CUdeviceptr>, size: Out<usize>,
        bufferobj: u32);
    cuGLMapBufferObjectAsync = cuGLMapBufferObjectAsync_v2(dptr: Out<CUdeviceptr>, size: Out<usize>,
        buffer: u32, hStream: Option<CUstream>);
    cuGLUnmapBufferObject(bufferobj: u32);
    cuGLUnmapBufferObjectAsync(buffer: u32, hStream: Option<CUstream>);
    cuGLUnregisterBufferObject(bufferobj: u32);
}

type ListDevices<'a> = (Out<'a, u32>, OutList<'a, CUdevice>, u32, i32);

/// The count is the total, which may be more than the list has room for.
fn list_devices<'a>(args: &mut ListDevices<'a>, list: Cuda<ListDevices<'a>>) -> Result {
    list(args).map(|()| args.1.fill_in_place(args.0.value as usize))
}
