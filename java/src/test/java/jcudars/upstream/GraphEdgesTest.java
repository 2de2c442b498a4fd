package jcudars.upstream;

import static jcuda.driver.JCudaDriver.cuGraphGetEdges;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcuda.driver.CUgraphNode;
import jcudars.harness.ChildTest;

class GraphEdgesTest extends GraphEnumerationCases {
  @Override
  int enumerate(CUgraphNode[][] lists, long[] count) {
    return cuGraphGetEdges(graph, lists[0], lists[1], count);
  }

  @Override
  Set<List<CUgraphNode>> entries() {
    return Stream.concat(
            roots.stream().map(root -> List.of(root, hub)),
            leaves.stream().map(leaf -> List.of(hub, leaf)))
        .collect(Collectors.toSet());
  }

  @ChildTest
  void aShortSecondListIsRefused() {
    assertRefusedUntouched(new CUgraphNode[][] {list(size()), list(size() - 1)}, size());
  }
}
