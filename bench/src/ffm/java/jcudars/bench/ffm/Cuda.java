package jcudars.bench.ffm;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import jcudars.bench.Checks;

/** Downcall handles. They are constants, as the JIT needs them to be. */
@SuppressWarnings("restricted")
final class Cuda {
  private static final SymbolLookup LIBRARIES =
      SymbolLookup.libraryLookup("libcuda.so.1", Arena.global())
          .or(SymbolLookup.libraryLookup("libcudart.so.12", Arena.global()));

  static final MethodHandle INIT = link("cuInit", JAVA_INT);
  static final MethodHandle RETAIN_CONTEXT = link("cuDevicePrimaryCtxRetain", ADDRESS, JAVA_INT);
  static final MethodHandle SET_CONTEXT = link("cuCtxSetCurrent", ADDRESS);
  static final MethodHandle SYNCHRONIZE = link("cuCtxSynchronize");
  static final MethodHandle GET_DEVICE = link("cuCtxGetDevice", ADDRESS);
  static final MethodHandle LOAD_MODULE = link("cuModuleLoadData", ADDRESS, ADDRESS);
  static final MethodHandle GET_FUNCTION = link("cuModuleGetFunction", ADDRESS, ADDRESS, ADDRESS);
  static final MethodHandle ALLOCATE = link("cuMemAlloc_v2", ADDRESS, JAVA_LONG);
  static final MethodHandle ALLOCATE_HOST = link("cuMemAllocHost_v2", ADDRESS, JAVA_LONG);
  static final MethodHandle UPLOAD = link("cuMemcpyHtoD_v2", ADDRESS, ADDRESS, JAVA_LONG);
  static final MethodHandle DOWNLOAD = link("cuMemcpyDtoH_v2", ADDRESS, ADDRESS, JAVA_LONG);
  static final MethodHandle CREATE_STREAM = link("cuStreamCreate", ADDRESS, JAVA_INT);
  static final MethodHandle SYNCHRONIZE_STREAM = link("cuStreamSynchronize", ADDRESS);
  static final MethodHandle DESTROY_STREAM = link("cuStreamDestroy_v2", ADDRESS);
  static final MethodHandle LAUNCH_HOST = link("cuLaunchHostFunc", ADDRESS, ADDRESS, ADDRESS);
  static final MethodHandle LAUNCH =
      link(
          "cuLaunchKernel",
          ADDRESS,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          JAVA_INT,
          ADDRESS,
          ADDRESS,
          ADDRESS);
  static final MethodHandle RUNTIME_GET_DEVICE = link("cudaGetDevice", ADDRESS);
  static final MethodHandle RUNTIME_SET_DEVICE = link("cudaSetDevice", JAVA_INT);
  static final MethodHandle RUNTIME_COPY =
      link("cudaMemcpy", ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT);

  /** A downcall, which returns a status. */
  interface Call {
    int invoke() throws Throwable;
  }

  private Cuda() {}

  static void call(Call call) {
    int status;
    try {
      status = call.invoke();
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
    Checks.check(status);
  }

  private static MethodHandle link(String name, MemoryLayout... parameters) {
    return Linker.nativeLinker()
        .downcallHandle(LIBRARIES.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
  }
}
