package jcudars.compilers;

import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.function.ToIntBiFunction;

/**
 * One of a compiler's outputs, which takes a call for its size and a call for its bytes.
 *
 * @param <H> the compiler's handle
 */
record Output<H>(ToIntBiFunction<H, long[]> sizeCall, ToIntBiFunction<H, byte[]> bytesCall) {
  static final byte SENTINEL = 0x5a;
  private static final int SPARE = 16;

  static byte[] sentinels(int length) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, SENTINEL);
    return bytes;
  }

  /** Asserts a 64-bit ELF file for an architecture such as 90. */
  static void assertCubinFor(int architecture, byte[] cubin) {
    assertArrayEquals(new byte[] {0x7f, 'E', 'L', 'F', 2}, Arrays.copyOf(cubin, 5));
    // It is in the flags: their lowest byte up to version 7 of NVIDIA's ABI, then the next.
    int abiVersion = cubin[8];
    assertEquals(architecture, cubin[abiVersion <= 7 ? 48 : 49]);
  }

  int size(H handle) {
    long[] size = {-1};
    ok(sizeCall.applyAsInt(handle, size));
    return Math.toIntExact(size[0]);
  }

  /**
   * Reads it, and asserts on the way that it fills a prefix of an array and refuses a short one.
   */
  byte[] read(H handle) {
    int size = size(handle);
    byte[] exact = new byte[size];
    ok(bytesCall.applyAsInt(handle, exact));

    byte[] roomy = sentinels(size + SPARE);
    ok(bytesCall.applyAsInt(handle, roomy));
    assertArrayEquals(exact, Arrays.copyOf(roomy, size));
    assertArrayEquals(sentinels(SPARE), Arrays.copyOfRange(roomy, size, roomy.length));

    if (size > 0) {
      byte[] tooShort = sentinels(size - 1);
      assertRefused(() -> bytesCall.applyAsInt(handle, tooShort), Integer.toString(size));
      assertArrayEquals(sentinels(size - 1), tooShort);
    }
    return exact;
  }

  /** Asserts that both calls fail with this status and leave no junk. */
  void assertFails(int status, H handle) {
    long[] size = {0};
    byte[] bytes = sentinels(SPARE);
    assertEquals(status, sizeCall.applyAsInt(handle, size));
    assertEquals(status, bytesCall.applyAsInt(handle, bytes));
    assertEquals(0, size[0]);
    assertArrayEquals(sentinels(SPARE), bytes);
  }
}
