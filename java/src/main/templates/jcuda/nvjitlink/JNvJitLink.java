package jcuda.nvjitlink;

import jcuda.CudaException;
import jcuda.rs.Natives;
import jcuda.rs.internal.Reasons;

/**
 * nvJitLink, which links cubins, PTX and LTO objects at run time. Each method returns an {@link
 * nvJitLinkResult}. Its natives are those of {@code JNvrtc}, whose log level it shares.
 */
public class JNvJitLink {
  private static boolean exceptionsEnabled;

  static {
    Natives.NVRTC.load();
  }

  private JNvJitLink() {}

  /** With true, a call that fails throws a {@link CudaException}, with the linker's log. */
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
    return Reasons.exception(nvJitLinkResult.stringFor(status), reason);
  }

  private static String logOf(nvJitLinkHandle handle) {
    String[] log = {""};
    nvJitLinkGetErrorLogNative(handle, log);
    return log[0];
  }

  // The build adds the constants, and the methods of each row that has none above.
}
