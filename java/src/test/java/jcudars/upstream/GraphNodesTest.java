package jcudars.upstream;

import static jcuda.driver.JCudaDriver.cuGraphGetNodes;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import jcuda.driver.CUgraphNode;

class GraphNodesTest extends GraphEnumerationCases {
  @Override
  int enumerate(CUgraphNode[][] lists, long[] count) {
    return cuGraphGetNodes(graph, lists[0], count);
  }

  @Override
  Set<List<CUgraphNode>> entries() {
    return entriesOf(Stream.of(roots, List.of(hub), leaves).flatMap(List::stream));
  }
}
