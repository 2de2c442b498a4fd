package jcudars.tensors;

import static jcuda.rs.Type.BF16;
import static jcuda.rs.Type.BOOL;
import static jcuda.rs.Type.C64;
import static jcuda.rs.Type.F16;
import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.F64;
import static jcuda.rs.Type.I32;
import static jcuda.rs.Type.U8;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Type;
import jcuda.rs.maths.Activation;
import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;

/** Views, types, refusals and ownership, for which no kernel runs. */
class HostSideTest {
  @ChildTest(on = Backend.DOUBLE, allJdks = false)
  void viewsTypesRefusalsAndScopes() {
    try (Gpu gpu = Gpu.open();
        GpuStream stream = gpu.newStream()) {
      try (Ops o = Ops.on(stream)) {
        IntStream.range(0, 300)
            .forEach(seed -> viewsNameTheRightElements(new Trial(o, "views", seed)));
        viewsHaveTheirShapes(o);
        typesArePromoted(o);
        formulasAreRefusedWithTheirPlace(o);
        operandsAreRefusedByName(o);
        waitsAreRefusedInACapture(o);
      }
      assertEquals(0, gpu.liveBytes());
      scopesFreeTheirTensors(gpu);
    }
  }

  private static int[] oneByOne(Tensor tensor) {
    return tensor.rank() == 0
        ? tensor.toInts()
        : IntStream.range(0, (int) tensor.size(0))
            .flatMap(i -> Arrays.stream(oneByOne(tensor.select(0, i))))
            .toArray();
  }

  private static void viewsNameTheRightElements(Trial t) {
    Host values =
        t.wild(I32, false, t.any(List.of(1, 2, 4)), t.any(List.of(1, 3)), t.any(List.of(1, 2, 4)));
    int[] expected = Arrays.stream(values.values()).mapToInt(x -> (int) x).toArray();
    Tensor view = t.upload(values);
    assertArrayEquals(expected, oneByOne(view));
    long first =
        t.any(
            IntStream.rangeClosed(1, 8)
                .filter(size -> expected.length % size == 0)
                .boxed()
                .toList());
    try {
      assertArrayEquals(expected, oneByOne(view.reshape(first, 1, -1)), t.notes.toString());
    } catch (IllegalArgumentException needsACopy) {
      assertTrue(!view.isContiguous() && needsACopy.getMessage().contains("Ops.reshape"));
    }
  }

  private static void viewsHaveTheirShapes(Ops o) {
    Tensor x = o.upload(IntStream.range(0, 24).toArray(), 2, 3, 4);
    assertArrayEquals(
        new long[] {12, 4, 2, 1},
        x.slice(0, 0, 1).broadcastTo(1, 3, 4).reshape(1, 3, 2, 2).strides());
    assertArrayEquals(new long[] {1, 4}, x.moveAxis(-1, 0).reshape(4, 6).strides());
    assertArrayEquals(new int[] {12, 17, 22}, oneByOne(x.select(0, -1).diagonal()));
    assertArrayEquals(
        new int[] {1, 1, 2, 2},
        oneByOne(x.reshape(-1).slice(0, 1, -21).newAxis(1).broadcastTo(2, 2)));
    assertEquals(4, x.select(0, 1).select(0, 2).array().length());
    assertEquals("I32[2, 0, 4]", x.slice(1, 3, 3).flip(1).toString());
    assertThrowsSaying(
        IndexOutOfBoundsException.class, () -> x.slice(1, 2, 4), "from 2 to 4", "I32[2, 3, 4]");
    assertThrowsSaying(IndexOutOfBoundsException.class, () -> x.select(0, 2), "No index 2");
    assertThrowsSaying(IllegalStateException.class, () -> x.t().array(), "not contiguous");
    assertRefused(() -> x.reshape(5, -1), "I32[2, 3, 4]", "[5, -1]");
    assertRefused(() -> x.transpose(0, 1, -2), "twice");
    assertRefused(() -> x.broadcastTo(3, 4), "cannot be broadcast");
    assertRefused(() -> x.size(3), "no axis 3");
    assertRefused(() -> o.zeros(F32, 1L << 40, 1L << 40), "No tensor can have the shape");
  }

  /** NumPyTest has all pairs, where there is a NumPy. */
  private static void typesArePromoted(Ops o) {
    String table =
        """
        a + b; I8; U8; I16
        a + b; I64; U64; F64
        a * b; I16; F16; F32
        a * b; I32; C64; C128
        a - b; BF16; F16; F32
        a - b; BF16; U8; BF16
        a / b; I8; I8; F64
        a // b; BOOL; BOOL; I8
        a * 2.5 + b; F16; BOOL; F16
        a * 2.5 + b; I8; F32; F64
        -a ** 2 + (1 << 4); I8; I8; I8
        sqrt(a) + abs(b); U8; C64; F32
        a > 0 & b < 1000; F32; U8; BOOL
        a ? b : 0; F64; U16; U16
        bf16(a) * sqrt(2 / pi); F64; F64; BF16
        """;
    for (String line : table.lines().toList()) {
      String[] words = line.split("; ");
      Formula formula =
          Formula.of(
              words[0], o.zeros(Type.valueOf(words[1]), 2, 1), o.zeros(Type.valueOf(words[2]), 3));
      assertEquals(Type.valueOf(words[3]), formula.type(), line);
      assertArrayEquals(new long[] {2, 3}, formula.shape());
    }
  }

  private static void formulasAreRefusedWithTheirPlace(Ops o) {
    Tensor x = o.zeros(U8, 3);
    assertRefused(() -> o.map("a + b", x), "character 5", "b is none of the 1 operands");
    assertRefused(() -> o.map("a +", x), "operand is missing");
    assertRefused(() -> o.map("(a", x), ") is missing");
    assertRefused(() -> o.map("a); } __global__ void other() { (a", x), ") is out of place");
    assertRefused(() -> o.map("printf(a)", x), "no function printf of 1");
    assertRefused(() -> o.map("0 < a < 9", x), "needs parentheses");
    assertRefused(() -> o.map("a & 1 == 0", x), "needs parentheses");
    assertRefused(() -> o.map("a & 0.5", x), "& cannot take U8 and a real number");
    assertRefused(() -> o.map("a - a", o.zeros(BOOL)), "- cannot take BOOL and BOOL");
    assertRefused(() -> o.map("a + b", x, 256), "256 does not fit U8");
    assertRefused(() -> o.map("a + -1", x), "-1 does not fit U8");
    assertRefused(() -> o.map("a + b", x, "1"), "Operand 2", "String");
    assertRefused(() -> o.map("(".repeat(900) + "a", x), "nested");
    assertRefused(() -> o.map("a" + "+a".repeat(1000), x), "at most 2000");
  }

  private static void operandsAreRefusedByName(Ops o) {
    Tensor a = o.zeros(F32, 2, 3);
    Tensor b = o.zeros(F64, 4, 2);
    Tensor keys = o.zeros(I32, 5);
    String[] both = {"F32[2, 3]", "F64[4, 2]"};
    assertRefused(() -> o.map("a + c", a, 1, b), both);
    assertRefused(() -> o.copy(a, b), both);
    assertRefused(() -> o.matmul(a, b), both);
    assertRefused(() -> o.linear(a, b, null, Activation.NONE), both);
    assertRefused(() -> o.concatenate(0, a, b), both);
    assertRefused(() -> o.stack(0, a, b), both);
    assertRefused(() -> o.leastSquares(a, b), both);
    assertRefused(() -> o.put(a, keys, b, 0), both);
    assertRefused(() -> o.sumBy(keys, a, 9), "I32[5]", "F32[2, 3]");
    assertRefused(() -> o.takeAlong(a, keys, 0), "I32[5]", "F32[2, 3]");
    assertRefused(() -> o.take(b, a, 0), "integers", "F32[2, 3]");
    assertRefused(() -> o.solve(a, a), "square");
    assertRefused(() -> o.fill(a.select(0, 0).broadcastTo(2, 3), 1), "repeated");
    assertRefused(() -> o.full(U8, 300), "300 does not fit U8");
    assertRefused(() -> o.min(o.zeros(F16, 2, 0), 1), "no element");
    assertRefused(() -> o.sort(o.zeros(C64, 2)), "no order");
    assertRefused(() -> o.smallest(a, 4), "cannot pick 4");
    assertRefused(() -> o.histogram(a, 4, 1, 1), "No histogram");
    assertRefused(() -> o.fft3(a), "last 3 axes");
    assertRefused(() -> o.rfft(o.zeros(C64, 2)), "C64[2]");
    assertRefused(() -> o.random(1).normal(I32, 2), "real numbers");
    assertRefused(() -> o.upload(new int[5], 2, 3), "I32[5]", "[2, 3]");
    assertThrowsSaying(
        IndexOutOfBoundsException.class, () -> o.take(o.zeros(BF16, 0), keys, 0), "no index");
  }

  private static void waitsAreRefusedInACapture(Ops o) {
    Tensor x = o.zeros(F32, 2, 2);
    assertThrowsSaying(
        IllegalStateException.class, () -> o.capture(c -> c.filter("a > 0", x)), "filter waits");
    assertThrowsSaying(
        IllegalStateException.class, () -> o.capture(c -> c.solve(x, x)), "solve waits");
  }

  private static void scopesFreeTheirTensors(Gpu gpu) {
    Ops o = Ops.on(gpu);
    Tensor kept;
    Tensor dropped;
    try (Ops part = o.scope()) {
      kept = part.keep(part.upload(new int[1024]).reshape(2, -1));
      dropped = part.zeros(I32, 1024);
    }
    long ofOne = gpu.liveBytes();
    assertEquals(4096, ofOne);
    assertThrowsSaying(IllegalStateException.class, dropped::toInts, "is closed");
    assertTrue(dropped.toString().contains("is closed"));
    kept.select(0, 0).close();
    assertEquals(1024, kept.toInts().length);
    kept.close();
    assertEquals(0, gpu.liveBytes());
    Ops forgotten = o.scope();
    forgotten.zeros(I32, 1);
    o.close();
    assertEquals(0, gpu.liveBytes());
    assertThrowsSaying(
        IllegalStateException.class, () -> forgotten.zeros(I32, 1), "The Ops is closed");
    assertEquals(0, gpu.liveBytes());
  }
}
