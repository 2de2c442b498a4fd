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
  private static final int MAX_PARAMETERS = 64;
  private static final int LANES = 256;
  private static final int UNCOMMON = -1;

  private static final ByteBuffer WORDS =
      ByteBuffer.allocateDirect(LANES * MAX_PARAMETERS * Long.BYTES).order(ByteOrder.nativeOrder());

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

  static Buffer lanes() {
    return WORDS;
  }

  /** Writes a word for each parameter from {@code firstWord} on, and returns their number. */
  static int walk(Object list, int firstWord) throws Throwable {
    Object[] parameters = (Object[]) POINTERS.invokeExact(list);
    if (parameters == null
        || parameters.length > MAX_PARAMETERS
        || (long) BYTE_OFFSET.invokeExact(list) != 0) {
      return UNCOMMON;
    }
    for (int i = 0; i < parameters.length; i++) {
      Object parameter = parameters[i];
      if (!POINTER.isInstance(parameter) || (long) BYTE_OFFSET.invokeExact(parameter) != 0) {
        return UNCOMMON;
      }
      int at = (firstWord + i) * Long.BYTES;
      Object[] table = (Object[]) POINTERS.invokeExact(parameter);
      boolean common =
          table == null
              ? putNumber((Buffer) BUFFER.invokeExact(parameter), at)
              : table.length == 1 && putAddress(table[0], at);
      if (!common) {
        return UNCOMMON;
      }
    }
    return parameters.length;
  }

  private static boolean putAddress(Object handle, int at) throws Throwable {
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
    WORDS.putLong(at, address);
    return true;
  }

  private static boolean putNumber(Buffer buffer, int at) {
    if (buffer instanceof IntBuffer && ((IntBuffer) buffer).hasArray()) {
      int[] values = ((IntBuffer) buffer).array();
      return values.length == 1 && put(at, values[0] & 0xffffffffL);
    }
    if (buffer instanceof FloatBuffer && ((FloatBuffer) buffer).hasArray()) {
      float[] values = ((FloatBuffer) buffer).array();
      return values.length == 1 && put(at, Float.floatToRawIntBits(values[0]) & 0xffffffffL);
    }
    if (buffer instanceof LongBuffer && ((LongBuffer) buffer).hasArray()) {
      long[] values = ((LongBuffer) buffer).array();
      return values.length == 1 && put(at, values[0]);
    }
    if (buffer instanceof DoubleBuffer && ((DoubleBuffer) buffer).hasArray()) {
      double[] values = ((DoubleBuffer) buffer).array();
      return values.length == 1 && put(at, Double.doubleToRawLongBits(values[0]));
    }
    if (buffer instanceof ShortBuffer && ((ShortBuffer) buffer).hasArray()) {
      short[] values = ((ShortBuffer) buffer).array();
      return values.length == 1 && put(at, values[0] & 0xffffL);
    }
    if (buffer instanceof ByteBuffer && ((ByteBuffer) buffer).hasArray()) {
      byte[] values = ((ByteBuffer) buffer).array();
      return values.length == 1 && put(at, values[0] & 0xffL);
    }
    return false;
  }

  private static boolean put(int at, long word) {
    WORDS.putLong(at, word);
    return true;
  }
}
