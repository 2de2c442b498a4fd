package jcudars.harness;

import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetPTX;
import static jcuda.nvrtc.JNvrtc.nvrtcGetProgramLog;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.nvrtc.nvrtcProgram;

/** Compiles CUDA C with the real NVRTC, and loads it into the current context. */
public final class Kernels {
  private Kernels() {}

  /** A program that is not yet compiled. */
  public static nvrtcProgram program(String source) {
    nvrtcProgram program = new nvrtcProgram();
    ok(nvrtcCreateProgram(program, source, "test.cu", 0, null, null));
    return program;
  }

  /** Fails with the log if the program does not compile. */
  public static nvrtcProgram compile(nvrtcProgram program, String... options) {
    assertEquals(0, nvrtcCompileProgram(program, options.length, options), () -> log(program));
    return program;
  }

  public static String log(nvrtcProgram program) {
    String[] log = {null};
    ok(nvrtcGetProgramLog(program, log));
    return log[0];
  }

  public static String ptx(nvrtcProgram compiled) {
    String[] ptx = {null};
    ok(nvrtcGetPTX(compiled, ptx));
    return ptx[0];
  }

  public static String ptx(String source, String... options) {
    nvrtcProgram program = compile(program(source), options);
    String ptx = ptx(program);
    ok(nvrtcDestroyProgram(program));
    return ptx;
  }

  public static CUmodule module(String source, String... options) {
    CUmodule module = new CUmodule();
    ok(cuModuleLoadData(module, ptx(source, options)));
    return module;
  }

  public static CUfunction function(CUmodule module, String name) {
    CUfunction function = new CUfunction();
    ok(cuModuleGetFunction(function, module, name));
    return function;
  }

  public static CUfunction function(String source, String name) {
    return function(module(source), name);
  }
}
