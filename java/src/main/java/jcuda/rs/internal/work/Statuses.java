package jcuda.rs.internal.work;

import static jcuda.driver.CUresult.CUDA_ERROR_ASSERT;
import static jcuda.driver.CUresult.CUDA_ERROR_ECC_UNCORRECTABLE;
import static jcuda.driver.CUresult.CUDA_ERROR_HARDWARE_STACK_ERROR;
import static jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;
import static jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_INSTRUCTION;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_ADDRESS_SPACE;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_PC;
import static jcuda.driver.CUresult.CUDA_ERROR_LAUNCH_FAILED;
import static jcuda.driver.CUresult.CUDA_ERROR_LAUNCH_TIMEOUT;
import static jcuda.driver.CUresult.CUDA_ERROR_MISALIGNED_ADDRESS;
import static jcuda.driver.CUresult.CUDA_ERROR_NVLINK_UNCORRECTABLE;
import static jcuda.driver.CUresult.CUDA_SUCCESS;

import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.driver.CUresult;

/** Turns the driver's failures into exceptions. */
public final class Statuses {
  private static final int[] FATAL = {
    CUDA_ERROR_ILLEGAL_ADDRESS,
    CUDA_ERROR_MISALIGNED_ADDRESS,
    CUDA_ERROR_ASSERT,
    CUDA_ERROR_ILLEGAL_INSTRUCTION,
    CUDA_ERROR_INVALID_ADDRESS_SPACE,
    CUDA_ERROR_INVALID_PC,
    CUDA_ERROR_HARDWARE_STACK_ERROR,
    CUDA_ERROR_LAUNCH_FAILED,
    CUDA_ERROR_LAUNCH_TIMEOUT,
    CUDA_ERROR_ECC_UNCORRECTABLE,
    CUDA_ERROR_NVLINK_UNCORRECTABLE
  };

  private Statuses() {}

  /** Throws unless the status is success. */
  public static void check(int status) {
    if (status != CUDA_SUCCESS) {
      throw new CudaException(status, CUresult.stringFor(status));
    }
  }

  /** Whether the call succeeds. It is false for the one status, and throws for any other. */
  public static boolean succeedsUnless(int status, IntSupplier call) {
    int result = call.getAsInt();
    if (result != status) {
      check(result);
    }
    return result != status;
  }

  /** Whether the context can be used no more after this status. */
  static boolean isFatal(int status) {
    return IntStream.of(FATAL).anyMatch(fatal -> fatal == status);
  }

  /** A kernel's fault surfaces in some later call, which is not to blame. */
  static CudaException lost(int status) {
    boolean isHardware =
        status == CUDA_ERROR_ECC_UNCORRECTABLE || status == CUDA_ERROR_NVLINK_UNCORRECTABLE;
    return new CudaException(
        status,
        CUresult.stringFor(status)
            + (isHardware ? ": the hardware" : ": a kernel")
            + " has failed, and this process can use the GPU no more"
            + (isHardware ? "" : "; -Djcuda.debug=true makes the launch itself throw"));
  }

  /** Returns the failure, or in its place the explanation of a lost GPU. */
  public static CudaException explained(CudaException failure) {
    return isFatal(failure.getStatus()) ? lost(failure.getStatus()) : failure;
  }
}
