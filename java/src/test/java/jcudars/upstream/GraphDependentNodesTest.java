package jcudars.upstream;

import static jcuda.driver.JCudaDriver.cuGraphNodeGetDependentNodes;

import java.util.List;
import java.util.Set;
import jcuda.driver.CUgraphNode;

class GraphDependentNodesTest extends GraphEnumerationCases {
  @Override
  int enumerate(CUgraphNode[][] lists, long[] count) {
    return cuGraphNodeGetDependentNodes(hub, lists[0], count);
  }

  @Override
  Set<List<CUgraphNode>> entries() {
    return entriesOf(leaves.stream());
  }
}
