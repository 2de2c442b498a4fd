package jcudars.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataEx;
import static jcuda.runtime.JCuda.cudaDeviceScheduleBlockingSync;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaGetDeviceProperties;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemGetInfo;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcuda.runtime.JCuda.cudaSetDeviceFlags;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.onOwnThreads;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Kernels.ptx;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import jcuda.runtime.cudaDeviceProp;

/**
 * The pattern of Apache SystemDS: only the runtime makes a context, the driver loads and launches
 * in it, pointers are of the program's own subclass, and each thread selects its device.
 */
class MixedApisTest extends RuntimeGpu {
  private static final int VALUES = 1 << 18;

  private static final class MatrixPointer extends Pointer {}

  @OnBothRuntimes
  void driverLaunchesInTheRuntimesContext() {
    JCudaDriver.setExceptionsEnabled(true);
    cuInit(0);
    cudaSetDevice(0);
    cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
    long[] free = new long[1];
    cudaDeviceProp device = filled(new cudaDeviceProp(), p -> cudaGetDeviceProperties(p, 0));
    assertEquals(device.totalGlobalMem, longOf(total -> cudaMemGetInfo(free, total)));

    Pointer image = Pointer.to((ptx(ADD) + "\0").getBytes(UTF_8));
    CUfunction add =
        kernelOf(
            filled(
                new CUmodule(),
                m -> cuModuleLoadDataEx(m, image, 0, new int[0], Pointer.to(new int[0]))));
    onOwnThreads(Stream.of(1, 2, 3, 4).<Runnable>map(amount -> () -> work(add, amount)).toList());
  }

  private static void work(CUfunction add, int amount) {
    cudaSetDevice(0);
    Pointer matrix = filled(new MatrixPointer(), p -> cudaMalloc(p, 4L * VALUES));
    cudaMemcpy(matrix, Pointer.to(ramp(VALUES)), 4L * VALUES, TO_DEVICE);
    Pointer parameters = Pointer.to(Pointer.to(matrix), scalar(amount));
    cuLaunchKernel(add, VALUES / 256, 1, 1, 256, 1, 1, 0, null, parameters, null);
    cudaDeviceSynchronize();
    assertArrayEquals(ramp(amount, VALUES), onHost(matrix, VALUES));
    cudaFree(matrix);
  }
}
