// A stream's own writes to memory.
#include "double.h"

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                              unsigned flags) {
  VALID(!flags);
  return cuMemsetD32Async(address, value, 1, stream);
}
