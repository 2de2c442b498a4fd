// Errors, versions, devices and their properties.
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "runtime.h"

enum { MAX_DEVICES = 8 };

static _Thread_local cudaError_t last_error;
static _Thread_local int chosen_device;
static atomic_bool initialized;
// The primary contexts that the runtime holds one reference to.
static _Atomic CUcontext retained[MAX_DEVICES];

cudaError_t remember(int status) {
  if (status && status != cudaErrorNotReady) last_error = (cudaError_t)status;
  return (cudaError_t)status;
}

int initialize(void) {
  if (initialized) return cudaSuccess;
  int version = 0;
  TRY(cuDriverGetVersion(&version));
  if (version / 1000 < CUDART_VERSION / 1000) return cudaErrorInsufficientDriver;
  CUresult status = cuInit(0);
  initialized = !status;
  return (int)status;
}

static int bind_primary(int device) {
  CUcontext context;
  TRY(cuDevicePrimaryCtxRetain(&context, device));
  if (atomic_exchange(&retained[device], context)) TRY(cuDevicePrimaryCtxRelease(device));
  chosen_device = device;
  return (int)cuCtxSetCurrent(context);
}

int bind_context(void) {
  CUdevice device;
  CUresult status = cuCtxGetDevice(&device);
  bool has_none = status == CUDA_ERROR_INVALID_CONTEXT || status == CUDA_ERROR_CONTEXT_IS_DESTROYED;
  return has_none ? bind_primary(chosen_device) : (int)status;
}

cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
  cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}

const char* cudaGetErrorString(cudaError_t error) {
  const char* text;
  return cuGetErrorString((CUresult)error, &text) ? "unrecognized error code" : text;
}

const char* cudaGetErrorName(cudaError_t error) {
#define NAME(constant) \
  if (error == constant) return #constant
  NAME(cudaSuccess);
  NAME(cudaErrorInvalidValue);
  NAME(cudaErrorMemoryAllocation);
  NAME(cudaErrorInsufficientDriver);
  NAME(cudaErrorNoDevice);
  NAME(cudaErrorInvalidDevice);
  NAME(cudaErrorIllegalAddress);
  return "unrecognized error code";
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  VALID(version);
  const char* pretended = getenv("JCUDA_DOUBLE_RUNTIME_VERSION");
  *version = pretended ? atoi(pretended) : CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return remember(cuDriverGetVersion(version)); }

cudaError_t cudaGetDeviceCount(int* count) {
  VALID(count);
  *count = 0;
  ENTER();
  return remember(cuDeviceGetCount(count));
}

cudaError_t cudaSetDevice(int device) {
  ENTER();
  return remember(bind_primary(device));
}

cudaError_t cudaGetDevice(int* device) {
  ENTER();
  VALID(device);
  if (cuCtxGetDevice(device)) *device = chosen_device;
  return cudaSuccess;
}

cudaError_t cudaDeviceReset(void) {
  ENTER();
  int device;
  TRY(cudaGetDevice(&device));
  return remember(cuDevicePrimaryCtxReset(device));
}

FORWARD(cudaDeviceSynchronize, (void), cuCtxSynchronize())
FORWARD(cudaDeviceSetLimit, (enum cudaLimit limit, size_t value),
        cuCtxSetLimit((CUlimit)limit, value))
FORWARD(cudaDeviceGetLimit, (size_t* value, enum cudaLimit limit),
        cuCtxGetLimit(value, (CUlimit)limit))

#if CUDART_VERSION < 13000
cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }
cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
#endif

cudaError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr attribute, int device) {
  ENTER();
  return remember(cuDeviceGetAttribute(value, (CUdevice_attribute)attribute, device));
}

#define FROM_ATTRIBUTE(field, attribute)                                        \
  do {                                                                          \
    int value;                                                                  \
    TRY(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_##attribute, device)); \
    properties->field = value;                                                  \
  } while (0)

// It fills a field from each stretch of the struct that moved between the two versions.
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device) {
  ENTER();
  VALID(properties);
  CUdevice checked;
  TRY(cuDeviceGet(&checked, device));
  memset(properties, 0, sizeof *properties);
  TRY(cuDeviceGetName(properties->name, sizeof properties->name, device));
  TRY(cuDeviceGetUuid(&properties->uuid, device));
  TRY(cuDeviceGetLuid(properties->luid, &properties->luidDeviceNodeMask, device));
  TRY(cuDeviceTotalMem(&properties->totalGlobalMem, device));
  FROM_ATTRIBUTE(sharedMemPerBlock, MAX_SHARED_MEMORY_PER_BLOCK);
  FROM_ATTRIBUTE(warpSize, WARP_SIZE);
  FROM_ATTRIBUTE(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK);
  FROM_ATTRIBUTE(major, COMPUTE_CAPABILITY_MAJOR);
  FROM_ATTRIBUTE(minor, COMPUTE_CAPABILITY_MINOR);
  FROM_ATTRIBUTE(multiProcessorCount, MULTIPROCESSOR_COUNT);
  FROM_ATTRIBUTE(canMapHostMemory, CAN_MAP_HOST_MEMORY);
  FROM_ATTRIBUTE(maxTexture1D, MAXIMUM_TEXTURE1D_WIDTH);
  FROM_ATTRIBUTE(unifiedAddressing, UNIFIED_ADDRESSING);
  FROM_ATTRIBUTE(memoryBusWidth, GLOBAL_MEMORY_BUS_WIDTH);
  FROM_ATTRIBUTE(l2CacheSize, L2_CACHE_SIZE);
  FROM_ATTRIBUTE(sharedMemPerMultiprocessor, MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  FROM_ATTRIBUTE(managedMemory, MANAGED_MEMORY);
  FROM_ATTRIBUTE(cooperativeLaunch, COOPERATIVE_LAUNCH);
  FROM_ATTRIBUTE(sharedMemPerBlockOptin, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
#if CUDART_VERSION < 13000
  FROM_ATTRIBUTE(clockRate, CLOCK_RATE);
  FROM_ATTRIBUTE(deviceOverlap, GPU_OVERLAP);
  FROM_ATTRIBUTE(kernelExecTimeoutEnabled, KERNEL_EXEC_TIMEOUT);
  FROM_ATTRIBUTE(computeMode, COMPUTE_MODE);
  FROM_ATTRIBUTE(maxTexture1DLinear, MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
  FROM_ATTRIBUTE(memoryClockRate, MEMORY_CLOCK_RATE);
  FROM_ATTRIBUTE(singleToDoublePrecisionPerfRatio, SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
  FROM_ATTRIBUTE(cooperativeMultiDeviceLaunch, COOPERATIVE_MULTI_DEVICE_LAUNCH);
#endif
  return cudaSuccess;
}
