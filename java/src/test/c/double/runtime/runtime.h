// A test double of libcudart. Like the real one, it sits on the driver. It is built once against
// each major version's headers, which fix its layouts and signatures.
#ifndef DOUBLE_RUNTIME_H
#define DOUBLE_RUNTIME_H

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdint.h>
#include <string.h>

#include "../faults.h"

#ifndef _WIN32
#pragma GCC visibility push(hidden)
#endif
// Keeps a failure as the thread's last error. The codes in use are the same in both APIs.
cudaError_t remember(int status);
int initialize(void);
// Makes the chosen device's primary context current, unless the thread has a context.
int bind_context(void);
#ifndef _WIN32
#pragma GCC visibility pop
#endif

#define TRY(call)                          \
  do {                                     \
    int failure = (int)(call);             \
    if (failure) return remember(failure); \
  } while (0)
#define VALID(condition) TRY((condition) ? cudaSuccess : cudaErrorInvalidValue)
#define ENTER()                     \
  TRY(doubleObserveCall(__func__)); \
  TRY(initialize())
#define ENTER_CONTEXT() \
  ENTER();              \
  TRY(bind_context())

// Defines a call that is one driver call in the thread's context.
#define FORWARD(name, parameters, call) \
  cudaError_t name parameters {         \
    ENTER_CONTEXT();                    \
    return remember((int)(call));       \
  }

#endif
