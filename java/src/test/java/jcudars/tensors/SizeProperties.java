package jcudars.tensors;

import static jcuda.rs.Type.I64;
import static jcuda.rs.Type.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;

/** Tensors that are too large for plain Java to follow. */
final class SizeProperties {
  private static final long HUGE = (1L << 32) + 65_536;

  private SizeProperties() {}

  /** It takes up to 14 GB, and 35 GB more for the prefix sums if the GPU has them. */
  @Property
  static void indexesPassThirtyTwoBits(Trial t) {
    Ops o = t.o;
    Tensor values = o.full(U8, 1, HUGE);
    Tensor last = o.upload(new long[] {HUGE - 2});
    o.fill(values.select(0, HUGE - 2), 7);
    assertEquals(HUGE + 6, o.sum(values).toLong());
    assertEquals(HUGE - 2, o.argmax(values).toLong());
    assertEquals(7, o.take(values, last, 0).toLong());
    assertEquals(HUGE - 2, o.largest(values, 1).indices().toLong());
    assertEquals(HUGE - 2, o.largest(values, 40).indices().toLongs()[0]);
    assertEquals(HUGE - 2, o.nonzero(Formula.of("a > 1", values)).toLong());
    assertEquals(HUGE - 1, o.countBy(values, 8).toLongs()[1]);
    try (Ops part = o.scope()) {
      assertArrayEquals(new int[] {1, 7}, part.sort(values).slice(0, -2, HUGE).toInts());
    }
    try (Ops part = o.scope()) {
      Tensor turned = part.copyOf(values.reshape(-1, 65_536).t());
      assertEquals(7, turned.select(0, -2).select(0, -1).toLong());
      assertEquals(65_537 + 6, part.sum(turned, 1).select(0, -2).toLong());
    }
    if (values.gpu().freeBytes() > 12 * HUGE) {
      assertEquals(HUGE + 6, o.prefixSum(values, 0).select(0, -1).toLong());
    }
  }

  @Property
  static void longSortsAreStable(Trial t) {
    Tensor keys = t.o.random(3).integers(I64, -1000, 1000, 30_000_001);
    Tensor order = t.o.argsort(keys);
    Tensor sorted = t.o.take(keys, order, 0);
    long end = keys.length();
    Formula inOrder =
        Formula.of(
            "a < b || (a == b && c < d)",
            sorted.slice(0, 0, -1),
            sorted.slice(0, 1, end),
            order.slice(0, 0, -1),
            order.slice(0, 1, end));
    assertTrue(t.o.all(inOrder).toBooleans()[0]);
    assertTrue(t.o.all(Formula.of("a == b", sorted, t.o.sort(keys))).toBooleans()[0]);
  }
}
