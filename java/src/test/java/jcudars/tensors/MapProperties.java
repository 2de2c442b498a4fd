package jcudars.tensors;

import static jcuda.rs.Type.C64;
import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.F64;
import static jcuda.rs.Type.I32;
import static jcuda.rs.Type.I64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import jcuda.rs.Type;
import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Tensor;

/** Maps, copies, casts and the making of tensors. */
final class MapProperties {
  private MapProperties() {}

  @Property(26)
  static void mapsBroadcastAnyLayout(Trial t) {
    Type type = t.inTurn(Trial.ORDERED.subList(1, Trial.ORDERED.size()));
    long[] shape = t.shape(0, 40_000);
    long[] stretched =
        Arrays.stream(shape)
            .skip(t.random.nextInt(2))
            .map(size -> t.random.nextInt(3) == 0 ? 1 : size)
            .toArray();
    Host a = t.small(type, shape);
    Host b = t.small(type, stretched);
    Host.of(type, shape, at -> Math.max(a.at(at), 1) * 3 - b.at(at))
        .assertIs(t.o.map("max(a, 1) * c - b", t.upload(a), t.upload(b), 3));
  }

  @Property(13)
  static void castsRoundAsJavaDoes(Trial t) {
    Type to = t.inTurn(Trial.ORDERED);
    Host values =
        to.kind() == Type.Kind.REAL
            ? t.wild(t.any(List.of(F32, F64, I32)), true, t.shape(1, 20_000))
            : t.wild(t.any(List.of(F32, Type.I16, Type.U8)), false, t.shape(1, 20_000));
    if (to != Type.U64) {
      Host.of(to, values.shape(), values::at).assertIs(t.o.cast(t.upload(values), to));
    } else {
      Host.of(to, values.shape(), at -> Math.abs(values.at(at)))
          .assertIs(t.o.cast(Formula.of("abs(f64(a))", t.upload(values)), to));
    }
  }

  @Property(5)
  static void transposedOperandsAreTurned(Trial t) {
    Type type = t.inTurn(List.of(F32, Type.U8, F64, Type.BF16, I32));
    Host a = t.small(type, 70, 3, 131);
    Host b = t.small(type, 131, 3, 70);
    Host.of(type, b.shape(), at -> a.at(at[2], at[1], at[0]) + b.at(at) + 2)
        .assertIs(t.o.map("a + b + c", t.plain(a).transpose(), t.plain(b), 2));
  }

  @Property(6)
  static void copiesWriteOnlyTheirTarget(Trial t) {
    long[] shape = t.shape(1, 20_000);
    Host old = t.small(F32, shape);
    Host values = t.small(I32, shape);
    int from = t.random.nextInt((int) shape[0]);
    Tensor target = t.upload(old);
    t.o.copy(t.upload(values).slice(0, from, shape[0]), target.slice(0, from, shape[0]));
    Host.of(F32, shape, at -> (at[0] < from ? old : values).at(at)).assertIs(t.o.copyOf(target));
  }

  @Property
  static void overlappingCopiesReadFirst(Trial t) {
    Host old = t.wild(I32, false, 150, 150);
    Tensor square = t.plain(old);
    t.o.copy(square.t(), square);
    t.o.copy(square.slice(0, 0, 149), square.slice(0, 1, 150));
    t.o.copy(Formula.of("a // 2", square), square);
    Host.of(I32, old.shape(), at -> Math.floor(old.at(at[1], Math.max(0, at[0] - 1)) / 2))
        .assertIs(square);
  }

  @Property(3)
  static void tensorsAreJoined(Trial t) {
    int axis = t.seed;
    long[] shape = {5, 16, 33};
    Host a = t.small(Type.I8, shape);
    Host b = t.small(F32, Host.with(shape, axis, 7));
    int size = (int) shape[axis];
    Host.of(
            F32,
            Host.with(shape, axis, size + 7),
            at -> at[axis] < size ? a.at(at) : b.at(Host.with(at, axis, at[axis] - size)))
        .assertIs(t.o.concatenate(axis, t.upload(a), t.upload(b)));
    Tensor row = t.o.upload(new int[] {1, 2});
    assertArrayEquals(new int[] {1, 2, 2, 1}, t.o.stack(-1, row, row.flip(0)).toInts());
  }

  @Property
  static void tensorsAreMadeFromNumbers(Trial t) {
    Host.of(I64, new long[] {3000}, at -> 10 - 3L * at[0]).assertIs(t.o.range(I64, 10, -8988, -3));
    assertArrayEquals(new double[] {1, 1.5, 2}, t.o.linspace(F64, 1, 2, 3).toDoubles());
    assertArrayEquals(new float[] {1, 0, 0, 1}, t.o.identity(F32, 2).toFloats());
    assertArrayEquals(new float[] {2.5f, 0, 2.5f, 0}, t.o.full(C64, 2.5, 2).toFloats());
    Tensor ones = t.o.ones(F32, 2, 3);
    assertArrayEquals(new float[] {1, 0, 0, 1, 1, 0}, t.o.lowerTriangle(ones).toFloats());
    assertArrayEquals(new float[] {1, 1, 1, 0, 1, 1}, t.o.upperTriangle(ones).toFloats());
    t.o.fill(ones.select(1, 1), 7);
    assertArrayEquals(new float[] {1, 1, 7, 7, 1, 1}, t.o.reshape(ones.t(), -1).toFloats());
  }

  @Property
  static void tensorsPrintTheirCorners(Trial t) {
    assertEquals(
        "F32[2, 2]\n[[ 1.0, -2.5],\n [ 3.0,  NaN]]",
        t.o.upload(new float[] {1, -2.5f, 3, Float.NaN}, 2, 2).toString());
    assertEquals("I64[5000] [0, 1, 2, ..., 4997, 4998, 4999]", t.o.range(I64, 5000).toString());
    assertEquals("C64[] 1.0-2.0i", t.o.map("complex(f32(1), -2)").toString());
  }
}
