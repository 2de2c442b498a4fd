// Copies and memsets of linear and pitched memory. CUDA arrays are not modelled.
#include "control.h"

// Up to this size an upload from pageable memory is buffered, and does not wait for the stream.
enum { LARGEST_BUFFERED = 64 << 10 };

typedef struct {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  size_t x, y, z, pitch, height;
} Side;

static CUresult locate(Side side, const Work* work, Region* region) {
  VALID(side.type != CU_MEMORYTYPE_ARRAY);
  VALID(work->height * work->depth == 1 || side.pitch >= side.x + work->width);
  size_t layer_pitch = side.pitch * side.height;
  uintptr_t address = side.type == CU_MEMORYTYPE_HOST ? (uintptr_t)side.host : side.device;
  VALID(address);
  address += side.x + side.y * side.pitch + side.z * layer_pitch;
  size_t size = (work->depth - 1) * layer_pitch + (work->height - 1) * side.pitch + work->width;
  bool pageable = side.type != CU_MEMORYTYPE_DEVICE && !memory_at(address);
  *region =
      (Region){pageable ? (char*)address : memory_resolve(address, size), side.pitch, layer_pitch};
  VALID(region->start);
  return CUDA_SUCCESS;
}

#define SIDE(copy, end)                                                                           \
  (Side) {                                                                                        \
    copy->end##MemoryType, copy->end##Host, copy->end##Device, copy->end##XInBytes, copy->end##Y, \
        copy->end##Z, copy->end##Pitch, copy->end##Height                                         \
  }

CUresult copy_describe(const CUDA_MEMCPY3D* copy, Work* work) {
  VALID(copy);
  *work = (Work){
      .type = COPY, .width = copy->WidthInBytes, .height = copy->Height, .depth = copy->Depth};
  if (!work->width || !work->height || !work->depth) {
    work->type = NOTHING;
    return CUDA_SUCCESS;
  }
  TRY(locate(SIDE(copy, dst), work, &work->to));
  return locate(SIDE(copy, src), work, &work->from);
}

static bool is_pageable(CUmemorytype type, const void* host, CUdeviceptr device) {
  return !memory_at(type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : device);
}

static CUresult copy_now(const CUDA_MEMCPY3D* copy, CUstream stream) {
  Work work;
  TRY(copy_describe(copy, &work));
  if (work.type == NOTHING) return CUDA_SUCCESS;
  return stream_run(stream, work);
}

// Only page-locked memory is copied later. A capture keeps any address, as the real one does.
static CUresult copy_async(const CUDA_MEMCPY3D* copy, CUstream stream) {
  Work work;
  TRY(copy_describe(copy, &work));
  TRY(stream_resolve(&stream));
  if (stream->capture.status || control_setting("JCUDA_DOUBLE_PAGEABLE_ACCESS", 0))
    return stream_submit(stream, work);
  if (is_pageable(copy->dstMemoryType, copy->dstHost, copy->dstDevice))
    return copy_now(copy, stream);
  if (is_pageable(copy->srcMemoryType, copy->srcHost, copy->srcDevice) && work.type == COPY) {
    if (work.height * work.depth > 1 || work.width > LARGEST_BUFFERED)
      return copy_now(copy, stream);
    work.from.start = work.payload = memcpy(malloc(work.width), work.from.start, work.width);
  }
  return stream_submit(stream, work);
}

#define LINEAR(to_type, to, from_type, from, size)             \
  &(CUDA_MEMCPY3D){.dstMemoryType = CU_MEMORYTYPE_##to_type,   \
                   .dstHost = (void*)(uintptr_t)to,            \
                   .dstDevice = (uintptr_t)to,                 \
                   .srcMemoryType = CU_MEMORYTYPE_##from_type, \
                   .srcHost = (const void*)(uintptr_t)from,    \
                   .srcDevice = (uintptr_t)from,               \
                   .WidthInBytes = size,                       \
                   .Height = 1,                                \
                   .Depth = 1}

#define LINEAR_COPIES(name, To, to_type, From, from_type)                  \
  CUresult name(To to, From from, size_t size) {                           \
    ENTER_CONTEXT();                                                       \
    return copy_now(LINEAR(to_type, to, from_type, from, size), NULL);     \
  }                                                                        \
  CUresult name##Async(To to, From from, size_t size, CUstream stream) {   \
    ENTER_CONTEXT();                                                       \
    return copy_async(LINEAR(to_type, to, from_type, from, size), stream); \
  }

LINEAR_COPIES(cuMemcpy, CUdeviceptr, UNIFIED, CUdeviceptr, UNIFIED)
LINEAR_COPIES(cuMemcpyHtoD, CUdeviceptr, DEVICE, const void*, HOST)
LINEAR_COPIES(cuMemcpyDtoH, void*, HOST, CUdeviceptr, DEVICE)
LINEAR_COPIES(cuMemcpyDtoD, CUdeviceptr, DEVICE, CUdeviceptr, DEVICE)

#define SAME_FIELDS(end)                                                                          \
  .end##MemoryType = flat->end##MemoryType, .end##Host = flat->end##Host,                         \
  .end##Device = flat->end##Device, .end##XInBytes = flat->end##XInBytes, .end##Y = flat->end##Y, \
  .end##Pitch = flat->end##Pitch

static CUresult copy_2d(const CUDA_MEMCPY2D* flat, CUstream stream,
                        CUresult (*copy)(const CUDA_MEMCPY3D*, CUstream)) {
  VALID(flat);
  return copy(
      &(CUDA_MEMCPY3D){SAME_FIELDS(src), SAME_FIELDS(dst), .WidthInBytes = flat->WidthInBytes,
                       .Height = flat->Height, .Depth = 1},
      stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
  ENTER_CONTEXT();
  return copy_2d(copy, NULL, copy_now);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  ENTER_CONTEXT();
  return copy_2d(copy, stream, copy_async);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
  ENTER_CONTEXT();
  return copy_now(copy, NULL);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  ENTER_CONTEXT();
  return copy_async(copy, stream);
}

static CUresult fill(CUdeviceptr to, unsigned value, unsigned value_size, size_t count,
                     CUstream stream) {
  if (!count) return CUDA_SUCCESS;
  VALID(to % value_size == 0);
  Work work = {.type = FILL,
               .width = count * value_size,
               .height = 1,
               .depth = 1,
               .value = value,
               .value_size = value_size};
  TRY(locate((Side){.type = CU_MEMORYTYPE_DEVICE, .device = to}, &work, &work.to));
  return stream_submit(stream, work);
}

// Like the real ones, even the memsets with no stream return before they have run.
#define MEMSETS(name, Value)                                                         \
  CUresult name(CUdeviceptr to, Value value, size_t count) {                         \
    ENTER_CONTEXT();                                                                 \
    return fill(to, value, sizeof value, count, NULL);                               \
  }                                                                                  \
  CUresult name##Async(CUdeviceptr to, Value value, size_t count, CUstream stream) { \
    ENTER_CONTEXT();                                                                 \
    return fill(to, value, sizeof value, count, stream);                             \
  }

MEMSETS(cuMemsetD8, unsigned char)
MEMSETS(cuMemsetD16, unsigned short)
MEMSETS(cuMemsetD32, unsigned)
