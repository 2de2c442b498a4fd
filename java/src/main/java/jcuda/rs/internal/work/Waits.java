package jcuda.rs.internal.work;

import java.lang.reflect.Method;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waiting in Java, where a virtual thread gives its carrier up. */
final class Waits {
  private static final long SPIN_NANOS = 20_000;
  private static final long LONGEST_NAP_NANOS = 20_000_000;

  /** Null before Java 21. */
  private static final Method IS_VIRTUAL = findIsVirtual();

  private Waits() {}

  static void until(BooleanSupplier condition) {
    until(condition, Long.MAX_VALUE);
  }

  /** Returns whether the condition came true in time. An interrupt is kept for later. */
  static boolean until(BooleanSupplier condition, long patienceNanos) {
    long start = System.nanoTime();
    boolean wasInterrupted = false;
    try {
      while (!condition.getAsBoolean()) {
        long waited = System.nanoTime() - start;
        if (waited > patienceNanos) {
          return false;
        }
        if (waited > SPIN_NANOS) {
          // Naps grow with the wait, so they add an eighth to it and cost little.
          LockSupport.parkNanos(Math.min(waited / 8, LONGEST_NAP_NANOS));
          wasInterrupted |= Thread.interrupted();
        }
      }
      return true;
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  static boolean isVirtualThread() {
    try {
      return IS_VIRTUAL != null && (Boolean) IS_VIRTUAL.invoke(Thread.currentThread());
    } catch (ReflectiveOperationException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static Method findIsVirtual() {
    try {
      return Thread.class.getMethod("isVirtual");
    } catch (NoSuchMethodException older) {
      return null;
    }
  }
}
