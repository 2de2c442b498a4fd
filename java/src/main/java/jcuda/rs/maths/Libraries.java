package jcuda.rs.maths;

import java.util.function.Consumer;
import java.util.function.IntFunction;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.cudaDataType;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.rs.GpuArray;
import jcuda.rs.Type;
import jcuda.rs.internal.calls.Driver;

/** What the calls of cuBLASLt, cuFFT and cuSOLVER have in common. */
final class Libraries {
  private Libraries() {}

  static int dataTypeOf(Type type) {
    switch (type) {
      case F16:
        return cudaDataType.CUDA_R_16F;
      case BF16:
        return cudaDataType.CUDA_R_16BF;
      case F32:
        return cudaDataType.CUDA_R_32F;
      case F64:
        return cudaDataType.CUDA_R_64F;
      case C64:
        return cudaDataType.CUDA_C_32F;
      case C128:
        return cudaDataType.CUDA_C_64F;
      default:
        throw new IllegalArgumentException("No library computes with " + type);
    }
  }

  static void check(int status, String library, IntFunction<String> names) {
    if (status != 0) {
      throw new CudaException(status, library + " has failed with " + names.apply(status));
    }
  }

  /**
   * Follows the making of a plan or a handle. A library may leave its set-up queued on the default
   * stream, which ours do not wait for. cuFFT's kernels then faulted on a busy GPU.
   */
  static void awaitSetUp() {
    check(Driver.cuStreamSynchronize(new CUstream()), "The driver", CUresult::stringFor);
  }

  /** Gives a call scratch memory on the GPU, or a null pointer if it needs none. */
  static void withWorkspace(Scope scope, long bytes, Consumer<Pointer> call) {
    if (bytes == 0) {
      call.accept(new Pointer());
      return;
    }
    try (GpuArray<?> workspace = scope.stream.allocate(Type.U8, bytes)) {
      scope
          .stream
          .access()
          .writes(workspace.asOutput())
          .run(on -> call.accept(on.pointer(workspace)));
    }
  }
}
