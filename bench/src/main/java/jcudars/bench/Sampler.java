package jcudars.bench;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.LongStream;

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

  /** If it is set, it decides when each batch runs, and how many do. */
  static Consumer<Runnable> pace;

  private Sampler() {}

  /** The first batch is left out, and {@code settle} runs untimed after each. */
  static Timing sample(int millis, int batch, Runnable action, Runnable settle) {
    time(batch, action);
    settle.run();
    LongStream.Builder times = LongStream.builder();
    Runnable turn =
        () -> {
          times.add(time(batch, action));
          settle.run();
        };
    if (pace != null) {
      pace.accept(turn);
    } else {
      repeat(millis, turn);
    }
    long[] samples = times.build().sorted().toArray();
    int count = samples.length;
    double mean = (double) Arrays.stream(samples).sum() / count;
    return new Timing((double) samples[count / 2] / batch, mean / batch, (count + 1L) * batch);
  }

  private static void repeat(int millis, Runnable turn) {
    long end = System.nanoTime() + millis * 1_000_000L;
    for (int i = 0; i < FEWEST_SAMPLES || (i < MOST_SAMPLES && System.nanoTime() < end); i++) {
      turn.run();
    }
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
