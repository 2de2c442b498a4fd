// Allocation, copies and memsets.
#include "runtime.h"

#define ADDRESS(pointer) ((CUdeviceptr)(uintptr_t)(pointer))

// Unlike the driver, the runtime grants an empty allocation.
static CUresult allocate(void** pointer, size_t size) {
  if (size || !pointer) return cuMemAlloc((CUdeviceptr*)pointer, size);
  *pointer = NULL;
  return CUDA_SUCCESS;
}

FORWARD(cudaMalloc, (void** pointer, size_t size), allocate(pointer, size))
FORWARD(cudaMallocPitch, (void** pointer, size_t* pitch, size_t width, size_t height),
        cuMemAllocPitch((CUdeviceptr*)pointer, pitch, width, height, 4))
FORWARD(cudaMallocManaged, (void** pointer, size_t size, unsigned flags),
        cuMemAllocManaged((CUdeviceptr*)pointer, size, flags))
FORWARD(cudaMallocAsync, (void** pointer, size_t size, cudaStream_t stream),
        cuMemAllocAsync((CUdeviceptr*)pointer, size, stream))
FORWARD(cudaFree, (void* pointer), cuMemFree(ADDRESS(pointer)))
FORWARD(cudaFreeAsync, (void* pointer, cudaStream_t stream),
        cuMemFreeAsync(ADDRESS(pointer), stream))
FORWARD(cudaMallocHost, (void** pointer, size_t size), cuMemAllocHost(pointer, size))
FORWARD(cudaHostAlloc, (void** pointer, size_t size, unsigned flags),
        cuMemHostAlloc(pointer, size, flags))
FORWARD(cudaFreeHost, (void* pointer), cuMemFreeHost(pointer))
FORWARD(cudaHostRegister, (void* pointer, size_t size, unsigned flags),
        cuMemHostRegister(pointer, size, flags))
FORWARD(cudaHostUnregister, (void* pointer), cuMemHostUnregister(pointer))
FORWARD(cudaHostGetDevicePointer, (void** device, void* host, unsigned flags),
        cuMemHostGetDevicePointer((CUdeviceptr*)device, host, flags))
FORWARD(cudaMemGetInfo, (size_t* left, size_t* total), cuMemGetInfo(left, total))
FORWARD(cudaMemset, (void* to, int value, size_t size),
        cuMemsetD8(ADDRESS(to), (unsigned char)value, size))
FORWARD(cudaMemsetAsync, (void* to, int value, size_t size, cudaStream_t stream),
        cuMemsetD8Async(ADDRESS(to), (unsigned char)value, size, stream))

// Every linear copy is a flat one of a single row. A null stream pointer makes it synchronous.
static int copy(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                size_t height, enum cudaMemcpyKind kind, const cudaStream_t* stream) {
  if ((unsigned)kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  if (width > to_pitch || width > from_pitch) return cudaErrorInvalidPitchValue;
  int to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  int from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  CUDA_MEMCPY2D flat = {
      .dstMemoryType = to_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED,
      .dstDevice = ADDRESS(to),
      .dstPitch = to_pitch,
      .srcMemoryType = from_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED,
      .srcDevice = ADDRESS(from),
      .srcPitch = from_pitch,
      .WidthInBytes = width,
      .Height = height,
  };
  return (int)(stream ? cuMemcpy2DAsync(&flat, *stream) : cuMemcpy2D(&flat));
}

FORWARD(cudaMemcpy, (void* to, const void* from, size_t size, enum cudaMemcpyKind kind),
        copy(to, size, from, size, size, 1, kind, NULL))
FORWARD(cudaMemcpyAsync,
        (void* to, const void* from, size_t size, enum cudaMemcpyKind kind, cudaStream_t stream),
        copy(to, size, from, size, size, 1, kind, &stream))
FORWARD(cudaMemcpy2D,
        (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
         size_t height, enum cudaMemcpyKind kind),
        copy(to, to_pitch, from, from_pitch, width, height, kind, NULL))
FORWARD(cudaMemcpy2DAsync,
        (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
         size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
        copy(to, to_pitch, from, from_pitch, width, height, kind, &stream))
