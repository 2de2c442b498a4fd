// One rank of the all-reduce benchmark, on a communicator with NCCL's defaults.
//
// It takes its rank, the number of ranks, a file for the id, the number of calls, and sizes in
// bytes. For each call it prints "= bytes, nanoseconds until it is done, nanoseconds within the
// call".
#include <cuda.h>
#include <dlfcn.h>
#include <nccl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define TEXT(name) #name
// The inner macro spells the symbol that cuda.h has given the name.
#define FIND(name) ((__typeof__(&name))dlsym(RTLD_DEFAULT, TEXT(name)))
#define CALL(name, ...) require(!FIND(name)(__VA_ARGS__), #name)

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "Failed: %s\n", what);
  exit(1);
}

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static ncclUniqueId share_id(int rank, const char* path) {
  ncclUniqueId id;
  FILE* file;
  if (rank == 0) {
    char draft[4096];
    snprintf(draft, sizeof draft, "%s.draft", path);
    CALL(ncclGetUniqueId, &id);
    require((file = fopen(draft, "w")) && fwrite(&id, sizeof id, 1, file), draft);
    require(!fclose(file) && !rename(draft, path), path);
  }
  while (!(file = fopen(path, "r"))) usleep(1000);
  require(fread(&id, sizeof id, 1, file) && !fclose(file), path);
  return id;
}

static void measure(ncclComm_t comm, int size, CUstream stream, size_t bytes, int calls) {
  CUdeviceptr ones, sums;
  CALL(cuMemAlloc, &ones, bytes);
  CALL(cuMemAlloc, &sums, bytes);
  CALL(cuMemsetD32Async, ones, 0x3f800000, bytes / 4, stream);
  __auto_type all_reduce = FIND(ncclAllReduce);
  __auto_type synchronize = FIND(cuStreamSynchronize);
  for (int call = 0; call < calls; call++) {
    long long start = now();
    int status = all_reduce((void*)ones, (void*)sums, bytes / 4, ncclFloat, ncclSum, comm, stream);
    long long queued = now();
    require(!status && !synchronize(stream), "ncclAllReduce");
    printf("= %zu %lld %lld\n", bytes, now() - start, queued - start);
  }
  float last;
  CALL(cuMemcpyDtoH, &last, sums + bytes - 4, 4);
  require(last == (float)size, "the sum");
  CALL(cuMemFree, ones);
  CALL(cuMemFree, sums);
}

int main(int count, char** arguments) {
  const char* nccl = getenv("JCUDA_NCCL_LIBRARY") ?: "libnccl.so.2";
  require(dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL) != NULL, "opening the driver");
  require(dlopen(nccl, RTLD_NOW | RTLD_GLOBAL) != NULL, "opening NCCL");
  int rank = atoi(arguments[1]), size = atoi(arguments[2]), gpus;
  CUcontext context;
  CUstream stream;
  ncclComm_t comm;
  CALL(cuInit, 0);
  CALL(cuDeviceGetCount, &gpus);
  CALL(cuDevicePrimaryCtxRetain, &context, rank % gpus);
  CALL(cuCtxSetCurrent, context);
  CALL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  CALL(ncclCommInitRankConfig, &comm, size, share_id(rank, arguments[3]), rank, NULL);
  for (int i = 5; i < count; i++) {
    measure(comm, size, stream, strtoull(arguments[i], NULL, 10), atoi(arguments[4]));
  }
  CALL(ncclCommDestroy, comm);
}
