package jcuda.rs;

/** Natives that set a context, act and restore the old one, so no thread keeps any state. */
final class Bridge {
  /** The result of a launch that must take the general way. CUDA has no such status. */
  static final int NOT_LAUNCHED = -1;

  static final int MOST_WORDS = 32;

  static {
    Natives.DRIVER.load();
  }

  private Bridge() {}

  /** The native frame also keeps a virtual thread on its carrier, whose context this is. */
  static native int withinNative(long context, Runnable task);

  /** Each parameter is one word. A cluster of 0 means none. */
  static native int launchNative(
      long context,
      long function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int sharedBytes,
      long stream,
      int clusterX,
      int clusterY,
      int clusterZ,
      long[] words);
}
