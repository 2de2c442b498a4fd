// Virtual memory management. A copy cannot span two mappings here.
#include "double.h"

enum { MINIMUM_GRANULARITY = 2 << 20, RECOMMENDED_GRANULARITY = 4 << 20, FIRST_DESCRIPTOR = 10000 };

typedef struct {
  Object object;
  CUmemAllocationProp properties;
  char* bytes;
  size_t size;
  // Handles and mappings.
  int references;
} Physical;

typedef struct {
  Object object;
  void* pages;
  size_t mapped_size, size;
  uintptr_t address;
} Reservation;

static bool is_granular(size_t size) { return size && size % MINIMUM_GRANULARITY == 0; }

static CUresult check_properties(const CUmemAllocationProp* properties) {
  VALID(properties && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED);
  VALID(properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  for (size_t i = 0; i < COUNT(properties->allocFlags.reserved); i++) {
    VALID(properties->allocFlags.reserved[i] == 0);
  }
  return device_check(properties->location.id);
}

static Physical* physical_of(CUmemGenericAllocationHandle handle) {
  FOR_EACH(Physical*, physical, PHYSICAL_MEMORY) {
    if ((uintptr_t)physical == handle) return physical;
  }
  return NULL;
}

static Physical* physical_under(const Memory* mapping) {
  FOR_EACH(Physical*, physical, PHYSICAL_MEMORY) {
    if (mapping && mapping->place == MAPPED && physical->bytes == mapping->bytes) return physical;
  }
  return NULL;
}

static CUresult retain(CUmemGenericAllocationHandle* handle, Physical* physical) {
  VALID(handle && physical);
  physical->references++;
  *handle = (uintptr_t)physical;
  return CUDA_SUCCESS;
}

static CUresult release(Physical* physical) {
  VALID(physical);
  if (--physical->references == 0) {
    pages_unmap(physical->bytes, physical->size);
    object_delete(physical);
  }
  return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags option) {
  ENTER();
  VALID(granularity && (unsigned)option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
  TRY(check_properties(properties));
  *granularity = option ? RECOMMENDED_GRANULARITY : MINIMUM_GRANULARITY;
  return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  ENTER();
  VALID(handle && is_granular(size) && !flags);
  TRY(check_properties(properties));
  char* bytes = size <= DEVICE_MEMORY ? pages_map(size) : NULL;
  REQUIRE(bytes, CUDA_ERROR_OUT_OF_MEMORY);
  Physical* physical = object_new(PHYSICAL_MEMORY, sizeof *physical, NULL);
  physical->properties = *properties;
  physical->bytes = bytes;
  physical->size = size;
  return retain(handle, physical);
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  ENTER();
  return release(physical_of(handle));
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  ENTER();
  return retain(handle, physical_under(memory_at((uintptr_t)address)));
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  ENTER();
  VALID(properties && physical_of(handle));
  *properties = physical_of(handle)->properties;
  return CUDA_SUCCESS;
}

// A shareable handle is a number that only this process understands.
CUresult cuMemExportToShareableHandle(void* shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  ENTER();
  Physical* physical = physical_of(handle);
  VALID(shareable && physical && !flags && physical->properties.requestedHandleTypes & type);
  uintptr_t number = FIRST_DESCRIPTOR + physical->object.id;
  memcpy(shareable, &number,
         type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR ? sizeof(int) : sizeof number);
  return CUDA_SUCCESS;
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* shareable,
                                        CUmemAllocationHandleType type) {
  ENTER();
  FOR_EACH(Physical*, physical, PHYSICAL_MEMORY) {
    if (FIRST_DESCRIPTOR + physical->object.id != (uintptr_t)shareable) continue;
    VALID(physical->properties.requestedHandleTypes & type);
    return retain(handle, physical);
  }
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAddressReserve(CUdeviceptr* address, size_t size, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) {
  ENTER();
  VALID(address && is_granular(size) && !flags && hint % MINIMUM_GRANULARITY == 0);
  if (alignment < MINIMUM_GRANULARITY) alignment = MINIMUM_GRANULARITY;
  void* pages = pages_map(size + alignment);
  REQUIRE(pages, CUDA_ERROR_OUT_OF_MEMORY);
  Reservation* reservation = object_new(RESERVATION, sizeof *reservation, NULL);
  reservation->pages = pages;
  reservation->mapped_size = size + alignment;
  reservation->size = size;
  *address = reservation->address = ((uintptr_t)pages / alignment + 1) * alignment;
  return CUDA_SUCCESS;
}

static Reservation* reservation_around(uintptr_t address, size_t size) {
  FOR_EACH(Reservation*, reservation, RESERVATION) {
    if (address >= reservation->address &&
        address + size <= reservation->address + reservation->size) {
      return reservation;
    }
  }
  return NULL;
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size) {
  ENTER();
  Reservation* reservation = reservation_around(address, size);
  VALID(reservation && reservation->size == size);
  pages_unmap(reservation->pages, reservation->mapped_size);
  object_delete(reservation);
  return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  ENTER();
  Physical* physical = physical_of(handle);
  VALID(physical && size == physical->size && !offset && !flags);
  VALID(reservation_around(address, size) && !memory_at(address));
  Memory* mapping = memory_new(MAPPED, address, size);
  mapping->bytes = physical->bytes;
  mapping->device = physical->properties.location.id;
  physical->references++;
  return CUDA_SUCCESS;
}

CUresult cuMemUnmap(CUdeviceptr address, size_t size) {
  ENTER();
  streams_drain(context_current());
  for (CUdeviceptr end = address + size; address < end;) {
    Memory* mapping = memory_at(address);
    TRY(release(physical_under(mapping)));
    address += mapping->size;
    memory_delete(mapping);
  }
  return CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc* access,
                        size_t count) {
  ENTER();
  VALID(access && count);
  for (CUdeviceptr end = address + size; address < end;) {
    Memory* mapping = memory_at(address);
    VALID(physical_under(mapping));
    for (size_t i = 0; i < count; i++) {
      VALID(access[i].location.type == CU_MEM_LOCATION_TYPE_DEVICE);
      if (access[i].location.id == mapping->device) mapping->flags = access[i].flags;
    }
    address += mapping->size;
  }
  return CUDA_SUCCESS;
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                        CUdeviceptr address) {
  ENTER();
  Memory* mapping = memory_at(address);
  VALID(flags && location && physical_under(mapping));
  *flags = location->id == mapping->device ? mapping->flags : CU_MEM_ACCESS_FLAGS_PROT_NONE;
  return CUDA_SUCCESS;
}
