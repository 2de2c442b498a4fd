package jcudars.tensors;

import static jcuda.rs.Type.BOOL;
import static jcuda.rs.Type.F16;
import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.F64;
import static jcuda.rs.Type.I64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import jcuda.rs.Type;
import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Tensor;

/** Reductions and prefix sums. */
final class ReductionProperties {
  private ReductionProperties() {}

  static Type ofSum(Type type) {
    return type.kind() == Type.Kind.REAL
        ? type
        : type.kind() == Type.Kind.UNSIGNED ? Type.U64 : I64;
  }

  /** None means all. */
  private static int[] anyAxes(Trial t, long[] shape) {
    return IntStream.range(0, shape.length).filter(axis -> t.random.nextBoolean()).toArray();
  }

  private static Host reduced(
      Host values, int[] axes, Type type, ToDoubleFunction<double[]> reducer) {
    long[] withOnes = values.shape().clone();
    List<Long> kept = new ArrayList<>();
    for (int axis = 0; axis < withOnes.length; axis++) {
      if (axes.length == 0 || Arrays.binarySearch(axes, axis) >= 0) {
        withOnes[axis] = 1;
      } else {
        kept.add(withOnes[axis]);
      }
    }
    Host places = new Host(type, withOnes, null);
    double[][] groups =
        new double[Host.lengthOf(withOnes)][values.values().length / Host.lengthOf(withOnes)];
    int[] filled = new int[groups.length];
    for (int i = 0; i < values.values().length; i++) {
      int group = places.flat(Host.indexesOf(i, values.shape()));
      groups[group][filled[group]++] = values.values()[i];
    }
    return Host.of(type, withOnes, at -> reducer.applyAsDouble(groups[places.flat(at)]))
        .reshaped(kept.stream().mapToLong(size -> size).toArray());
  }

  private static double mean(double[] all) {
    return Arrays.stream(all).average().orElseThrow();
  }

  @Property(26)
  static void sumsOfAnyAxes(Trial t) {
    Host values = t.small(t.inTurn(Trial.ORDERED), t.shape(0, 100_000));
    int[] axes = anyAxes(t, values.shape());
    t.notes.add(Arrays.toString(axes));
    reduced(values, axes, ofSum(values.type()), all -> Arrays.stream(all).sum())
        .assertIs(t.o.sum(t.upload(values), axes));
  }

  @Property(4)
  static void longAxesAreSplit(Trial t) {
    long[] shape =
        t.inTurn(
            List.of(
                new long[] {3, 40_000},
                new long[] {9000, 8},
                new long[] {1, 70_003},
                new long[] {9001, 3}));
    int[] axes = {1 - t.seed % 2};
    Host values = t.small(F32, shape);
    Host weights = t.small(F32, shape[1]);
    Host terms = Host.of(F32, shape, at -> values.at(at) * weights.at(at));
    Formula formula = Formula.of("a * b", t.plain(values), t.plain(weights));
    reduced(terms, axes, F32, all -> Arrays.stream(all).sum()).assertIs(t.o.sum(formula, axes));
    reduced(terms, axes, I64, all -> firstBest(all, -1)).assertIs(t.o.argmin(formula, axes));
  }

  @Property(8)
  static void spreadsSurviveALargeMean(Trial t) {
    Type type = t.inTurn(List.of(F32, F64, Type.I16, F16));
    Type result = type == Type.I16 ? F64 : type;
    Host values = Host.of(type, t.shape(1, 100_000), at -> 1000 + 10 * t.random.nextGaussian());
    int[] axes = anyAxes(t, values.shape());
    Tensor tensor = t.upload(values);
    reduced(values, axes, result, ReductionProperties::mean)
        .assertNear(t.o.mean(tensor, axes), Trial.tolerance(result));
    ToDoubleFunction<double[]> variance =
        all -> {
          double mean = mean(all);
          return mean(Arrays.stream(all).map(x -> (x - mean) * (x - mean)).toArray());
        };
    reduced(values, axes, result, variance)
        .assertNear(t.o.variance(tensor, axes), 10 * Trial.tolerance(result));
  }

  private static int firstBest(double[] all, int sign) {
    int best = 0;
    for (int i = 0; i < all.length && !Double.isNaN(all[best]); i++) {
      best = Double.isNaN(all[i]) || sign * all[i] > sign * all[best] ? i : best;
    }
    return best;
  }

  @Property(13)
  static void extremesAreTheFirst(Trial t) {
    Host values = t.wild(t.inTurn(Trial.ORDERED), t.random.nextBoolean(), t.shape(1, 60_000));
    int[] axes = anyAxes(t, values.shape());
    Tensor tensor = t.upload(values);
    int sign = t.random.nextBoolean() ? 1 : -1;
    reduced(values, axes, I64, all -> firstBest(all, sign))
        .assertIs(sign > 0 ? t.o.argmax(tensor, axes) : t.o.argmin(tensor, axes));
    reduced(values, axes, values.type(), all -> all[firstBest(all, -sign)])
        .assertIs(sign > 0 ? t.o.min(tensor, axes) : t.o.max(tensor, axes));
  }

  @Property
  static void emptyAxesGiveTheIdentity(Trial t) {
    Tensor none = t.o.zeros(F32, 2, 0);
    assertArrayEquals(new float[] {0, 0}, t.o.sum(none, 1).toFloats());
    assertEquals(1, t.o.product(none).toDouble());
    assertEquals(Double.NaN, t.o.mean(none).toDouble());
    assertArrayEquals(new boolean[] {true, true}, t.o.all(none, 1).toBooleans());
    assertEquals(BOOL, t.o.any(none, 0).type());
  }

  @Property
  static void sumsRepeatTheirBitsAndStayAccurate(Trial t) {
    Tensor values = t.o.random(1).uniform(F32, 300_001);
    double exact = Arrays.stream(Host.of(values).values()).sum();
    double first = t.o.sum(values).toDouble();
    assertEquals(exact, first, 1e-6 * exact);
    assertEquals(first, t.o.sum(values).toDouble());
    assertArrayEquals(t.o.prefixSum(values, 0).toFloats(), t.o.prefixSum(values, 0).toFloats());
    assertEquals(5000, t.o.sum(t.o.ones(F16, 5000)).toDouble());
  }

  @Property(18)
  static void prefixSumsAlongAnyAxis(Trial t) {
    Host values =
        t.small(
            t.inTurn(Trial.ORDERED),
            t.seed < 13 ? t.shape(1, 60_000) : new long[] {t.seed % 3 + 1, 70_000 + t.seed});
    int axis = t.seed < 13 ? t.random.nextInt(values.shape().length) : 1;
    Host sums = new Host(F64, values.shape(), values.values().clone());
    for (int i = 0; i < sums.values().length; i++) {
      int[] at = Host.indexesOf(i, values.shape());
      sums.values()[i] += at[axis] == 0 ? 0 : sums.at(Host.with(at, axis, at[axis] - 1));
    }
    Host.of(ofSum(values.type()), values.shape(), sums::at)
        .assertIs(t.o.prefixSum(t.upload(values), axis));
  }
}
