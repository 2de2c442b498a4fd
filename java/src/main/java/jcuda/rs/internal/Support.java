package jcuda.rs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.LibUtilsCuda;

/** Small steps that JCudaDriver, JCuda and JNvrtc share. */
public final class Support {
  private Support() {}

  /** Loads the natives that have this base name. */
  public static void load(String baseName) {
    LibUtilsCuda.loadLibrary(
        LibUtils.createPlatformLibraryName(baseName + "-" + JCudaVersion.get()));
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
      String call, String parameter, long needed, int has) {
    return new IllegalArgumentException(
        String.format(
            "Parameter '%s' of %s needs a length of %d, but has %d", parameter, call, needed, has));
  }
}
