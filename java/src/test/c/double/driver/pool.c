// Memory pools. They keep nothing: each allocation is made and freed by itself.
#include "double.h"

struct CUmemPoolHandle_st {
  Object object;
};

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  ENTER();
  VALID(pool && properties && properties->allocType == CU_MEM_ALLOCATION_TYPE_PINNED);
  VALID(properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  TRY(device_check(properties->location.id));
  *pool = object_new(POOL, sizeof **pool, NULL);
  return CUDA_SUCCESS;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  ENTER();
  HANDLE(pool, POOL);
  object_delete(pool);
  return CUDA_SUCCESS;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t size, CUmemoryPool pool,
                                 CUstream stream) {
  ENTER_CONTEXT();
  HANDLE(pool, POOL);
  TRY(stream_resolve(&stream));
  return memory_allocate(address, size, POOLED, 0);
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  ENTER();
  HANDLE(pool, POOL);
  VALID(value && attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
  return CUDA_SUCCESS;
}

// Only what is reserved and what is in use, which are the same here.
CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  ENTER();
  HANDLE(pool, POOL);
  VALID(value && (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT ||
                  attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT));
  cuuint64_t sum = 0;
  FOR_EACH(Memory*, memory, MEMORY) { sum += memory->place == POOLED ? memory->size : 0; }
  memcpy(value, &sum, sizeof sum);
  return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t kept) {
  (void)kept;
  ENTER();
  HANDLE(pool, POOL);
  return CUDA_SUCCESS;
}
