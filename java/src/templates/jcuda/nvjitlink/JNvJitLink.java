package jcuda.nvjitlink;

import jcuda.rs.internal.calls.NvJitLink;

/**
 * nvJitLink, which links cubins, PTX and LTO objects at run time. Each method returns an {@link
 * nvJitLinkResult}.
 */
public class JNvJitLink {
  private static String logOf(nvJitLinkHandle handle) {
    String[] log = {""};
    NvJitLink.nvJitLinkGetErrorLog(handle, log);
    return log[0];
  }

  // The generator adds its members here.
}
