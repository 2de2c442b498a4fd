package jcuda.rs;

import static jcuda.driver.CUresult.CUDA_ERROR_ASSERT;
import static jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;
import static jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_INSTRUCTION;
import static jcuda.driver.CUresult.CUDA_ERROR_LAUNCH_FAILED;
import static jcuda.driver.CUresult.CUDA_ERROR_MISALIGNED_ADDRESS;
import static jcuda.driver.CUresult.CUDA_SUCCESS;

import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.driver.CUresult;

/** Turns the driver's failures into exceptions, whether or not JCuda's own are enabled. */
final class Statuses {
  private Statuses() {}

  /** Throws what JCuda would have thrown. */
  static void check(int status) {
    if (status != CUDA_SUCCESS) {
      throw new CudaException(CUresult.stringFor(status));
    }
  }

  static boolean is(CudaException failure, int status) {
    return String.valueOf(failure.getMessage()).startsWith(CUresult.stringFor(status));
  }

  /** Whether the call succeeds. It is false for the one status, and throws for any other. */
  static boolean succeedsUnless(int status, IntSupplier call) {
    try {
      int result = call.getAsInt();
      if (result != status) {
        check(result);
      }
      return result != status;
    } catch (CudaException failure) {
      if (is(failure, status)) {
        return false;
      }
      throw failure;
    }
  }

  /** A kernel's fault surfaces in some later call, which is not to blame. */
  static CudaException explained(CudaException failure) {
    boolean isFault =
        IntStream.of(
                CUDA_ERROR_ILLEGAL_ADDRESS,
                CUDA_ERROR_MISALIGNED_ADDRESS,
                CUDA_ERROR_ASSERT,
                CUDA_ERROR_ILLEGAL_INSTRUCTION,
                CUDA_ERROR_LAUNCH_FAILED)
            .anyMatch(status -> CUresult.stringFor(status).equals(failure.getMessage()));
    return isFault
        ? new CudaException(
            failure.getMessage()
                + ": a kernel has failed, and this process can use the GPU no more;"
                + " -Djcuda.debug=true makes the launch itself throw",
            failure)
        : failure;
  }
}
