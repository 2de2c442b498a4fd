package jcuda.rs.check;

import jcuda.driver.CUresult;

/** A driver call that failed, and what the user can do about it. */
final class CallFailed extends Exception {
  private static final long serialVersionUID = 1;

  final int code;

  private CallFailed(String call, int code) {
    super(call + " gave " + CUresult.stringFor(code) + " (" + code + ")");
    this.code = code;
  }

  static void check(String call, int code) throws CallFailed {
    if (code != CUresult.CUDA_SUCCESS) {
      throw new CallFailed(call, code);
    }
  }

  Finding diagnosis() {
    switch (code) {
      case CUresult.CUDA_ERROR_NO_DEVICE:
        return failed(
            "no-gpu",
            "the driver sees no GPU",
            "see whether nvidia-smi lists one; start a container with --gpus all");
      case CUresult.CUDA_ERROR_STUB_LIBRARY:
        return failed(
            "stub-driver",
            "the library is a toolkit's stub, not the driver",
            "take the toolkit's stubs folder off the library path, and install NVIDIA's driver");
      case CUresult.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      case CUresult.CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return failed(
            "driver-mismatch",
            "the driver's library does not match its kernel module",
            "reboot after a driver update; take any cuda-compat folder off the library path");
      case CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return failed(
            "driver-too-old",
            "the driver is too old for this PTX",
            "update the driver, or set JCUDA_NVRTC_LIBRARY to an NVRTC no newer than it");
      case CUresult.CUDA_ERROR_DEVICE_UNAVAILABLE:
      case CUresult.CUDA_ERROR_OUT_OF_MEMORY:
        return failed(
            "gpu-busy",
            "the GPU is taken or full",
            "see what uses it with nvidia-smi, or choose another with CUDA_VISIBLE_DEVICES");
      default:
        return failed("cuda-error", "CUDA failed", "see whether nvidia-smi works");
    }
  }

  private Finding failed(String cause, String meaning, String fix) {
    return Finding.failed(cause, meaning + ": " + getMessage(), fix).with("code", code);
  }
}
