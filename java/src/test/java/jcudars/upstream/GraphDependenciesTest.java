package jcudars.upstream;

import static jcuda.driver.JCudaDriver.cuGraphNodeGetDependencies;

import java.util.List;
import java.util.Set;
import jcuda.driver.CUgraphNode;

class GraphDependenciesTest extends GraphEnumerationCases {
  @Override
  int enumerate(CUgraphNode[][] lists, long[] count) {
    return cuGraphNodeGetDependencies(hub, lists[0], count);
  }

  @Override
  Set<List<CUgraphNode>> entries() {
    return entriesOf(roots.stream());
  }
}
