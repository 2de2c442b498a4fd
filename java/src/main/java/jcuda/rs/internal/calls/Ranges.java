package jcuda.rs.internal.calls;

/** NVTX's ranges, which do nothing unless a profiler is attached. */
public final class Ranges {
  static {
    Support.load("JNvml");
  }

  private Ranges() {}

  /** Returns what ends it, on any thread. */
  public static long start(String name) {
    return startNative(name);
  }

  public static void end(long range) {
    endNative(range);
  }

  private static native long startNative(String name);

  private static native int endNative(long range);
}
