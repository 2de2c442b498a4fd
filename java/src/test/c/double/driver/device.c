// Initialisation, error names and devices.
#include "control.h"

atomic_bool initialized;
static int device_count;
// The physical number of each visible device.
static int physical[MAX_DEVICES];

static void find_devices(void) {
  int installed = control_setting("JCUDA_DOUBLE_DEVICES", 1);
  if (installed > MAX_DEVICES) installed = MAX_DEVICES;
  const char* visible = getenv("CUDA_VISIBLE_DEVICES");
  if (!visible) visible = "0,1,2,3,4,5,6,7";
  // The list ends at its first invalid entry.
  for (device_count = 0; device_count < installed;) {
    char* end;
    long number = strtol(visible, &end, 10);
    if (end == visible || number < 0 || number >= installed) break;
    physical[device_count++] = (int)number;
    visible = end + (*end == ',');
  }
}

CUresult cuInit(unsigned flags) {
  OBSERVE();
  VALID(flags == 0);
  mutex_lock(&lock);
  if (!initialized) find_devices();
  initialized = device_count > 0;
  mutex_unlock(&lock);
  return initialized ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int* version) {
  OBSERVE();
  VALID(version);
  *version = control_setting("JCUDA_DOUBLE_DRIVER_VERSION", 13000);
  return CUDA_SUCCESS;
}

// NVRTC 13 asks any driver that it finds for its private tables, and crashes if it cannot.
CUresult cuGetExportTable(const void** table, const CUuuid* id) {
  (void)id;
  *table = NULL;
  return CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult describe_error(CUresult error, const char** text, bool by_name) {
#define ERROR_ROW(name, text)                    \
  {                                              \
    CUDA_ERROR_##name, "CUDA_ERROR_" #name, text \
  }
  static const struct {
    CUresult code;
    const char *name, *text;
  } errors[] = {
      {CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
      ERROR_ROW(INVALID_VALUE, "invalid argument"),
      ERROR_ROW(OUT_OF_MEMORY, "out of memory"),
      ERROR_ROW(NOT_INITIALIZED, "not initialised"),
      ERROR_ROW(NO_DEVICE, "no device"),
      ERROR_ROW(INVALID_DEVICE, "no such device"),
      ERROR_ROW(INVALID_IMAGE, "bad image"),
      ERROR_ROW(INVALID_CONTEXT, "bad context"),
      ERROR_ROW(INVALID_PTX, "bad PTX"),
      ERROR_ROW(UNSUPPORTED_PTX_VERSION, "PTX too new"),
      ERROR_ROW(FILE_NOT_FOUND, "no such file"),
      ERROR_ROW(INVALID_HANDLE, "bad handle"),
      ERROR_ROW(NOT_FOUND, "no such symbol"),
      ERROR_ROW(NOT_READY, "not ready"),
      ERROR_ROW(ILLEGAL_ADDRESS, "illegal address"),
      ERROR_ROW(CONTEXT_IS_DESTROYED, "destroyed context"),
      ERROR_ROW(LAUNCH_FAILED, "launch failed"),
      ERROR_ROW(NOT_SUPPORTED, "not supported"),
      ERROR_ROW(STREAM_CAPTURE_UNSUPPORTED, "not allowed during capture"),
      ERROR_ROW(STREAM_CAPTURE_INVALIDATED, "spoilt capture"),
      ERROR_ROW(STREAM_CAPTURE_IMPLICIT, "legacy stream used during capture"),
      ERROR_ROW(UNKNOWN, "unknown error"),
  };
  VALID(text);
  *text = NULL;
  for (size_t i = 0; i < COUNT(errors); i++) {
    if (errors[i].code == error) *text = by_name ? errors[i].name : errors[i].text;
  }
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  return describe_error(error, name, true);
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  return describe_error(error, text, false);
}

CUresult device_check(CUdevice device) {
  return device >= 0 && device < device_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

#define ENTER_DEVICE(device, output) \
  ENTER();                           \
  VALID(output);                     \
  TRY(device_check(device))

CUresult cuDeviceGetCount(int* count) {
  ENTER();
  VALID(count);
  *count = device_count;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  ENTER_DEVICE(ordinal, device);
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  ENTER_DEVICE(device, name && length > 0);
  snprintf(name, (size_t)length, "Test Double GPU %d", physical[device]);
  return CUDA_SUCCESS;
}

static void fill_identifier(char* bytes, size_t size, int first, CUdevice device) {
  for (size_t i = 0; i < size; i++) bytes[i] = (char)(first + physical[device] + (int)i);
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  ENTER_DEVICE(device, uuid);
  fill_identifier(uuid->bytes, sizeof uuid->bytes, 0xA0, device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) { return cuDeviceGetUuid(uuid, device); }

CUresult cuDeviceGetLuid(char* luid, unsigned* node_mask, CUdevice device) {
  ENTER_DEVICE(device, luid && node_mask);
  fill_identifier(luid, 8, 0x30, device);
  *node_mask = 1u << physical[device];
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  ENTER_DEVICE(device, bytes);
  *bytes = DEVICE_MEMORY;
  return CUDA_SUCCESS;
}

static int attribute_value(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return control_setting("JCUDA_DOUBLE_CAPABILITY_MAJOR", 9);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return control_setting("JCUDA_DOUBLE_CAPABILITY_MINOR", 0);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
    case CU_DEVICE_ATTRIBUTE_INTEGRATED:
    case CU_DEVICE_ATTRIBUTE_TCC_DRIVER:
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS:
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES:
      return 0;
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED:
      return 1;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
      return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return 1024;
    default:
      // Distinct, so that a test sees one attribute mistaken for another.
      return 1000 + (int)attribute;
  }
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  ENTER_DEVICE(device, value && attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
  *value = attribute_value(attribute);
  return CUDA_SUCCESS;
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  ENTER_DEVICE(device, major && minor);
  *major = attribute_value(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  *minor = attribute_value(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  return CUDA_SUCCESS;
}
