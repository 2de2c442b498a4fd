package jcuda.rs.check;

import static java.nio.charset.StandardCharsets.UTF_8;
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

  /** Takes NVRTC's options, or null to do without it. */
  static Finding run(String[] options) {
    boolean hasNvrtc = options != null;
    String origin = hasNvrtc ? "compiled by NVRTC" : "from the PTX in this jar";
    float[] values = new float[LENGTH];
    float[] expected = new float[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      values[i] = i + 1;
      expected[i] = 2 * values[i];
    }
    try {
      byte[] code =
          hasNvrtc ? compile(resource("add.cu"), options) : resource("add.ptx").getBytes(UTF_8);
      if (!Arrays.equals(expected, doubleOnFirstGpu(code, values))) {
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

  private static byte[] compile(String source, String[] options) {
    nvrtcProgram program = new nvrtcProgram();
    JNvrtc.nvrtcCreateProgram(program, source, "add.cu", 0, null, null);
    try {
      String[] text = {""};
      int status = JNvrtc.nvrtcCompileProgram(program, options.length, options);
      if (status != nvrtcResult.NVRTC_SUCCESS) {
        JNvrtc.nvrtcGetProgramLog(program, text);
        throw new CudaException("NVRTC gave " + nvrtcResult.stringFor(status) + "\n" + text[0]);
      }
      if (options.length == 0) {
        JNvrtc.nvrtcGetPTX(program, text);
        return text[0].getBytes(UTF_8);
      }
      long[] size = {0};
      JNvrtc.nvrtcGetCUBINSize(program, size);
      byte[] cubin = new byte[(int) size[0]];
      JNvrtc.nvrtcGetCUBIN(program, cubin);
      return cubin;
    } finally {
      JNvrtc.nvrtcDestroyProgram(program);
    }
  }

  private static float[] doubleOnFirstGpu(byte[] code, float[] values) throws CallFailed {
    CUdevice device = new CUdevice();
    CUcontext context = new CUcontext();
    check("cuDeviceGet", JCudaDriver.cuDeviceGet(device, 0));
    check("cuCtxCreate", JCudaDriver.cuCtxCreate(context, 0, device));
    try {
      return addToItself(load(code), values);
    } finally {
      // The module and the memory go with it.
      JCudaDriver.cuCtxDestroy(context);
    }
  }

  private static CUfunction load(byte[] code) throws CallFailed {
    CUmodule module = new CUmodule();
    CUfunction add = new CUfunction();
    check("cuModuleLoadData", JCudaDriver.cuModuleLoadData(module, code));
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
