package jcudars.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.rs.ByteArray;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Graph;
import jcuda.rs.IntArray;
import jcuda.rs.Launch;
import jcudars.callback.Waiting;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Platform;

class MemoryTest extends WithStreams {
  private static final int MIB = 1 << 20;

  @ApiTest
  void aNewArrayIsZero() {
    for (int length : new int[] {3, MIB}) {
      for (Supplier<IntArray> maker :
          List.<Supplier<IntArray>>of(
              () -> first.allocateInts(length), () -> gpu.pinnedInts(length))) {
        for (Consumer<IntArray> firstUse :
            List.<Consumer<IntArray>>of(
                IntArray::pointer,
                array -> array.get(1),
                array -> second.fill(array.slice(0, 1), 0),
                array -> second.access().writes(array.slice(0, 1).asOutput()).run(scope -> {}),
                array -> first.capture(() -> array.fill(1)).close())) {
          try (IntArray array = maker.get()) {
            firstUse.accept(array);
            assertArrayEquals(new int[length], array.toArray());
            first.fill(array, 1234567);
          }
        }
      }
    }
  }

  @ChildTest(on = Backend.DOUBLE, classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache")
  void workThatSetsEveryElementNeedsNoZeroes() {
    long fills = TestDriver.calls("cuMemsetD8Async");
    IntArray output = first.allocateInts(1);
    mix.kernel.run(Launch.over(1), 1, ints(1), output.asOutput(), 0);
    first.copy(output, first.allocateInts(1));
    assertEquals(fills, TestDriver.calls("cuMemsetD8Async"));
  }

  @ApiTest
  void aBlockThatIsUsedAgainWaitsForItsLastArray() {
    IntArray result = ints(0);
    try (IntArray old = first.upload(new int[] {7})) {
      mix.run(first, old, result, Mix.SLOW);
    }
    second.fill(first.allocateInts(1), 1);
    assertEquals(7, result.get(0));
  }

  @ApiTest
  void theBytesAreCounted() {
    ByteArray kept = gpu.allocateBytes(8 * MIB);
    gpu.allocateBytes(64 * MIB).close();
    assertEquals(List.of(8L * MIB, 72L * MIB), List.of(gpu.liveBytes(), gpu.peakBytes()));
    assertTrue(gpu.pooledBytes() >= 64 * MIB);
    kept.close();
    gpu.trim();
    assertEquals(List.of(0L, 0L), List.of(gpu.liveBytes(), gpu.pooledBytes()));
  }

  /** On the test driver alone, since it must have all of the device's memory. */
  @ChildTest(on = Backend.DOUBLE, classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache")
  void aFullDeviceWaitsForClosedArraysAndCollectsForgottenOnes() {
    assumeTrue(!Platform.isWindows(), "Windows commits all of the test driver's memory at once");
    long third = gpu.freeBytes() / 3;
    ByteArray one = first.allocateBytes(third);
    ByteArray other = first.allocateBytes(third);
    CompletableFuture<Void> gate = block(first, one.asOutput(), other.asOutput());
    one.close();
    other.close();
    openSoon(gate);
    second.allocateBytes(third * 5 / 2).close();
    assertTrue(gate.isDone());
    for (int i = 0; i < 10; i++) {
      assertEquals(third, gpu.allocateBytes(third).length());
    }
  }

  @ChildTest(on = Backend.DOUBLE, classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache")
  void threadsThatRunAheadShareWhatIsFree() throws Exception {
    assumeTrue(!Platform.isWindows(), "Windows commits all of the test driver's memory at once");
    long eighth = gpu.freeBytes() / 8;
    IntArray one = ints(1);
    ThreadsTest.together(
        Executors.newFixedThreadPool(6),
        6,
        id -> {
          GpuStream stream = gpu.newStream();
          IntArray count = stream.allocateInts(1);
          for (int round = 0; round < 20; round++) {
            try (ByteArray large = gpu.allocateBytes(eighth - (long) round * 16 * MIB)) {
              stream
                  .access()
                  .writes(large.asOutput(), count)
                  .run(scope -> mix.run(stream, one, count, 10_000));
            }
          }
          assertEquals(IntStream.range(0, 20).reduce(0, (sum, i) -> 31 * sum + 1), count.get(0));
        });
  }

  @ApiTest
  void whatIsUnreachableIsFreedUnlessItWasHandedOut() {
    ByteArrayOutputStream report = new ByteArrayOutputStream();
    System.setErr(new PrintStream(report, true, UTF_8));
    CUdeviceptr stillUsed = ints(4, 2, 1).pointer();
    IntArray slice = ints(1, 5).slice(1, 2);
    long live = gpu.liveBytes();
    for (int i = 0; i < 20; i++) {
      GpuStream stream = Gpu.open().newStream();
      IntArray array = stream.allocateInts(1000);
      stream.capture(() -> array.fill(1)).run(stream);
      stream.record();
    }
    Waiting.eventually(
        () -> {
          System.gc();
          gpu.trim();
          return report.size() > 0 && gpu.liveBytes() == live;
        },
        "The arrays are freed or reported");
    System.gc();
    assertEquals(1, report.toString(UTF_8).lines().count());
    assertContains(report.toString(UTF_8), "IntArray[3] was never closed");
    assertEquals(9, gpu.borrowInts(stillUsed, 3).get(0) + slice.get(0));
    gpu.close();
    Waiting.eventually(
        () -> {
          System.gc();
          gpu.close();
          return !isContextRetained();
        },
        "The forgotten Gpu objects are closed");
  }

  /** The heap is too small to keep anything for each round. */
  @ChildTest(
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = {"-Djcuda.cache.dir=cache", "-Xmx16m"},
      timeoutSeconds = 120)
  void whatNeedsNoClosingKeepsNothing() {
    CUdeviceptr theirs = new CUdeviceptr();
    gpu.withContext(() -> ok(cuMemAlloc(theirs, 4)));
    CUstream stream = mix.newStreamOfOtherCode();
    IntArray ours = gpu.allocateInts(200_000);
    IntArray weights = ints(1);
    for (int i = 0; i < 200_000; i++) {
      gpu.borrowInts(theirs, 1);
      gpu.borrow(stream);
      gpu.borrowInts(weights.pointer(), 1);
      IntArray slice = ours.slice(i, i + 1);
      (i % 2 == 0 ? first.access().reads(slice) : second.access().writes(slice)).run(scope -> {});
    }
    assertEquals(0, ours.get(0));
  }

  @ChildTest(on = Backend.DOUBLE, classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache")
  void closingGivesEachResourceBack() {
    CUstream theirs = mix.newStreamOfOtherCode();
    Runnable work =
        () -> {
          try (GpuStream other = gpu.newStream();
              IntArray device = first.allocateInts(4);
              IntArray pinned = gpu.pinnedInts(4);
              Graph graph = other.capture(() -> other.copy(device, pinned))) {
            graph.run(first);
            other.waitFor(first);
            other.handle();
            gpu.borrow(theirs).fill(device, 1);
          }
          gpu.trim();
        };
    work.run();
    Map<TestDriver.Resource, Long> before = TestDriver.liveResources();
    IntStream.range(0, 200).forEach(i -> work.run());
    Map<TestDriver.Resource, Long> after = TestDriver.liveResources();
    // These are used again, and how many that takes depends on how fast the work ends.
    for (TestDriver.Resource kept :
        List.of(TestDriver.Resource.STREAM, TestDriver.Resource.EVENT)) {
      assertTrue(after.remove(kept) - before.remove(kept) < 50, kept::toString);
    }
    assertEquals(before, after);
  }
}
