package jcudars.callback;

import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
import static jcuda.driver.JCudaDriver.cuGraphAddHostNode;
import static jcuda.driver.JCudaDriver.cuGraphCreate;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.harness.Statuses.ok;

import jcuda.driver.CUDA_HOST_NODE_PARAMS;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUhostFn;
import jcuda.driver.CUstream;

/** Streams and graphs in one line each. */
public final class Graphs {
  private Graphs() {}

  public static CUstream stream(int flags) {
    CUstream stream = new CUstream();
    ok(cuStreamCreate(stream, flags));
    return stream;
  }

  public static CUgraph empty() {
    CUgraph graph = new CUgraph();
    ok(cuGraphCreate(graph, 0));
    return graph;
  }

  public static CUgraph capture(CUstream stream, Runnable work) {
    ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    work.run();
    CUgraph graph = new CUgraph();
    ok(cuStreamEndCapture(stream, graph));
    return graph;
  }

  public static CUDA_HOST_NODE_PARAMS calling(CUhostFn function, Object data) {
    CUDA_HOST_NODE_PARAMS parameters = new CUDA_HOST_NODE_PARAMS();
    parameters.fn = function;
    parameters.userData = data;
    return parameters;
  }

  public static CUgraphNode addHostNode(CUgraph graph, CUDA_HOST_NODE_PARAMS parameters) {
    CUgraphNode node = new CUgraphNode();
    ok(cuGraphAddHostNode(node, graph, null, 0, parameters));
    return node;
  }

  public static CUgraphExec instantiate(CUgraph graph) {
    CUgraphExec exec = new CUgraphExec();
    ok(cuGraphInstantiate(exec, graph, 0L));
    return exec;
  }

  public static void replay(CUgraphExec exec, CUstream stream, int times) {
    for (int i = 0; i < times; i++) {
      ok(cuGraphLaunch(exec, stream));
    }
    ok(cuStreamSynchronize(stream));
  }

  /** Replays a graph through an executable that is gone afterwards. */
  public static void replay(CUgraph graph, CUstream stream, int times) {
    CUgraphExec exec = instantiate(graph);
    replay(exec, stream, times);
    ok(cuGraphExecDestroy(exec));
  }
}
