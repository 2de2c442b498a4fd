package jcuda.rs.internal.calls;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts resets of primary contexts, so that nobody need ask the driver before each use. */
public final class Resets {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private Resets() {}

  /** Follows each call that may have reset a context. */
  public static void note() {
    COUNT.incrementAndGet();
  }

  /** Returns a number that changes with each {@link #note}. */
  public static int count() {
    return COUNT.get();
  }
}
