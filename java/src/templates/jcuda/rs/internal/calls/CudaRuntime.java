package jcuda.rs.internal.calls;

import jcuda.driver.CUdevice;

/** The calls of {@code JCuda}, with plain statuses. */
@SuppressWarnings("deprecation")
public final class CudaRuntime {
  public static int cudaSetDevice(int device) {
    if (device != 0) {
      VirtualThread.isAnotherDeviceChosen = true;
    }
    return cudaSetDeviceDirectly(device);
  }

  public static int cudaDeviceReset() {
    return ContextLife.resetting(deviceInUse(), CudaRuntime::cudaDeviceResetDirectly);
  }

  public static int cudaThreadExit() {
    return ContextLife.resetting(deviceInUse(), CudaRuntime::cudaThreadExitDirectly);
  }

  /** Returns null if nothing depends on it. */
  private static CUdevice deviceInUse() {
    int[] ordinal = {0};
    CUdevice device = new CUdevice();
    boolean isKnown =
        ContextLife.isAnyKnown()
            && cudaGetDevice(ordinal) == 0
            && Driver.cuDeviceGet(device, ordinal[0]) == 0;
    return isKnown ? device : null;
  }

  // The generator adds its members here.
}
