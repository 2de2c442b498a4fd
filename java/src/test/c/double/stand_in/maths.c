// Stands in for a maths library in the tests of the search. The build names its one function.
#include <dlfcn.h>

// The real ones open the driver by name too.
__attribute__((constructor)) static void open_driver(void) { dlopen("libcuda.so.1", RTLD_NOW); }

int PROBE(void) { return 0; }

// The versions are those on both sides of the border: of CUDA 11.8, and of CUDA 12.0.
static int property(int index, int* value, int major, int minor, int patch_in_12) {
  *value = (int[]){major, minor, patch_in_12 - (CUDA == 11)}[index];
  return 0;
}

int curandGetProperty(int index, int* value) { return property(index, value, 10, 3, 1); }

int cusolverGetProperty(int index, int* value) { return property(index, value, 11, 4, 2); }

unsigned long cudnnGetCudartVersion(void) { return CUDA * 1000; }
