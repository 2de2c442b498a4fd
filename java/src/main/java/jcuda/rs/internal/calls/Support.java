package jcuda.rs.internal.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.CudaException;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.LibUtilsCuda;

/** Small steps that the generated classes and their templates share. */
public final class Support {
  /** What a quick native returns to leave the call to the general one. No library has it. */
  static final int NOT_MADE = -1;

  private static final Set<String> LOADED = ConcurrentHashMap.newKeySet();

  private Support() {}

  /** Loads the natives that have this base name. */
  public static void load(String baseName) {
    if (!LOADED.contains(baseName)) {
      LibUtilsCuda.loadLibrary(
          LibUtils.createPlatformLibraryName(baseName + "-" + JCudaVersion.get()));
      LOADED.add(baseName);
    }
  }

  /** Returns an exception with the name of the status, and then the reason if there is one. */
  public static CudaException failure(int status, String name, String reason) {
    String text = reason == null ? "" : reason.trim();
    return new CudaException(
        status, text.isEmpty() ? name : name + (text.contains("\n") ? ":\n" : ": ") + text);
  }

  /** Returns the text that C has left in an array, or null for null. */
  public static String text(byte[] bytes) {
    int length = 0;
    while (bytes != null && length < bytes.length && bytes[length] != 0) {
      length++;
    }
    return bytes == null ? null : new String(bytes, 0, length, UTF_8);
  }

  /** Returns two digits for each byte. */
  public static String hex(byte[] bytes) {
    if (bytes == null) {
      return "null";
    }
    StringBuilder digits = new StringBuilder();
    for (byte each : bytes) {
      digits.append(String.format("%02x", each));
    }
    return digits.toString();
  }

  /** Returns the text as C has it. */
  public static byte[] terminated(String text) {
    return text.concat("\0").getBytes(UTF_8);
  }

  /** Returns the exception of a method that cannot work. */
  public static UnsupportedOperationException replaced(String call, String replacement) {
    return new UnsupportedOperationException(call + " is not supported; call " + replacement);
  }

  /** Returns the exception for an array that cannot hold its result. */
  public static IllegalArgumentException tooShort(
      String call, String parameter, long needed, long has) {
    return new IllegalArgumentException(
        String.format(
            "Parameter '%s' of %s needs a length of %d, but has %d", parameter, call, needed, has));
  }
}
