package jcuda.rs.check;

import jcuda.driver.JCudaDriver;
import jcuda.nvptxcompiler.JNvPTXCompiler;
import jcuda.nvrtc.JNvrtc;
import jcuda.rs.Natives;
import jcuda.rs.check.Finding.Status;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaError;

/** Checks NVIDIA's libraries, and whether their versions go together. */
final class CudaCheck {
  /** Versions are kept as CUDA gives them: 12060 is 12.6. */
  private static final int MAJOR = 1000;

  private static final int MINOR = 10;
  private static final int OLDEST_DRIVER = 12 * MAJOR;

  private final Report report;
  private int driverVersion;
  private boolean hasNvrtc;

  CudaCheck(Report report) {
    this.report = report;
  }

  void run() {
    boolean hasDriver = report.add("driver", driver());
    boolean hasGpu = report.add("gpus", hasDriver ? GpuCheck.run() : Finding.skipped("no driver"));
    report.add("runtime", runtime(hasGpu));
    report.add("nvrtc", nvrtc());
    report.add("nvptx", ptxCompiler());
    report.add("kernel", hasGpu ? KernelCheck.run(hasNvrtc) : Finding.skipped("no GPU"));
  }

  private Finding driver() {
    int[] version = {0};
    try {
      CallFailed.check("cuDriverGetVersion", JCudaDriver.cuDriverGetVersion(version));
    } catch (UnsatisfiedLinkError error) {
      return Finding.unloadable(Status.FAILED, "no-driver", error);
    } catch (CallFailed failure) {
      return failure.diagnosis().with("path", Natives.DRIVER.cudaLibrary().orElse(null));
    }
    driverVersion = version[0];
    Finding finding = found(Natives.DRIVER, driverVersion);
    if (driverVersion < OLDEST_DRIVER) {
      String fix = "update the driver to one for CUDA 12 or later (release 525)";
      finding = Finding.failed("driver-too-old", finding.detail + " is too old", fix);
    }
    return withFacts(finding, Natives.DRIVER, driverVersion);
  }

  private Finding runtime(boolean hasGpu) {
    int[] version = {0};
    int status;
    try {
      status = JCuda.cudaRuntimeGetVersion(version);
    } catch (UnsatisfiedLinkError error) {
      return Finding.unloadable(Status.FAILED, "no-runtime", error);
    }
    if (status == cudaError.cudaSuccess && hasGpu) {
      status = JCuda.cudaGetDeviceCount(new int[1]);
    }
    Finding finding = found(Natives.RUNTIME, version[0]);
    // A runtime works on any driver of its own major version.
    boolean tooNew = driverVersion > 0 && version[0] / MAJOR > driverVersion / MAJOR;
    if (tooNew || status == cudaError.cudaErrorInsufficientDriver) {
      String fix = "update the driver, or set JCUDA_RUNTIME_LIBRARY to a runtime that it supports";
      finding = Finding.failed("driver-too-old", newerThanDriver(finding), fix);
    } else if (status != cudaError.cudaSuccess) {
      String detail = finding.detail + " gave " + cudaError.stringFor(status);
      finding = Finding.failed("cuda-error", detail, "see whether nvidia-smi works");
    }
    return withFacts(finding, Natives.RUNTIME, version[0]);
  }

  /** Only a warning, since a program that brings its own PTX or cubins needs no NVRTC. */
  private Finding nvrtc() {
    int[] major = {0};
    int[] minor = {0};
    try {
      JNvrtc.nvrtcVersion(major, minor);
    } catch (UnsatisfiedLinkError error) {
      return Finding.unloadable(Status.WARNING, "no-nvrtc", error);
    }
    hasNvrtc = true;
    int version = major[0] * MAJOR + minor[0] * MINOR;
    Finding finding = found(Natives.NVRTC, version);
    if (driverVersion > 0 && version > driverVersion) {
      String detail = newerThanDriver(finding) + ", which may refuse its PTX";
      String fix =
          "update the driver, set JCUDA_NVRTC_LIBRARY to an older NVRTC, or compile to a cubin";
      finding = Finding.warning("driver-too-old", detail, fix);
    }
    return withFacts(finding, Natives.NVRTC, version);
  }

  private static Finding ptxCompiler() {
    int[] major = {0};
    int[] minor = {0};
    try {
      JNvPTXCompiler.nvPTXCompilerGetVersion(major, minor);
    } catch (UnsatisfiedLinkError | UnsupportedOperationException absent) {
      return Finding.unloadable(Status.WARNING, "no-nvptx", absent);
    }
    String version = major[0] + "." + minor[0];
    return Finding.ok("CUDA " + version + ", built in").with("version", version);
  }

  private String newerThanDriver(Finding found) {
    return found.detail + " is newer than the driver (CUDA " + spell(driverVersion) + ")";
  }

  private static Finding found(Natives natives, int version) {
    return Finding.ok("CUDA " + spell(version) + " from " + natives.cudaLibrary().orElse("?"));
  }

  private static Finding withFacts(Finding finding, Natives natives, int version) {
    return finding.with("version", spell(version)).with("path", natives.cudaLibrary().orElse(null));
  }

  private static String spell(int version) {
    return version / MAJOR + "." + version % MAJOR / MINOR;
  }
}
