package jcuda;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * Writes kernel parameters as the natives read them: a word with the value's size, and above that
 * whether it is a real number, and then the value. The natives embed this class for JCuda's own
 * jar, so it names no JCuda type.
 */
final class LaunchValues {
  static final int RECORD_BYTES = 16;
  private static final long REAL = 1L << 32;

  private LaunchValues() {}

  /**
   * Returns false, and leaves it to the natives, unless the buffer wraps an array of one number.
   */
  static boolean putNumber(Buffer buffer, ByteBuffer block, int at) {
    if (buffer instanceof IntBuffer && ((IntBuffer) buffer).hasArray()) {
      int[] values = ((IntBuffer) buffer).array();
      return values.length == 1 && put(block, at, 4, values[0] & 0xffffffffL);
    }
    if (buffer instanceof FloatBuffer && ((FloatBuffer) buffer).hasArray()) {
      float[] values = ((FloatBuffer) buffer).array();
      return values.length == 1
          && put(block, at, REAL | 4, Float.floatToRawIntBits(values[0]) & 0xffffffffL);
    }
    if (buffer instanceof LongBuffer && ((LongBuffer) buffer).hasArray()) {
      long[] values = ((LongBuffer) buffer).array();
      return values.length == 1 && put(block, at, 8, values[0]);
    }
    if (buffer instanceof DoubleBuffer && ((DoubleBuffer) buffer).hasArray()) {
      double[] values = ((DoubleBuffer) buffer).array();
      return values.length == 1 && put(block, at, REAL | 8, Double.doubleToRawLongBits(values[0]));
    }
    if (buffer instanceof ShortBuffer && ((ShortBuffer) buffer).hasArray()) {
      short[] values = ((ShortBuffer) buffer).array();
      return values.length == 1 && put(block, at, 2, values[0] & 0xffffL);
    }
    if (buffer instanceof ByteBuffer && ((ByteBuffer) buffer).hasArray()) {
      byte[] values = ((ByteBuffer) buffer).array();
      return values.length == 1 && put(block, at, 1, values[0] & 0xffL);
    }
    return false;
  }

  static boolean put(ByteBuffer block, int at, long description, long word) {
    block.putLong(at, description);
    block.putLong(at + Long.BYTES, word);
    return true;
  }
}
