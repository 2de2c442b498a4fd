package jcuda.rs;

import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.function.IntFunction;
import jcuda.Pointer;

/** One of Java's number types, whose arrays have the type {@code H}. */
final class Element<H> {
  static final Element<byte[]> BYTE = new Element<>("ByteArray", 1, byte[]::new, Pointer::to);
  static final Element<short[]> SHORT = new Element<>("ShortArray", 2, short[]::new, Pointer::to);
  static final Element<int[]> INT = new Element<>("IntArray", 4, int[]::new, Pointer::to);
  static final Element<long[]> LONG = new Element<>("LongArray", 8, long[]::new, Pointer::to);
  static final Element<float[]> FLOAT = new Element<>("FloatArray", 4, float[]::new, Pointer::to);
  static final Element<double[]> DOUBLE =
      new Element<>("DoubleArray", 8, double[]::new, Pointer::to);

  final String arrayName;
  final int bytes;
  final IntFunction<H> newArray;
  final Function<H, Pointer> pointer;

  private Element(
      String arrayName, int bytes, IntFunction<H> newArray, Function<H, Pointer> pointer) {
    this.arrayName = arrayName;
    this.bytes = bytes;
    this.newArray = newArray;
    this.pointer = pointer;
  }

  String describe(long length) {
    return arrayName + "[" + length + "]";
  }

  long bytesOf(long length) {
    if (length < 0 || length > Long.MAX_VALUE / bytes) {
      throw new IllegalArgumentException("There can be no " + describe(length));
    }
    return length * bytes;
  }

  /** The bits of the element at this index, which counts bytes. */
  long read(ByteBuffer from, int index) {
    switch (bytes) {
      case 1:
        return from.get(index);
      case 2:
        return from.getShort(index);
      case 4:
        return from.getInt(index);
      default:
        return from.getLong(index);
    }
  }

  void write(ByteBuffer to, int index, long bits) {
    if (bytes == 1) {
      to.put(index, (byte) bits);
    } else if (bytes == 2) {
      to.putShort(index, (short) bits);
    } else if (bytes == 4) {
      to.putInt(index, (int) bits);
    } else {
      to.putLong(index, bits);
    }
  }
}
