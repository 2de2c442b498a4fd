package jcudars.tensors;

import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.I32;
import static jcuda.rs.Type.I64;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.LongStream;
import jcuda.rs.Graph;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Type;
import jcuda.rs.maths.GpuRandom;
import jcuda.rs.maths.Tensor;

/** Random numbers, graphs, and the user's own kernels. */
final class WorkProperties {
  private WorkProperties() {}

  @Property(4)
  static void randomRealsHaveTheirMoments(Trial t) {
    Type type = t.inTurn(List.of(F32, Type.F64, Type.F16, Type.BF16));
    GpuRandom random = t.o.random(5);
    double[] uniform = Host.of(random.uniform(type, 100_001)).values();
    DoubleSummaryStatistics seen = Arrays.stream(uniform).summaryStatistics();
    assertTrue(seen.getMin() >= 0 && seen.getMax() < 1 && seen.getMax() > 0.99);
    assertEquals(0.5, seen.getAverage(), 0.01);
    double[] normal = Host.of(random.normal(type, 100_001)).values();
    double[] moments = {0, 1, 0, 3};
    for (int i = 0; i < moments.length; i++) {
      int power = i + 1;
      assertEquals(
          moments[i],
          Arrays.stream(normal).map(x -> Math.pow(x, power)).average().orElseThrow(),
          0.01 * power * power + 0.005);
    }
    assertArrayEquals(uniform, Host.of(t.o.random(5).uniform(type, 100_001)).values());
    assertFalse(Arrays.equals(uniform, Host.of(random.uniform(type, 100_001)).values()));
  }

  @Property
  static void randomBitsArePhilox(Trial t) {
    // The published answer for a counter and a key of zeroes.
    long[] words = {0x6627e8d5L, 0xe169c58dL, 0xbc57ac4cL, 0x9b00dbd8L};
    Host.of(F32, new long[] {4}, at -> (words[at[0]] >> 8) * 0x1p-24)
        .assertIs(t.o.random(0).uniform(F32, 4));
  }

  @Property
  static void randomIntegersFillTheirRange(Trial t) {
    GpuRandom random = t.o.random(6);
    assertArrayEquals(
        new int[] {-2, -1, 0, 1, 2},
        Arrays.stream(random.integers(I32, -2, 3, 999).toInts()).distinct().sorted().toArray());
    long[] wide = random.integers(I64, Long.MIN_VALUE, Long.MAX_VALUE, 9999).toLongs();
    assertEquals(0, Arrays.stream(wide).asDoubleStream().average().orElseThrow() / 0x1p63, 0.03);
    long[] order = random.permutation(1000).toLongs();
    assertFalse(Arrays.equals(LongStream.range(0, 1000).toArray(), order));
    assertArrayEquals(LongStream.range(0, 1000).toArray(), Arrays.stream(order).sorted().toArray());
  }

  @Property
  static void graphsOwnWhatTheyAllocate(Trial t) {
    Tensor state = t.o.upload(new int[] {3, 1, 2});
    Tensor counts = t.o.zeros(I64, 8);
    Tensor noise = t.o.zeros(F32, 4);
    GpuRandom random = t.o.random(7);
    try (Graph step =
        t.o.capture(
            c -> {
              c.copy(c.map("a + 1", c.sort(state)), state);
              c.copy(c.countBy(state, 8), counts);
              c.copy(random.on(c).uniform(F32, 4), noise);
            })) {
      step.run(t.o.stream());
      float[] first = noise.toFloats();
      step.run(t.o.stream());
      assertArrayEquals(new int[] {3, 4, 5}, state.toInts());
      assertArrayEquals(new long[] {0, 0, 0, 1, 1, 1, 0, 0}, counts.toLongs());
      assertFalse(Arrays.equals(first, noise.toFloats()));
      t.o.fill(state, 7);
      step.run(t.o.stream());
      t.o.fill(state, 0);
      step.run(t.o.stream());
      assertThrowsSaying(
          IndexOutOfBoundsException.class, counts::toLongs, "A graph met the index 8");
    }
  }

  @Property
  static void ownKernelsTakeATensor(Trial t) {
    Tensor rows = t.o.upload(new int[] {1, 2, 3, 4}, 2, 2);
    String source = "extern \"C\" __global__ void negate(int* x) { x[threadIdx.x] *= -1; }";
    Kernel negate = rows.gpu().compile(source, "negate");
    negate.run(Launch.grid(1).block(2).on(t.o.stream()), rows.select(0, 1).array());
    assertEquals(-4, t.o.sum(rows).toLong());
  }
}
