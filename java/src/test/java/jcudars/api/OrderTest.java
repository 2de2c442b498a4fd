package jcudars.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

/** Where work wrongly waits for a gate, the test hangs until its time is up. */
class OrderTest extends WithStreams {
  @ApiTest
  void workOnAnArrayKeepsItsOrderAcrossStreams() {
    for (GpuStream later : List.of(second, gpu.stream(), Gpu.open().newStream())) {
      IntArray written = ints(0);
      IntArray copy = ints(0);
      mix.run(first, ints(7), written, Mix.SLOW);
      mix.run(later, written, copy, 0);
      assertEquals(7, copy.get(0), "A read follows a write");

      mix.run(first, written, copy, Mix.SLOW);
      later.fill(written, 1);
      assertEquals(32 * 7, copy.get(0), "A write follows a read");

      IntArray four = gpu.pinnedInts(4);
      mix.run(first, ints(5, 5, 5), four.slice(0, 3), Mix.SLOW);
      later.fill(four.asLongs().slice(1, 2), 2);
      assertArrayEquals(new int[] {5, 5, 2, 0}, four.toArray(), "A write follows a write");
      if (later.gpu() != gpu) {
        later.gpu().close();
      }
    }
  }

  @ApiTest
  void workThatSharesNoWrittenBytesOverlaps() {
    IntArray weights = first.upload(new int[] {3, 4});
    IntArray halves = first.allocateInts(4);
    IntArray pinned = gpu.pinnedInts(4);
    CompletableFuture<Void> gate =
        block(first.access().reads(weights).writes(halves.slice(0, 2), pinned.slice(0, 2)));
    mix.run(first, weights, halves.slice(0, 2), 0);

    mix.run(second, weights, halves.slice(2, 4), 0);
    second.copy(halves.slice(2, 4), pinned.slice(2, 4));
    assertEquals(4, pinned.get(3));
    assertArrayEquals(new int[] {3, 4}, weights.toArray());
    assertFalse(first.isDone());
    gate.complete(null);
    assertArrayEquals(new int[] {3, 4, 3, 4}, halves.toArray());
  }

  @ApiTest
  void nothingWaitsForAnotherRequestsStream() {
    for (GpuStream slow : List.of(first, gpu.stream())) {
      IntArray scratch = slow.allocateInts(1);
      CompletableFuture<Void> gate = block(slow, scratch);
      scratch.close();
      slow.close();
      for (int request = 0; request < 5; request++) {
        IntArray quick;
        try (GpuStream stream = gpu.newStream()) {
          quick = stream.upload(new int[] {request});
          gpu.pinnedInts(1).close();
        }
        assertEquals(request, quick.get(0));
        quick.fill(2);
        quick.close();
      }
      gate.complete(null);
    }
  }

  @ApiTest
  void anUnorderedViewWaitsForTheArrayAndNotForItsLike() {
    IntArray flag = ints(0);
    mix.run(first, ints(5), flag, Mix.SLOW);
    assertEquals(5, flag.unordered().get(0));
    CompletableFuture<Void> gate = block(first, flag.unordered());
    first.fill(flag.unordered(), 9);
    second.fill(flag.unordered(), 6);
    second.synchronize();
    assertEquals(6, flag.unordered().get(0));
    openSoon(gate);
    assertEquals(9, flag.get(0));
  }

  /** Each run of the kernel reads and then writes, so two at once would lose one. */
  @ApiTest
  void threadsTakeTurnsOnOneArray() {
    IntArray one = ints(1);
    IntArray shared = ints(0);
    Runnable work =
        () -> {
          try (GpuStream stream = gpu.newStream()) {
            for (int i = 0; i < 200; i++) {
              mix.run(i % 3 == 0 ? first : stream, one, shared, 0);
            }
          }
        };
    Stream.generate(() -> onAnotherThread(work)).limit(6).toList().forEach(CompletableFuture::join);
    assertEquals(IntStream.range(0, 1200).reduce(0, (sum, i) -> 31 * sum + 1), shared.get(0));
  }

  @ChildTest(on = Backend.DOUBLE, classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache")
  void aLoopOnOneStreamAsksTheDriverForLittleElse() {
    IntArray from = ints(1);
    IntArray to = ints(0);
    List<String> others = List.of("cuEventRecord", "cuStreamWaitEvent", "cuMemAllocFromPoolAsync");
    long before = others.stream().mapToLong(TestDriver::calls).sum();
    for (int i = 0; i < 2000; i++) {
      mix.run(first, from, to, 0);
      first.allocateInts(1).close();
    }
    assertTrue(others.stream().mapToLong(TestDriver::calls).sum() - before < 30);
  }
}
