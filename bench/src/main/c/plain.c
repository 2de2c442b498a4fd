#define _GNU_SOURCE
#include "plain.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  BUFFERS = 6,
  PROGRAM_LAUNCHES = 1000,
  BATCH = 200,
  CALLBACK_BATCH = 100,
  SMALL_COPY = 64 << 10,
  SMALL_COPY_BATCH = 10,
  FEWEST_SAMPLES = 3,
  MOST_SAMPLES = 4096,
  PERIOD = 16381,
  SIDE = 16,
  SLICES = 16,
  SLICE_BYTES = 4 << 20,
};

// The driver is opened at run time, so that this builds on a machine that has none.
#define DRIVER_CALLS(X)        \
  X(cuInit);                   \
  X(cuDevicePrimaryCtxRetain); \
  X(cuCtxSetCurrent);          \
  X(cuCtxGetDevice);           \
  X(cuCtxSynchronize);         \
  X(cuModuleLoadData);         \
  X(cuModuleGetFunction);      \
  X(cuMemAlloc);               \
  X(cuMemAllocHost);           \
  X(cuMemcpyHtoD);             \
  X(cuMemcpyDtoH);             \
  X(cuMemcpyAsync);            \
  X(cuStreamCreate);           \
  X(cuStreamSynchronize);      \
  X(cuStreamDestroy);          \
  X(cuLaunchKernel);           \
  X(cuLaunchKernelEx);         \
  X(cuLaunchHostFunc)
#define QUOTE(symbol) #symbol
#define DECLARE(name) __typeof__(name)* name
#define LOOK_UP(name) cu.name = look_up("libcuda.so.1", QUOTE(name))

static struct {
  DRIVER_CALLS(DECLARE);
} cu;

static int (*runtime_get_device)(int*);
static int (*runtime_set_device)(int);
static CUcontext context;
static CUmodule module;
static CUdeviceptr buffers[BUFFERS];
static float* host;
static bool kernels_run;
static int pattern;
static int millis;
void (*plain_between_batches)(void);

typedef struct {
  const char* symbol;
  int steps, counters;
} Kernel;

static const Kernel TALLY4 = {"tally4", 1, 3};
static const Kernel TALLY12 = {"tally12", 6, 6};

// What a timed action works on. Each uses the members that it needs.
typedef struct {
  CUstream stream;
  CUfunction function;
  void* parameters[2 * BUFFERS];
  size_t size;
  long callbacks;
} Job;

typedef void (*Action)(Job*);

typedef struct {
  double nanoseconds;
  long runs;
} Timing;

void require(bool condition, const char* otherwise) {
  if (!condition) {
    fprintf(stderr, "%s\n", otherwise);
    exit(1);
  }
}

static void check(int status) {
  if (status != 0) {
    fprintf(stderr, "a CUDA call failed with code %d\n", status);
    exit(1);
  }
}

static void* look_up(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* symbol = handle ? dlsym(handle, name) : NULL;
  if (!symbol) require(false, dlerror());
  return symbol;
}

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

static long time_batch(int batch, Action action, Job* job) {
  long start = now();
  for (int i = 0; i < batch; i++) action(job);
  return now() - start;
}

static int compare(const void* a, const void* b) {
  long left = *(const long*)a, right = *(const long*)b;
  return (left > right) - (left < right);
}

// The first batch is left out, and settle runs untimed after each.
static Timing sample(int batch, Action action, Action settle, Job* job) {
  time_batch(batch, action, job);
  if (settle) settle(job);
  long samples[MOST_SAMPLES];
  int count = 0;
  long end = now() + millis * 1000000L;
  while (count < FEWEST_SAMPLES || (count < MOST_SAMPLES && now() < end)) {
    samples[count++] = time_batch(batch, action, job);
    if (settle) settle(job);
    if (plain_between_batches) plain_between_batches();
  }
  qsort(samples, count, sizeof *samples, compare);
  return (Timing){(double)samples[count / 2] / batch, (count + 1L) * batch};
}

static void query_driver(Job* job __attribute__((unused))) {
  CUdevice device = -1;
  check(cu.cuCtxGetDevice(&device));
  require(device == 0, "not device 0");
}

static void select_device(Job* job __attribute__((unused))) { check(runtime_set_device(0)); }

static void query_runtime(Job* job __attribute__((unused))) {
  int device = -1;
  check(runtime_get_device(&device));
  require(device == 0, "not device 0");
}

static void drain(Job* job) { check(cu.cuStreamSynchronize(job->stream)); }

static void launch(Job* job) {
  check(cu.cuLaunchKernel(job->function, 1, 1, 1, 1, 1, 1, 0, job->stream, job->parameters, NULL));
}

static void launch_extended(Job* job) {
  CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, job->stream, NULL, 0};
  check(cu.cuLaunchKernelEx(&config, job->function, job->parameters, NULL));
}

static void upload(Job* job) {
  check(cu.cuMemcpyHtoD(buffers[0], host, job->size));
  check(cu.cuCtxSynchronize());
}

static void download(Job* job) {
  check(cu.cuMemcpyDtoH(host, buffers[0], job->size));
  check(cu.cuCtxSynchronize());
}

static void count_callback(void* job) { ((Job*)job)->callbacks++; }

static void callback_batch(Job* job) {
  for (int i = 0; i < CALLBACK_BATCH; i++) {
    check(cu.cuLaunchHostFunc(job->stream, count_callback, job));
  }
  drain(job);
}

static Job open_lane(const Kernel* kernel) {
  static int steps[BUFFERS] = {1, 2, 3, 4, 5, 6};
  Job job = {0};
  check(cu.cuCtxSetCurrent(context));
  check(cu.cuStreamCreate(&job.stream, CU_STREAM_NON_BLOCKING));
  check(cu.cuModuleGetFunction(&job.function, module, kernel->symbol));
  for (int i = 0; i < kernel->steps; i++) job.parameters[i] = &steps[i];
  for (int i = 0; i < kernel->counters; i++) job.parameters[kernel->steps + i] = &buffers[i];
  return job;
}

// Fills the host buffer with a repeating sequence, or with `verify` compares it with that.
static void visit_pattern(size_t size, int first, bool verify) {
  float period[PERIOD];
  for (int i = 0; i < PERIOD; i++) period[i] = first + i;
  for (size_t at = 0; at < size; at += sizeof period) {
    size_t length = size - at < sizeof period ? size - at : sizeof period;
    if (verify) {
      require(!memcmp((char*)host + at, period, length), "the data came back wrong");
    } else {
      memcpy((char*)host + at, period, length);
    }
  }
}

static void clear_counters(void) {
  float zero = 0;
  for (int i = 0; i < BUFFERS; i++) check(cu.cuMemcpyHtoD(buffers[i], &zero, sizeof zero));
  check(cu.cuCtxSynchronize());
}

static void check_counters(const Kernel* kernel, long launches) {
  for (int i = 0; kernels_run && i < kernel->counters; i++) {
    float counter;
    check(cu.cuMemcpyDtoH(&counter, buffers[i], sizeof counter));
    require(counter == launches * (i % kernel->steps + 1), "a counter is wrong");
  }
}

static double time_device_query(const char* api) {
  if (!strcmp(api, "driver")) return sample(BATCH, query_driver, NULL, NULL).nanoseconds;
  runtime_get_device = look_up("libcudart.so.12", "cudaGetDevice");
  return sample(BATCH, query_runtime, NULL, NULL).nanoseconds;
}

static double time_device_selection(void) {
  runtime_set_device = look_up("libcudart.so.12", "cudaSetDevice");
  return sample(BATCH, select_device, NULL, NULL).nanoseconds;
}

static double time_idle_synchronize(void) {
  Job job = open_lane(&TALLY4);
  Timing timing = sample(BATCH, drain, NULL, &job);
  check(cu.cuStreamDestroy(job.stream));
  return timing.nanoseconds;
}

static Timing sample_launches(const Kernel* kernel, Action action) {
  Job job = open_lane(kernel);
  Timing timing = sample(BATCH, action, drain, &job);
  check(cu.cuStreamDestroy(job.stream));
  return timing;
}

static double time_launch(const Kernel* kernel, Action action) {
  clear_counters();
  Timing timing = sample_launches(kernel, action);
  check_counters(kernel, timing.runs);
  return timing.nanoseconds;
}

static void* feed(void* timing) {
  *(Timing*)timing = sample_launches(&TALLY4, launch);
  return NULL;
}

static double time_launch_from_threads(int count) {
  clear_counters();
  pthread_t threads[count];
  Timing timings[count];
  long launches = 0, start = now();
  for (int i = 0; i < count; i++) {
    require(!pthread_create(&threads[i], NULL, feed, &timings[i]), "cannot start a thread");
  }
  for (int i = 0; i < count; i++) {
    pthread_join(threads[i], NULL);
    launches += timings[i].runs;
  }
  double elapsed = now() - start;
  check_counters(&TALLY4, launches);
  return elapsed / launches;
}

static double time_callback(void) {
  Job job = open_lane(&TALLY4);
  Timing timing = sample(1, callback_batch, NULL, &job);
  require(job.callbacks == timing.runs * CALLBACK_BATCH, "a callback was lost");
  check(cu.cuStreamDestroy(job.stream));
  return timing.nanoseconds / CALLBACK_BATCH;
}

// The streams take turns to upload a slice, work on it, and download it.
static void pipeline(Job* lanes) {
  for (int i = 0; i < SLICES; i++) {
    Job* lane = &lanes[i % 2];
    CUdeviceptr outer = (CUdeviceptr)host + i * SLICE_BYTES, inner = buffers[0] + i * SLICE_BYTES;
    check(cu.cuMemcpyAsync(inner, outer, SLICE_BYTES, lane->stream));
    launch(lane);
    check(cu.cuMemcpyAsync(outer, inner, SLICE_BYTES, lane->stream));
  }
  check(cu.cuCtxSynchronize());
}

static double time_overlap(void) {
  static const Kernel SPIN = {"spin", 0, 0};
  long nanoseconds = 80000;
  Job lanes[] = {open_lane(&SPIN), open_lane(&SPIN)};
  lanes[0].parameters[0] = lanes[1].parameters[0] = &nanoseconds;
  Timing timing = sample(1, pipeline, NULL, lanes);
  for (int i = 0; i < 2; i++) check(cu.cuStreamDestroy(lanes[i].stream));
  return timing.nanoseconds;
}

static struct {
  void* handle;
  int (*set_stream)(void*, CUstream);
  int (*saxpy)(void*, int, const float*, CUdeviceptr, int, CUdeviceptr, int);
  int (*sgemm)(void*, int, int, int, int, int, const float*, CUdeviceptr, int, CUdeviceptr, int,
               const float*, CUdeviceptr, int);
} blas;

static const float ONE = 1;
static const size_t SQUARE = SIDE * SIDE * sizeof(float);

static void saxpy(Job* job __attribute__((unused))) {
  check(blas.saxpy(blas.handle, SIDE * SIDE, &ONE, buffers[0], 1, buffers[0] + SQUARE, 1));
}

static void sgemm(Job* job __attribute__((unused))) {
  CUdeviceptr ones = buffers[0];
  check(blas.sgemm(blas.handle, 0, 0, SIDE, SIDE, SIDE, &ONE, ones, SIDE, ones, SIDE, &ONE,
                   ones + SQUARE, SIDE));
}

static double time_blas(bool product) {
  if (!blas.handle) {
    const char* library = getenv("JCUDA_CUBLAS_LIBRARY");
    check(((int (*)(void**))look_up(library, "cublasCreate_v2"))(&blas.handle));
    blas.set_stream = look_up(library, "cublasSetStream_v2");
    blas.saxpy = look_up(library, "cublasSaxpy_v2");
    blas.sgemm = look_up(library, "cublasSgemm_v2");
  }
  for (int i = 0; i < 2 * SIDE * SIDE; i++) host[i] = i < SIDE * SIDE;
  Job job = open_lane(&TALLY4);
  job.size = 2 * SQUARE;
  upload(&job);
  check(blas.set_stream(blas.handle, job.stream));
  Timing timing = sample(BATCH, product ? sgemm : saxpy, drain, &job);
  download(&job);
  require(!kernels_run || host[SIDE * SIDE] == timing.runs * (product ? SIDE : 1),
          "a sum is wrong");
  check(blas.set_stream(blas.handle, NULL));
  check(cu.cuStreamDestroy(job.stream));
  return timing.nanoseconds;
}

// Every kind of Java data and either API is compared with this one copy.
static void time_copies(size_t size, double figures[2]) {
  Job job = {.size = size};
  int batch = size <= SMALL_COPY ? SMALL_COPY_BATCH : 1;
  visit_pattern(size, ++pattern, false);
  figures[0] = sample(batch, upload, NULL, &job).nanoseconds;
  visit_pattern(size, -pattern, false);
  figures[1] = sample(batch, download, NULL, &job).nanoseconds;
  visit_pattern(size, pattern, true);
}

static double time_request(const char* what, const char* argument) {
  if (!strcmp(what, "device")) return time_device_query(argument);
  if (!strcmp(what, "select")) return time_device_selection();
  if (!strcmp(what, "synchronize")) return time_idle_synchronize();
  const Kernel* kernel = strcmp(argument, "tally4") ? &TALLY12 : &TALLY4;
  if (!strcmp(what, "launch")) return time_launch(kernel, launch);
  if (!strcmp(what, "extended")) return time_launch(kernel, launch_extended);
  if (!strcmp(what, "overlap")) return time_overlap();
  if (!strcmp(what, "call")) return time_blas(!strcmp(argument, "sgemm"));
  if (!strcmp(what, "threads")) return time_launch_from_threads(atoi(argument));
  require(!strcmp(what, "callback"), "unknown request");
  return time_callback();
}

int plain_answer(const char* line, double figures[2]) {
  char what[32], argument[32] = "";
  require(sscanf(line, "%d %31s %31s", &millis, what, argument) >= 2, "malformed request");
  if (!strcmp(what, "copy")) {
    time_copies(atol(argument), figures);
    return 2;
  }
  figures[0] = time_request(what, argument);
  return 1;
}

void plain_program(void) {
  Job job = open_lane(&TALLY4);
  job.size = PROGRAM_BYTES;
  visit_pattern(job.size, 1, false);
  clear_counters();
  upload(&job);
  time_batch(PROGRAM_LAUNCHES, launch, &job);
  drain(&job);
  visit_pattern(job.size, -1, false);
  download(&job);
  host[0] -= kernels_run ? PROGRAM_LAUNCHES : 0;
  visit_pattern(job.size, 1, true);
}

void plain_open(const char* ptx_file, const char* backend, size_t capacity, bool pinned) {
  kernels_run = !strcmp(backend, "gpu");
  DRIVER_CALLS(LOOK_UP);
  check(cu.cuInit(0));
  check(cu.cuDevicePrimaryCtxRetain(&context, 0));
  check(cu.cuCtxSetCurrent(context));

  FILE* file = fopen(ptx_file, "r");
  char* ptx = NULL;
  size_t allocated = 0;
  require(file && getdelim(&ptx, &allocated, '\0', file) > 0, "cannot read the PTX");
  check(cu.cuModuleLoadData(&module, ptx));
  free(ptx);
  fclose(file);

  for (int i = 0; i < BUFFERS; i++) check(cu.cuMemAlloc(&buffers[i], i ? sizeof(float) : capacity));
  if (pinned) {
    check(cu.cuMemAllocHost((void**)&host, capacity));
  } else {
    require((host = malloc(capacity)), "out of memory");
  }
}
