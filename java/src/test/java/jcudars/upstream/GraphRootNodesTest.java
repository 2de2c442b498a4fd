package jcudars.upstream;

import static jcuda.driver.JCudaDriver.cuGraphGetRootNodes;

import java.util.List;
import java.util.Set;
import jcuda.driver.CUgraphNode;

class GraphRootNodesTest extends GraphEnumerationCases {
  @Override
  int enumerate(CUgraphNode[][] lists, long[] count) {
    return cuGraphGetRootNodes(graph, lists[0], count);
  }

  @Override
  Set<List<CUgraphNode>> entries() {
    return entriesOf(roots.stream());
  }
}
