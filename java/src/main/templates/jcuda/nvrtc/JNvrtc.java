package jcuda.nvrtc;

import jcuda.CudaException;
import jcuda.LogLevel;
import jcuda.rs.internal.Reasons;
import jcuda.rs.internal.Support;

/** NVRTC, which compiles CUDA C++ at run time. Each method returns an {@link nvrtcResult}. */
public class JNvrtc {
  private static boolean exceptionsEnabled;

  static {
    Support.load("JNvrtc");
  }

  private JNvrtc() {}

  /** Sets how much the natives print. */
  public static void setLogLevel(LogLevel logLevel) {
    setLogLevel(logLevel.ordinal());
  }

  private static native void setLogLevel(int logLevel);

  /** With true, a call that fails throws a {@link CudaException}, with the compiler's log. */
  public static void setExceptionsEnabled(boolean enabled) {
    exceptionsEnabled = enabled;
  }

  private static int checkResult(int status) {
    if (status != 0 && exceptionsEnabled) {
      throw failure(status, "");
    }
    return status;
  }

  private static CudaException failure(int status, String reason) {
    return Reasons.exception(nvrtcResult.stringFor(status), reason);
  }

  private static String logOf(nvrtcProgram program) {
    String[] log = {""};
    nvrtcGetProgramLogNative(program, log);
    return log[0];
  }

  // The build adds the constants, and the methods of each row that has none above.
}
