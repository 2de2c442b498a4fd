// Launches, and the built-in kernels. A function's name chooses what it does:
//
//   add(int n, const float* a, const float* b, float* sum)
//   increment(int n, int* values, int amount)
//   sleep(int millis)
//   mix(int n, const int* from, int* to, int micros)  waits, then sets to[i] = 31 * to[i] + from[i]
//   call_on_stream(void (*f)(void*), void* data)  for the work of a library that stands in
//   fault()                    leaves an illegal-address error on its context
//   echo_4_8_24(char* out, ...) writes its other parameters, of these sizes, end to end
//
// Any other name does nothing. It takes the sizes that end its name as parameters, if any do.
#include <ctype.h>

#include "double.h"

enum { MAX_PARAMETER_BYTES = 32764 };

struct Launch {
  CUfunction function;
  const char* parameters;
  size_t threads;
};

static int int_parameter(const Launch* launch, size_t index) {
  int value;
  memcpy(&value, launch->parameters + launch->function->offsets[index], sizeof value);
  return value;
}

static void* memory_parameter(const Launch* launch, size_t index, size_t size) {
  uintptr_t address;
  memcpy(&address, launch->parameters + launch->function->offsets[index], sizeof address);
  return memory_resolve(address, size);
}

// How many threads pass a kernel's usual test of its index against n.
static size_t active_threads(const Launch* launch) {
  int n = int_parameter(launch, 0);
  return n < 0 ? 0 : (size_t)n < launch->threads ? (size_t)n : launch->threads;
}

static CUresult add(const Launch* launch) {
  size_t n = active_threads(launch);
  const float* a = memory_parameter(launch, 1, n * sizeof *a);
  const float* b = memory_parameter(launch, 2, n * sizeof *b);
  float* sum = memory_parameter(launch, 3, n * sizeof *sum);
  REQUIRE(!n || (a && b && sum), CUDA_ERROR_ILLEGAL_ADDRESS);
  for (size_t i = 0; i < n; i++) sum[i] = a[i] + b[i];
  return CUDA_SUCCESS;
}

static CUresult increment(const Launch* launch) {
  size_t n = active_threads(launch);
  unsigned* values = memory_parameter(launch, 1, n * sizeof *values);
  unsigned amount = (unsigned)int_parameter(launch, 2);
  REQUIRE(!n || values, CUDA_ERROR_ILLEGAL_ADDRESS);
  for (size_t i = 0; i < n; i++) values[i] += amount;
  return CUDA_SUCCESS;
}

static CUresult sleep_awhile(const Launch* launch) {
  unsigned millis = (unsigned)int_parameter(launch, 0);
  mutex_unlock(&lock);
  sleep_millis(millis);
  mutex_lock(&lock);
  return CUDA_SUCCESS;
}

static CUresult mix(const Launch* launch) {
  unsigned micros = (unsigned)int_parameter(launch, 3);
  mutex_unlock(&lock);
  if (micros) sleep_millis((micros + 999) / 1000);
  mutex_lock(&lock);
  size_t n = active_threads(launch);
  const unsigned* from = memory_parameter(launch, 1, n * sizeof *from);
  unsigned* to = memory_parameter(launch, 2, n * sizeof *to);
  REQUIRE(!n || (from && to), CUDA_ERROR_ILLEGAL_ADDRESS);
  for (size_t i = 0; i < n; i++) to[i] = 31 * to[i] + from[i];
  return CUDA_SUCCESS;
}

static CUresult call_on_stream(const Launch* launch) {
  struct {
    void (*function)(void*);
    void* data;
  } call;
  memcpy(&call, launch->parameters, sizeof call);
  mutex_unlock(&lock);
  call.function(call.data);
  mutex_lock(&lock);
  return CUDA_SUCCESS;
}

static CUresult fault(const Launch* launch) {
  (void)launch;
  return CUDA_ERROR_ILLEGAL_ADDRESS;
}

static CUresult echo(const Launch* launch) {
  CUfunction function = launch->function;
  size_t total = 0;
  for (size_t i = 1; i < function->parameter_count; i++) total += function->sizes[i];
  char* out = memory_parameter(launch, 0, total);
  REQUIRE(out, CUDA_ERROR_ILLEGAL_ADDRESS);
  for (size_t i = 1; i < function->parameter_count; out += function->sizes[i++]) {
    memcpy(out, launch->parameters + function->offsets[i], function->sizes[i]);
  }
  return CUDA_SUCCESS;
}

// Each parameter is aligned to the largest power of two, up to 8, that divides its size.
static void add_parameters(CUfunction function, const char* sizes) {
  while ((sizes = strchr(sizes, '_')) && function->parameter_count < MAX_PARAMETERS) {
    size_t size = strtoul(++sizes, NULL, 10), index = function->parameter_count;
    size_t alignment = (size | 8) & -(size | 8);
    size_t offset = (function->offsets[index] + alignment - 1) / alignment * alignment;
    if (!size || offset + size > MAX_PARAMETER_BYTES) continue;
    function->offsets[index] = (unsigned short)offset;
    function->sizes[index] = (unsigned short)size;
    function->offsets[++function->parameter_count] = (unsigned short)(offset + size);
  }
}

void kernel_choose(CUfunction function) {
  static const struct {
    const char *name, *sizes;
    CUresult (*body)(const Launch* launch);
  } kernels[] = {{"add", "_4_8_8_8", add},
                 {"increment", "_4_8_4", increment},
                 {"sleep", "_4", sleep_awhile},
                 {"mix", "_4_8_8_4", mix},
                 {"fault", "", fault},
                 {"echo", "_8", echo},
                 {"call_on_stream", "_8_8", call_on_stream}};
  for (size_t i = 0; i < COUNT(kernels); i++) {
    size_t length = strlen(kernels[i].name);
    if (strncmp(function->name, kernels[i].name, length)) continue;
    const char* rest = function->name + length;
    if (*rest && !(rest[0] == '_' && isdigit((unsigned char)rest[1]))) continue;
    function->body = kernels[i].body;
    add_parameters(function, kernels[i].sizes);
  }
  add_parameters(function, function->name);
}

CUresult kernel_run(const Work* work) {
  if (!work->function->body) return CUDA_SUCCESS;
  return work->function->body(&(Launch){work->function, work->payload, work->threads});
}

static CUresult find_buffer(void** extra, const char** buffer, size_t* size) {
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    VALID(extra[1]);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      *buffer = extra[1];
    } else {
      VALID(*extra == CU_LAUNCH_PARAM_BUFFER_SIZE);
      memcpy(size, extra[1], sizeof *size);
    }
  }
  return CUDA_SUCCESS;
}

static CUresult check_shape(const CUDA_KERNEL_NODE_PARAMS* launch, size_t* threads) {
  REQUIRE(launch->func && launch->func->object.live, CUDA_ERROR_INVALID_HANDLE);
  size_t block = (size_t)launch->blockDimX * launch->blockDimY * launch->blockDimZ;
  *threads = block * launch->gridDimX * launch->gridDimY * launch->gridDimZ;
  VALID(*threads && block <= 1024 && !(launch->kernelParams && launch->extra));
  return CUDA_SUCCESS;
}

// Like the real driver, this reads as much as the kernel declares, whatever the caller has.
CUresult launch_describe(const CUDA_KERNEL_NODE_PARAMS* launch, Work* work) {
  VALID(launch);
  CUfunction function = launch->func;
  *work = (Work){.type = KERNEL, .function = function};
  TRY(check_shape(launch, &work->threads));
  size_t total = function->offsets[function->parameter_count];
  if (!total) return CUDA_SUCCESS;
  const char* buffer = NULL;
  size_t buffer_size = 0;
  if (launch->extra) TRY(find_buffer(launch->extra, &buffer, &buffer_size));
  VALID(launch->kernelParams || (buffer && buffer_size >= total));
  for (size_t i = 0; !buffer && i < function->parameter_count; i++) VALID(launch->kernelParams[i]);
  work->payload = calloc(1, work->payload_size = total);
  for (size_t i = 0; i < function->parameter_count; i++) {
    size_t offset = function->offsets[i];
    memcpy(work->payload + offset, buffer ? buffer + offset : launch->kernelParams[i],
           function->sizes[i]);
  }
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  const CUDA_KERNEL_NODE_PARAMS launch = {function,   grid_x,  grid_y,  grid_z,
                                          block_x,    block_y, block_z, shared_bytes,
                                          parameters, extra,   NULL,    NULL};
  // A kernel with no effect takes no lock, so that a benchmark sees only its caller's cost.
  if (function && !function->body && !function->parameter_count && !open_captures) {
    OBSERVE();
    TRY(context_status());
    size_t threads;
    return check_shape(&launch, &threads);
  }
  ENTER_CONTEXT();
  Work work;
  TRY(launch_describe(&launch, &work));
  return stream_submit(stream, work);
}

// Attributes change nothing here.
CUresult cuLaunchKernelEx(const CUlaunchConfig* at, CUfunction function, void** parameters,
                          void** extra) {
  VALID(at);
  return cuLaunchKernel(function, at->gridDimX, at->gridDimY, at->gridDimZ, at->blockDimX,
                        at->blockDimY, at->blockDimZ, at->sharedMemBytes, at->hStream, parameters,
                        extra);
}

// Unlike the real call, this lets the launches share a device.
CUresult cuLaunchCooperativeKernelMultiDevice(CUDA_LAUNCH_PARAMS* launches, unsigned count,
                                              unsigned flags) {
  (void)flags;
  for (const CUDA_LAUNCH_PARAMS* at = launches; at < launches + count; at++) {
    TRY(cuLaunchKernel(at->function, at->gridDimX, at->gridDimY, at->gridDimZ, at->blockDimX,
                       at->blockDimY, at->blockDimZ, at->sharedMemBytes, at->hStream,
                       at->kernelParams, NULL));
  }
  return CUDA_SUCCESS;
}
