// NVTX's functions are inline. These two may be called on different threads, unlike push and pop.
#include <nvtx3/nvToolsExt.h>

uint64_t jcuda_start_range(const char* name) { return nvtxRangeStartA(name); }

void jcuda_end_range(uint64_t range) { nvtxRangeEnd(range); }
