package jcuda.rs.internal.calls;

import jcuda.driver.CUevent;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;

/** A thread's context as a number. */
public final class Contexts {
  static {
    Support.load("JCudaDriver");
  }

  private Contexts() {}

  /**
   * Sets a context, runs a short task and restores the old context. The native frame keeps a
   * virtual thread where it is meanwhile.
   */
  public static int within(long context, Runnable task) {
    return VirtualThread.holding(context, task);
  }

  /** Records an event in a context, without the call back into Java that {@link #within} makes. */
  public static int record(long context, CUevent event, CUstream stream) {
    return Lives.hasEnded(stream)
        ? Lives.refusal(CUresult.CUDA_ERROR_INVALID_HANDLE, "cuEventRecord", "hStream")
        : recordNative(context, Lives.valueOf(event), Lives.valueOf(stream));
  }

  static native int withinNative(long context, Runnable task);

  private static native int recordNative(long context, long event, long stream);

  static native long currentNative();

  static native int setNative(long context);
}
