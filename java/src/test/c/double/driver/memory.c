// Device, managed, pinned and registered memory, and what is known about an address.
#include "double.h"

// Small blocks come from malloc, where valgrind can watch their edges.
enum { ALIGNMENT = 256, SMALLEST_MAPPED = 1 << 20, PITCH_ALIGNMENT = 512 };

Memory* memory_new(Place place, uintptr_t address, size_t size) {
  CUcontext context = context_current();
  Memory* memory =
      object_new(MEMORY, sizeof *memory, place == POOLED || place == MAPPED ? NULL : context);
  memory->place = place;
  memory->device = context ? context->device : 0;
  memory->address = address;
  memory->size = size;
  memory->bytes = (char*)address;
  return memory;
}

void memory_delete(Memory* memory) {
  if (memory->block && memory->size >= SMALLEST_MAPPED) {
    pages_unmap(memory->block, memory->size);
  } else {
    free(memory->block);
  }
  object_delete(memory);
}

Memory* memory_at(uintptr_t address) {
  FOR_EACH(Memory*, memory, MEMORY) {
    if (address - memory->address < memory->size) return memory;
  }
  return NULL;
}

bool memory_is_host(const Memory* memory) {
  return memory->place == PINNED || memory->place == HOST_REGISTERED;
}

char* memory_resolve(uintptr_t address, size_t size) {
  Memory* memory = memory_at(address);
  if (!memory || size > memory->size - (address - memory->address)) return NULL;
  if (memory->place == MAPPED && memory->flags == CU_MEM_ACCESS_FLAGS_PROT_NONE) return NULL;
  return memory->bytes + (address - memory->address);
}

long long memory_registered_bytes(void) {
  long long sum = 0;
  FOR_EACH(Memory*, memory, MEMORY) {
    if (memory_is_host(memory)) sum += (long long)memory->size;
  }
  return sum;
}

static size_t free_device_memory(void) {
  size_t left = DEVICE_MEMORY;
  FOR_EACH(Memory*, memory, MEMORY) {
    if (memory->place <= POOLED && memory->device == context_current()->device) {
      left -= memory->size;
    }
  }
  return left;
}

CUresult memory_allocate(void* output, size_t size, Place place, unsigned flags) {
  VALID(output && size);
  TRY(capture_check_unsafe_call());
  REQUIRE(size <= free_device_memory(), CUDA_ERROR_OUT_OF_MEMORY);
  void* block = size >= SMALLEST_MAPPED ? pages_map(size) : calloc(1, size + ALIGNMENT - 1);
  REQUIRE(block, CUDA_ERROR_OUT_OF_MEMORY);
  uintptr_t address = ((uintptr_t)block + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  Memory* memory = memory_new(place, address, size);
  memory->block = block;
  memory->flags = flags;
  memcpy(output, &address, sizeof address);
  return CUDA_SUCCESS;
}

// Places is a bit set of the kinds of memory that the calling function may release.
static CUresult forget(uintptr_t address, unsigned places) {
  if (!address) return CUDA_SUCCESS;
  Memory* memory = memory_at(address);
  VALID(memory && memory->address == address && places >> memory->place & 1);
  memory_delete(memory);
  return CUDA_SUCCESS;
}

static CUresult release(uintptr_t address, unsigned places) {
  if (!address) return CUDA_SUCCESS;
  TRY(capture_check_unsafe_call());
  streams_drain(context_current());
  return forget(address, places);
}

CUresult cuMemGetInfo(size_t* left, size_t* total) {
  ENTER_CONTEXT();
  if (left) *left = free_device_memory();
  if (total) *total = DEVICE_MEMORY;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  ENTER_CONTEXT();
  return memory_allocate(address, size, ON_DEVICE, 0);
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                         unsigned element_size) {
  ENTER_CONTEXT();
  VALID(pitch && (element_size == 4 || element_size == 8 || element_size == 16));
  *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
  return memory_allocate(address, *pitch * height, ON_DEVICE, 0);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  ENTER_CONTEXT();
  VALID(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
  return memory_allocate(address, size, MANAGED, flags);
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t size, CUstream stream) {
  ENTER_CONTEXT();
  TRY(stream_resolve(&stream));
  return memory_allocate(address, size, POOLED, 0);
}

CUresult cuMemFree(CUdeviceptr address) {
  ENTER_CONTEXT();
  return release(address, 1 << ON_DEVICE | 1 << POOLED | 1 << MANAGED);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  ENTER_CONTEXT();
  TRY(stream_resolve(&stream));
  Memory* memory = memory_at(address);
  bool is_busy = !marker_reached(queue_end(stream->queue));
  if (is_busy && memory && memory->address == address && memory->place == POOLED) {
    return stream_submit(stream, (Work){.type = FREE, .data = memory});
  }
  // Unlike the other ways to free, it has no need of the other streams.
  TRY(stream_wait(stream));
  return forget(address, 1 << ON_DEVICE | 1 << POOLED);
}

CUresult cuMemAllocHost(void** address, size_t size) {
  ENTER_CONTEXT();
  return memory_allocate(address, size, PINNED, 0);
}

CUresult cuMemHostAlloc(void** address, size_t size, unsigned flags) {
  ENTER_CONTEXT();
  return memory_allocate(address, size, PINNED, flags);
}

CUresult cuMemFreeHost(void* address) {
  ENTER_CONTEXT();
  return release((uintptr_t)address, 1 << PINNED);
}

CUresult cuMemHostRegister(void* start, size_t size, unsigned flags) {
  ENTER_CONTEXT();
  VALID(start && size);
  TRY(capture_check_unsafe_call());
  uintptr_t address = (uintptr_t)start;
  FOR_EACH(Memory*, other, MEMORY) {
    REQUIRE(address + size <= other->address || other->address + other->size <= address,
            CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  }
  memory_new(HOST_REGISTERED, address, size)->flags = flags;
  return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void* address) {
  ENTER_CONTEXT();
  REQUIRE(memory_at((uintptr_t)address), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
  return release((uintptr_t)address, 1 << HOST_REGISTERED);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* device, void* host, unsigned flags) {
  ENTER_CONTEXT();
  Memory* memory = memory_at((uintptr_t)host);
  VALID(device && !flags && memory && memory_is_host(memory));
  *device = (uintptr_t)host;
  return CUDA_SUCCESS;
}

CUresult cuMemHostGetFlags(unsigned* flags, void* host) {
  ENTER_CONTEXT();
  Memory* memory = memory_at((uintptr_t)host);
  VALID(flags && memory && memory_is_host(memory));
  *flags = memory->flags;
  return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  ENTER_CONTEXT();
  Memory* memory = memory_at(address);
  REQUIRE(memory, CUDA_ERROR_NOT_FOUND);
  if (base) *base = memory->address;
  if (size) *size = memory->size;
  return CUDA_SUCCESS;
}

#define ANSWER(Type, expression)             \
  {                                          \
    Type answer = memory ? (expression) : 0; \
    memcpy(value, &answer, sizeof answer);   \
    return CUDA_SUCCESS;                     \
  }

// Every attribute of an unknown address is zero.
static CUresult describe(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  VALID(value);
  const Memory* memory = memory_at(address);
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      ANSWER(CUcontext, memory->object.owner)
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      ANSWER(unsigned, memory_is_host(memory) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE)
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      ANSWER(CUdeviceptr, address)
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      ANSWER(CUdeviceptr, memory_is_host(memory) || memory->place == MANAGED ? address : 0)
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      ANSWER(unsigned long long, memory->object.id)
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      ANSWER(unsigned, memory->place == MANAGED)
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      ANSWER(int, memory->device)
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      ANSWER(CUdeviceptr, memory->address)
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      ANSWER(size_t, memory->size)
    default:
      return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  ENTER();
  VALID(memory_at(address));
  return describe(value, attribute, address);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr address) {
  ENTER();
  VALID(attributes && values);
  for (unsigned i = 0; i < count; i++) TRY(describe(values[i], attributes[i], address));
  return CUDA_SUCCESS;
}
