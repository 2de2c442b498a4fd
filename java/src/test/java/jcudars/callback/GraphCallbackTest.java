package jcudars.callback;

import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuGraphAddChildGraphNode;
import static jcuda.driver.JCudaDriver.cuGraphClone;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecHostNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphHostNodeGetParams;
import static jcuda.driver.JCudaDriver.cuGraphHostNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.callback.Waiting.pause;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import jcuda.driver.CUDA_HOST_NODE_PARAMS;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUstream;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** Host nodes run at every launch, and their references last as long as a launch is possible. */
class GraphCallbackTest {
  private final Counter first = new Counter();
  private final Counter second = new Counter();
  private CUstream stream;
  private CUgraph graph;

  @BeforeEach
  void createGraph() {
    Device.newContext();
    stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
    graph = Graphs.empty();
  }

  @ChildTest
  void anExecutableReplaysAfterItsGraphIsGone() {
    Graphs.addHostNode(graph, first.parameters());
    CUgraphExec exec = Graphs.instantiate(graph);
    ok(cuGraphDestroy(graph));
    first.assertHeld();
    Graphs.replay(exec, stream, 100);
    ok(cuGraphExecDestroy(exec));
    first.assertReleasedAfter(100);
  }

  @ChildTest(allJdks = false)
  void aCloneKeepsTheCall() {
    Graphs.addHostNode(graph, first.parameters());
    CUgraph clone = new CUgraph();
    ok(cuGraphClone(clone, graph));
    assertOutlivesTheGraph(clone, first);
  }

  @ChildTest(allJdks = false)
  void aParentGraphKeepsTheCallOfItsChild() {
    Graphs.addHostNode(graph, first.parameters());
    CUgraph parent = Graphs.empty();
    ok(cuGraphAddChildGraphNode(new CUgraphNode(), parent, null, 0, graph));
    assertOutlivesTheGraph(parent, first);
  }

  @ChildTest(
      runtimes = {12, 13},
      allJdks = false)
  void aCapturedHostFunctionOfEitherApiRunsAtEveryLaunch() {
    for (Enqueue way : Enqueue.HOST_FUNCTIONS) {
      Counter counter = new Counter();
      CUgraph captured = Graphs.capture(stream, () -> ok(counter.enqueue(way, stream)));
      Graphs.replay(captured, stream, 3);
      counter.assertHeld();
      Graphs.replay(captured, stream, 2);
      ok(cuGraphDestroy(captured));
      counter.assertReleasedAfter(5);
    }
  }

  @ChildTest(allJdks = false)
  void aQueuedLaunchKeepsTheCallsOfADestroyedExecutable() {
    Graphs.addHostNode(graph, first.parameters());
    CUgraphNode replaced = Graphs.addHostNode(graph, new Counter().parameters());
    CUgraphExec exec = Graphs.instantiate(graph);
    ok(cuGraphExecHostNodeSetParams(exec, replaced, second.parameters()));
    // By the clock, because a driver may wait for the launch when its executable is destroyed.
    ok(cuLaunchHostFunc(stream, unused -> pause(200), null));
    ok(cuGraphLaunch(exec, stream));
    ok(cuGraphExecDestroy(exec));
    ok(cuGraphDestroy(graph));
    ok(cuStreamSynchronize(stream));
    first.assertReleasedAfter(1);
    second.assertReleasedAfter(1);
  }

  @ChildTest(allJdks = false)
  void aGraphThatNeverRanReleasesItsCall() {
    Graphs.addHostNode(graph, first.parameters());
    first.assertHeld();
    ok(cuGraphDestroy(graph));
    first.assertReleasedAfter(0);
  }

  @ChildTest(allJdks = false)
  void settingANodeLeavesEarlierExecutablesAlone() {
    CUgraphNode node = Graphs.addHostNode(graph, first.parameters());
    CUgraphExec earlier = Graphs.instantiate(graph);
    ok(cuGraphHostNodeSetParams(node, second.parameters()));
    first.assertHeld();
    Graphs.replay(earlier, stream, 2);
    ok(cuGraphExecDestroy(earlier));
    CUgraph clone = new CUgraph();
    ok(cuGraphClone(clone, graph));
    assertOutlivesTheGraph(clone, second);
    first.assertReleasedAfter(2);
  }

  @ChildTest(allJdks = false)
  void settingAnExecutableLeavesItsGraphAloneAndReleasesWhatItReplaces() {
    CUgraphNode node = Graphs.addHostNode(graph, first.parameters());
    CUgraphExec exec = Graphs.instantiate(graph);
    Counter third = new Counter();
    ok(cuGraphExecHostNodeSetParams(exec, node, second.parameters()));
    Graphs.replay(exec, stream, 2);
    ok(cuGraphExecHostNodeSetParams(exec, node, third.parameters()));
    second.assertReleasedAfter(2);
    Graphs.replay(exec, stream, 3);
    Graphs.replay(graph, stream, 1);
    ok(cuGraphExecDestroy(exec));
    third.assertReleasedAfter(3);
    assertEquals(1, first.calls());
  }

  @ChildTest(allJdks = false)
  void aNodeGivesBackTheVeryFunctionAndData() {
    CUDA_HOST_NODE_PARAMS added = first.parameters();
    CUgraphNode node = Graphs.addHostNode(graph, added);
    assertHolds(added, node);
    CUDA_HOST_NODE_PARAMS set = Graphs.calling(unused -> {}, null);
    ok(cuGraphHostNodeSetParams(node, set));
    assertHolds(set, node);
  }

  @ChildTest(allJdks = false)
  void theStructIsReadOnceAndMayHaveNoFunction() {
    CUDA_HOST_NODE_PARAMS parameters = first.parameters();
    Graphs.addHostNode(graph, parameters);
    parameters.fn = null;
    Graphs.addHostNode(graph, parameters);
    Graphs.replay(graph, stream, 2);
    assertEquals(2, first.calls());
  }

  private void assertOutlivesTheGraph(CUgraph heir, Counter counter) {
    ok(cuGraphDestroy(graph));
    counter.assertHeld();
    Graphs.replay(heir, stream, 3);
    ok(cuGraphDestroy(heir));
    counter.assertReleasedAfter(3);
  }

  private static void assertHolds(CUDA_HOST_NODE_PARAMS expected, CUgraphNode node) {
    CUDA_HOST_NODE_PARAMS actual = Graphs.calling(null, "stale");
    ok(cuGraphHostNodeGetParams(node, actual));
    assertSame(expected.fn, actual.fn);
    assertSame(expected.userData, actual.userData);
  }
}
