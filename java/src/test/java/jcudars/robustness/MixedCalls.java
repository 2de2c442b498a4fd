package jcudars.robustness;

import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_PTX;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_FOUND;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuGetErrorName;
import static jcuda.driver.JCudaDriver.cuGraphAddHostNode;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecHostNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphGetNodes;
import static jcuda.driver.JCudaDriver.cuGraphHostNodeGetParams;
import static jcuda.driver.JCudaDriver.cuGraphHostNodeSetParams;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuStreamAddCallback;
import static jcuda.runtime.JCuda.cudaFreeHost;
import static jcuda.runtime.JCuda.cudaGetDeviceProperties;
import static jcuda.runtime.JCuda.cudaHostAlloc;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUDA_HOST_NODE_PARAMS;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.runtime.cudaDeviceProp;
import jcudars.callback.Counter;
import jcudars.callback.Enqueue;
import jcudars.callback.Graphs;
import jcudars.copy.Route;
import jcudars.doubles.PortableKernels;
import jcudars.harness.Device;

/** One round of a service's work, good calls and bad ones, that frees all it makes. */
final class MixedCalls {
  /** No round makes fewer calls of natives. */
  static final int CALLS = 50;

  private static final int ROUNDS_PER_LARGE_COPY = 500;

  private final CUstream stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
  private final PortableKernels kernels = new PortableKernels();
  private final CUdeviceptr large = Device.allocate(LARGE);
  private long rounds;

  void run(long count) {
    for (long i = 0; i < count; i++) {
      CUdeviceptr device = Device.allocate(4 * KIB);
      copyAndLaunch(device);
      callBack();
      loadAndQuery();
      makeMistakes(device);
      ok(cuMemFree(device));
      if (rounds++ % ROUNDS_PER_LARGE_COPY == 0) {
        Route.LINEAR.forEach(route -> route.assertRoundTrip(large, LARGE));
      }
    }
  }

  private void copyAndLaunch(CUdeviceptr device) {
    Route.DRIVER.assertRoundTrip(device, 4 * KIB);
    Route.RUNTIME_ASYNC.assertRoundTrip(device, 4 * KIB);
    Route.DRIVER_2D.assertRoundTrip(device, 100);
    Route.DRIVER_3D.assertRoundTrip(device, 100);
    ok(cuMemcpyHtoD(device, Pointer.to(device, large), 2 * Sizeof.POINTER));
    ok(cuMemcpyHtoD(device, Pointer.to(new int[] {1}), Sizeof.INT));
    ok(kernels.increment(device, 1, 2, null));
    assertArrayEquals(new int[] {3}, Device.downloadInts(device, 1));
  }

  private void callBack() {
    Counter counter = new Counter();
    for (Enqueue way : Enqueue.values()) {
      ok(counter.enqueue(way, stream));
    }
    CUgraph graph =
        Graphs.capture(stream, () -> ok(counter.enqueue(Enqueue.RUNTIME_HOST_FUNCTION, stream)));
    CUgraphNode node = Graphs.addHostNode(graph, counter.parameters());
    ok(cuGraphHostNodeSetParams(node, counter.parameters()));
    ok(cuGraphHostNodeGetParams(node, new CUDA_HOST_NODE_PARAMS()));
    ok(cuGraphGetNodes(graph, new CUgraphNode[2], new long[] {2}));
    CUgraphExec exec = Graphs.instantiate(graph);
    ok(cuGraphExecHostNodeSetParams(exec, node, counter.parameters()));
    Graphs.replay(exec, stream, 1);
    ok(cuGraphExecDestroy(exec));
    ok(cuGraphDestroy(graph));
    assertEquals(Enqueue.values().length + 2, counter.calls());
  }

  private void loadAndQuery() {
    ok(Linking.link(".version 8.0"));
    CUmodule module = new CUmodule();
    ok(cuModuleLoadData(module, ".version 8.0"));
    assertResult(CUDA_ERROR_NOT_FOUND, cuModuleGetFunction(new CUfunction(), module, "missing"));
    ok(cuModuleUnload(module));
    Pointer pinned = new Pointer();
    ok(cudaHostAlloc(pinned, 64, 0));
    ok(cudaFreeHost(pinned));
    ok(cudaGetDeviceProperties(new cudaDeviceProp(), 0));
    ok(cuGetErrorName(CUDA_ERROR_NOT_READY, new String[1]));
  }

  private void makeMistakes(CUdeviceptr device) {
    assertResult(CUDA_ERROR_INVALID_PTX, Linking.link("junk"));
    assertResult(
        CUDA_ERROR_INVALID_VALUE, cuMemcpyDtoH(Pointer.to(new byte[8 * KIB]), device, 8 * KIB));
    assertResult(
        CUDA_ERROR_INVALID_VALUE, cuStreamAddCallback(stream, (from, status, data) -> {}, this, 1));
    assertResult(
        CUDA_ERROR_INVALID_VALUE,
        cuGraphAddHostNode(new CUgraphNode(), new CUgraph(), null, 0, new Counter().parameters()));
    assertRefused(() -> cuMemcpyHtoD(device, Pointer.to(new int[1]), 5));
    assertThrows(NullPointerException.class, () -> cuMemAlloc(null, 1));
  }
}
