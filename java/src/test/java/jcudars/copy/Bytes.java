package jcudars.copy;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Test data, and sizes on either side of the ways in which a copy can be made. */
public final class Bytes {
  public static final int KIB = 1 << 10;
  public static final int MIB = 1 << 20;

  /** Goes through pinned memory, on the calling thread. */
  public static final int MEDIUM = 100 * KIB + 1;

  /** Goes through a pipeline and calls for workers, whatever the call and the direction. */
  public static final int LARGE = 5 * MIB + 3;

  /** Too long for pinned memory, so that it goes round a ring. */
  public static final int HUGE = 33 * MIB + 11;

  private static final AtomicLong SEEDS = new AtomicLong();

  private Bytes() {}

  /** Bytes unlike any before, so that what an earlier copy left behind cannot pass for them. */
  public static byte[] fresh(int size) {
    byte[] bytes = new byte[size];
    new SplittableRandom(SEEDS.incrementAndGet()).nextBytes(bytes);
    return bytes;
  }

  public static void assertSameBytes(byte[] expected, byte[] actual, Object what) {
    assertEquals(-1, Arrays.mismatch(expected, actual), () -> "First wrong byte of " + what);
  }
}
