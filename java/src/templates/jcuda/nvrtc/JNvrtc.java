package jcuda.nvrtc;

import jcuda.rs.internal.calls.Nvrtc;

/** NVRTC, which compiles CUDA C++ at run time. Each method returns an {@link nvrtcResult}. */
public class JNvrtc {
  private static String logOf(nvrtcProgram program) {
    String[] log = {""};
    Nvrtc.nvrtcGetProgramLog(program, log);
    return log[0];
  }

  // The generator adds its members here.
}
