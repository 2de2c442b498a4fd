package jcuda.rs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.nvrtc.JNvrtc.nvrtcAddNameExpression;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetCUBIN;
import static jcuda.nvrtc.JNvrtc.nvrtcGetCUBINSize;
import static jcuda.nvrtc.JNvrtc.nvrtcGetLoweredName;
import static jcuda.nvrtc.JNvrtc.nvrtcGetNumSupportedArchs;
import static jcuda.nvrtc.JNvrtc.nvrtcGetPTX;
import static jcuda.nvrtc.JNvrtc.nvrtcGetProgramLog;
import static jcuda.nvrtc.JNvrtc.nvrtcGetSupportedArchs;
import static jcuda.nvrtc.JNvrtc.nvrtcVersion;
import static jcuda.nvrtc.nvrtcResult.NVRTC_SUCCESS;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.CudaException;
import jcuda.nvrtc.nvrtcProgram;
import jcuda.nvrtc.nvrtcResult;

/** Compiles a source for one GPU with NVRTC. */
final class Compiler {
  /** NVRTC's name for the file in which it looks the kernels up. */
  private static final String LOOKUP_FILE = "__nv_name_map";

  /** NVRTC searches its source's folder. A plain name would make that the working folder. */
  private static final String FILE_IN_NO_FOLDER = "/dev/null/source.cu";

  private final Source source;
  private final List<String> names;
  private final nvrtcProgram program = new nvrtcProgram();
  private final List<String> options = new ArrayList<>();

  /** The files that a cache entry is valid with. */
  private final List<File> tools = new ArrayList<>();

  private String headerAdvice = "";

  private Compiler(Source source, List<String> names) {
    this.source = source;
    this.names = names;
  }

  /** A hit does not even load NVRTC. */
  static Compiled cachedOrNew(Source source, List<String> names, int capability) {
    KernelCache cache = KernelCache.entryFor(source, names, capability);
    Compiled compiled = cache == null ? null : cache.read();
    if (compiled == null) {
      Compiler compiler = new Compiler(source, names);
      try {
        compiled = compiler.compile(capability);
      } catch (UnsatisfiedLinkError noCompiler) {
        throw new CudaException(noCompiler.getMessage(), noCompiler);
      }
      if (cache != null) {
        cache.write(compiled, compiler.tools);
      }
    }
    return compiled;
  }

  private Compiled compile(int capability) {
    chooseOptions(capability);
    String quoted = source.name.replaceAll("[\\\\\"]", "\\\\$0").replaceAll("\\R", " ");
    String text =
        "#line 1 \""
            + quoted
            + "\"\n"
            + source.text
            + "\n\ntemplate <class F> __global__ void "
            + Mangling.PROBE
            + "() {}\n";
    String[] headers = source.headers.values().toArray(new String[0]);
    String[] headerNames = source.headers.keySet().toArray(new String[0]);
    check(
        nvrtcCreateProgram(program, text, FILE_IN_NO_FOLDER, headers.length, headers, headerNames));
    try {
      List<String> probes = new ArrayList<>();
      for (String name : names) {
        probes.add(Mangling.PROBE + "<decltype(" + name + ")>");
        check(nvrtcAddNameExpression(program, name));
        check(nvrtcAddNameExpression(program, probes.get(probes.size() - 1)));
      }
      try {
        check(nvrtcCompileProgram(program, options.size(), options.toArray(new String[0])));
      } catch (CudaException failure) {
        throw explained();
      }
      return new Compiled(code(), lowered(names), lowered(probes), log());
    } finally {
      nvrtcDestroyProgram(program);
    }
  }

  private void chooseOptions(int capability) {
    tools.add(NvidiaLibraries.open("nvrtc").toFile().getAbsoluteFile());
    if (source.options.stream()
        .noneMatch(option -> option.trim().matches("(-arch|--gpu-architecture).*"))) {
      options.add(architectureFor(capability));
    }
    options.addAll(source.options);
    try {
      if (!source.includes().isEmpty() || !source.isCacheable()) {
        for (Path folder : NvrtcHeaders.folders()) {
          options.add("-I" + folder);
          tools.add(folder.toFile());
        }
      }
    } catch (CudaException noHeaders) {
      headerAdvice = "\n" + noHeaders.getMessage();
    }
  }

  /**
   * A driver takes a cubin from a newer NVRTC, but not PTX. So PTX is for a GPU that is too new.
   */
  private static String architectureFor(int capability) {
    int[] count = {0};
    check(nvrtcGetNumSupportedArchs(count));
    int[] known = new int[count[0]];
    check(nvrtcGetSupportedArchs(known));
    int nearest = IntStream.of(known).filter(each -> each <= capability).max().orElse(capability);
    return (nearest == capability ? "-arch=sm_" : "-arch=compute_") + nearest;
  }

  private byte[] code() {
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

  private List<String> lowered(List<String> expressions) {
    List<String> symbols = new ArrayList<>();
    String[] symbol = {""};
    for (String expression : expressions) {
      check(nvrtcGetLoweredName(program, expression, symbol));
      symbols.add(symbol[0]);
    }
    return symbols;
  }

  private String log() {
    String[] log = {""};
    check(nvrtcGetProgramLog(program, log));
    return log[0].trim();
  }

  private CompileException explained() {
    String log = log();
    int[] major = {0};
    int[] minor = {0};
    check(nvrtcVersion(major, minor));
    String firstError =
        Stream.of(log.split("\n")).filter(line -> line.contains("error")).findFirst().orElse("");
    String heading =
        source.name
            + " does not compile:\n"
            + log
            + (log.contains("open source file") ? headerAdvice : "");
    if (firstError.startsWith(LOOKUP_FILE)) {
      heading =
          source.name
              + " has no single kernel named "
              + String.join(" and ", names)
              + "; a template needs its arguments, as in scale<float>, and an overloaded kernel"
              + " another name: "
              + firstError.substring(firstError.indexOf("error"));
    }
    return new CompileException(
        heading + "\nNVRTC " + major[0] + "." + minor[0] + " with " + String.join(" ", options),
        log);
  }

  private static void check(int status) {
    if (status != NVRTC_SUCCESS) {
      throw new CudaException(nvrtcResult.stringFor(status));
    }
  }
}
