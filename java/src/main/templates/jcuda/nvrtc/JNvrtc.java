package jcuda.nvrtc;

import jcuda.LogLevel;
import jcuda.rs.internal.Support;

/** NVRTC, which compiles CUDA C++ at run time. Each method returns an {@link nvrtcResult}. */
public class JNvrtc {
  static {
    Support.load("JNvrtc");
  }

  private JNvrtc() {}

  /** Sets how much the natives print. */
  public static void setLogLevel(LogLevel logLevel) {
    setLogLevel(logLevel.ordinal());
  }

  private static native void setLogLevel(int logLevel);

  private static String logOf(nvrtcProgram program) {
    String[] log = {""};
    nvrtcGetProgramLogNative(program, log);
    return log[0];
  }

  // The build adds the constants, the exceptions, and the methods of each row that has none above.
}
