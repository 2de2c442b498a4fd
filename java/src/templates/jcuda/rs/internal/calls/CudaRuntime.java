package jcuda.rs.internal.calls;

import jcuda.driver.CUdevice;
import jcuda.runtime.cudaGraphEdgeData;
import jcuda.runtime.cudaGraphNode_t;
import jcuda.runtime.cudaGraph_t;
import jcuda.runtime.cudaStream_t;

/** The calls of {@code JCuda}, with plain statuses. */
@SuppressWarnings("deprecation")
public final class CudaRuntime {
  public static int cudaSetDevice(int device) {
    if (device != 0) {
      VirtualThread.isAnotherDeviceChosen = true;
    }
    return cudaSetDeviceDirectly(device);
  }

  public static int cudaDeviceReset() {
    return ContextLife.resetting(deviceInUse(), CudaRuntime::cudaDeviceResetDirectly);
  }

  public static int cudaThreadExit() {
    return ContextLife.resetting(deviceInUse(), CudaRuntime::cudaThreadExitDirectly);
  }

  /** Returns null if nothing depends on it. */
  private static CUdevice deviceInUse() {
    int[] ordinal = {0};
    CUdevice device = new CUdevice();
    boolean isKnown =
        ContextLife.isAnyKnown()
            && cudaGetDevice(ordinal) == 0
            && Driver.cuDeviceGet(device, ordinal[0]) == 0;
    return isKnown ? device : null;
  }

  public static int cudaStreamBeginCapture(cudaStream_t stream, int mode) {
    return OpenCaptures.begin(stream, () -> cudaStreamBeginCaptureDirectly(stream, mode));
  }

  public static int cudaStreamBeginCaptureToGraph(
      cudaStream_t stream,
      cudaGraph_t graph,
      cudaGraphNode_t[] nodes,
      cudaGraphEdgeData[] edges,
      long count,
      int mode) {
    return OpenCaptures.begin(
        stream,
        () -> cudaStreamBeginCaptureToGraphDirectly(stream, graph, nodes, edges, count, mode));
  }

  public static int cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t graph) {
    return OpenCaptures.ended(stream, cudaStreamEndCaptureDirectly(stream, graph));
  }

  // The generator adds its members here.
}
