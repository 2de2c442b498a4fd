package jcudars.tensors;

import static jcuda.rs.Type.I64;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import jcuda.rs.Type;
import jcuda.rs.maths.Counts;
import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Selection;
import jcuda.rs.maths.Tensor;

/** Sorts, selections and filters. */
final class OrderProperties {
  private OrderProperties() {}

  /** The first k of each line's stable order. Adding 0.0 makes both zeroes one. */
  private static Host order(Host values, int axis, boolean isDescending, long k) {
    Map<Integer, List<Integer>> orders = new HashMap<>();
    return Host.of(
        I64,
        Host.with(values.shape(), axis, k),
        at ->
            orders
                .computeIfAbsent(
                    values.flat(Host.with(at, axis, 0)),
                    start -> {
                      double[] line = values.line(at, axis);
                      Comparator<Integer> ascending =
                          Comparator.comparingDouble(i -> line[i] + 0.0);
                      return IntStream.range(0, line.length)
                          .boxed()
                          .sorted(isDescending ? ascending.reversed() : ascending)
                          .toList();
                    })
                .get(at[axis]));
  }

  private static Host picked(Host values, Host order, int axis) {
    return Host.of(
        values.type(), order.shape(), at -> values.at(Host.with(at, axis, (int) order.at(at))));
  }

  private static void assertSorts(Trial t, Host values, int axis) {
    Host order = order(values, axis, false, values.shape()[axis]);
    Tensor tensor = t.upload(values);
    order.assertIs(t.o.argsort(tensor, axis));
    picked(values, order, axis).assertIs(t.o.sort(tensor, axis));
  }

  @Property(13)
  static void sortsAreStable(Trial t) {
    Host values = t.wild(t.inTurn(Trial.ORDERED), true, t.shape(1, 20_000));
    assertSorts(t, values, t.random.nextInt(values.shape().length));
  }

  @Property(6)
  static void longRowsAreSorted(Trial t) {
    Type type = t.inTurn(List.of(Type.F32, I64, Type.U8, Type.BF16, Type.I32, Type.F64));
    assertSorts(t, t.wild(type, true, 1 + t.seed % 2, t.any(List.of(8192, 9001, 20_000))), 1);
  }

  @Property(16)
  static void theBestAreTheFirstOfTheOrder(Trial t) {
    Type type = t.inTurn(List.of(Type.F32, Type.I8, Type.F64, Type.F16, Type.U32));
    int k = t.inTurn(List.of(10, 100, 1, 32, 33, 7, 5000, 1000));
    long[] shape = {t.any(List.of(1, 3)), k + t.any(List.of(0, 50, 8000, 12_001, 16_384 - k))};
    Host values = t.seed % 3 == 2 ? t.small(type, shape) : t.wild(type, true, shape);
    boolean isLargest = t.random.nextBoolean();
    t.notes.add("k " + k);
    Formula formula = Formula.of("a * 1", t.upload(values));
    Selection best = isLargest ? t.o.largest(formula, k) : t.o.smallest(formula, k);
    Host order = order(values, 1, isLargest, k);
    order.assertIs(best.indices());
    picked(values, order, 1).assertIs(best.values());
  }

  private static Host row(Type type, double[] values) {
    return new Host(type, new long[] {values.length}, values);
  }

  @Property(6)
  static void filtersKeepTheOrder(Trial t) {
    Host values = t.wild(t.any(Trial.ORDERED), true, t.shape(1, 90_000));
    double[] all = values.values();
    Tensor tensor = t.upload(values);
    row(values.type(), Arrays.stream(all).filter(x -> x > 0).toArray())
        .assertIs(t.o.filter("a > b", tensor, 0));
    row(I64, IntStream.range(0, all.length).filter(i -> all[i] != 0).asDoubleStream().toArray())
        .assertIs(t.o.nonzero(tensor));
  }

  @Property(3)
  static void uniqueValuesAreCounted(Trial t) {
    Host values = t.wild(t.inTurn(List.of(Type.F32, Type.U8, Type.I32)), true, t.shape(1, 20_000));
    Map<Double, Integer> counts = new TreeMap<>();
    Arrays.stream(values.values()).forEach(value -> counts.merge(value + 0.0, 1, Integer::sum));
    Counts found = t.o.uniqueCounts(t.upload(values));
    row(values.type(), counts.keySet().stream().mapToDouble(x -> x).toArray())
        .assertIs(found.values());
    row(I64, counts.values().stream().mapToDouble(x -> x).toArray()).assertIs(found.counts());
  }

  @Property(4)
  static void integersThatLieCloseAreMarked(Trial t) {
    Type type = t.inTurn(List.of(Type.I8, Type.U32, I64, Type.U64));
    double lowest = t.inTurn(List.of(-128.0, 0x1p32 - 999, -500.0, 0.0));
    Host values = Host.of(type, new long[] {9001}, at -> lowest + 3 * t.random.nextInt(86));
    row(type, Arrays.stream(values.values()).distinct().sorted().toArray())
        .assertIs(t.o.unique(t.upload(values)));
  }
}
