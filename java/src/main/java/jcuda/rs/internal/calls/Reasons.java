package jcuda.rs.internal.calls;

import java.io.File;
import java.util.function.IntFunction;
import jcuda.Pointer;
import jcuda.driver.CUjit_option;
import jcuda.driver.CUresult;
import jcuda.driver.JITOptions;

/**
 * Finds out why a call has failed, for its exception. Each reason is empty if there is none. The
 * runtime gives these failures the same numbers as the driver.
 */
public final class Reasons {
  private static final int LOG_BYTES = 16 * 1024;

  private Reasons() {}

  /** For the result that a graph call leaves in its struct. */
  public static String named(int result, IntFunction<String> names) {
    return result == 0 ? "" : names.apply(result);
  }

  /** For the search for a kernel or a variable. */
  public static String ofLookup(int status, String name) {
    return status == CUresult.CUDA_ERROR_NOT_FOUND
        ? "nothing is named '" + name + "'; C++ changes a name unless it is declared extern \"C\""
        : "";
  }

  /** For a file of code that would not load. */
  public static String ofCodeFile(int status, String path) {
    if (status == CUresult.CUDA_ERROR_FILE_NOT_FOUND) {
      return new File(path).getAbsolutePath();
    }
    prepare();
    return ofFileNative(status, path, null);
  }

  /** For code that would not load. */
  public static String ofCode(int status, byte[] image) {
    return ofCode(status, Pointer.to(image));
  }

  /** For code that would not load. It is loaded again, so that code that loads pays nothing. */
  public static String ofCode(int status, Pointer image) {
    prepare();
    try {
      return ofCodeNative(status, image, null);
    } catch (IllegalArgumentException refused) {
      return refused.getMessage();
    }
  }

  /** Has the compiler leave its errors in these options. */
  public static void addErrorLog(JITOptions options) {
    options.putBytes(CUjit_option.CU_JIT_ERROR_LOG_BUFFER, new byte[LOG_BYTES]);
    options.putInt(CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
  }

  private static void prepare() {
    Support.load("JCudaDriver");
    VirtualThread.enter();
  }

  private static native String ofCodeNative(int status, Pointer image, JITOptions options);

  private static native String ofFileNative(int status, String path, JITOptions options);
}
