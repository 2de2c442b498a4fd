package jcudars.doubles;

import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.ok;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcudars.harness.Backend;
import jcudars.harness.Kernels;

/** Kernels that the test driver has built in, and that a GPU compiles from this source. */
public final class PortableKernels {
  private static final int BLOCK = 256;
  private static final String SOURCE =
      """
      extern "C" __global__ void increment(int n, int* values, int amount) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) values[i] += amount;
      }
      extern "C" __global__ void fault() { *(volatile int*)8 = 1; }
      """;

  private final CUfunction increment;
  private final CUfunction fault;

  /** Loads them into the current context. */
  public PortableKernels() {
    CUmodule module = new CUmodule();
    ok(cuModuleLoadData(module, Backend.current() == GPU ? Kernels.ptx(SOURCE) : ".version 8.0"));
    increment = Kernels.function(module, "increment");
    fault = Kernels.function(module, "fault");
  }

  public int increment(CUdeviceptr values, int count, int amount, CUstream stream) {
    Pointer parameters =
        Pointer.to(
            Pointer.to(new int[] {count}), Pointer.to(values), Pointer.to(new int[] {amount}));
    return cuLaunchKernel(
        increment, count / BLOCK + 1, 1, 1, BLOCK, 1, 1, 0, stream, parameters, null);
  }

  /** Leaves the context with an error that lasts. */
  public void fault(CUstream stream) {
    ok(cuLaunchKernel(fault, 1, 1, 1, 1, 1, 1, 0, stream, null, null));
  }
}
