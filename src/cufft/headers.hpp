// A plan is a number, whose type has no suffix.
#include <cufft.h>
using cufftHandle_t = cufftHandle;
