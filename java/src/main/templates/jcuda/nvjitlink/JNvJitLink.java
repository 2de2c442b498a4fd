package jcuda.nvjitlink;

import jcuda.rs.Natives;

/**
 * nvJitLink, which links cubins, PTX and LTO objects at run time. Each method returns an {@link
 * nvJitLinkResult}. Its natives are those of {@code JNvrtc}, whose log level it shares.
 */
public class JNvJitLink {
  static {
    Natives.NVRTC.load();
  }

  private JNvJitLink() {}

  private static String logOf(nvJitLinkHandle handle) {
    String[] log = {""};
    nvJitLinkGetErrorLogNative(handle, log);
    return log[0];
  }

  // The build adds the constants, the exceptions, and the methods of each row that has none above.
}
