// Stands in for cuFFT beside the test driver, and computes nothing. As the real one may, it returns
// a plan whose tables are still on their way on the default stream.
#include <cuda.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SUCCESS, EXEC_FAILED = 6, UPLOAD_MICROS = 200000 };

static atomic_int plans, uploads;

static void upload(void* unused) {
  usleep(UPLOAD_MICROS);
  uploads--;
}

int cufftGetVersion(int* version) { return *version = 11300, SUCCESS; }

int cufftCreate(int* plan) { return *plan = ++plans, SUCCESS; }

int cufftDestroy(int plan) { return SUCCESS; }

int cufftSetAutoAllocation(int plan, int is_on) { return SUCCESS; }

int cufftSetStream(int plan, CUstream stream) { return SUCCESS; }

int cufftMakePlanMany64(int plan, int rank, long long* sizes, long long* in, long long in_stride,
                        long long in_distance, long long* out, long long out_stride,
                        long long out_distance, int type, long long batch, size_t* workspace) {
  __typeof__(cuLaunchHostFunc)* queue = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuLaunchHostFunc");
  uploads++;
  *workspace = 0;
  return queue(NULL, upload, NULL);
}

int cufftExecC2C(int plan, void* in, void* out, int direction) {
  return uploads ? EXEC_FAILED : SUCCESS;
}
