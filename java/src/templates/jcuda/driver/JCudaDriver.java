package jcuda.driver;

import jcuda.Pointer;
import jcuda.rs.internal.calls.Driver;
import jcuda.rs.internal.calls.Reasons;
import jcuda.rs.internal.calls.Support;

/**
 * CUDA's driver API. Each method returns a {@link CUresult}, and takes what its namesake in
 * NVIDIA's manual takes: an output is an object that is filled, or element 0 of an array.
 */
@SuppressWarnings("deprecation")
public class JCudaDriver {
  /** The keys in a launch's {@code extra}. */
  public static final Pointer CU_LAUNCH_PARAM_END = new ConstantPointer(0);

  public static final Pointer CU_LAUNCH_PARAM_BUFFER_POINTER = new ConstantPointer(1);
  public static final Pointer CU_LAUNCH_PARAM_BUFFER_SIZE = new ConstantPointer(2);
  public static final CUdevice CU_DEVICE_CPU = new CUdevice(-1);
  public static final CUdevice CU_DEVICE_INVALID = new CUdevice(-2);
  public static final CUstream CU_STREAM_LEGACY = new CUstream(1);
  public static final CUstream CU_STREAM_PER_THREAD = new CUstream(2);

  private static final class ConstantPointer extends Pointer {
    ConstantPointer(long value) {
      super(value);
    }
  }

  /** Rounds up to a multiple of the alignment, which is a power of two. */
  public static int align(int value, int alignment) {
    return (value + alignment - 1) & -alignment;
  }

  /** Loads PTX. */
  public static int cuModuleLoadData(CUmodule module, String string) {
    return cuModuleLoadData(module, Support.terminated(string));
  }

  /**
   * Loads PTX, with options as C lays them out.
   *
   * @param optionValues In and out: a word for each option, in host memory.
   */
  public static int cuModuleLoadDataEx(
      CUmodule phMod, String string, int numOptions, int[] options, Pointer optionValues) {
    Pointer image = Pointer.to(Support.terminated(string));
    return cuModuleLoadDataEx(phMod, image, numOptions, options, optionValues);
  }

  /**
   * Loads code, with options as C lays them out. Without any, both arrays may be null.
   *
   * @param p In: code in host memory.
   * @param optionValues In and out: a word for each option, in host memory.
   */
  public static int cuModuleLoadDataEx(
      CUmodule phMod, Pointer p, int numOptions, int[] options, Pointer optionValues) {
    int[] keys = numOptions == 0 && options == null ? new int[0] : options;
    Pointer values =
        numOptions == 0 && optionValues == null ? Pointer.to(new int[0]) : optionValues;
    int status = Driver.cuModuleLoadDataEx(phMod, p, numOptions, keys, values);
    if (status != 0 && exceptionsEnabled) {
      throw failure(status, Reasons.ofCode(status, p));
    }
    return status;
  }

  /** Starts a link. While exceptions are on, those of its steps carry the linker's log. */
  public static int cuLinkCreate(JITOptions jitOptions, CUlinkState stateOut) {
    JITOptions options = exceptionsEnabled ? LinkerLogs.withErrorLog(jitOptions) : jitOptions;
    int status = Driver.cuLinkCreate(options, stateOut);
    if (status == 0) {
      LinkerLogs.remember(stateOut, options);
    }
    return checkResult(status);
  }

  /** Calls CUDA's {@code cuLinkDestroy}. */
  public static int cuLinkDestroy(CUlinkState state) {
    // First, because CUDA may give the handle to another thread's linker at once.
    LinkerLogs.forget(state);
    return checkResult(Driver.cuLinkDestroy(state));
  }

  /** Gives the state of a capture, and its id. */
  public static int cuStreamGetCaptureInfo(CUstream hStream, int[] captureStatus, long[] id) {
    return cuStreamGetCaptureInfo(hStream, captureStatus, id, null, null, null, null);
  }

  /** Does what {@link #cuDeviceGetLuid} does, and throws no exception for a status. */
  public static int cuDeviceGetLuidNative(byte[] luid, int[] deviceNodeMask, CUdevice dev) {
    return Driver.cuDeviceGetLuid(luid, deviceNodeMask, dev);
  }

  /** CUDA 11's form. The node and the result are written after a failure too, and may be null. */
  public static int cuGraphExecUpdate(
      CUgraphExec hGraphExec, CUgraph hGraph, CUgraphNode hErrorNode_out, int[] updateResult_out) {
    if (updateResult_out != null && updateResult_out.length == 0) {
      throw Support.tooShort("cuGraphExecUpdate", "updateResult_out", 1, 0);
    }
    CUgraphExecUpdateResultInfo info = new CUgraphExecUpdateResultInfo();
    info.errorNode = hErrorNode_out;
    info.result = updateResult_out == null ? 0 : updateResult_out[0];
    try {
      return cuGraphExecUpdate(hGraphExec, hGraph, info);
    } finally {
      if (updateResult_out != null) {
        updateResult_out[0] = info.result;
      }
    }
  }

  /** Loads PTX as a library. */
  public static int cuLibraryLoadData(CUlibrary library, String code, JITOptions jitOptions) {
    return cuLibraryLoadData(library, Support.terminated(code), jitOptions);
  }

  /** Not supported. */
  public static int cuStreamBatchMemOp(
      CUstream stream, int count, CUstreamBatchMemOpParams[] paramArray, int flags) {
    throw Support.replaced(
        "cuStreamBatchMemOp", "cuStreamWaitValue32, cuStreamWriteValue32 or their 64-bit forms");
  }

  /** Not supported. */
  public static int cuGraphExecExternalSemaphoresSignalNodeSetParams(
      CUgraphExec hGraphExec, CUgraphNode hNode, CUDA_EXT_SEM_SIGNAL_NODE_PARAMS[] nodeParams) {
    throw Support.replaced("cuGraphExecExternalSemaphoresSignalNodeSetParams", "cuGraphExecUpdate");
  }

  /** Not supported. */
  public static int cuGraphExecExternalSemaphoresWaitNodeSetParams(
      CUgraphExec hGraphExec, CUgraphNode hNode, CUDA_EXT_SEM_WAIT_NODE_PARAMS[] nodeParams) {
    throw Support.replaced("cuGraphExecExternalSemaphoresWaitNodeSetParams", "cuGraphExecUpdate");
  }

  /** Not supported. */
  @Deprecated
  public static int cuGLRegisterBufferObject(int bufferobj) {
    throw Support.replaced("cuGLRegisterBufferObject", "cuGraphicsGLRegisterBuffer");
  }

  // The generator adds its members here.
}
