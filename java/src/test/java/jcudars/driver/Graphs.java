package jcudars.driver;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuGraphCreate;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuGraphNodeGetType;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.scalar;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUDA_KERNEL_NODE_PARAMS;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUstream;

/** The steps that the tests of graphs share. */
final class Graphs {
  private Graphs() {}

  static CUgraph newGraph() {
    return filled(new CUgraph(), graph -> cuGraphCreate(graph, 0));
  }

  static CUgraphExec instantiate(CUgraph graph) {
    return filled(new CUgraphExec(), exec -> cuGraphInstantiate(exec, graph, 0));
  }

  /** Launches it after all earlier work, and waits for it. */
  static void replay(CUgraphExec exec) {
    cuGraphLaunch(exec, new CUstream());
    cuCtxSynchronize();
  }

  static CUgraphNode node(Consumer<CUgraphNode> add) {
    return filled(new CUgraphNode(), add);
  }

  static int typeOf(CUgraphNode node) {
    return intOf(type -> cuGraphNodeGetType(node, type));
  }

  /** Asks an enumeration call for its count, then for that many nodes. */
  static List<CUgraphNode> listed(BiConsumer<CUgraphNode[], long[]> call) {
    long[] count = {0};
    call.accept(null, count);
    CUgraphNode[] nodes = new CUgraphNode[(int) count[0]];
    if (nodes.length > 0) {
      call.accept(nodes, count);
    }
    return List.of(nodes);
  }

  /** A node that runs {@link Gpu#ADD} on the first {@code count} values. */
  static CUDA_KERNEL_NODE_PARAMS adding(CUfunction add, CUdeviceptr values, int count, int amount) {
    CUDA_KERNEL_NODE_PARAMS launch = new CUDA_KERNEL_NODE_PARAMS();
    launch.func = add;
    launch.gridDimX = count;
    launch.gridDimY = launch.gridDimZ = launch.blockDimX = launch.blockDimY = launch.blockDimZ = 1;
    launch.kernelParams = Pointer.to(Pointer.to(values), scalar(amount));
    return launch;
  }
}
