package jcuda.rs;

/** Natives that set a context, act and restore the old one, so no thread keeps any state. */
final class Bridge {
  static {
    Natives.DRIVER.load();
  }

  private Bridge() {}

  /** The native frame also keeps a virtual thread on its carrier, whose context this is. */
  static native int withinNative(long context, Runnable task);
}
