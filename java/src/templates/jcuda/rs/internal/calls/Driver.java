package jcuda.rs.internal.calls;

import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphEdgeData;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUlaunchConfig;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;

/** The calls of {@code JCudaDriver}, with plain statuses. */
@SuppressWarnings("deprecation")
public final class Driver {
  public static int cuLaunchKernel(
      CUfunction f,
      int gx,
      int gy,
      int gz,
      int bx,
      int by,
      int bz,
      int shared,
      CUstream stream,
      Pointer parameters,
      Pointer extra) {
    int status =
        extra != null
            ? LaunchBlock.NOT_LAUNCHED
            : Launches.plain(f, gx, gy, gz, bx, by, bz, shared, stream, parameters);
    return status != LaunchBlock.NOT_LAUNCHED
        ? status
        : cuLaunchKernelDirectly(f, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra);
  }

  public static int cuLaunchKernelEx(
      CUlaunchConfig config, CUfunction f, Pointer parameters, Pointer extra) {
    if (config != null && Lives.hasEnded(config.hStream)) {
      return Lives.refusal(
          CUresult.CUDA_ERROR_INVALID_HANDLE, "cuLaunchKernelEx", "config.hStream");
    }
    int status =
        extra != null ? LaunchBlock.NOT_LAUNCHED : Launches.configured(config, f, parameters);
    return status != LaunchBlock.NOT_LAUNCHED
        ? status
        : cuLaunchKernelExDirectly(config, f, parameters, extra);
  }

  public static int cuCtxCreate(CUcontext context, int flags, CUdevice device) {
    return created(
        context,
        VirtualThread.isRunning()
            ? VirtualThread.pushing(() -> cuCtxCreateDirectly(context, flags, device))
            : cuCtxCreateDirectly(context, flags, device));
  }

  public static int cuGLCtxCreate(CUcontext context, int flags, CUdevice device) {
    return created(
        context, VirtualThread.pushing(() -> cuGLCtxCreateDirectly(context, flags, device)));
  }

  private static int created(CUcontext context, int status) {
    if (status == 0) {
      ContextLife.created(context);
      VirtualThread.noteCreation();
    }
    return status;
  }

  public static int cuCtxPushCurrent(CUcontext context) {
    return VirtualThread.isRunning()
        ? VirtualThread.pushing(() -> cuCtxPushCurrentDirectly(context))
        : cuCtxPushCurrentDirectly(context);
  }

  public static int cuCtxDestroy(CUcontext context) {
    return ContextLife.destroy(context);
  }

  public static int cuDevicePrimaryCtxRelease(CUdevice device) {
    return ContextLife.release(device);
  }

  public static int cuDevicePrimaryCtxReset(CUdevice device) {
    return ContextLife.resetting(device, () -> cuDevicePrimaryCtxResetDirectly(device));
  }

  public static int cuStreamBeginCapture(CUstream stream, int mode) {
    return OpenCaptures.begin(stream, () -> cuStreamBeginCaptureDirectly(stream, mode));
  }

  public static int cuStreamBeginCaptureToGraph(
      CUstream stream,
      CUgraph graph,
      CUgraphNode[] nodes,
      CUgraphEdgeData[] edges,
      long count,
      int mode) {
    return OpenCaptures.begin(
        stream,
        () -> cuStreamBeginCaptureToGraphDirectly(stream, graph, nodes, edges, count, mode));
  }

  public static int cuStreamEndCapture(CUstream stream, CUgraph graph) {
    return OpenCaptures.ended(stream, cuStreamEndCaptureDirectly(stream, graph));
  }

  // The generator adds its members here.
}
