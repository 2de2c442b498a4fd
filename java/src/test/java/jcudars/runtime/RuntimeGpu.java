package jcudars.runtime;

import static jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMallocArray;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindSigned;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToDevice;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcudars.driver.Gpu.filled;

import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaArray;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaPitchedPtr;
import jcuda.runtime.cudaStream_t;
import org.junit.jupiter.api.BeforeEach;

/** The base of tests through the runtime API. Exceptions are on, so every call is checked. */
abstract class RuntimeGpu {
  static final int TO_DEVICE = cudaMemcpyHostToDevice;
  static final int TO_HOST = cudaMemcpyDeviceToHost;
  static final int ON_DEVICE = cudaMemcpyDeviceToDevice;

  @BeforeEach
  void checkEveryCall() {
    JCuda.setExceptionsEnabled(true);
  }

  /** The code of a call that is expected to fail. */
  static int errorOf(IntSupplier call) {
    JCuda.setExceptionsEnabled(false);
    try {
      return call.getAsInt();
    } finally {
      JCuda.setExceptionsEnabled(true);
    }
  }

  static Pointer onDevice(int... values) {
    Pointer memory = filled(new Pointer(), p -> cudaMalloc(p, 4L * values.length));
    cudaMemcpy(memory, Pointer.to(values), 4L * values.length, TO_DEVICE);
    return memory;
  }

  static int[] onHost(Pointer memory, int count) {
    return filled(
        new int[count], values -> cudaMemcpy(Pointer.to(values), memory, 4L * count, TO_HOST));
  }

  static cudaStream_t createStream() {
    return filled(new cudaStream_t(), JCuda::cudaStreamCreate);
  }

  static cudaChannelFormatDesc intChannel() {
    return cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindSigned);
  }

  static cudaArray createArray(int width, int height, int flags) {
    return filled(
        new cudaArray(), array -> cudaMallocArray(array, intChannel(), width, height, flags));
  }

  static cudaPitchedPtr pitched(Pointer memory, long rowBytes, long rows) {
    cudaPitchedPtr pitched = new cudaPitchedPtr();
    pitched.ptr = memory;
    pitched.pitch = pitched.xsize = rowBytes;
    pitched.ysize = rows;
    return pitched;
  }
}
