package jcudars.upstream;

import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static jcuda.driver.JCudaDriver.cuGraphAddEmptyNode;
import static jcuda.driver.JCudaDriver.cuGraphCreate;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphNode;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/**
 * What the five calls that enumerate a graph have in common: their count is the capacity on the way
 * in and CUDA's count on the way out (jcuda/jcuda#64).
 *
 * <p>A call fills one list, or two for edges. An entry is what they hold at one index.
 */
abstract class GraphEnumerationCases {
  private static final long TAIL = 0x7e57;

  private final CUgraphNode sentinel = new CUgraphNode();

  /** Every root leads to the hub, and the hub to every leaf. */
  CUgraph graph = new CUgraph();

  List<CUgraphNode> roots;
  CUgraphNode hub;
  List<CUgraphNode> leaves;

  abstract int enumerate(CUgraphNode[][] lists, long[] count);

  abstract Set<List<CUgraphNode>> entries();

  static Set<List<CUgraphNode>> entriesOf(Stream<CUgraphNode> nodes) {
    return nodes.map(List::of).collect(Collectors.toSet());
  }

  @BeforeEach
  void buildGraph() {
    Device.newContext();
    ok(cuGraphCreate(graph, 0));
    roots = List.of(addNode(), addNode(), addNode());
    hub = addNode(roots.toArray(CUgraphNode[]::new));
    leaves = List.of(addNode(hub), addNode(hub), addNode(hub), addNode(hub));
  }

  @ChildTest
  void aCountQueryIgnoresTheValuePassedIn() {
    for (long ignored : new long[] {0, 1, -1, Long.MAX_VALUE}) {
      long[] count = {ignored, TAIL};
      ok(enumerate(noLists(), count));
      assertArrayEquals(new long[] {size(), TAIL}, count);
    }
  }

  @ChildTest
  void anExactCapacityGetsEveryEntry() {
    assertEnumerates(size(), size());
  }

  @ChildTest
  void aPartialCapacityLeavesLaterSlotsAlone() {
    assertEnumerates(size() - 1, size());
  }

  @ChildTest
  void spareCapacityIsNulledAndNoFurther() {
    assertEnumerates(size() + 2, size() + 4);
  }

  @ChildTest
  void aNegativeCapacityIsRefused() {
    assertRefusedUntouched(lists(size()), -1);
    assertRefusedUntouched(lists(size()), Long.MIN_VALUE);
  }

  @ChildTest
  void aCapacityBeyondTheListIsRefused() {
    assertRefusedUntouched(lists(size()), size() + 1);
    assertRefusedUntouched(lists(size()), (1L << 32) + 1);
  }

  @ChildTest
  void anEmptyCountIsRefused() {
    CUgraphNode[][] lists = lists(size());
    assertThrows(IllegalArgumentException.class, () -> enumerate(lists, new long[0]));
    assertThrows(IllegalArgumentException.class, () -> enumerate(noLists(), new long[0]));
    assertUntouchedFrom(0, lists);
  }

  @ChildTest
  void aCudaErrorWritesNothing() {
    CUgraphNode[][] lists = lists(size() + 2);
    long capacity = size() + 1;
    long[] count = {capacity, TAIL};
    graph = new CUgraph();
    hub = new CUgraphNode();
    assertResult(CUDA_ERROR_INVALID_VALUE, enumerate(lists, count));
    assertArrayEquals(new long[] {capacity, TAIL}, count);
    assertUntouchedFrom(0, lists);
  }

  int size() {
    return entries().size();
  }

  CUgraphNode[] list(int length) {
    CUgraphNode[] list = new CUgraphNode[length];
    Arrays.fill(list, sentinel);
    return list;
  }

  void assertRefusedUntouched(CUgraphNode[][] lists, long capacity) {
    long[] count = {capacity, TAIL};
    assertRefused(() -> enumerate(lists, count), Long.toString(capacity));
    assertArrayEquals(new long[] {capacity, TAIL}, count);
    assertUntouchedFrom(0, lists);
  }

  private void assertEnumerates(int capacity, int length) {
    CUgraphNode[][] lists = lists(length);
    long[] count = {capacity, TAIL};
    ok(enumerate(lists, count));

    int filled = Math.min(capacity, size());
    assertArrayEquals(new long[] {filled, TAIL}, count);
    Set<List<CUgraphNode>> found = new HashSet<>();
    for (int index = 0; index < filled; index++) {
      found.add(entryAt(index, lists));
    }
    assertEquals(filled, found.size());
    assertTrue(entries().containsAll(found), () -> found + " is not within " + entries());
    for (int index = filled; index < capacity; index++) {
      entryAt(index, lists).forEach(node -> assertNull(node));
    }
    assertUntouchedFrom(capacity, lists);
  }

  private void assertUntouchedFrom(int start, CUgraphNode[][] lists) {
    for (CUgraphNode[] list : lists) {
      Stream.of(list).skip(start).forEach(node -> assertSame(sentinel, node));
    }
    assertEquals(new CUgraphNode(), sentinel);
  }

  private static List<CUgraphNode> entryAt(int index, CUgraphNode[][] lists) {
    return Stream.of(lists).map(list -> list[index]).toList();
  }

  private CUgraphNode[][] noLists() {
    return new CUgraphNode[entries().iterator().next().size()][];
  }

  private CUgraphNode[][] lists(int length) {
    return Stream.of(noLists()).map(none -> list(length)).toArray(CUgraphNode[][]::new);
  }

  private CUgraphNode addNode(CUgraphNode... dependencies) {
    CUgraphNode node = new CUgraphNode();
    CUgraphNode[] orNone = dependencies.length == 0 ? null : dependencies;
    ok(cuGraphAddEmptyNode(node, graph, orNone, dependencies.length));
    return node;
  }
}
