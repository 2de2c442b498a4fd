package jcuda.rs.internal.calls;

import java.util.Arrays;

/** What the driver knows of a kernel's parameters. */
public final class Parameters {
  static {
    Support.load("JCudaDriver");
  }

  private Parameters() {}

  /** Returns their sizes, or null with a driver before 12.4. The kernel's context is current. */
  public static int[] sizesOf(long function) {
    int[] count = {32};
    int[] sizes;
    do {
      sizes = new int[count[0]];
      sizesNative(function, sizes, sizes.length, count);
    } while (count[0] > sizes.length);
    return count[0] < 0 ? null : Arrays.copyOf(sizes, count[0]);
  }

  private static native int sizesNative(long function, int[] sizes, int room, int[] count);
}
