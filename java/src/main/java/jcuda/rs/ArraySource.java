package jcuda.rs;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Makes device arrays, in the order of a stream. A {@link Gpu} does so on its default stream. Any
 * stream of the GPU can use them.
 *
 * <p>Each method throws {@link OutOfGpuMemoryException} if the device has no room.
 */
public abstract class ArraySource {
  ArraySource() {}

  abstract GpuStream stream();

  /** Returns a new array of zeroes. */
  public final GpuArray<?> allocate(Type type, long length) {
    return GpuArray.of(stream().newSpan(Objects.requireNonNull(type, "type"), length));
  }

  /** Returns a new array with the buffer's remaining bytes, and moves its position to the limit. */
  public final GpuArray<?> upload(Type type, ByteBuffer values) {
    if (values.remaining() % type.bytes() != 0) {
      throw new IllegalArgumentException(
          "The buffer's " + values.remaining() + " bytes are no whole number of " + type);
    }
    return filled(allocate(type, values.remaining() / type.bytes()), all -> all.copyFrom(values));
  }

  /** Returns a new array with a copy of these values. */
  public final ByteArray upload(byte[] values) {
    return filled(allocateBytes(values.length), all -> stream().upload(values, all));
  }

  /** Returns a new array of zeroes. */
  public final ByteArray allocateBytes(long length) {
    return new ByteArray(stream().newSpan(Type.I8, length));
  }

  /** Returns a new array with a copy of these values. */
  public final ShortArray upload(short[] values) {
    return filled(allocateShorts(values.length), all -> stream().upload(values, all));
  }

  /** Returns a new array of zeroes. */
  public final ShortArray allocateShorts(long length) {
    return new ShortArray(stream().newSpan(Type.I16, length));
  }

  /** Returns a new array with a copy of these values. */
  public final IntArray upload(int[] values) {
    return filled(allocateInts(values.length), all -> stream().upload(values, all));
  }

  /** Returns a new array of zeroes. */
  public final IntArray allocateInts(long length) {
    return new IntArray(stream().newSpan(Type.I32, length));
  }

  /** Returns a new array with a copy of these values. */
  public final LongArray upload(long[] values) {
    return filled(allocateLongs(values.length), all -> stream().upload(values, all));
  }

  /** Returns a new array of zeroes. */
  public final LongArray allocateLongs(long length) {
    return new LongArray(stream().newSpan(Type.I64, length));
  }

  /** Returns a new array with a copy of these values. */
  public final FloatArray upload(float[] values) {
    return filled(allocateFloats(values.length), all -> stream().upload(values, all));
  }

  /** Returns a new array of zeroes. */
  public final FloatArray allocateFloats(long length) {
    return new FloatArray(stream().newSpan(Type.F32, length));
  }

  /** Returns a new array with a copy of these values. */
  public final DoubleArray upload(double[] values) {
    return filled(allocateDoubles(values.length), all -> stream().upload(values, all));
  }

  /** Returns a new array of zeroes. */
  public final DoubleArray allocateDoubles(long length) {
    return new DoubleArray(stream().newSpan(Type.F64, length));
  }

  private static <A extends GpuArray<?>> A filled(A array, Consumer<A> upload) {
    try {
      upload.accept(array);
      return array;
    } catch (RuntimeException | Error failure) {
      array.close();
      throw failure;
    }
  }
}
