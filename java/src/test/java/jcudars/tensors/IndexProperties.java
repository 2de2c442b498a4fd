package jcudars.tensors;

import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.F64;
import static jcuda.rs.Type.I64;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.List;
import jcuda.rs.Type;
import jcuda.rs.maths.Tensor;

/** Gathers, scatters and bins. */
final class IndexProperties {
  private IndexProperties() {}

  @Property(14)
  static void takesAndPutsFollowTheirIndices(Trial t) {
    boolean isAlong = t.seed % 2 == 1;
    Host old = t.small(t.any(Trial.ORDERED), t.seed < 4 ? new long[] {50, 64} : t.shape(1, 5000));
    int axis = t.seed < 4 ? 0 : t.random.nextInt(old.shape().length);
    long size = old.shape()[axis];
    long[] shape = Host.with(old.shape(), axis, t.any(List.of(1, 5, 40)));
    Host indices =
        t.indices(t.any(Trial.INTEGERS), -size, size, isAlong ? shape : new long[] {shape[axis]});
    Host values = t.small(old.type(), shape);
    Host taken = new Host(old.type(), shape, new double[values.values().length]);
    Host changed = new Host(old.type(), old.shape(), old.values().clone());
    for (int i = 0; i < taken.values().length; i++) {
      int[] at = Host.indexesOf(i, shape);
      long index = (long) (isAlong ? indices.at(at) : indices.at(at[axis]));
      int place = old.flat(Host.with(at, axis, (int) Math.floorMod(index, size)));
      taken.values()[i] = old.values()[place];
      changed.values()[place] = values.values()[i];
    }
    Tensor tensor = t.upload(old);
    Tensor named = t.upload(indices);
    if (isAlong) {
      taken.assertIs(t.o.takeAlong(tensor, named, axis));
      t.o.putAlong(tensor, named, t.upload(values), axis);
    } else {
      taken.assertIs(t.o.take(tensor, named, axis));
      t.o.put(tensor, named, t.upload(values), axis);
    }
    changed.assertIs(t.o.copyOf(tensor));
  }

  @Property
  static void indicesMayHaveAnyAxes(Trial t) {
    Tensor table = t.o.upload(new int[] {0, 1, 10, 11, 20, 21}, 3, 2);
    Tensor rows = t.o.take(table, t.o.upload(new int[] {2, 0, -2, 2}, 2, 2), 0);
    assertArrayEquals(new long[] {2, 2, 2}, rows.shape());
    assertArrayEquals(new int[] {20, 21, 0, 1, 10, 11, 20, 21}, rows.toInts());
    assertArrayEquals(new int[] {1, 11, 21}, t.o.take(table, t.o.full(I64, 1), 1).toInts());
  }

  @Property
  static void badIndicesAndKeysWriteNothing(Trial t) {
    Tensor values = t.o.upload(new float[] {1, 2, 3});
    Tensor bad = t.o.upload(new long[] {0, 1L << 32, 1});
    Class<IndexOutOfBoundsException> refusal = IndexOutOfBoundsException.class;
    assertThrowsSaying(
        refusal, () -> t.o.take(values, bad, 0), "no index 4294967296 on axis 0 of F32[3]");
    assertThrowsSaying(
        refusal, () -> t.o.put(values, bad, t.o.zeros(F32), 0), "no index 4294967296");
    assertThrowsSaying(
        refusal, () -> t.o.sumBy(bad, values, 2), "from 0 to below 2, not 4294967296");
    assertThrowsSaying(refusal, () -> t.o.countBy(t.o.upload(new long[] {-1}), 2), "not -1");
    assertArrayEquals(new float[] {1, 2, 3}, values.toFloats());
  }

  @Property(13)
  static void valuesAreSummedByKey(Trial t) {
    Type type = t.inTurn(Trial.ORDERED);
    int bins = t.any(List.of(1, 7, 256, 10_000));
    int width = t.any(List.of(1, 1, 3, 40, 300));
    int rows = 60_000 / width;
    Host keys = t.indices(t.any(Trial.INTEGERS), 0, bins = Math.min(bins, 200_000 / width), rows);
    Host values = t.small(type, rows, width);
    Host sums = new Host(F64, new long[] {bins, width}, new double[bins * width]);
    Host counts = new Host(I64, new long[] {bins}, new double[bins]);
    for (int i = 0; i < rows * width; i++) {
      int key = (int) keys.at(i / width);
      sums.values()[key * width + i % width] += values.values()[i];
      counts.values()[key] += i % width == 0 ? 1 : 0;
    }
    Host.of(ReductionProperties.ofSum(type), sums.shape(), sums::at)
        .assertIs(t.o.sumBy(t.upload(keys), t.upload(values), bins));
    counts.assertIs(t.o.countBy(t.upload(keys), bins));
  }

  @Property(4)
  static void histogramsHoldTheirLowerEdges(Trial t) {
    Type type = t.inTurn(List.of(F32, Type.I8, F64, Type.F16));
    int bins = t.inTurn(List.of(64, 32, 16_384, 1));
    Host values = t.wild(type, true, 300, 100);
    Host counts = new Host(I64, new long[] {bins}, new double[bins]);
    Arrays.stream(values.values())
        .filter(x -> x >= -64 && x <= 64)
        .forEach(x -> counts.values()[Math.min(bins - 1, (int) ((x + 64) / 128 * bins))]++);
    counts.assertIs(t.o.histogram(t.upload(values), bins, -64, 64));
  }
}
