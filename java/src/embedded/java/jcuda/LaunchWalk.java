package jcuda;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * Reads the common shapes of kernel parameter for the driver library, which embeds this class and
 * defines it beside JCuda's. It names no JCuda type, so it compiles without the jar.
 *
 * <p>A parameter is common if it is an array of one number, or a table of one handle or address.
 * Everything else is left to the native walk, which also does all the refusing.
 */
final class LaunchWalk {
  private static final int UNCOMMON = -1;

  // A block is native memory: the number of cells that may be other than zero, then the cells.
  private static final int USED_CELLS = 0;
  private static final int FIRST_CELL = 16;
  private static final int STRIDE = 32 * 1024 + 64;
  private static final int CELLS = 64;
  private static final ByteBuffer[] BLOCKS = new ByteBuffer[256];

  // The fields are read directly because subclasses can override the getters.
  private static final Class<?> POINTER = pointerClass();
  private static final MethodHandle NATIVE_POINTER =
      getter(POINTER.getSuperclass(), "nativePointer", long.class);
  private static final MethodHandle BYTE_OFFSET = getter(POINTER, "byteOffset", long.class);
  private static final MethodHandle BUFFER = getter(POINTER, "buffer", Buffer.class);
  private static final MethodHandle POINTERS = getter(POINTER, "pointers", Object[].class);

  private LaunchWalk() {}

  private static Class<?> pointerClass() {
    try {
      return Class.forName("jcuda.Pointer");
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle getter(Class<?> owner, String name, Class<?> type) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return MethodHandles.lookup()
          .unreflectGetter(field)
          .asType(MethodType.methodType(type, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static void open(int number, ByteBuffer block) {
    BLOCKS[number] = block.order(ByteOrder.nativeOrder());
  }

  /** Writes a word for each parameter, zeroes the block's other cells, and returns the count. */
  static int walk(Object list, int blockNumber) throws Throwable {
    Object[] parameters = (Object[]) POINTERS.invokeExact(list);
    if (parameters == null
        || parameters.length > CELLS
        || (long) BYTE_OFFSET.invokeExact(list) != 0) {
      return UNCOMMON;
    }
    ByteBuffer block = BLOCKS[blockNumber];
    // This comes first, so that the count also holds when the walk gives up halfway.
    for (int i = block.getInt(USED_CELLS) - 1; i >= parameters.length; i--) {
      block.putLong(FIRST_CELL + i * STRIDE, 0);
    }
    block.putInt(USED_CELLS, parameters.length);
    for (int i = 0; i < parameters.length; i++) {
      Object parameter = parameters[i];
      if (!POINTER.isInstance(parameter) || (long) BYTE_OFFSET.invokeExact(parameter) != 0) {
        return UNCOMMON;
      }
      int at = FIRST_CELL + i * STRIDE;
      Object[] table = (Object[]) POINTERS.invokeExact(parameter);
      boolean common =
          table == null
              ? putNumber((Buffer) BUFFER.invokeExact(parameter), block, at)
              : table.length == 1 && putAddress(table[0], block, at);
      if (!common) {
        return UNCOMMON;
      }
    }
    return parameters.length;
  }

  private static boolean putAddress(Object handle, ByteBuffer block, int at) throws Throwable {
    if (handle == null) {
      return false;
    }
    long address = (long) NATIVE_POINTER.invokeExact(handle);
    if (POINTER.isInstance(handle)) {
      if ((Buffer) BUFFER.invokeExact(handle) != null
          || (Object[]) POINTERS.invokeExact(handle) != null) {
        return false;
      }
      address += (long) BYTE_OFFSET.invokeExact(handle);
    }
    block.putLong(at, address);
    return true;
  }

  private static boolean putNumber(Buffer buffer, ByteBuffer block, int at) {
    if (buffer instanceof IntBuffer && ((IntBuffer) buffer).hasArray()) {
      int[] values = ((IntBuffer) buffer).array();
      return values.length == 1 && put(block, at, values[0] & 0xffffffffL);
    }
    if (buffer instanceof FloatBuffer && ((FloatBuffer) buffer).hasArray()) {
      float[] values = ((FloatBuffer) buffer).array();
      return values.length == 1 && put(block, at, Float.floatToRawIntBits(values[0]) & 0xffffffffL);
    }
    if (buffer instanceof LongBuffer && ((LongBuffer) buffer).hasArray()) {
      long[] values = ((LongBuffer) buffer).array();
      return values.length == 1 && put(block, at, values[0]);
    }
    if (buffer instanceof DoubleBuffer && ((DoubleBuffer) buffer).hasArray()) {
      double[] values = ((DoubleBuffer) buffer).array();
      return values.length == 1 && put(block, at, Double.doubleToRawLongBits(values[0]));
    }
    if (buffer instanceof ShortBuffer && ((ShortBuffer) buffer).hasArray()) {
      short[] values = ((ShortBuffer) buffer).array();
      return values.length == 1 && put(block, at, values[0] & 0xffffL);
    }
    if (buffer instanceof ByteBuffer && ((ByteBuffer) buffer).hasArray()) {
      byte[] values = ((ByteBuffer) buffer).array();
      return values.length == 1 && put(block, at, values[0] & 0xffL);
    }
    return false;
  }

  private static boolean put(ByteBuffer block, int at, long word) {
    block.putLong(at, word);
    return true;
  }
}
