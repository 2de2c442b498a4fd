// A libcublas that records a few calls. JCublas binds the rest lazily, so they can be missing.
#include "recorder.h"

#define LOG(argument) recorder_log_number(#argument, &argument, sizeof argument)

int cublasScopy_v2(void* handle, int n, const float* x, int incx, float* y, int incy) {
  recorder_begin(__func__);
  LOG(handle), LOG(n), LOG(x), LOG(incx), LOG(y), LOG(incy);
  return recorder_end();
}

int cublasSetVector(int n, int element_size, const void* x, int incx, void* y, int incy) {
  recorder_begin(__func__);
  recorder_read("x", x, rows((size_t)incx * element_size, element_size, n));
  LOG(y), LOG(incy);
  return recorder_end();
}

int cublasSetStream_v2(void* handle, void* stream) {
  recorder_begin(__func__);
  LOG(handle), LOG(stream);
  return recorder_end();
}
