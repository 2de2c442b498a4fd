// Stands in for NVML beside the test driver, and for a profiler, which prints NVTX's ranges.
#define NVTX_NO_IMPL
#include <nvml.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <string.h>

static int users;

nvmlReturn_t nvmlInit(void) { return users++, NVML_SUCCESS; }

nvmlReturn_t nvmlShutdown(void) { return users ? users--, NVML_SUCCESS : NVML_ERROR_UNINITIALIZED; }

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* device) {
  *device = (nvmlDevice_t)&users;
  return strcmp(uuid, "GPU-a0a1a2a3-a4a5-a6a7-a8a9-aaabacadaeaf") ? NVML_ERROR_NOT_FOUND
                                                                  : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* percent) {
  *percent = (nvmlUtilization_t){.gpu = 42, .memory = 7};
  return device == (nvmlDevice_t)&users ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned* milliwatts) {
  *milliwatts = 123400;
  return users ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

static nvtxRangeId_t start_range(const char* name) {
  printf("start %s\n", name);
  fflush(stdout);
  return 0x1234567890;
}

static void end_range(nvtxRangeId_t range) {
  printf("end %llx\n", (unsigned long long)range);
  fflush(stdout);
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const NvtxExportTableCallbacks* callbacks = get_table(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable functions;
  unsigned count;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count);
  *functions[NVTX_CBID_CORE_RangeStartA] = (NvtxFunctionPointer)start_range;
  *functions[NVTX_CBID_CORE_RangeEnd] = (NvtxFunctionPointer)end_range;
  return 1;
}
