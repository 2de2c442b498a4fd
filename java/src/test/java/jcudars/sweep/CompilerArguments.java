package jcudars.sweep;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import jcuda.Pointer;
import jcuda.nvjitlink.JNvJitLink;
import jcuda.nvjitlink.nvJitLinkHandle;
import jcuda.nvjitlink.nvJitLinkInputType;
import jcuda.nvptxcompiler.JNvPTXCompiler;
import jcuda.nvptxcompiler.nvPTXCompilerHandle;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.differential.Arguments;
import jcudars.differential.Call;
import jcudars.differential.Style;

/** Valid arguments for the real NVRTC and nvPTXCompiler, around code that compiles or does not. */
final class CompilerArguments {
  private static final String KERNEL = "nothing";
  private static final String SOURCE = "__global__ void nothing() {}";
  private static final String PTX =
      ".version 8.0\n.target sm_80\n.address_size 64\n.entry nothing() { ret; }";
  private static final String[] NVRTC_OPTIONS = {"-arch=sm_80"};
  private static final String[] PTX_OPTIONS = {"--gpu-name=sm_80"};

  private final boolean broken;
  private final String source;
  private final byte[] ptx;
  private nvrtcProgram compiledProgram;
  private nvPTXCompilerHandle compiledPtx;

  CompilerArguments(boolean broken) {
    this.broken = broken;
    String ending = broken ? " nonsense" : "";
    source = SOURCE + ending;
    ptx = (PTX + ending).getBytes(US_ASCII);
  }

  Arguments of(Call call) {
    Arguments arguments = new Arguments(call, Style.ARRAYS);
    for (Call.Parameter parameter : call.parameters()) {
      Object value = valueFor(call.name(), parameter.type());
      if (value != null) {
        arguments.set(parameter.name(), value);
      }
    }
    return arguments;
  }

  /** Null where any value serves. Only the getters can share what was compiled. */
  private Object valueFor(String call, Class<?> type) {
    boolean creates = call.contains("Create");
    if (type == nvrtcProgram.class) {
      return creates ? new nvrtcProgram() : call.contains("Get") ? compiledProgram() : program();
    } else if (type == nvPTXCompilerHandle.class) {
      return creates
          ? new nvPTXCompilerHandle()
          : call.contains("Get") ? compiledPtx() : compiler();
    } else if (call.startsWith("nvJitLink")) {
      return linkerValue(call, type);
    } else if (type == String[].class) {
      return (call.startsWith("nvrtc") ? NVRTC_OPTIONS : PTX_OPTIONS).clone();
    } else if (type == byte[].class) {
      return creates ? ptx.clone() : new byte[1 << 14];
    } else if (type == String.class) {
      return KERNEL;
    } else if (type == int[].class) {
      return new int[32];
    } else if (type == long.class) {
      return (long) ptx.length;
    }
    return type == int.class ? 1 : null;
  }

  private Object linkerValue(String call, Class<?> type) {
    if (type == nvJitLinkHandle.class) {
      nvJitLinkHandle linker = new nvJitLinkHandle();
      if (!call.contains("Create")) {
        ok(JNvJitLink.nvJitLinkCreate(linker, 1, NVRTC_OPTIONS));
      }
      return linker;
    }
    return Map.<Class<?>, Object>of(
            String[].class,
            NVRTC_OPTIONS.clone(),
            Pointer.class,
            Pointer.to(ptx.clone()),
            long.class,
            (long) ptx.length,
            int.class,
            call.contains("Create") ? 1 : nvJitLinkInputType.NVJITLINK_INPUT_PTX)
        .get(type);
  }

  private nvrtcProgram program() {
    nvrtcProgram program = new nvrtcProgram();
    ok(JNvrtc.nvrtcCreateProgram(program, source, null, 0, null, null));
    return program;
  }

  private nvrtcProgram compiledProgram() {
    if (compiledProgram == null) {
      compiledProgram = program();
      ok(JNvrtc.nvrtcAddNameExpression(compiledProgram, KERNEL));
      assertEquals(broken, JNvrtc.nvrtcCompileProgram(compiledProgram, 1, NVRTC_OPTIONS) != 0);
    }
    return compiledProgram;
  }

  private nvPTXCompilerHandle compiler() {
    nvPTXCompilerHandle compiler = new nvPTXCompilerHandle();
    ok(JNvPTXCompiler.nvPTXCompilerCreate(compiler, ptx.length, ptx));
    return compiler;
  }

  private nvPTXCompilerHandle compiledPtx() {
    if (compiledPtx == null) {
      compiledPtx = compiler();
      assertEquals(broken, JNvPTXCompiler.nvPTXCompilerCompile(compiledPtx, 1, PTX_OPTIONS) != 0);
    }
    return compiledPtx;
  }
}
