package jcuda.nvml;

/** The statuses of C's {@code nvmlReturn_t} that the calls of {@link JNvml} give. */
public final class nvmlReturn {
  public static final int NVML_SUCCESS = 0;
  public static final int NVML_ERROR_UNINITIALIZED = 1;
  public static final int NVML_ERROR_INVALID_ARGUMENT = 2;
  public static final int NVML_ERROR_NOT_SUPPORTED = 3;
  public static final int NVML_ERROR_NO_PERMISSION = 4;
  public static final int NVML_ERROR_NOT_FOUND = 6;
  public static final int NVML_ERROR_DRIVER_NOT_LOADED = 9;
  public static final int NVML_ERROR_GPU_IS_LOST = 15;

  private nvmlReturn() {}

  /** Returns the constant's name. */
  public static String stringFor(int value) {
    switch (value) {
      case NVML_SUCCESS:
        return "NVML_SUCCESS";
      case NVML_ERROR_UNINITIALIZED:
        return "NVML_ERROR_UNINITIALIZED";
      case NVML_ERROR_INVALID_ARGUMENT:
        return "NVML_ERROR_INVALID_ARGUMENT";
      case NVML_ERROR_NOT_SUPPORTED:
        return "NVML_ERROR_NOT_SUPPORTED";
      case NVML_ERROR_NO_PERMISSION:
        return "NVML_ERROR_NO_PERMISSION";
      case NVML_ERROR_NOT_FOUND:
        return "NVML_ERROR_NOT_FOUND";
      case NVML_ERROR_DRIVER_NOT_LOADED:
        return "NVML_ERROR_DRIVER_NOT_LOADED";
      case NVML_ERROR_GPU_IS_LOST:
        return "NVML_ERROR_GPU_IS_LOST";
      default:
        return "NVML's status " + value;
    }
  }
}
