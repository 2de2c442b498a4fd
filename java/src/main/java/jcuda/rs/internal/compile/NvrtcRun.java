package jcuda.rs.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.nvrtc.nvrtcResult.NVRTC_SUCCESS;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcAddNameExpression;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcCompileProgram;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcCreateProgram;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcDestroyProgram;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcGetCUBIN;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcGetCUBINSize;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcGetLoweredName;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcGetNumSupportedArchs;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcGetPTX;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcGetProgramLog;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcGetSupportedArchs;
import static jcuda.rs.internal.calls.Nvrtc.nvrtcVersion;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.nvrtc.nvrtcProgram;
import jcuda.nvrtc.nvrtcResult;
import jcuda.rs.internal.loader.Library;

/** One run of NVRTC. */
final class NvrtcRun {
  /**
   * NVRTC searches its source's folder, and a plain name would make that the working folder. The
   * natives know this name, and keep such a run's log to themselves in debug mode.
   */
  static final String FILE_IN_NO_FOLDER = "/dev/null/jcuda.cu";

  /** Null if it has failed. */
  final byte[] code;

  /** One for each name expression. */
  final List<String> symbols = new ArrayList<>();

  final String log;

  NvrtcRun(
      String text, Map<String, String> headers, List<String> options, List<String> expressions) {
    nvrtcProgram program = new nvrtcProgram();
    String[] texts = headers.values().toArray(new String[0]);
    String[] names = headers.keySet().toArray(new String[0]);
    check(nvrtcCreateProgram(program, text, FILE_IN_NO_FOLDER, texts.length, texts, names));
    try {
      expressions.forEach(expression -> check(nvrtcAddNameExpression(program, expression)));
      int status = nvrtcCompileProgram(program, options.size(), options.toArray(new String[0]));
      code = status == NVRTC_SUCCESS ? codeOf(program) : null;
      String[] answer = {""};
      for (int i = 0; code != null && i < expressions.size(); i++) {
        check(nvrtcGetLoweredName(program, expressions.get(i), answer));
        symbols.add(answer[0]);
      }
      check(nvrtcGetProgramLog(program, answer));
      log = answer[0].trim();
    } finally {
      nvrtcDestroyProgram(program);
    }
  }

  private static byte[] codeOf(nvrtcProgram program) {
    long[] size = {0};
    check(nvrtcGetCUBINSize(program, size));
    if (size[0] == 0) {
      String[] ptx = {""};
      check(nvrtcGetPTX(program, ptx));
      return ptx[0].getBytes(UTF_8);
    }
    byte[] cubin = new byte[Math.toIntExact(size[0])];
    check(nvrtcGetCUBIN(program, cubin));
    return cubin;
  }

  /** As the driver gives its own: 13030 for 13.3. */
  static int version() {
    int[] major = {0};
    int[] minor = {0};
    check(nvrtcVersion(major, minor));
    return major[0] * 1000 + minor[0] * 10;
  }

  static String spelledVersion() {
    return version() / 1000 + "." + version() % 1000 / 10;
  }

  /** Loads NVRTC, and returns its file. */
  static File file() {
    version();
    return new File(
            Library.of("nvrtc")
                .published("library")
                .orElseThrow(
                    () -> new CudaException("Only the natives of jcuda-rs say where NVRTC is")))
        .getAbsoluteFile();
  }

  /** The newest architecture that it knows and the GPU runs, or else the GPU's own. */
  static int nearestArchitecture(int capability) {
    int[] count = {0};
    check(nvrtcGetNumSupportedArchs(count));
    int[] known = new int[count[0]];
    check(nvrtcGetSupportedArchs(known));
    return IntStream.of(known).filter(each -> each <= capability).max().orElse(capability);
  }

  private static void check(int status) {
    if (status != NVRTC_SUCCESS) {
      throw new CudaException(status, nvrtcResult.stringFor(status));
    }
  }
}
