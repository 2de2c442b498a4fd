package jcuda.rs;

import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;

/**
 * Numbers that kernels can use: in device memory, or in pinned host memory.
 *
 * <p>The methods here first wait for the work that has used the array, on whichever stream, and are
 * done when they return. Those of {@link GpuStream} are queued.
 *
 * @param <H> the Java array that has the same elements, such as {@code float[]}
 */
public abstract class GpuArray<H> implements AutoCloseable {
  final Element<H> element;
  final Allocation allocation;
  final long address;
  private final long length;

  /** For a slice, the whole array, which it keeps from being taken for a leak. */
  private final GpuArray<H> whole;

  private volatile boolean isClosedSlice;

  /** Makes memory, which the array it is given will own. */
  interface Origin {
    Allocation allocateFor(Object owner);
  }

  GpuArray(Element<H> element, long length, Origin origin) {
    this.element = element;
    this.length = length;
    this.allocation = origin.allocateFor(this);
    this.address = allocation.address;
    this.whole = null;
  }

  GpuArray(GpuArray<H> of, long from, long to) {
    of.requireOpen();
    if (from < 0 || to < from || to > of.length) {
      throw new IndexOutOfBoundsException("No slice from " + from + " to " + to + " in " + of);
    }
    this.element = of.element;
    this.length = to - from;
    this.allocation = of.allocation;
    this.address = of.address + from * element.bytes;
    this.whole = of.whole == null ? of : of.whole;
  }

  /** Returns the number of elements. */
  public final long length() {
    return length;
  }

  /** Returns the size in bytes. */
  public final long byteSize() {
    return length * element.bytes;
  }

  /** Returns whether it is pinned host memory, whose copies overlap with the host's work. */
  public final boolean isPinned() {
    return allocation.kind == Allocation.Kind.PINNED;
  }

  /**
   * Returns the elements from one index up to, and without, another. The slice shares this array's
   * memory and ends with it, so it need not be closed.
   */
  public abstract GpuArray<H> slice(long from, long to);

  /**
   * Returns its address for JCuda and the siblings, which is valid until the array is closed.
   * Closing waits for the default stream and for the streams that this API has used the array on;
   * see {@link GpuStream#use} for any other.
   */
  public final CUdeviceptr pointer() {
    Context context = allocation.context;
    hold();
    try {
      Capture capture = context.capture.get();
      if (capture != null) {
        capture.keep(allocation);
      } else {
        allocation.use(context.defaultQueue);
        allocation.used();
      }
      return Addresses.devicePointer(address);
    } finally {
      allocation.lifetime.drop();
    }
  }

  /** Returns a copy of the elements. */
  public final H toArray() {
    H values = newJavaArray();
    copyTo(values, 0);
    return values;
  }

  /** Copies all its elements into a Java array, which takes them from {@code offset} on. */
  public final void copyTo(H values, int offset) {
    Pointer to = within(values, offset);
    now(() -> Transfers.download(this, to, null));
  }

  /** Sets all its elements to those of a Java array from {@code offset} on. */
  public final void copyFrom(H values, int offset) {
    Pointer from = within(values, offset);
    now(() -> Transfers.upload(from, this, null));
  }

  /**
   * Gives the memory back, once the streams that have used it are done with it. Closing again does
   * nothing, and closing a slice ends that slice alone.
   */
  @Override
  public final void close() {
    if (whole == null) {
      allocation.lifetime.close();
    } else {
      isClosedSlice = true;
    }
  }

  @Override
  public final String toString() {
    return element.describe(length);
  }

  final void hold() {
    requireOpen();
    allocation.lifetime.hold();
  }

  private void requireOpen() {
    if (isClosedSlice) {
      throw new IllegalStateException("The slice " + this + " is closed");
    }
    allocation.lifetime.requireOpen();
  }

  final H newJavaArray() {
    if (length > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(this + " is too long for a Java array; take slices");
    }
    return element.newArray.apply((int) length);
  }

  /** The place in a Java array for as many elements as this has. */
  final Pointer within(H values, int offset) {
    int has = Array.getLength(Objects.requireNonNull(values, "values"));
    if (offset < 0 || length > has - offset) {
      throw new IndexOutOfBoundsException(
          this + " does not fit a Java array of " + has + " elements at offset " + offset);
    }
    return element.pointer.apply(values).withByteOffset((long) offset * element.bytes);
  }

  final void fillBits(long bits) {
    now(() -> Transfers.fill(this, bits, null));
  }

  final long getBits(long index) {
    if (!isPinned()) {
      ByteBuffer bits = ByteBuffer.allocate(element.bytes).order(ByteOrder.nativeOrder());
      GpuArray<H> one = slice(checked(index), index + 1);
      now(() -> Transfers.download(one, Pointer.to(bits), null));
      return element.read(bits, 0);
    }
    long offset = holdElement(index);
    try {
      allocation.await();
      return element.read(allocation.viewOf(offset), Allocation.indexInView(offset));
    } finally {
      allocation.lifetime.drop();
    }
  }

  final void setBits(long index, long bits) {
    if (!isPinned()) {
      slice(checked(index), index + 1).fillBits(bits);
      return;
    }
    long offset = holdElement(index);
    try {
      allocation.await();
      element.write(allocation.viewOf(offset), Allocation.indexInView(offset), bits);
    } finally {
      allocation.lifetime.drop();
    }
  }

  /** Returns the element's offset in the allocation. */
  private long holdElement(long index) {
    long offset = address - allocation.address + checked(index) * element.bytes;
    hold();
    return offset;
  }

  private long checked(long index) {
    if (index < 0 || index >= length) {
      throw new IndexOutOfBoundsException("No index " + index + " in " + this);
    }
    return index;
  }

  /** Runs work on the default stream, after all other work on the array, and waits for it. */
  private void now(Runnable work) {
    hold();
    try {
      allocation.await();
      allocation.context.run(
          () -> {
            work.run();
            Statuses.check(cuStreamSynchronize(null));
          });
    } finally {
      allocation.lifetime.drop();
    }
  }
}
