package jcuda;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads the common shapes of kernel parameter for the driver library, which embeds this class and
 * defines it beside JCuda's. It names no JCuda type, so it compiles without the jar.
 *
 * <p>A parameter is common if it is an array of one number, or a table of one handle or address.
 * Everything else is left to the native walk, which also does all the refusing.
 */
final class LaunchWalk {
  private static final int UNCOMMON = -1;

  private static final int MOST_VALUES = 64;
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

  /** Writes a record for each parameter, and returns the count. */
  static int walk(Object list, int blockNumber) throws Throwable {
    Object[] parameters = (Object[]) POINTERS.invokeExact(list);
    if (parameters == null
        || parameters.length > MOST_VALUES
        || (long) BYTE_OFFSET.invokeExact(list) != 0) {
      return UNCOMMON;
    }
    ByteBuffer block = BLOCKS[blockNumber];
    for (int i = 0; i < parameters.length; i++) {
      Object parameter = parameters[i];
      if (!POINTER.isInstance(parameter) || (long) BYTE_OFFSET.invokeExact(parameter) != 0) {
        return UNCOMMON;
      }
      int at = i * LaunchValues.RECORD_BYTES;
      Object[] table = (Object[]) POINTERS.invokeExact(parameter);
      boolean common =
          table == null
              ? LaunchValues.putNumber((Buffer) BUFFER.invokeExact(parameter), block, at)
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
    return LaunchValues.put(block, at, Long.BYTES, address);
  }
}
