package jcudars.bench;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * The Java data that every binding starts from.
 *
 * @param store a {@code float[]}, a {@code byte[]} or a direct {@code ByteBuffer}
 * @param floats a view of the store, for filling and checking it
 */
public record HostData(Object store, FloatBuffer floats) {
  /** A prime, so that a piece which lands at the wrong power of two does not match. */
  private static final int PERIOD = 16381;

  enum Kind {
    FLOATS,
    BYTES,
    DIRECT
  }

  static HostData allocate(Kind kind, int size) {
    return switch (kind) {
      case FLOATS -> {
        float[] array = new float[size / Float.BYTES];
        yield new HostData(array, FloatBuffer.wrap(array));
      }
      case BYTES -> {
        byte[] array = new byte[size];
        yield new HostData(array, view(ByteBuffer.wrap(array)));
      }
      case DIRECT -> {
        ByteBuffer buffer = ByteBuffer.allocateDirect(size);
        yield new HostData(buffer, view(buffer));
      }
    };
  }

  /**
   * Has the JIT compile the filling and checking now, so that it takes no core from a timed copy.
   */
  static void warmUp() {
    List<HostData> kinds = Stream.of(Kind.values()).map(kind -> allocate(kind, 1 << 17)).toList();
    for (int first = 0; first < 1000; first++) {
      for (HostData data : kinds) {
        data.fill(first);
        Checks.require(data.holds(first), "the check of the data is wrong");
      }
    }
  }

  /** The size in bytes. */
  public long size() {
    return (long) floats.capacity() * Float.BYTES;
  }

  /** Fills the data with a repeating sequence that counts up from {@code first}. */
  void fill(int first) {
    FloatBuffer period = period(first);
    for (int at = 0; at < floats.capacity(); at += PERIOD) {
      floats.put(at, period, 0, lengthFrom(at));
    }
  }

  /** Whether the data is as {@link #fill} leaves it. */
  boolean holds(int first) {
    FloatBuffer period = period(first);
    for (int at = 0; at < floats.capacity(); at += PERIOD) {
      if (floats.slice(at, lengthFrom(at)).mismatch(period.slice(0, lengthFrom(at))) >= 0) {
        return false;
      }
    }
    return true;
  }

  private int lengthFrom(int at) {
    return Math.min(PERIOD, floats.capacity() - at);
  }

  private FloatBuffer period(int first) {
    float[] values = new float[lengthFrom(0)];
    for (int i = 0; i < values.length; i++) {
      values[i] = first + i;
    }
    return FloatBuffer.wrap(values);
  }

  private static FloatBuffer view(ByteBuffer bytes) {
    return bytes.order(ByteOrder.nativeOrder()).asFloatBuffer();
  }
}
