//! Sharing memory with OpenGL.

use super::prelude::*;

natives! {
    cudaGraphicsGLRegisterBuffer(resource: OutOrZero<cudaGraphicsResource>, buffer: u32,
        Flags: u32);
    cudaGraphicsGLRegisterImage(resource: OutOrZero<cudaGraphicsResource>, image: u32, target: u32,
        Flags: u32);
    #[ends(resource)]
    cudaGraphicsUnregisterResource(resource: cudaGraphicsResource);
    cudaGraphicsResourceSetMapFlags(resource: cudaGraphicsResource, flags: u32);
    cudaGraphicsMapResources(count: i32, resources: List<cudaGraphicsResource>[with_nulls(count)],
        stream: Option<cudaStream_t>);
    cudaGraphicsUnmapResources(count: i32, resources: List<cudaGraphicsResource>[with_nulls(count)],
        stream: Option<cudaStream_t>);
    cudaGraphicsResourceGetMappedPointer(devPtr: OutOrZero<Pointer>, size: OptionalOut<usize>,
        resource: cudaGraphicsResource);
    cudaGraphicsSubResourceGetMappedArray(arrayPtr: Out<cudaArray>, resource: cudaGraphicsResource,
        arrayIndex: u32, mipLevel: u32);
    cudaGraphicsResourceGetMappedMipmappedArray(mipmappedArray: Out<cudaMipmappedArray>,
        resource: cudaGraphicsResource);
    cudaGLGetDevices(pCudaDeviceCount: OutOrZero<u32>,
        pCudaDevices: OutNumbers<i32>[cudaDeviceCount], cudaDeviceCount: u32, deviceList: i32);

    // The deprecated calls.
    cudaGLSetGLDevice(device: i32);
    cudaGLSetBufferObjectMapFlags(bufObj: u32, flags: u32);
    cudaGLMapBufferObject(devPtr: Out<Pointer>, bufObj: u32);
    cudaGLMapBufferObjectAsync(devPtr: Out<Pointer>, bufObj: u32, stream: Option<cudaStream_t>);
    cudaGLUnmapBufferObject(bufObj: u32);
    cudaGLUnmapBufferObjectAsync(bufObj: u32, stream: Option<cudaStream_t>);
    cudaGLUnregisterBufferObject(bufObj: u32);
}
