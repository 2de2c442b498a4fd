package jcuda.jcufft;

import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import java.lang.reflect.Array;
import java.util.Objects;
import java.util.function.ToIntBiFunction;
import jcuda.Pointer;
import jcuda.rs.internal.calls.CudaRuntime;
import jcuda.rs.internal.calls.Support;
import jcuda.runtime.JCuda;

/** One transform of Java arrays, through device memory that lasts only as long. */
final class ArrayTransform {
  private final String call;
  private final cufftHandle plan;
  private final Pointer deviceInput = new Pointer();
  private final Pointer deviceOutput = new Pointer();
  private int status;

  private ArrayTransform(String call, cufftHandle plan) {
    this.call = call;
    this.plan = Objects.requireNonNull(plan, () -> "Parameter 'plan' is null for " + call);
  }

  /** Both arrays hold floats, or both doubles. */
  static int run(
      String call,
      cufftHandle plan,
      Object input,
      Object output,
      ToIntBiFunction<Pointer, Pointer> transform) {
    ArrayTransform run = new ArrayTransform(call, plan);
    if (plan.layout == null) {
      return JCufft.checkResult(cufftResult.CUFFT_INVALID_PLAN);
    }
    try {
      return run.run(input, output, transform);
    } finally {
      run.free(run.deviceInput);
      run.free(run.deviceOutput);
    }
  }

  private int run(Object input, Object output, ToIntBiFunction<Pointer, Pointer> transform) {
    long read = plan.layout.inputBytes();
    long written = plan.layout.outputBytes();
    boolean isInPlace = input == output;
    if (isInPlace) {
      // Real rows are padded to the length of the complex ones.
      read = written = Math.max(read, written);
    }
    Pointer source = pointerTo(input, "input", read);
    Pointer target = pointerTo(output, "output", written);
    Pointer result = isInPlace ? deviceInput : deviceOutput;
    boolean isReady = allocate(deviceInput, read) && upload(deviceInput, source, read);
    if (!isInPlace) {
      isReady = isReady && allocate(result, written);
      isReady = isReady && (!plan.layout.hasGaps() || upload(result, target, written));
    }
    // The plan's stream may not wait for the default one, which makes the copies.
    if (isReady && (plan.stream == null || succeeds(JCuda.cudaStreamSynchronize(null)))) {
      int outcome = transform.applyAsInt(deviceInput, result);
      if (outcome != 0) {
        return outcome;
      }
      if (plan.stream == null || succeeds(JCuda.cudaStreamSynchronize(plan.stream))) {
        succeeds(JCuda.cudaMemcpy(target, result, written, cudaMemcpyDeviceToHost));
      }
    }
    return JCufft.checkRuntimeResult(status);
  }

  private Pointer pointerTo(Object array, String name, long bytes) {
    Objects.requireNonNull(array, () -> "Parameter '" + name + "' is null for " + call);
    int width = array instanceof float[] ? Float.BYTES : Double.BYTES;
    if ((long) Array.getLength(array) * width < bytes) {
      throw Support.tooShort(call, name, (bytes + width - 1) / width, Array.getLength(array));
    }
    return array instanceof float[] ? Pointer.to((float[]) array) : Pointer.to((double[]) array);
  }

  private boolean allocate(Pointer memory, long bytes) {
    return succeeds(JCuda.cudaMalloc(memory, bytes));
  }

  private boolean upload(Pointer memory, Pointer array, long bytes) {
    return succeeds(JCuda.cudaMemcpy(memory, array, bytes, cudaMemcpyHostToDevice));
  }

  private boolean succeeds(int outcome) {
    status = outcome;
    return outcome == 0;
  }

  private void free(Pointer memory) {
    if (!memory.equals(new Pointer())) {
      CudaRuntime.cudaFree(memory);
    }
  }
}
