package jcudars.modern;

import static jcuda.driver.CUgraphConditionalNodeType.CU_GRAPH_COND_TYPE_WHILE;
import static jcuda.driver.CUgraphExecUpdateResult.CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_CONDITIONAL;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_HOST;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_KERNEL;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_MEMSET;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_MEM_ALLOC;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_MEM_FREE;
import static jcuda.driver.CUresult.CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static jcuda.driver.CUstreamCaptureStatus.CU_STREAM_CAPTURE_STATUS_ACTIVE;
import static jcuda.driver.CUuserObjectRetain_flags.CU_GRAPH_USER_OBJECT_MOVE;
import static jcuda.driver.CUuserObject_flags.CU_USER_OBJECT_NO_DESTRUCTOR_SYNC;
import static jcuda.driver.JCudaDriver.CU_GRAPH_COND_ASSIGN_DEFAULT;
import static jcuda.driver.JCudaDriver.cuGraphAddNode;
import static jcuda.driver.JCudaDriver.cuGraphConditionalHandleCreate;
import static jcuda.driver.JCudaDriver.cuGraphCreate;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphExecUpdate;
import static jcuda.driver.JCudaDriver.cuGraphGetNodes;
import static jcuda.driver.JCudaDriver.cuGraphInstantiateWithParams;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuGraphNodeSetEnabled;
import static jcuda.driver.JCudaDriver.cuGraphRetainUserObject;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamBeginCaptureToGraph;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamGetCaptureInfo;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuUserObjectCreate;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUDA_GRAPH_INSTANTIATE_PARAMS;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphConditionalHandle;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphExecUpdateResultInfo;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUgraphNodeParams;
import jcuda.driver.CUuserObject;
import jcuda.driver.JCudaDriver;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;

class GraphsTest extends Modern {
  private static final int RELAXED = CU_STREAM_CAPTURE_MODE_RELAXED;

  private CUgraph captured(Runnable work) {
    CUgraph graph = new CUgraph();
    cuStreamBeginCapture(stream, RELAXED);
    work.run();
    cuStreamEndCapture(stream, graph);
    return graph;
  }

  private static CUgraphExec instantiated(CUgraph graph) {
    CUgraphExec executable = new CUgraphExec();
    cuGraphInstantiateWithParams(executable, graph, new CUDA_GRAPH_INSTANTIATE_PARAMS());
    return executable;
  }

  private static CUgraphNode add(
      CUgraph graph, CUgraphNodeParams parameters, CUgraphNode... after) {
    CUgraphNode node = new CUgraphNode();
    cuGraphAddNode(node, graph, after, null, after.length, parameters);
    return node;
  }

  private static CUgraphNodeParams kernelNode(CUfunction function, Pointer parameters) {
    CUgraphNodeParams node = new CUgraphNodeParams();
    node.type = CU_GRAPH_NODE_TYPE_KERNEL;
    node.kernel.func = function;
    node.kernel.gridDimX = node.kernel.gridDimY = node.kernel.gridDimZ = 1;
    node.kernel.blockDimX = node.kernel.blockDimY = node.kernel.blockDimZ = 1;
    node.kernel.kernelParams = parameters;
    return node;
  }

  @OnGpu
  void aWhileNodeStopsItself() {
    CUfunction count =
        function(
            """
            extern "C" __device__ void cudaGraphSetConditional(unsigned long long, unsigned);
            extern "C" __global__ void count(unsigned long long handle, int *value) {
              cudaGraphSetConditional(handle, ++*value < 42);
            }
            """,
            "count");
    CUgraph graph = new CUgraph();
    cuGraphCreate(graph, 0);
    CUgraphNodeParams loop = new CUgraphNodeParams();
    loop.type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
    loop.conditional.handle = new CUgraphConditionalHandle();
    cuGraphConditionalHandleCreate(
        loop.conditional.handle, graph, context, 1, CU_GRAPH_COND_ASSIGN_DEFAULT);
    loop.conditional.type = CU_GRAPH_COND_TYPE_WHILE;
    loop.conditional.size = 1;
    loop.conditional.ctx = context;
    add(graph, loop);
    CUdeviceptr value = Device.upload(0);
    add(
        loop.conditional.phGraph_out[0],
        kernelNode(count, Pointer.to(Pointer.to(loop.conditional.handle), Pointer.to(value))));
    cuGraphLaunch(instantiated(graph), stream);
    assertEquals(42, read(value));
  }

  @OnGpu
  void aGraphIsUpdatedInPlace() {
    CUfunction add = function(ADD, "add");
    CUdeviceptr value = Device.upload(0);
    CUgraph first = captured(() -> launch(add, stream, adding(value, 1)));
    CUgraphExec executable = instantiated(first);
    cuGraphLaunch(executable, stream);
    CUgraphExecUpdateResultInfo info = new CUgraphExecUpdateResultInfo();
    cuGraphExecUpdate(executable, captured(() -> launch(add, stream, adding(value, 10))), info);
    cuGraphLaunch(executable, stream);
    CUgraphNode[] nodes = {null};
    cuGraphGetNodes(first, nodes, new long[] {1});
    cuGraphExecNodeSetParams(executable, nodes[0], kernelNode(add, adding(value, 100)));
    cuGraphLaunch(executable, stream);
    cuGraphNodeSetEnabled(executable, nodes[0], 0);
    cuGraphLaunch(executable, stream);
    assertEquals(111, read(value));

    CUgraph longer =
        captured(() -> IntStream.range(0, 2).forEach(i -> launch(add, stream, adding(value, 1))));
    assertThrowsSaying(
        CudaException.class,
        () -> cuGraphExecUpdate(executable, longer, info),
        "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE",
        "TOPOLOGY_CHANGED");
    assertEquals(CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, info.result);
    JCudaDriver.setExceptionsEnabled(false);
    int[] result = {0};
    assertResult(
        CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE,
        cuGraphExecUpdate(executable, longer, new CUgraphNode(), result));
    assertEquals(info.result, result[0]);
  }

  @OnGpu
  void nodesOfEachKindRunInOrder() {
    CUgraph graph = new CUgraph();
    cuGraphCreate(graph, 0);
    CUgraphNodeParams allocate = new CUgraphNodeParams();
    allocate.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC;
    allocate.alloc.poolProps = MemoryTest.poolOfFirstDevice();
    allocate.alloc.bytesize = 4;
    CUgraphNode last = add(graph, allocate);
    CUgraphNodeParams fill = new CUgraphNodeParams();
    fill.type = CU_GRAPH_NODE_TYPE_MEMSET;
    fill.memset.dst = allocate.alloc.dptr;
    fill.memset.value = 7;
    fill.memset.elementSize = 4;
    fill.memset.width = fill.memset.height = 1;
    fill.memset.ctx = context;
    last = add(graph, fill, last);

    Pointer pinned = new Pointer();
    cuMemAllocHost(pinned, 4);
    cuStreamBeginCaptureToGraph(stream, graph, new CUgraphNode[] {last}, null, 1, RELAXED);
    cuMemcpyDtoHAsync(pinned, allocate.alloc.dptr, 4, stream);
    CUgraphNode[][] ends = {null};
    int[] status = {0};
    cuStreamGetCaptureInfo(stream, status, null, null, ends, null, null);
    assertEquals(CU_STREAM_CAPTURE_STATUS_ACTIVE, status[0]);
    cuStreamEndCapture(stream, graph);

    List<Object> seen = new CopyOnWriteArrayList<>();
    CUgraphNodeParams call = new CUgraphNodeParams();
    call.type = CU_GRAPH_NODE_TYPE_HOST;
    call.host.fn = data -> Collections.addAll(seen, data, pinned.getByteBuffer().getInt(0));
    call.host.userData = "data";
    CUgraphNodeParams free = new CUgraphNodeParams();
    free.type = CU_GRAPH_NODE_TYPE_MEM_FREE;
    free.free.dptr = allocate.alloc.dptr;
    add(graph, free, add(graph, call, ends[0]));
    cuGraphLaunch(instantiated(graph), stream);
    cuStreamSynchronize(stream);
    assertEquals(List.of("data", 7), seen);
  }

  @ChildTest(classes = Classes.OWN, allJdks = false)
  void aUserObjectEndsWithItsGraph() throws Exception {
    CompletableFuture<Object> ended = new CompletableFuture<>();
    CUuserObject object = new CUuserObject();
    cuUserObjectCreate(object, "mine", ended::complete, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    CUgraph graph = new CUgraph();
    cuGraphCreate(graph, 0);
    cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    assertFalse(ended.isDone());
    cuGraphDestroy(graph);
    assertEquals("mine", ended.get());
  }
}
