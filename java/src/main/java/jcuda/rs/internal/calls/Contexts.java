package jcuda.rs.internal.calls;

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

  static native int withinNative(long context, Runnable task);

  static native long currentNative();

  static native int setNative(long context);
}
