package jcudars.driver;

import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_EMPTY;
import static jcuda.driver.CUresult.CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
import static jcuda.driver.CUresult.CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static jcuda.driver.CUstreamCaptureStatus.CU_STREAM_CAPTURE_STATUS_ACTIVE;
import static jcuda.driver.JCudaDriver.cuGraphAddDependencies;
import static jcuda.driver.JCudaDriver.cuGraphAddEmptyNode;
import static jcuda.driver.JCudaDriver.cuGraphClone;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphDestroyNode;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphGetEdges;
import static jcuda.driver.JCudaDriver.cuGraphGetNodes;
import static jcuda.driver.JCudaDriver.cuGraphGetRootNodes;
import static jcuda.driver.JCudaDriver.cuGraphNodeFindInClone;
import static jcuda.driver.JCudaDriver.cuGraphNodeGetDependencies;
import static jcuda.driver.JCudaDriver.cuGraphNodeGetDependentNodes;
import static jcuda.driver.JCudaDriver.cuGraphRemoveDependencies;
import static jcuda.driver.JCudaDriver.cuGraphUpload;
import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamIsCapturing;
import static jcuda.driver.JCudaDriver.cuThreadExchangeStreamCaptureMode;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.intsIn;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.newStream;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.pinned;
import static jcudars.driver.Gpu.scalar;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.driver.Graphs.instantiate;
import static jcudars.driver.Graphs.listed;
import static jcudars.driver.Graphs.newGraph;
import static jcudars.driver.Graphs.node;
import static jcudars.driver.Graphs.replay;
import static jcudars.driver.Graphs.typeOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Device.upload;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertResult;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUstream;
import jcudars.harness.ChildTest;

class GraphTest {
  private static CUgraphNode[] nodes(CUgraphNode... nodes) {
    return nodes;
  }

  @ChildTest(on = GPU)
  void edgesAreEditedListedAndCloned() {
    open();
    CUgraph graph = newGraph();
    CUgraphNode a = node(n -> cuGraphAddEmptyNode(n, graph, null, 0));
    CUgraphNode b = node(n -> cuGraphAddEmptyNode(n, graph, nodes(a), 1));
    CUgraphNode c = node(n -> cuGraphAddEmptyNode(n, graph, null, 0));
    cuGraphAddDependencies(graph, nodes(a, b), nodes(c, c), 2);
    assertEquals(CU_GRAPH_NODE_TYPE_EMPTY, typeOf(a));
    assertEquals(List.of(a), listed((out, count) -> cuGraphGetRootNodes(graph, out, count)));
    assertEquals(
        Set.of(a, b),
        Set.copyOf(listed((out, count) -> cuGraphNodeGetDependencies(c, out, count))));
    assertEquals(List.of(c), listed((out, count) -> cuGraphNodeGetDependentNodes(b, out, count)));
    CUgraph clone = filled(new CUgraph(), g -> cuGraphClone(g, graph));
    CUgraphNode cloneOfA = node(n -> cuGraphNodeFindInClone(n, a, clone));
    assertEquals(List.of(cloneOfA), listed((out, count) -> cuGraphGetRootNodes(clone, out, count)));

    cuGraphRemoveDependencies(graph, nodes(a), nodes(c), 1);
    cuGraphDestroyNode(a);
    CUgraphNode[] from = nodes(a, a);
    CUgraphNode[] to = nodes(a, a);
    long[] count = {2};
    cuGraphGetEdges(graph, from, to, count);
    assertEquals(1, count[0]);
    assertArrayEquals(nodes(b, null), from);
    assertArrayEquals(nodes(c, null), to);
    cuGraphDestroy(graph);
    assertEquals(3, longOf(size -> cuGraphGetNodes(clone, null, size)));
  }

  @ChildTest(on = GPU)
  void capturedWorkRunsAtEveryReplayAndNotBefore() {
    open();
    CUfunction add = kernelOf(ADD);
    CUdeviceptr values = upload(0);
    Pointer host = pinned(-1);
    List<Integer> seen = new CopyOnWriteArrayList<>();
    CUstream stream = newStream();

    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    assertEquals(
        CU_STREAM_CAPTURE_STATUS_ACTIVE, intOf(status -> cuStreamIsCapturing(stream, status)));
    cuLaunchKernel(
        add, 1, 1, 1, 1, 1, 1, 0, stream, Pointer.to(Pointer.to(values), scalar(5)), null);
    assertRefused(() -> cuMemcpyDtoHAsync(scalar(0), values, 4, stream), "capture");
    cuMemcpyDtoHAsync(host, values, 4, stream);
    cuLaunchHostFunc(stream, data -> seen.add(intsIn(host, 1)[0]), null);
    CUgraph graph = filled(new CUgraph(), g -> cuStreamEndCapture(stream, g));
    assertEquals(3, longOf(count -> cuGraphGetNodes(graph, null, count)));
    assertEquals(List.of(), seen);

    CUgraphExec exec = instantiate(graph);
    cuGraphDestroy(graph);
    cuGraphUpload(exec, stream);
    for (int i = 0; i < 3; i++) {
      System.gc();
      replay(exec);
    }
    cuGraphExecDestroy(exec);
    assertEquals(List.of(5, 10, 15), seen);
  }

  @ChildTest(on = GPU)
  void captureModeDecidesWhetherAnAllocationSpoilsIt() {
    open();
    CUstream stream = newStream();
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    int[] mode = {CU_STREAM_CAPTURE_MODE_RELAXED};
    cuThreadExchangeStreamCaptureMode(mode);
    assertEquals(CU_STREAM_CAPTURE_MODE_GLOBAL, mode[0]);
    allocate(4);
    cuThreadExchangeStreamCaptureMode(mode);
    assertResult(
        CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, statusOf(() -> cuMemAlloc(new CUdeviceptr(), 4)));
    CUgraph graph = newGraph();
    assertResult(
        CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, statusOf(() -> cuStreamEndCapture(stream, graph)));
    assertEquals(new CUgraph(), graph);
  }
}
