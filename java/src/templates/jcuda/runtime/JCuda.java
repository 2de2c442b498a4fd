package jcuda.runtime;

import jcuda.JCudaVersion;
import jcuda.Pointer;
import jcuda.driver.JITOptions;
import jcuda.rs.internal.calls.Support;

/**
 * CUDA's runtime API. Each method returns a {@link cudaError}, and takes what its namesake in
 * NVIDIA's manual takes: an output is an object that is filled, or element 0 of an array.
 */
@SuppressWarnings("deprecation")
public class JCuda {
  public static cudaStream_t cudaStreamLegacy = new cudaStream_t(1);
  public static cudaStream_t cudaStreamPerThread = new cudaStream_t(2);

  private static final String GLOBAL = "cuModuleGetGlobal or cudaLibraryGetGlobal";
  private static final String COPY = "cudaMemcpy with the address from " + GLOBAL;
  private static final String LAUNCH = "cudaLaunchKernel or cuLaunchKernel";

  /** Returns the version of JCuda's API. */
  public static String getJCudaVersion() {
    return JCudaVersion.get();
  }

  /** Allocates an array with no flags. */
  public static int cudaMalloc3DArray(
      cudaArray arrayPtr, cudaChannelFormatDesc desc, cudaExtent extent) {
    return cudaMalloc3DArray(arrayPtr, desc, extent, 0);
  }

  /** Allocates an array with no flags. */
  public static int cudaMallocArray(
      cudaArray array, cudaChannelFormatDesc desc, long width, long height) {
    return cudaMallocArray(array, desc, width, height, 0);
  }

  /** Loads PTX as a library. It needs CUDA 12.8. */
  public static int cudaLibraryLoadData(cudaLibrary_t library, String code, JITOptions jitOptions) {
    return cudaLibraryLoadData(library, Support.terminated(code), jitOptions);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaMemcpyToSymbol(
      String symbol, Pointer src, long count, long offset, int kind) {
    throw Support.replaced("cudaMemcpyToSymbol", COPY);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaMemcpyFromSymbol(
      Pointer dst, String symbol, long count, long offset, int kind) {
    throw Support.replaced("cudaMemcpyFromSymbol", COPY);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaMemcpyToSymbolAsync(
      String symbol, Pointer src, long count, long offset, int kind, cudaStream_t stream) {
    throw Support.replaced("cudaMemcpyToSymbolAsync", COPY);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaMemcpyFromSymbolAsync(
      Pointer dst, String symbol, long count, long offset, int kind, cudaStream_t stream) {
    throw Support.replaced("cudaMemcpyFromSymbolAsync", COPY);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaGetSymbolAddress(Pointer devPtr, String symbol) {
    throw Support.replaced("cudaGetSymbolAddress", GLOBAL);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaGetSymbolSize(long[] size, String symbol) {
    throw Support.replaced("cudaGetSymbolSize", GLOBAL);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaConfigureCall(
      dim3 gridDim, dim3 blockDim, long sharedMem, cudaStream_t stream) {
    throw Support.replaced("cudaConfigureCall", LAUNCH);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaSetupArgument(Pointer arg, long size, long offset) {
    throw Support.replaced("cudaSetupArgument", LAUNCH);
  }

  /** Not supported. */
  @Deprecated
  public static int cudaLaunch(String symbol) {
    throw Support.replaced("cudaLaunch", LAUNCH);
  }

  /** Not supported with a name. */
  @Deprecated
  public static int cudaFuncGetAttributes(cudaFuncAttributes attr, String func) {
    throw Support.replaced("cudaFuncGetAttributes", "it with a cudaKernel_t");
  }

  /** Not supported. */
  @Deprecated
  public static int cudaGLRegisterBufferObject(int bufObj) {
    throw Support.replaced("cudaGLRegisterBufferObject", "cudaGraphicsGLRegisterBuffer");
  }

  // The generator adds its members here.
}
