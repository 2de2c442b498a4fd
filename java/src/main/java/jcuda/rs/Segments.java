package jcuda.rs;

import java.lang.foreign.MemorySegment;
import jcuda.Pointer;

/**
 * A {@code MemorySegment} as host memory, on Java 22 and later. It is a class of its own so that
 * the rest of the package works on older versions.
 *
 * <p>As with a buffer that is given to any native method, another thread must not close the
 * segment's arena while a call uses it.
 */
public final class Segments {
  private Segments() {}

  /** Copies a segment to an array of the same size in bytes, after the stream's work so far. */
  public static void upload(GpuStream stream, MemorySegment from, GpuArray<?> to) {
    requireSameSize(from, to);
    stream.uploadBytes(pointer(from), to);
    awaitNative(stream, from);
  }

  /** Copies an array to a segment of the same size in bytes, after the stream's work so far. */
  public static void download(GpuStream stream, GpuArray<?> from, MemorySegment to) {
    requireSameSize(to, from);
    if (to.isReadOnly()) {
      throw new IllegalArgumentException("Cannot download " + from + " to a read-only segment");
    }
    stream.downloadBytes(from, pointer(to));
    awaitNative(stream, to);
  }

  /**
   * Returns a Pointer to the segment for JCuda's calls, which is valid while its arena is open.
   * Those check their sizes against it, unless it is native and has 2 GiB or more.
   */
  public static Pointer pointer(MemorySegment segment) {
    if (!segment.scope().isAlive() || !segment.isAccessibleBy(Thread.currentThread())) {
      throw new IllegalStateException(
          "The segment's arena is closed, or confined to another thread");
    }
    if (segment.isNative()) {
      boolean fitsBuffer = segment.byteSize() <= Integer.MAX_VALUE - 8;
      return fitsBuffer ? Pointer.to(segment.asByteBuffer()) : Addresses.pointer(segment.address());
    }
    Object array =
        segment
            .heapBase()
            .orElseThrow(
                () -> new IllegalArgumentException("Java hides the array of a read-only segment"));
    return pointerTo(array).withByteOffset(segment.address());
  }

  private static Pointer pointerTo(Object array) {
    if (array instanceof byte[]) {
      return Pointer.to((byte[]) array);
    } else if (array instanceof char[]) {
      return Pointer.to((char[]) array);
    } else if (array instanceof short[]) {
      return Pointer.to((short[]) array);
    } else if (array instanceof int[]) {
      return Pointer.to((int[]) array);
    } else if (array instanceof long[]) {
      return Pointer.to((long[]) array);
    }
    return array instanceof float[] ? Pointer.to((float[]) array) : Pointer.to((double[]) array);
  }

  /** CUDA uses native memory in place. Taking the lock keeps an automatic arena alive meanwhile. */
  private static void awaitNative(GpuStream stream, MemorySegment segment) {
    if (segment.isNative()) {
      synchronized (segment) {
        stream.synchronize();
      }
    }
  }

  private static void requireSameSize(MemorySegment segment, GpuArray<?> array) {
    if (segment.byteSize() != array.byteSize()) {
      throw new IllegalArgumentException(
          "A segment of "
              + segment.byteSize()
              + " bytes is not as large as "
              + array
              + ", which has "
              + array.byteSize());
    }
  }
}
