package jcuda.rs.check;

import jcuda.driver.JCudaDriver;
import jcuda.rs.Natives;
import jcuda.rs.check.Finding.Status;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaError;

/** Checks the driver and the runtime, and then all that stands on them. */
final class CudaCheck {
  private static final int OLDEST_DRIVER = 12 * Version.MAJOR;

  private final Report report;
  private int driverVersion;

  CudaCheck(Report report) {
    this.report = report;
  }

  void run() {
    boolean hasDriver = report.add("driver", driver());
    GpuCheck gpus = new GpuCheck();
    boolean hasGpu = report.add("gpus", hasDriver ? gpus.run() : Finding.skipped("no driver"));
    report.add("runtime", runtime(hasGpu));
    String[] options = new CompilerCheck(driverVersion, gpus.targets()).run(report);
    report.add("kernel", hasGpu ? KernelCheck.run(options) : Finding.skipped("no GPU"));
    new MathsCheck(driverVersion).run(report);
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
    Finding finding = Version.found(Natives.DRIVER, driverVersion);
    if (driverVersion < OLDEST_DRIVER) {
      String fix = "update the driver to one for CUDA 12 or later (release 525)";
      finding = Finding.failed("driver-too-old", finding.detail + " is too old", fix);
    }
    return Version.withFacts(finding, Natives.DRIVER, driverVersion);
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
    Finding finding = Version.found(Natives.RUNTIME, version[0]);
    // A runtime works on any driver of its own major version.
    boolean tooNew =
        driverVersion > 0 && version[0] / Version.MAJOR > driverVersion / Version.MAJOR;
    if (tooNew || status == cudaError.cudaErrorInsufficientDriver) {
      String fix = "update the driver, or set JCUDA_RUNTIME_LIBRARY to a runtime that it supports";
      finding =
          Finding.failed("driver-too-old", Version.newerThanDriver(finding, driverVersion), fix);
    } else if (status != cudaError.cudaSuccess) {
      String detail = finding.detail + " gave " + cudaError.stringFor(status);
      finding = Finding.failed("cuda-error", detail, "see whether nvidia-smi works");
    }
    return Version.withFacts(finding, Natives.RUNTIME, version[0]);
  }
}
