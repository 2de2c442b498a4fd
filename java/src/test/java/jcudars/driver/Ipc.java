package jcudars.driver;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Carries an IPC handle of either API to another process, as hexadecimal text. */
public final class Ipc {
  private Ipc() {}

  public static String toText(Object handle) {
    return HexFormat.of().formatHex(bytesOf(handle));
  }

  public static <T> T fromText(T handle, String text) {
    ByteBuffer.wrap(bytesOf(handle)).put(HexFormat.of().parseHex(text));
    return handle;
  }

  /** JCuda has no accessor for these bytes. */
  private static byte[] bytesOf(Object handle) {
    try {
      Field field = handle.getClass().getDeclaredField("reserved");
      field.setAccessible(true);
      return (byte[]) field.get(handle);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
