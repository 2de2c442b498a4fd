// Stands in for a maths library in the tests of the search. The build names its one function.
#include <dlfcn.h>

// The real ones open the driver by name too.
__attribute__((constructor)) static void open_driver(void) { dlopen("libcuda.so.1", RTLD_NOW); }

int PROBE(void) { return 0; }
