package jcuda.rs;

import jcuda.CudaException;
import jcuda.driver.CUresult;

/** There is no room for an array. The message has what was asked for, and what is free. */
public final class OutOfGpuMemoryException extends CudaException {
  private static final long serialVersionUID = 1;

  OutOfGpuMemoryException(String details) {
    super(CUresult.CUDA_ERROR_OUT_OF_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY: " + details);
  }
}
