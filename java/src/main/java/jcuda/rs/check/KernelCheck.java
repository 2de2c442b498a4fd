package jcuda.rs.check;

import static jcuda.rs.check.CallFailed.check;

import java.util.Arrays;
import java.util.Scanner;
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
import jcuda.nvrtc.nvrtcResult;

/** Runs a kernel on the first GPU, and checks its answer. */
final class KernelCheck {
  private static final int BLOCKS = 4;
  private static final int THREADS = 256;
  private static final int LENGTH = BLOCKS * THREADS;
  private static final long BYTES = (long) LENGTH * Sizeof.FLOAT;

  private KernelCheck() {}

  static Finding run(boolean hasNvrtc) {
    String origin = hasNvrtc ? "compiled by NVRTC" : "from the PTX in this jar";
    float[] values = new float[LENGTH];
    float[] expected = new float[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      values[i] = i + 1;
      expected[i] = 2 * values[i];
    }
    try {
      String ptx = hasNvrtc ? compile(resource("add.cu")) : resource("add.ptx");
      if (!Arrays.equals(expected, doubleOnFirstGpu(ptx, values))) {
        String fix = "look for hardware errors with nvidia-smi -q, or else report this as a bug";
        return Finding.failed("wrong-result", origin + ", it gave wrong sums on GPU 0", fix);
      }
      return Finding.ok(origin + ", it gave " + LENGTH + " right sums on GPU 0")
          .with("source", hasNvrtc ? "nvrtc" : "embedded");
    } catch (CallFailed failure) {
      return failure.diagnosis();
    } catch (CudaException failure) {
      String fix = "install NVRTC again, with its nvrtc-builtins library beside it";
      return Finding.failed("nvrtc-broken", failure.getMessage(), fix);
    }
  }

  private static String resource(String name) {
    try (Scanner text = new Scanner(KernelCheck.class.getResourceAsStream(name), "UTF-8")) {
      return text.useDelimiter("\\A").next();
    }
  }

  private static String compile(String source) {
    nvrtcProgram program = new nvrtcProgram();
    JNvrtc.nvrtcCreateProgram(program, source, "add.cu", 0, null, null);
    try {
      String[] text = {""};
      int status = JNvrtc.nvrtcCompileProgram(program, 0, null);
      if (status != nvrtcResult.NVRTC_SUCCESS) {
        JNvrtc.nvrtcGetProgramLog(program, text);
        throw new CudaException("NVRTC gave " + nvrtcResult.stringFor(status) + "\n" + text[0]);
      }
      JNvrtc.nvrtcGetPTX(program, text);
      return text[0];
    } finally {
      JNvrtc.nvrtcDestroyProgram(program);
    }
  }

  private static float[] doubleOnFirstGpu(String ptx, float[] values) throws CallFailed {
    CUdevice device = new CUdevice();
    CUcontext context = new CUcontext();
    check("cuDeviceGet", JCudaDriver.cuDeviceGet(device, 0));
    check("cuCtxCreate", JCudaDriver.cuCtxCreate(context, 0, device));
    try {
      return addToItself(load(ptx), values);
    } finally {
      // The module and the memory go with it.
      JCudaDriver.cuCtxDestroy(context);
    }
  }

  private static CUfunction load(String ptx) throws CallFailed {
    CUmodule module = new CUmodule();
    CUfunction add = new CUfunction();
    check("cuModuleLoadData", JCudaDriver.cuModuleLoadData(module, ptx));
    check("cuModuleGetFunction", JCudaDriver.cuModuleGetFunction(add, module, "add"));
    return add;
  }

  private static float[] addToItself(CUfunction add, float[] values) throws CallFailed {
    CUdeviceptr memory = new CUdeviceptr();
    check("cuMemAlloc", JCudaDriver.cuMemAlloc(memory, BYTES));
    check("cuMemcpyHtoD", JCudaDriver.cuMemcpyHtoD(memory, Pointer.to(values), BYTES));
    Pointer vector = Pointer.to(memory);
    Pointer parameters = Pointer.to(Pointer.to(new int[] {LENGTH}), vector, vector, vector);
    check(
        "cuLaunchKernel",
        JCudaDriver.cuLaunchKernel(add, BLOCKS, 1, 1, THREADS, 1, 1, 0, null, parameters, null));
    float[] sums = new float[LENGTH];
    check("cuMemcpyDtoH", JCudaDriver.cuMemcpyDtoH(Pointer.to(sums), memory, BYTES));
    return sums;
  }
}
