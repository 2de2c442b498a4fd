package example;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetPTX;

import java.nio.charset.StandardCharsets;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;

/** Adds two vectors on the GPU. It is plain JCuda: nothing here knows which natives it runs on. */
public final class VectorAdd {
  private static final int LENGTH = 1_000_000;
  private static final int BLOCK_SIZE = 256;
  private static final long BYTES = (long) LENGTH * Sizeof.FLOAT;

  private static final String KERNEL =
      String.join(
          "\n",
          "extern \"C\" __global__ void add(int n, const float *a, const float *b, float *sum) {",
          "  int i = blockIdx.x * blockDim.x + threadIdx.x;",
          "  if (i < n) sum[i] = a[i] + b[i];",
          "}");

  private VectorAdd() {}

  public static void main(String[] args) {
    JNvrtc.setExceptionsEnabled(true);
    JCudaDriver.setExceptionsEnabled(true);

    String ptx = compile();
    System.out.println("Compiled the kernel to " + ptx.length() + " bytes of PTX.");

    CUdevice device = new CUdevice();
    try {
      cuInit(0);
      cuDeviceGet(device, 0);
    } catch (UnsatisfiedLinkError | CudaException noGpu) {
      System.out.println("Not launched, as no GPU can be used: " + noGpu.getMessage());
      return;
    }
    CUcontext context = new CUcontext();
    cuDevicePrimaryCtxRetain(context, device);
    cuCtxSetCurrent(context);

    float[] a = new float[LENGTH];
    float[] b = new float[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      a[i] = i;
      b[i] = 2 * i + 1;
    }
    float[] sum = add(ptx, a, b);
    cuDevicePrimaryCtxRelease(device);

    for (int i = 0; i < LENGTH; i++) {
      if (sum[i] != a[i] + b[i]) {
        throw new IllegalStateException("Sum " + i + " is " + sum[i] + ", not " + (a[i] + b[i]));
      }
    }
    System.out.println("All " + LENGTH + " sums from " + nameOf(device) + " are right.");
  }

  private static String compile() {
    nvrtcProgram program = new nvrtcProgram();
    nvrtcCreateProgram(program, KERNEL, "add.cu", 0, null, null);
    nvrtcCompileProgram(program, 0, null);
    String[] ptx = new String[1];
    nvrtcGetPTX(program, ptx);
    nvrtcDestroyProgram(program);
    return ptx[0];
  }

  private static float[] add(String ptx, float[] a, float[] b) {
    CUmodule module = new CUmodule();
    cuModuleLoadData(module, ptx);
    CUfunction function = new CUfunction();
    cuModuleGetFunction(function, module, "add");

    CUdeviceptr deviceA = upload(a);
    CUdeviceptr deviceB = upload(b);
    CUdeviceptr deviceSum = new CUdeviceptr();
    cuMemAlloc(deviceSum, BYTES);

    Pointer parameters =
        Pointer.to(
            Pointer.to(new int[] {LENGTH}),
            Pointer.to(deviceA),
            Pointer.to(deviceB),
            Pointer.to(deviceSum));
    int blocks = (LENGTH + BLOCK_SIZE - 1) / BLOCK_SIZE;
    cuLaunchKernel(function, blocks, 1, 1, BLOCK_SIZE, 1, 1, 0, null, parameters, null);

    float[] sum = new float[LENGTH];
    cuMemcpyDtoH(Pointer.to(sum), deviceSum, BYTES);
    cuMemFree(deviceA);
    cuMemFree(deviceB);
    cuMemFree(deviceSum);
    cuModuleUnload(module);
    return sum;
  }

  private static CUdeviceptr upload(float[] values) {
    CUdeviceptr memory = new CUdeviceptr();
    cuMemAlloc(memory, BYTES);
    cuMemcpyHtoD(memory, Pointer.to(values), BYTES);
    return memory;
  }

  private static String nameOf(CUdevice device) {
    byte[] name = new byte[256];
    cuDeviceGetName(name, name.length, device);
    return new String(name, StandardCharsets.UTF_8).split("\0", -1)[0];
  }
}
