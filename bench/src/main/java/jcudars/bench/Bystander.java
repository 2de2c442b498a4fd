package jcudars.bench;

/** A thread that has nothing to do with CUDA, but allocates and so needs the collector. */
final class Bystander extends Thread {
  private static final int ALLOCATION_BYTES = 16 << 10;

  private volatile boolean finished;
  // Volatile, so that the JIT cannot remove the allocation.
  private volatile byte[] garbage;
  private long longestPause;

  Bystander() {
    setDaemon(true);
  }

  @Override
  public void run() {
    long before = System.nanoTime();
    while (!finished) {
      garbage = new byte[ALLOCATION_BYTES];
      long now = System.nanoTime();
      longestPause = Math.max(longestPause, now - before);
      before = now;
    }
  }

  /** Ends the thread, and gives its longest pause in nanoseconds. */
  long finish() throws InterruptedException {
    finished = true;
    join();
    return longestPause;
  }
}
