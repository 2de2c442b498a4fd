package jcuda.rs;

import jcuda.CudaException;

/** There is no room for an array. The message has what was asked for, and what is free. */
public final class OutOfGpuMemoryException extends CudaException {
  private static final long serialVersionUID = 1;

  OutOfGpuMemoryException(String details) {
    super("CUDA_ERROR_OUT_OF_MEMORY: " + details);
  }
}
