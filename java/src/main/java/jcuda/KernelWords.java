package jcuda;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * Reads the common shapes of kernel parameter for {@code JCudaDriver}. It is no part of the API.
 *
 * <p>A parameter is common if it is an array of one number, or a table of one handle or address.
 * Everything else is left to the natives, which also do all the refusing.
 */
public final class KernelWords {
  /** No word. A parameter that really has this value merely takes the longer way. */
  public static final long UNCOMMON = 0x8f3a_61c4_d95e_27b1L;

  private KernelWords() {}

  /** A subclass can override the getter, but not what this constructor reads. */
  private static final class Copy extends NativePointerObject {
    Copy(NativePointerObject other) {
      super(other);
    }
  }

  /** Returns the C value of a handle. */
  public static long valueOf(NativePointerObject handle) {
    return new Copy(handle).getNativePointer();
  }

  /** Returns the parameters of a plain list, or null. */
  public static NativePointerObject[] entriesOf(Pointer list) {
    return list == null || list.byteOffset != 0 ? null : list.pointers;
  }

  /** Returns the bytes of one parameter, and 0 past the last. */
  public static long word(NativePointerObject[] entries, int index) {
    return index < entries.length ? wordBehind(entries[index]) : 0;
  }

  private static long wordBehind(NativePointerObject entry) {
    if (!(entry instanceof Pointer) || ((Pointer) entry).byteOffset != 0) {
      return UNCOMMON;
    }
    NativePointerObject[] table = ((Pointer) entry).pointers;
    if (table == null) {
      return number(((Pointer) entry).buffer);
    }
    NativePointerObject handle = table.length == 1 ? table[0] : null;
    if (handle instanceof Pointer) {
      Pointer address = (Pointer) handle;
      boolean isBare = address.buffer == null && address.pointers == null;
      return isBare ? valueOf(address) + address.byteOffset : UNCOMMON;
    }
    return handle == null ? UNCOMMON : valueOf(handle);
  }

  private static long number(Buffer buffer) {
    if (buffer instanceof IntBuffer && ((IntBuffer) buffer).hasArray()) {
      int[] values = ((IntBuffer) buffer).array();
      return values.length == 1 ? values[0] & 0xffffffffL : UNCOMMON;
    }
    if (buffer instanceof FloatBuffer && ((FloatBuffer) buffer).hasArray()) {
      float[] values = ((FloatBuffer) buffer).array();
      return values.length == 1 ? Float.floatToRawIntBits(values[0]) & 0xffffffffL : UNCOMMON;
    }
    if (buffer instanceof LongBuffer && ((LongBuffer) buffer).hasArray()) {
      long[] values = ((LongBuffer) buffer).array();
      return values.length == 1 ? values[0] : UNCOMMON;
    }
    if (buffer instanceof DoubleBuffer && ((DoubleBuffer) buffer).hasArray()) {
      double[] values = ((DoubleBuffer) buffer).array();
      return values.length == 1 ? Double.doubleToRawLongBits(values[0]) : UNCOMMON;
    }
    if (buffer instanceof ShortBuffer && ((ShortBuffer) buffer).hasArray()) {
      short[] values = ((ShortBuffer) buffer).array();
      return values.length == 1 ? values[0] & 0xffffL : UNCOMMON;
    }
    if (buffer instanceof ByteBuffer && ((ByteBuffer) buffer).hasArray()) {
      byte[] values = ((ByteBuffer) buffer).array();
      return values.length == 1 ? values[0] & 0xffL : UNCOMMON;
    }
    return UNCOMMON;
  }
}
