package jcuda.rs;

/**
 * Makes device arrays, in the order of a stream. A {@link Gpu} does so on its default stream. Any
 * other stream that uses such an array first waits for it to be there.
 *
 * <p>Each method throws {@link OutOfGpuMemoryException} if the device has no room.
 */
public abstract class ArraySource {
  /** The constructor of an array's class. */
  interface Maker<A> {
    A make(long length, GpuArray.Origin origin);
  }

  ArraySource() {}

  abstract GpuStream stream();

  /** Returns a new array with a copy of these values. */
  public final ByteArray upload(byte[] values) {
    return stream().newArray(Element.BYTE, values.length, values, ByteArray::new);
  }

  /** Returns a new array, whose elements are arbitrary. */
  public final ByteArray allocateBytes(long length) {
    return stream().newArray(Element.BYTE, length, null, ByteArray::new);
  }

  /** Returns a new array with a copy of these values. */
  public final ShortArray upload(short[] values) {
    return stream().newArray(Element.SHORT, values.length, values, ShortArray::new);
  }

  /** Returns a new array, whose elements are arbitrary. */
  public final ShortArray allocateShorts(long length) {
    return stream().newArray(Element.SHORT, length, null, ShortArray::new);
  }

  /** Returns a new array with a copy of these values. */
  public final IntArray upload(int[] values) {
    return stream().newArray(Element.INT, values.length, values, IntArray::new);
  }

  /** Returns a new array, whose elements are arbitrary. */
  public final IntArray allocateInts(long length) {
    return stream().newArray(Element.INT, length, null, IntArray::new);
  }

  /** Returns a new array with a copy of these values. */
  public final LongArray upload(long[] values) {
    return stream().newArray(Element.LONG, values.length, values, LongArray::new);
  }

  /** Returns a new array, whose elements are arbitrary. */
  public final LongArray allocateLongs(long length) {
    return stream().newArray(Element.LONG, length, null, LongArray::new);
  }

  /** Returns a new array with a copy of these values. */
  public final FloatArray upload(float[] values) {
    return stream().newArray(Element.FLOAT, values.length, values, FloatArray::new);
  }

  /** Returns a new array, whose elements are arbitrary. */
  public final FloatArray allocateFloats(long length) {
    return stream().newArray(Element.FLOAT, length, null, FloatArray::new);
  }

  /** Returns a new array with a copy of these values. */
  public final DoubleArray upload(double[] values) {
    return stream().newArray(Element.DOUBLE, values.length, values, DoubleArray::new);
  }

  /** Returns a new array, whose elements are arbitrary. */
  public final DoubleArray allocateDoubles(long length) {
    return stream().newArray(Element.DOUBLE, length, null, DoubleArray::new);
  }
}
