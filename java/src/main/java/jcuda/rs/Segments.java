package jcuda.rs;

import java.lang.foreign.MemorySegment;
import jcuda.Internals;
import jcuda.Pointer;
import jcuda.rs.internal.calls.Life;

/**
 * A {@code MemorySegment} as host memory, on Java 22 and later. It is a class of its own so that
 * the rest of the package works on older versions.
 *
 * <p>The copies are safe against a closing arena. As with a buffer that is given to any native
 * method, another thread must not close the arena while one of JCuda's own calls uses it.
 */
public final class Segments {
  /** It never runs. */
  private static final Thread ANOTHER_THREAD = new Thread(null, null, "jcuda-none", 0);

  private Segments() {}

  /** Copies a segment to an array of the same size in bytes, after the stream's work so far. */
  public static void upload(GpuStream stream, MemorySegment from, GpuArray<?> to) {
    requireSameSize(from, to);
    Pointer start = pointer(from);
    stream.synchronize();
    if (mayEndMeanwhile(from)) {
      Buffers.uploadPieces((at, bytes) -> from.asSlice(at, bytes).asByteBuffer(), to.span);
    } else {
      Transfers.upload(null, start, to.span);
    }
  }

  /** Copies an array to a segment of the same size in bytes, after the stream's work so far. */
  public static void download(GpuStream stream, GpuArray<?> from, MemorySegment to) {
    requireSameSize(to, from);
    if (to.isReadOnly()) {
      throw new IllegalArgumentException("Cannot download " + from + " to a read-only segment");
    }
    Pointer start = pointer(to);
    stream.synchronize();
    if (mayEndMeanwhile(to)) {
      Buffers.downloadPieces(from.span, (at, bytes) -> to.asSlice(at, bytes).asByteBuffer());
    } else {
      Transfers.download(null, from.span, start);
    }
  }

  /**
   * Returns a Pointer to the segment for JCuda's calls, which refuse it once its arena is closed.
   * They check their sizes against it, unless it is native and has 2 GiB or more.
   */
  public static Pointer pointer(MemorySegment segment) {
    if (!segment.scope().isAlive() || !segment.isAccessibleBy(Thread.currentThread())) {
      throw new IllegalStateException(
          "The segment's arena is closed, or confined to another thread");
    }
    Pointer pointer = start(segment);
    Internals.setLife(pointer, new SegmentLife(segment));
    return pointer;
  }

  private static final class SegmentLife extends Life {
    private final MemorySegment segment;

    SegmentLife(MemorySegment segment) {
      super(null);
      this.segment = segment;
    }

    @Override
    public boolean hasEnded() {
      // Java's own use of the segment throws too, and a status is easily overlooked.
      if (!segment.scope().isAlive()) {
        throw new IllegalStateException("The arena of the Pointer's segment is closed");
      }
      return super.hasEnded();
    }

    @Override
    public long endInArray() {
      return segment.address() + segment.byteSize();
    }
  }

  private static Pointer start(MemorySegment segment) {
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

  /** Only Java's own copy is safe against another thread that closes the arena. */
  private static boolean mayEndMeanwhile(MemorySegment segment) {
    return segment.isNative() && segment.isAccessibleBy(ANOTHER_THREAD);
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
