package jcuda;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import jcuda.rs.internal.calls.NativeAddresses;

/**
 * A {@code void *}: an address, Java memory or a table of other objects, plus an offset.
 *
 * <p>It has JCuda's members and no more, so that no subclass can clash with it. {@code
 * jcuda.rs.Addresses} has the rest.
 */
public class Pointer extends NativePointerObject {
  // Natives read and write these by name.
  long byteOffset;
  Buffer buffer;
  NativePointerObject[] pointers;

  /** A null pointer, for a call to fill. */
  public Pointer() {}

  /** Points at this address. */
  protected Pointer(long address) {
    super(address);
  }

  /** Points where the other one does. */
  protected Pointer(Pointer other) {
    this(other, 0);
  }

  /** Points this many bytes after the other one. */
  protected Pointer(Pointer other, long byteOffset) {
    super(other.getNativePointer());
    this.byteOffset = other.byteOffset + byteOffset;
    this.buffer = other.buffer;
    this.pointers = other.pointers;
    this.life = other.life;
  }

  private Pointer(Buffer buffer, NativePointerObject[] pointers, long byteOffset) {
    this.byteOffset = byteOffset;
    this.buffer = buffer;
    this.pointers = pointers;
  }

  /** Points at the array's first element. */
  public static Pointer to(byte[] values) {
    return new Pointer(ByteBuffer.wrap(values), null, 0);
  }

  /** Points at the array's first element. */
  public static Pointer to(char[] values) {
    return new Pointer(CharBuffer.wrap(values), null, 0);
  }

  /** Points at the array's first element. */
  public static Pointer to(short[] values) {
    return new Pointer(ShortBuffer.wrap(values), null, 0);
  }

  /** Points at the array's first element. */
  public static Pointer to(int[] values) {
    return new Pointer(IntBuffer.wrap(values), null, 0);
  }

  /** Points at the array's first element. */
  public static Pointer to(float[] values) {
    return new Pointer(FloatBuffer.wrap(values), null, 0);
  }

  /** Points at the array's first element. */
  public static Pointer to(long[] values) {
    return new Pointer(LongBuffer.wrap(values), null, 0);
  }

  /** Points at the array's first element. */
  public static Pointer to(double[] values) {
    return new Pointer(DoubleBuffer.wrap(values), null, 0);
  }

  /**
   * Points at the start of a direct buffer, or of a heap buffer's whole array, whatever its
   * position.
   *
   * @throws IllegalArgumentException if it is null, on the heap with no accessible array, or a
   *     buffer of numbers in another byte order than the machine's
   */
  public static Pointer to(Buffer buffer) {
    return new Pointer(reachable(buffer), null, 0);
  }

  /** Points at the buffer's present position, and fails as {@link #to(Buffer)} does. */
  public static Pointer toBuffer(Buffer buffer) {
    long index = reachable(buffer).position() + (buffer.isDirect() ? 0L : buffer.arrayOffset());
    if (buffer instanceof ByteBuffer) {
      ByteBuffer all = ((ByteBuffer) buffer).duplicate();
      return at(all.rewind().isDirect() ? all.slice() : ByteBuffer.wrap(all.array()), index);
    }
    if (buffer instanceof CharBuffer) {
      CharBuffer all = ((CharBuffer) buffer).duplicate();
      return at(all.rewind().isDirect() ? all.slice() : CharBuffer.wrap(all.array()), 2 * index);
    }
    if (buffer instanceof ShortBuffer) {
      ShortBuffer all = ((ShortBuffer) buffer).duplicate();
      return at(all.rewind().isDirect() ? all.slice() : ShortBuffer.wrap(all.array()), 2 * index);
    }
    if (buffer instanceof IntBuffer) {
      IntBuffer all = ((IntBuffer) buffer).duplicate();
      return at(all.rewind().isDirect() ? all.slice() : IntBuffer.wrap(all.array()), 4 * index);
    }
    if (buffer instanceof FloatBuffer) {
      FloatBuffer all = ((FloatBuffer) buffer).duplicate();
      return at(all.rewind().isDirect() ? all.slice() : FloatBuffer.wrap(all.array()), 4 * index);
    }
    if (buffer instanceof LongBuffer) {
      LongBuffer all = ((LongBuffer) buffer).duplicate();
      return at(all.rewind().isDirect() ? all.slice() : LongBuffer.wrap(all.array()), 8 * index);
    }
    DoubleBuffer all = ((DoubleBuffer) buffer).duplicate();
    return at(all.rewind().isDirect() ? all.slice() : DoubleBuffer.wrap(all.array()), 8 * index);
  }

  /**
   * Points at a table with the value of each object, as it is when a call reads the table.
   *
   * @throws IllegalArgumentException if the array is null
   */
  public static Pointer to(NativePointerObject... pointers) {
    if (pointers == null) {
      throw new IllegalArgumentException("The array of a table of Pointers is null");
    }
    return new Pointer(null, pointers, 0);
  }

  /** Returns a new Pointer that is this many bytes further on. */
  public Pointer withByteOffset(long byteOffset) {
    return new Pointer(this, byteOffset);
  }

  /**
   * Returns a view of bytes, or of any allocation of CUDA's that the host can address, in the
   * machine's byte order. It must not be used once the memory is freed.
   *
   * @param byteOffset counted from the Pointer's base: {@link #withByteOffset} does not move it
   * @return null for device memory, for a table, and for an array of another type than byte
   * @throws IllegalArgumentException if the range is not within the memory, or has 2 GiB or more
   * @throws IllegalStateException if the memory has been freed
   */
  public ByteBuffer getByteBuffer(long byteOffset, long byteSize) {
    ByteBuffer bytes = bufferBytes();
    long size = bytes == null ? 0 : bytes.capacity();
    boolean mayBeLarger = bytes == null || (size == Integer.MAX_VALUE && getNativePointer() != 0);
    long allocated = mayBeLarger ? allocatedBytes() : 0;
    if (bytes == null && allocated == 0) {
      return null;
    }
    size = Math.max(size, allocated);
    if (byteOffset < 0 || byteSize < 0 || byteSize > size - byteOffset) {
      throw new IllegalArgumentException(
          "Cannot view " + byteSize + " bytes at offset " + byteOffset + " of " + size + " bytes");
    }
    if (bytes == null || byteOffset + byteSize > bytes.capacity()) {
      return NativeAddresses.view(getNativePointer() + byteOffset, byteSize);
    }
    bytes.limit((int) (byteOffset + byteSize)).position((int) byteOffset);
    return bytes.slice().order(ByteOrder.nativeOrder());
  }

  /** Returns what {@link #getByteBuffer(long, long)} does for all bytes, or for the first 2 GiB. */
  public ByteBuffer getByteBuffer() {
    ByteBuffer bytes = bufferBytes();
    if (bytes != null) {
      return bytes.order(ByteOrder.nativeOrder());
    }
    long size = Math.min(allocatedBytes(), Integer.MAX_VALUE);
    return size == 0 ? null : NativeAddresses.view(getNativePointer(), size);
  }

  /** Returns how far this is from the start of what it was made from. */
  protected long getByteOffset() {
    return byteOffset;
  }

  /** Programs parse this form. */
  @Override
  public String toString() {
    String target = "nativePointer=0x" + Long.toHexString(getNativePointer());
    if (buffer != null) {
      target = "buffer=" + buffer;
    } else if (pointers != null) {
      target = "pointers=" + Arrays.toString(pointers);
    }
    return "Pointer[" + target + ",byteOffset=" + byteOffset + "]";
  }

  private ByteBuffer bufferBytes() {
    if (life != null && life.hasEnded()) {
      throw new IllegalStateException("getByteBuffer was called on memory that has been freed");
    }
    return buffer instanceof ByteBuffer ? ((ByteBuffer) buffer).slice() : null;
  }

  private long allocatedBytes() {
    return getNativePointer() == 0 ? 0 : NativeAddresses.hostBytes(getNativePointer());
  }

  private static Buffer reachable(Buffer buffer) {
    if (buffer == null || !(buffer.isDirect() || buffer.hasArray())) {
      throw new IllegalArgumentException(
          "A Pointer needs a direct buffer or one with a writable array, but was given " + buffer);
    }
    if (buffer.isDirect() && orderOf(buffer) != ByteOrder.nativeOrder()) {
      throw new IllegalArgumentException(
          "The GPU would misread the numbers in "
              + buffer
              + ", which are "
              + orderOf(buffer)
              + "; call order(ByteOrder.nativeOrder()) on the ByteBuffer before you make the view");
    }
    return buffer;
  }

  /** A ByteBuffer is just bytes, whatever its order. */
  private static ByteOrder orderOf(Buffer buffer) {
    if (buffer instanceof FloatBuffer) {
      return ((FloatBuffer) buffer).order();
    }
    if (buffer instanceof DoubleBuffer) {
      return ((DoubleBuffer) buffer).order();
    }
    if (buffer instanceof IntBuffer) {
      return ((IntBuffer) buffer).order();
    }
    if (buffer instanceof LongBuffer) {
      return ((LongBuffer) buffer).order();
    }
    if (buffer instanceof ShortBuffer) {
      return ((ShortBuffer) buffer).order();
    }
    return buffer instanceof CharBuffer ? ((CharBuffer) buffer).order() : ByteOrder.nativeOrder();
  }

  private static Pointer at(Buffer buffer, long byteOffset) {
    return new Pointer(buffer, null, byteOffset);
  }
}
