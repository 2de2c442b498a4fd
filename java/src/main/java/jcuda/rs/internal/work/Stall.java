package jcuda.rs.internal.work;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Tells a thread that waits for a capture when to give up. The capturing thread may be waiting for
 * that very thread, which is likely once it has been parked for a while.
 */
final class Stall {
  /** For a thread that waits without being parked, as on a socket. */
  private static final long LONGEST_NANOS = SECONDS.toNanos(10);

  private final Thread thread = Thread.currentThread();
  private boolean isWatched;
  private long watchedSince;
  private boolean wasParked;
  private long parkedSince;

  /** Comes before the user's steps. Until then the thread waits for nobody who waits for it. */
  synchronized void watch() {
    isWatched = true;
    watchedSince = System.nanoTime();
  }

  /** Takes a look, and returns whether each look for this long has found the thread parked. */
  synchronized boolean hasLasted(long nanos) {
    long now = System.nanoTime();
    boolean isParked = isWatched && thread.getState() != Thread.State.RUNNABLE;
    parkedSince = isParked && wasParked ? parkedSince : now;
    wasParked = isParked;
    return isWatched && (now - parkedSince > nanos || now - watchedSince > LONGEST_NANOS);
  }
}
