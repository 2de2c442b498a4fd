package jcudars.bench;

import java.util.Arrays;

/** Times an action in batches until a budget is spent. */
final class Sampler {
  private static final int FEWEST_SAMPLES = 3;
  private static final int MOST_SAMPLES = 4096;

  /**
   * @param nanoseconds the median time of one action
   * @param mean its mean time, which shows the rare long ones
   * @param runs how often the action ran
   */
  record Timing(double nanoseconds, double mean, long runs) {}

  private Sampler() {}

  /** The first batch is left out, and {@code settle} runs untimed after each. */
  static Timing sample(int millis, int batch, Runnable action, Runnable settle) {
    time(batch, action);
    settle.run();
    long[] samples = new long[MOST_SAMPLES];
    int count = 0;
    long end = System.nanoTime() + millis * 1_000_000L;
    while (count < FEWEST_SAMPLES || (count < MOST_SAMPLES && System.nanoTime() < end)) {
      samples[count++] = time(batch, action);
      settle.run();
    }
    Arrays.sort(samples, 0, count);
    double mean = (double) Arrays.stream(samples, 0, count).sum() / count;
    return new Timing((double) samples[count / 2] / batch, mean / batch, (count + 1L) * batch);
  }

  static Timing sample(int millis, int batch, Runnable action) {
    return sample(millis, batch, action, () -> {});
  }

  static long time(int batch, Runnable action) {
    long start = System.nanoTime();
    for (int i = 0; i < batch; i++) {
      action.run();
    }
    return System.nanoTime() - start;
  }
}
