package jcuda.rs.internal;

import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.IntFunction;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import jcuda.driver.JITOptions;

/**
 * Finds out why a call has failed, for its exception. Each reason is empty if there is none. The
 * runtime gives these failures the same numbers as the driver.
 */
public final class Reasons {
  private static final int LOG_BYTES = 16 * 1024;
  private static final long LARGEST_FILE = 64L << 20;

  private Reasons() {}

  /** Returns an exception with the name of the status, and then the reason. */
  public static CudaException exception(String status, String reason) {
    String text = reason == null ? "" : reason.trim();
    return new CudaException(
        text.isEmpty() ? status : status + (text.contains("\n") ? ":\n" : ": ") + text);
  }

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
    File file = new File(path);
    if (status == CUresult.CUDA_ERROR_FILE_NOT_FOUND) {
      return file.getAbsolutePath();
    }
    try {
      boolean isWorthReading = isAboutCode(status) && file.isFile() && file.length() < LARGEST_FILE;
      return isWorthReading ? ofCode(status, Files.readAllBytes(file.toPath())) : "";
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** For code that would not load. */
  public static String ofCode(int status, byte[] image) {
    return ofCode(status, Pointer.to(image));
  }

  /** For code that would not load. It is loaded again, so that code that loads pays nothing. */
  public static String ofCode(int status, Pointer image) {
    if (!isAboutCode(status)) {
      return "";
    }
    JITOptions options = new JITOptions();
    addErrorLog(options);
    CUmodule module = new CUmodule();
    try {
      if (JCudaDriver.cuModuleLoadDataJIT(module, image, options) == CUresult.CUDA_SUCCESS) {
        JCudaDriver.cuModuleUnload(module);
      }
    } catch (IllegalArgumentException refused) {
      return refused.getMessage();
    }
    return options.getString(CU_JIT_ERROR_LOG_BUFFER);
  }

  /** Has the compiler leave its errors in these options. */
  public static void addErrorLog(JITOptions options) {
    options.putBytes(CU_JIT_ERROR_LOG_BUFFER, new byte[LOG_BYTES]);
    options.putInt(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
  }

  private static boolean isAboutCode(int status) {
    return status == CUresult.CUDA_ERROR_INVALID_PTX
        || status == CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION
        || status == CUresult.CUDA_ERROR_INVALID_IMAGE
        || status == CUresult.CUDA_ERROR_INVALID_SOURCE
        || status == CUresult.CUDA_ERROR_NO_BINARY_FOR_GPU;
  }
}
