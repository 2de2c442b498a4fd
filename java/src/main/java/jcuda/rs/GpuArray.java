package jcuda.rs;

import java.nio.ByteBuffer;
import java.util.Objects;
import jcuda.Internals;
import jcuda.driver.CUdeviceptr;
import jcuda.rs.internal.calls.Life;
import jcuda.rs.internal.memory.SharedMemory;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Mode;

/**
 * Numbers that kernels can use: in device memory, or in pinned host memory.
 *
 * <p>Work on an array happens in the order in which the program asks for it, on whichever streams.
 * The methods here are done when they return, and those of {@link GpuStream} are queued.
 *
 * <p>A <em>view</em>, such as a slice, shares an array's memory and ends with it, so it need not be
 * closed.
 *
 * @param <H> the Java array that has the same elements, such as {@code float[]}
 */
public abstract class GpuArray<H> implements AutoCloseable {
  final Span span;
  final JavaArrays<H> javaArrays;

  GpuArray(Span span, JavaArrays<H> javaArrays) {
    this.span = span;
    this.javaArrays = javaArrays;
  }

  /** Returns an array of the class that the span's type has. */
  static GpuArray<?> of(Span span) {
    switch (span.type) {
      case I8:
        return new ByteArray(span);
      case I16:
        return new ShortArray(span);
      case I32:
        return new IntArray(span);
      case I64:
        return new LongArray(span);
      case F32:
        return new FloatArray(span);
      case F64:
        return new DoubleArray(span);
      default:
        return new RawArray(span);
    }
  }

  /** Returns the Gpu that made it. */
  public final Gpu gpu() {
    return span.gpu;
  }

  /** Returns the type of its elements. */
  public final Type type() {
    return span.type;
  }

  /** Returns the number of elements. */
  public final long length() {
    return span.length();
  }

  /** Returns the size in bytes. */
  public final long byteSize() {
    return span.bytes;
  }

  /** Returns whether it is pinned host memory, whose copies overlap with the host's work. */
  public final boolean isPinned() {
    return span.isPinned();
  }

  /** Returns whether the two have any byte in common. */
  public final boolean overlaps(GpuArray<?> other) {
    long start = Math.max(span.address(), other.span.address());
    return start < Math.min(span.address() + span.bytes, other.span.address() + other.span.bytes);
  }

  /** Returns the largest power of two, up to 256, of which its address is a multiple. */
  public final int alignment() {
    return (int) Long.lowestOneBit(span.address() | 256);
  }

  /**
   * Returns a view of the elements from one index up to, and without, another. Work on slices that
   * lie apart can run at the same time.
   */
  public abstract GpuArray<H> slice(long from, long to);

  /**
   * Returns a view of the same bytes as elements of another type. No value is converted.
   *
   * @throws IllegalArgumentException unless the size and the start suit whole elements
   */
  public final GpuArray<?> as(Type type) {
    return of(span.as(Objects.requireNonNull(type, "type")));
  }

  /** Does what {@link #as} does, for {@link Type#I8}. */
  public final ByteArray asBytes() {
    return new ByteArray(span.as(Type.I8));
  }

  /** Does what {@link #as} does, for {@link Type#I16}. */
  public final ShortArray asShorts() {
    return new ShortArray(span.as(Type.I16));
  }

  /** Does what {@link #as} does, for {@link Type#I32}. */
  public final IntArray asInts() {
    return new IntArray(span.as(Type.I32));
  }

  /** Does what {@link #as} does, for {@link Type#I64}. */
  public final LongArray asLongs() {
    return new LongArray(span.as(Type.I64));
  }

  /** Does what {@link #as} does, for {@link Type#F32}. */
  public final FloatArray asFloats() {
    return new FloatArray(span.as(Type.F32));
  }

  /** Does what {@link #as} does, for {@link Type#F64}. */
  public final DoubleArray asDoubles() {
    return new DoubleArray(span.as(Type.F64));
  }

  /**
   * Returns a view for kernels that mean to use the array at the same time, as with atomic counters
   * or a flag. Work through such views waits neither for other work through them, nor for other
   * code. It still keeps its order with work on the array itself.
   */
  public GpuArray<H> unordered() {
    return promising(Mode.UNORDERED);
  }

  /**
   * Returns a view for a kernel or an {@link Access} that sets every element and reads none. If
   * that is the first work on a new array, the time for its zeroes is saved. Elements that the work
   * leaves out against this promise are then arbitrary.
   */
  public final GpuArray<H> asOutput() {
    return promising(Mode.OVERWRITE);
  }

  @SuppressWarnings("unchecked") // The type decides the class.
  private GpuArray<H> promising(Mode mode) {
    return (GpuArray<H>) of(span.promising(mode));
  }

  /**
   * Waits for this API's work on the array, and returns its address for JCuda and the siblings. The
   * address is valid until the array is closed.
   *
   * <p>Other code may then use it on any stream. So from now on, all work on the array first waits
   * for everything else on the GPU. An {@link Access} gives an address without that cost.
   */
  public final CUdeviceptr pointer() {
    span.expose();
    CUdeviceptr pointer = Addresses.devicePointer(span.address());
    Internals.setLife(pointer, new AddressLife(span.memory.lifetime()));
    return pointer;
  }

  /** Has JCuda's calls refuse the Pointer once its memory may be another array's. */
  private static final class AddressLife extends Life {
    private final Lifetime lifetime;

    AddressLife(Lifetime lifetime) {
      super(null);
      this.lifetime = lifetime;
    }

    @Override
    public boolean hasEnded() {
      return super.hasEnded() || lifetime.isClosed();
    }
  }

  /**
   * Waits for this API's work on an array from {@link Gpu#allocateShared}, and returns the key that
   * another process gives to {@link Gpu#openShared}. Keep the array open while that process uses
   * it.
   *
   * @return CUDA's IPC handle of 64 bytes, and then an offset in bytes as a little-endian long
   */
  public final byte[] sharingKey() {
    if (!(span.memory instanceof SharedMemory)) {
      throw new IllegalStateException(
          this + " cannot be shared with another process; copy it to one from allocateShared");
    }
    span.awaitOurWork();
    span.memory.lifetime().handOut();
    return ((SharedMemory) span.memory).keyOf(span.address());
  }

  /** Returns a copy of the elements. */
  public final H toArray() {
    H values = javaArrays.newFor(span);
    copyTo(values, 0);
    return values;
  }

  /** Copies all its elements into a Java array, which takes them from {@code offset} on. */
  public final void copyTo(H values, int offset) {
    Transfers.download(null, span, javaArrays.within(values, offset, span));
  }

  /** Sets all its elements to those of a Java array from {@code offset} on. */
  public final void copyFrom(H values, int offset) {
    Transfers.upload(null, javaArrays.within(values, offset, span), span);
  }

  /** Copies all its bytes, which are little-endian, to the buffer, and moves its position on. */
  public final void copyTo(ByteBuffer buffer) {
    Buffers.download(span, Objects.requireNonNull(buffer, "buffer"));
  }

  /** Sets all its bytes to the buffer's next ones, and moves its position on. */
  public final void copyFrom(ByteBuffer buffer) {
    Buffers.upload(Objects.requireNonNull(buffer, "buffer"), span);
  }

  /**
   * Gives the memory back, once all work on it is done and no graph uses it. Closing again does
   * nothing, and closing a view ends that view alone.
   */
  @Override
  public final void close() {
    span.close();
  }

  @Override
  public final String toString() {
    return span.toString();
  }
}
