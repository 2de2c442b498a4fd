package jcuda.rs.check;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import jcuda.CudaException;
import jcuda.nvptxcompiler.JNvPTXCompiler;
import jcuda.nvrtc.JNvrtc;
import jcuda.rs.Natives;
import jcuda.rs.NvrtcHeaders;
import jcuda.rs.check.Finding.Status;

/** Checks that the compilers fit the driver, the GPUs and each other. */
final class CompilerCheck {
  private final int driverVersion;
  private final List<Integer> gpuTargets;
  private int nvrtcVersion;

  CompilerCheck(int driverVersion, List<Integer> gpuTargets) {
    this.driverVersion = driverVersion;
    this.gpuTargets = gpuTargets;
  }

  /** Returns the options with which NVRTC's code may run on the first GPU, or null if none do. */
  String[] run(Report report) {
    boolean fits = report.add("nvrtc", nvrtc());
    report.add("headers", nvrtcVersion > 0 ? headers() : Finding.skipped("no NVRTC"));
    report.add("nvptx", ptxCompiler());
    if (!fits || nvrtcVersion == 0) {
      return null;
    }
    // A driver takes a cubin from a newer NVRTC, but not PTX.
    boolean needsCubin =
        nvrtcVersion > driverVersion
            && !gpuTargets.isEmpty()
            && Arrays.stream(targets()).anyMatch(gpuTargets.get(0)::equals);
    return needsCubin ? new String[] {"-arch=sm_" + gpuTargets.get(0)} : new String[0];
  }

  /** Its absence is a warning, since a program that brings its own PTX or cubins needs none. */
  private Finding nvrtc() {
    int[] major = {0};
    int[] minor = {0};
    try {
      JNvrtc.nvrtcVersion(major, minor);
    } catch (UnsatisfiedLinkError error) {
      return Finding.unloadable(Status.WARNING, "no-nvrtc", error);
    }
    nvrtcVersion = Version.of(major[0], minor[0]);
    Finding finding = fit(Version.found(Natives.NVRTC, nvrtcVersion));
    return Version.withFacts(finding, Natives.NVRTC, nvrtcVersion);
  }

  private Finding fit(Finding found) {
    String newer = Version.newerThanDriver(found, driverVersion);
    String older = "set JCUDA_NVRTC_LIBRARY to an NVRTC no newer than the driver";
    if (driverVersion > 0 && nvrtcVersion / Version.MAJOR > driverVersion / Version.MAJOR) {
      String detail = newer + ", so its PTX is too new to load";
      return Finding.failed("driver-too-old", detail, "update the driver, or " + older);
    }
    int[] targets = targets();
    for (int gpu : gpuTargets) {
      if (Arrays.stream(targets).allMatch(target -> target > gpu)) {
        String detail = found.detail + " no longer compiles for sm_" + gpu;
        String fix = "install an older NVRTC, such as the Python package nvidia-cuda-nvrtc-cu12";
        return Finding.failed("nvrtc-lacks-gpu", detail, fix);
      }
    }
    if (driverVersion > 0 && nvrtcVersion > driverVersion) {
      String detail = newer + ", so its PTX may be too new to load";
      String fix = "update the driver, compile to a cubin as Gpu.compile does, or " + older;
      return Finding.warning("driver-too-old", detail, fix);
    }
    for (int gpu : gpuTargets) {
      if (Arrays.stream(targets).noneMatch(target -> target == gpu)) {
        String detail = found.detail + " does not know sm_" + gpu;
        String fix = "install a newer NVRTC, or compile to PTX for an older target";
        return Finding.warning("nvrtc-lacks-gpu", detail, fix);
      }
    }
    return found;
  }

  private static int[] targets() {
    int[] count = {0};
    JNvrtc.nvrtcGetNumSupportedArchs(count);
    int[] targets = new int[count[0]];
    JNvrtc.nvrtcGetSupportedArchs(targets);
    return targets;
  }

  private static Finding headers() {
    try {
      List<String> paths =
          NvrtcHeaders.folders().stream().map(Path::toString).collect(Collectors.toList());
      return Finding.ok("-I" + String.join(" -I", paths)).with("paths", paths);
    } catch (CudaException absent) {
      return Finding.unloadable(Status.WARNING, "no-headers", absent);
    }
  }

  private Finding ptxCompiler() {
    int[] major = {0};
    int[] minor = {0};
    try {
      JNvPTXCompiler.nvPTXCompilerGetVersion(major, minor);
    } catch (UnsatisfiedLinkError | UnsupportedOperationException absent) {
      return Finding.unloadable(Status.WARNING, "no-nvptx", absent);
    }
    int version = Version.of(major[0], minor[0]);
    Finding finding = Finding.ok("CUDA " + Version.spell(version) + ", built in");
    if (nvrtcVersion > version) {
      finding =
          Finding.warning(
              "nvptx-too-old",
              finding.detail + ", may refuse the PTX of NVRTC " + Version.spell(nvrtcVersion),
              "if you use JNvPTXCompiler, take a cubin from nvrtcGetCUBIN instead, or set"
                  + " JCUDA_NVRTC_LIBRARY to an NVRTC no newer than it");
    }
    return finding.with("version", Version.spell(version));
  }
}
