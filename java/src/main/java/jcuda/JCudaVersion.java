package jcuda;

import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * JCuda's version, and whether it can be used. In jcuda-rs.jar it takes the place of the published
 * class of this name, which takes any answer of the driver for a yes.
 */
public class JCudaVersion {
  private JCudaVersion() {}

  /** Returns the version of JCuda's API, which is part of each library's name. */
  public static String get() {
    return "12.6.0";
  }

  /** Returns whether the natives load, and the driver starts and sees a GPU. */
  public static boolean isAvailable() {
    try {
      return JCudaDriver.cuInit(0) == CUresult.CUDA_SUCCESS;
    } catch (LinkageError | RuntimeException unavailable) {
      return false;
    }
  }
}
