package jcudars.callback;

import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcuda.driver.JCudaDriver.cuStreamAddCallback;
import static jcuda.runtime.JCuda.cudaLaunchHostFunc;
import static jcuda.runtime.JCuda.cudaStreamAddCallback;

import java.util.List;
import java.util.function.Consumer;
import jcuda.driver.CUstream;
import jcuda.runtime.cudaStream_t;

/** The four calls that put Java code on a stream, behind one signature. */
public enum Enqueue {
  DRIVER_CALLBACK("cuStreamAddCallback"),
  DRIVER_HOST_FUNCTION("cuLaunchHostFunc"),
  RUNTIME_CALLBACK("cudaStreamAddCallback"),
  RUNTIME_HOST_FUNCTION("cudaLaunchHostFunc");

  /** Those that can be captured. */
  public static final List<Enqueue> HOST_FUNCTIONS =
      List.of(DRIVER_HOST_FUNCTION, RUNTIME_HOST_FUNCTION);

  final String call;

  Enqueue(String call) {
    this.call = call;
  }

  public int on(CUstream stream, Consumer<Object> code, Object userData) {
    return switch (this) {
      case DRIVER_CALLBACK ->
          cuStreamAddCallback(stream, (from, status, data) -> code.accept(data), userData, 0);
      case DRIVER_HOST_FUNCTION -> cuLaunchHostFunc(stream, code::accept, userData);
      case RUNTIME_CALLBACK ->
          cudaStreamAddCallback(
              new cudaStream_t(stream), (from, status, data) -> code.accept(data), userData, 0);
      case RUNTIME_HOST_FUNCTION ->
          cudaLaunchHostFunc(new cudaStream_t(stream), code::accept, userData);
    };
  }
}
