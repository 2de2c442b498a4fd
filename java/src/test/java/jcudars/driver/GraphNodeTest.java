package jcudars.driver;

import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_GRAPH;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_HOST;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_KERNEL;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_MEMCPY;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_MEMSET;
import static jcuda.driver.CUgraphNodeType.CU_GRAPH_NODE_TYPE_WAIT_EVENT;
import static jcuda.driver.CUkernelNodeAttrID.CU_KERNEL_NODE_ATTRIBUTE_ACCESS_POLICY_WINDOW;
import static jcuda.driver.CUkernelNodeAttrID.CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_HANDLE;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.cuEventElapsedTime;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuGraphAddChildGraphNode;
import static jcuda.driver.JCudaDriver.cuGraphAddEventRecordNode;
import static jcuda.driver.JCudaDriver.cuGraphAddEventWaitNode;
import static jcuda.driver.JCudaDriver.cuGraphAddHostNode;
import static jcuda.driver.JCudaDriver.cuGraphAddKernelNode;
import static jcuda.driver.JCudaDriver.cuGraphAddMemcpyNode;
import static jcuda.driver.JCudaDriver.cuGraphAddMemsetNode;
import static jcuda.driver.JCudaDriver.cuGraphChildGraphNodeGetGraph;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphEventRecordNodeGetEvent;
import static jcuda.driver.JCudaDriver.cuGraphEventRecordNodeSetEvent;
import static jcuda.driver.JCudaDriver.cuGraphEventWaitNodeGetEvent;
import static jcuda.driver.JCudaDriver.cuGraphEventWaitNodeSetEvent;
import static jcuda.driver.JCudaDriver.cuGraphExecChildGraphNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphExecEventRecordNodeSetEvent;
import static jcuda.driver.JCudaDriver.cuGraphExecEventWaitNodeSetEvent;
import static jcuda.driver.JCudaDriver.cuGraphExecHostNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphExecKernelNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphExecMemcpyNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphExecMemsetNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphGetNodes;
import static jcuda.driver.JCudaDriver.cuGraphHostNodeGetParams;
import static jcuda.driver.JCudaDriver.cuGraphHostNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphKernelNodeCopyAttributes;
import static jcuda.driver.JCudaDriver.cuGraphKernelNodeGetAttribute;
import static jcuda.driver.JCudaDriver.cuGraphKernelNodeGetParams;
import static jcuda.driver.JCudaDriver.cuGraphKernelNodeSetAttribute;
import static jcuda.driver.JCudaDriver.cuGraphKernelNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphMemcpyNodeGetParams;
import static jcuda.driver.JCudaDriver.cuGraphMemcpyNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphMemsetNodeGetParams;
import static jcuda.driver.JCudaDriver.cuGraphMemsetNodeSetParams;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.newEvent;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.pinned;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.scalar;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.driver.Graphs.adding;
import static jcudars.driver.Graphs.instantiate;
import static jcudars.driver.Graphs.listed;
import static jcudars.driver.Graphs.newGraph;
import static jcudars.driver.Graphs.node;
import static jcudars.driver.Graphs.replay;
import static jcudars.driver.Graphs.typeOf;
import static jcudars.driver.Structs.assertSameFields;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Device.upload;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertResult;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.driver.CUDA_HOST_NODE_PARAMS;
import jcuda.driver.CUDA_KERNEL_NODE_PARAMS;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUDA_MEMSET_NODE_PARAMS;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUkernelNodeAttrValue;
import jcudars.harness.ChildTest;
import org.junit.jupiter.api.BeforeEach;

/** Each kind of node is added, read back, changed, run, and changed again once instantiated. */
class GraphNodeTest {
  private CUcontext context;
  private CUgraph graph;
  private CUdeviceptr values;

  @BeforeEach
  void makeGraph() {
    context = open();
    graph = newGraph();
    values = upload(0, 0, 0, 0);
  }

  private void assertRunGives(CUgraphExec exec, int... expected) {
    replay(exec);
    assertArrayEquals(expected, downloadInts(values, 4));
  }

  @ChildTest(on = GPU)
  void kernelNode() {
    CUfunction add = kernelOf(ADD);
    CUgraphNode node =
        node(n -> cuGraphAddKernelNode(n, graph, null, 0, adding(add, values, 1, 5)));
    assertEquals(CU_GRAPH_NODE_TYPE_KERNEL, typeOf(node));
    launch(add, 1, Pointer.to(allocate(4)), scalar(1000));

    var read = filled(new CUDA_KERNEL_NODE_PARAMS(), p -> cuGraphKernelNodeGetParams(node, p));
    assertEquals(add, read.func);
    read.gridDimX += 2;
    cuGraphKernelNodeSetParams(node, read);
    CUgraphExec exec = instantiate(graph);
    assertRunGives(exec, 5, 5, 5, 0);
    cuGraphExecKernelNodeSetParams(exec, node, adding(add, values.withByteOffset(8), 2, 10));
    assertRunGives(exec, 5, 5, 15, 10);

    CUkernelNodeAttrValue set = new CUkernelNodeAttrValue(StreamTest.window(), 1);
    cuGraphKernelNodeSetAttribute(node, CU_KERNEL_NODE_ATTRIBUTE_ACCESS_POLICY_WINDOW, set);
    cuGraphKernelNodeSetAttribute(node, CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE, set);
    CUgraphNode twin =
        node(n -> cuGraphAddKernelNode(n, graph, null, 0, adding(add, values, 1, 1)));
    cuGraphKernelNodeCopyAttributes(twin, node);
    CUkernelNodeAttrValue copied = new CUkernelNodeAttrValue();
    cuGraphKernelNodeGetAttribute(twin, CU_KERNEL_NODE_ATTRIBUTE_ACCESS_POLICY_WINDOW, copied);
    cuGraphKernelNodeGetAttribute(twin, CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE, copied);
    assertSameFields(set, copied);
  }

  private CUDA_MEMCPY3D copying(Pointer host, int toIndex) {
    CUDA_MEMCPY3D copy = new CUDA_MEMCPY3D();
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = host;
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = values.withByteOffset(4L * toIndex);
    copy.WidthInBytes = 8;
    copy.Height = copy.Depth = 1;
    return copy;
  }

  @ChildTest(on = GPU)
  void memcpyNode() {
    Pointer host = pinned(1, 2, 3, 4);
    CUgraphNode node =
        node(n -> cuGraphAddMemcpyNode(n, graph, null, 0, copying(host, 1), context));
    assertEquals(CU_GRAPH_NODE_TYPE_MEMCPY, typeOf(node));
    CUDA_MEMCPY3D read = filled(new CUDA_MEMCPY3D(), p -> cuGraphMemcpyNodeGetParams(node, p));
    assertEquals(addressOf(host), addressOf(read.srcHost));
    assertEquals(addressOf(values) + 4, addressOf(read.dstDevice));
    read.srcHost = read.srcHost.withByteOffset(8);
    cuGraphMemcpyNodeSetParams(node, read);
    CUgraphExec exec = instantiate(graph);
    assertRunGives(exec, 0, 3, 4, 0);
    cuGraphExecMemcpyNodeSetParams(exec, node, copying(host, 2), context);
    assertRunGives(exec, 0, 3, 1, 2);

    assertRefused(
        () -> cuGraphMemcpyNodeSetParams(node, copying(Pointer.to(ramp(2)), 0)), "srcHost");
  }

  private CUDA_MEMSET_NODE_PARAMS setting(int index, int value) {
    CUDA_MEMSET_NODE_PARAMS memset = new CUDA_MEMSET_NODE_PARAMS();
    memset.dst = values.withByteOffset(4L * index);
    memset.value = value;
    memset.elementSize = 4;
    memset.width = 2;
    memset.height = 1;
    memset.pitch = 8;
    return memset;
  }

  @ChildTest(on = GPU)
  void memsetNode() {
    CUgraphNode node = node(n -> cuGraphAddMemsetNode(n, graph, null, 0, setting(2, 6), context));
    assertEquals(CU_GRAPH_NODE_TYPE_MEMSET, typeOf(node));
    assertSameFields(
        setting(2, 6),
        filled(new CUDA_MEMSET_NODE_PARAMS(), p -> cuGraphMemsetNodeGetParams(node, p)));
    cuGraphMemsetNodeSetParams(node, setting(1, 7));
    CUgraphExec exec = instantiate(graph);
    assertRunGives(exec, 0, 7, 7, 0);
    cuGraphExecMemsetNodeSetParams(exec, node, setting(2, 8), context);
    assertRunGives(exec, 0, 7, 8, 8);
  }

  private static CUDA_HOST_NODE_PARAMS noting(List<Object> notes, String note) {
    CUDA_HOST_NODE_PARAMS call = new CUDA_HOST_NODE_PARAMS();
    call.fn = notes::add;
    call.userData = note;
    return call;
  }

  @ChildTest(on = GPU)
  void hostNode() {
    List<Object> notes = new CopyOnWriteArrayList<>();
    CUDA_HOST_NODE_PARAMS first = noting(notes, "added");
    CUgraphNode node = node(n -> cuGraphAddHostNode(n, graph, null, 0, first));
    assertEquals(CU_GRAPH_NODE_TYPE_HOST, typeOf(node));
    var read = filled(new CUDA_HOST_NODE_PARAMS(), p -> cuGraphHostNodeGetParams(node, p));
    assertSame(first.fn, read.fn);
    assertSame(first.userData, read.userData);
    cuGraphHostNodeSetParams(node, noting(notes, "set"));
    CUgraphExec exec = instantiate(graph);
    replay(exec);
    replay(exec);
    cuGraphExecHostNodeSetParams(exec, node, noting(notes, "updated"));
    cuGraphDestroy(graph);
    System.gc();
    replay(exec);
    assertEquals(List.of("set", "set", "updated"), notes);
  }

  private CUgraph graphSetting(int index, int value) {
    return filled(
        newGraph(),
        g -> cuGraphAddMemsetNode(new CUgraphNode(), g, null, 0, setting(index, value), context));
  }

  @ChildTest(on = GPU)
  void childGraphNode() {
    CUgraphNode node = node(n -> cuGraphAddChildGraphNode(n, graph, null, 0, graphSetting(0, 3)));
    assertEquals(CU_GRAPH_NODE_TYPE_GRAPH, typeOf(node));
    CUgraph child = filled(new CUgraph(), g -> cuGraphChildGraphNodeGetGraph(node, g));
    CUgraphNode inner = listed((nodes, count) -> cuGraphGetNodes(child, nodes, count)).get(0);
    assertEquals(CU_GRAPH_NODE_TYPE_MEMSET, typeOf(inner));
    CUgraphExec exec = instantiate(graph);
    assertRunGives(exec, 3, 3, 0, 0);
    cuGraphExecChildGraphNodeSetParams(exec, node, graphSetting(1, 4));
    assertRunGives(exec, 3, 4, 4, 0);
  }

  @ChildTest(on = GPU)
  void eventNodes() {
    CUevent added = newEvent();
    CUevent set = newEvent();
    CUevent updated = newEvent();
    CUevent start = newEvent();
    CUgraphNode wait = node(n -> cuGraphAddEventWaitNode(n, graph, null, 0, added));
    CUgraphNode record =
        node(n -> cuGraphAddEventRecordNode(n, graph, new CUgraphNode[] {wait}, 1, added));
    assertEquals(CU_GRAPH_NODE_TYPE_WAIT_EVENT, typeOf(wait));
    assertEquals(added, filled(new CUevent(), e -> cuGraphEventRecordNodeGetEvent(record, e)));
    cuGraphEventWaitNodeSetEvent(wait, start);
    cuGraphEventRecordNodeSetEvent(record, set);
    assertEquals(start, filled(new CUevent(), e -> cuGraphEventWaitNodeGetEvent(wait, e)));

    // Only an event that has been recorded has a time.
    ToIntFunction<CUevent> timing =
        event -> statusOf(() -> cuEventElapsedTime(new float[1], start, event));
    cuEventRecord(start, null);
    CUgraphExec exec = instantiate(graph);
    replay(exec);
    assertResult(CUDA_SUCCESS, timing.applyAsInt(set));
    assertResult(CUDA_ERROR_INVALID_HANDLE, timing.applyAsInt(updated));
    cuGraphExecEventWaitNodeSetEvent(exec, wait, set);
    cuGraphExecEventRecordNodeSetEvent(exec, record, updated);
    replay(exec);
    assertResult(CUDA_SUCCESS, timing.applyAsInt(updated));
  }
}
