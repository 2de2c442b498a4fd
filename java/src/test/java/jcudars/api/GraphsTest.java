package jcudars.api;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamQuery;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcuda.rs.GpuStream;
import jcuda.rs.Graph;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcudars.callback.Waiting;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

class GraphsTest extends WithStreams {
  @ApiTest
  void aGraphReplaysItsWorkAndKeepsWhatItUses() {
    Kernel increment = increment();
    IntArray step = first.upload(new int[] {1, 2});
    IntArray result = gpu.pinnedInts(2);
    IntArray bystander = first.allocateInts(1);
    Graph graph =
        first.capture(
            () -> {
              increment.run(Launch.over(2).on(first), 2, step, 10);
              first.copy(step, result);
              bystander.close();
            });
    assertArrayEquals(new int[] {1, 2}, step.toArray());
    step.close();
    increment.close();
    graph.run(first);
    graph.run(second);
    assertArrayEquals(new int[] {21, 22}, result.toArray());
    graph.close();
    assertClosed(() -> graph.run(first));
  }

  @ApiTest
  void everyStepOfTheThreadIsRecorded() {
    Kernel increment = increment();
    IntArray counts = gpu.allocateInts(3);
    IntArray pinned = gpu.pinnedInts(1);
    Graph graph =
        first.capture(
            () -> {
              counts.slice(2, 3).fill(10);
              pinned.set(0, 4);
              increment.run(Launch.over(3), 3, counts, 1);
              increment.run(Launch.over(1).on(second), 1, counts, 1);
              second
                  .access()
                  .reads(pinned)
                  .writes(counts)
                  .run(
                      scope ->
                          mix.runAsOtherCode(
                              scope.stream(),
                              1,
                              scope.pointer(pinned),
                              scope.pointer(counts.slice(2, 3)),
                              0));
            });
    assertArrayEquals(new int[3], counts.toArray());
    assertEquals(0, pinned.get(0));
    IntStream.range(0, 3).forEach(run -> graph.run(first));
    assertArrayEquals(new int[] {6, 3, 11 * 31 + 4}, counts.toArray());
  }

  @ApiTest
  void theGraphOwnsWhatItsStepsAllocate() {
    IntArray five = ints(5);
    IntArray result = ints(0);
    long before = gpu.liveBytes();
    Graph graph =
        first.capture(
            () -> {
              try (IntArray temporary = first.allocateInts(1)) {
                mix.run(first, five, temporary, 0);
                first.copy(temporary, result);
              }
            });
    try (IntArray unrelated = first.upload(new int[] {100})) {
      graph.run(first);
      graph.run(second);
      assertEquals(List.of(5, 100), List.of(result.get(0), unrelated.get(0)));
    }
    graph.close();
    assertEquals(before, gpu.liveBytes());
  }

  @ApiTest
  void aGraphKeepsAnArrayWhoseAddressWasTakenEarlier() {
    IntArray one = ints(1);
    Pointer from = one.pointer();
    CUstream handle = first.handle();
    List<Consumer<Pointer>> ways =
        List.of(
            to -> mix.kernel.run(Launch.over(1).on(first), 1, one, to, 0),
            to -> mix.runAsOtherCode(handle, 1, from, to, 0));
    for (Consumer<Pointer> way : ways) {
      Graph graph;
      try (IntArray scratch = ints(0)) {
        Pointer to = scratch.pointer();
        graph = first.capture(() -> way.accept(to));
      }
      gpu.synchronize();
      IntArray unrelated = ints(100);
      graph.run(first);
      gpu.synchronize();
      assertEquals(100, unrelated.get(0));
    }
  }

  @GpuApiTest
  void branchesKeepTheOrderOfTheirArrays() {
    IntArray one = ints(1);
    IntArray values = gpu.allocateInts(2);
    Graph graph =
        first.capture(
            () -> {
              second.waitFor(first);
              mix.run(second, one, values.slice(0, 1), Mix.SLOW);
              first.fill(values.slice(1, 2), 2);
              mix.run(first, values.slice(0, 1), values.slice(1, 2), 0);
              mix.run(second, one, values.slice(1, 2), 0);
            });
    assertArrayEquals(new int[2], values.toArray());
    graph.run(second);
    assertArrayEquals(new int[] {1, (2 * 31 + 1) * 31 + 1}, values.toArray());
    first
        .capture(
            () -> {
              second.waitFor(first);
              second.fill(values, 3);
              first.waitFor(second);
            })
        .run(first);
    assertEquals(3, values.get(1));
  }

  @ApiTest
  void aCaptureAlwaysEnds() {
    IntArray values = first.upload(new int[] {3});
    for (Runnable wrong :
        List.<Runnable>of(
            first::synchronize,
            second::completion,
            values::toArray,
            gpu::synchronize,
            () -> first.download(values),
            () -> first.upload(new int[1], values),
            () -> first.capture(() -> {}))) {
      assertThrowsSaying(IllegalStateException.class, () -> first.capture(wrong), "being captured");
      assertEquals(3, values.get(0));
    }
    assertThrowsSaying(
        IllegalStateException.class, () -> gpu.stream().capture(() -> {}), "newStream");
  }

  @ApiTest
  void otherThreadsCarryOn() {
    IntArray weights = first.allocateInts(1);
    IntArray exposed = ints(0);
    IntArray result = ints(0);
    mix.run(first, ints(5), weights, Mix.SLOW);
    mix.runAsOtherCode(
        mix.newStreamOfOtherCode(), 1, ints(6).pointer(), exposed.pointer(), 10 * Mix.SLOW);
    Runnable bystander =
        () -> {
          assertEquals(List.of(5, 6), List.of(weights.get(0), exposed.get(0)));
          assertArrayEquals(new int[] {5}, first.download(weights));
          try (IntArray own = second.upload(new int[] {1})) {
            mix.run(second, weights, own, 0);
            assertEquals(36, own.get(0));
          }
          first.synchronize();
          gpu.synchronize();
          gpu.trim();
          assertThrowsSaying(
              IllegalStateException.class, () -> first.fill(result, 1), "by another thread");
        };
    Graph graph =
        first.capture(
            () -> {
              mix.run(first, weights, result, 0);
              onAnotherThread(bystander).join();
            });
    graph.run(first);
    assertEquals(5, result.get(0));
  }

  @ApiTest
  void otherCodesWorkIsAwaitedBesideACaptureThatWaits() {
    CUstream theirs = mix.newStreamOfOtherCode();
    Pointer six = ints(6).pointer();
    IntArray exposed = ints(0);
    Pointer at = exposed.pointer();
    IntArray copy = ints(0);
    IntArray pinned = gpu.pinnedInts(1);
    Pointer pinnedAt = pinned.pointer();
    IntArray result = ints(0);
    // The first wait of all lasts until the capture counts as stalled.
    Runnable bystander =
        () -> {
          gpu.synchronize();
          mix.runAsOtherCode(theirs, 1, six, at, Mix.SLOW);
          assertEquals(6, exposed.get(0), "Reading");
          mix.runAsOtherCode(theirs, 1, six, at, Mix.SLOW);
          mix.run(second, exposed, copy, 0);
          assertEquals(6 * 31 + 6, copy.get(0), "A kernel");
          mix.runAsOtherCode(theirs, 1, six, pinnedAt, Mix.SLOW);
          assertEquals(6, pinned.get(0), "Pinned memory");
          try (IntArray scratch = ints(0)) {
            mix.runAsOtherCode(theirs, 1, six, scratch.pointer(), Mix.SLOW);
          }
          IntArray unrelated = ints(1);
          gpu.trim();
          ok(cuStreamQuery(theirs));
          assertEquals(1, unrelated.get(0), "Closing");
        };
    Graph graph =
        first.capture(
            () -> {
              first.fill(result, 4);
              onAnotherThread(() -> gpu.withContext(bystander)).join();
              mix.run(first, copy, result, 0);
            });
    graph.run(first);
    assertEquals(4 * 31 + 6 * 31 + 6, result.get(0));
  }

  /** A free stops other threads' launches, which the default stream's work may be waiting for. */
  @ChildTest(
      on = Backend.DOUBLE,
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = "-Djcuda.cache.dir=cache")
  void besideACaptureTheDefaultStreamIsAwaitedBeforeAnythingIsFreed() {
    CompletableFuture<Void> gate = block(gpu.stream());
    first.capture(
        () -> {
          long allocations = TestDriver.calls("cuMemHostAlloc");
          CompletableFuture<?> waiter = onAnotherThread(gpu::synchronize);
          try {
            assertThrows(TimeoutException.class, () -> waiter.get(600, MILLISECONDS));
            assertEquals(allocations, TestDriver.calls("cuMemHostAlloc"));
          } finally {
            gate.complete(null);
          }
          waiter.join();
          assertEquals(allocations + 1, TestDriver.calls("cuMemHostAlloc"));
        });
  }

  @ApiTest
  void otherCodesCaptureSurvivesWorkThatWaitsForEverything() {
    CUstream theirs = mix.newStreamOfOtherCode();
    CUstream captured = mix.newStreamOfOtherCode();
    Pointer six = ints(6).pointer();
    IntArray exposed = ints(0);
    Pointer at = exposed.pointer();
    IntArray scratch = ints(0);
    scratch.pointer();
    IntArray copy = ints(0);
    CUgraph graph = new CUgraph();
    CUgraphExec runnable = new CUgraphExec();
    Runnable bystander =
        () -> {
          mix.runAsOtherCode(theirs, 1, six, at, Mix.SLOW);
          mix.run(second, exposed, copy, 0);
          assertEquals(6, copy.get(0));
          scratch.close();
          gpu.synchronize();
          assertFalse(gpu.isLost());
        };
    gpu.withContext(
        () -> {
          ok(cuStreamBeginCapture(captured, CU_STREAM_CAPTURE_MODE_GLOBAL));
          mix.runAsOtherCode(captured, 1, six, at, 0);
          onAnotherThread(bystander).join();
          assertEquals(6, exposed.get(0));
          ok(cuStreamEndCapture(captured, graph));
          ok(cuGraphInstantiate(runnable, graph, 0));
          ok(cuGraphLaunch(runnable, theirs));
          assertEquals(6 * 31 + 6, exposed.get(0));
          ok(cuGraphExecDestroy(runnable));
          ok(cuGraphDestroy(graph));
        });
  }

  @ApiTest
  void aKernelJoinsOtherCodesCapture() {
    CUstream theirs = mix.newStreamOfOtherCode();
    GpuStream borrowed = gpu.borrow(theirs);
    IntArray result = gpu.allocateInts(1);
    long before = gpu.liveBytes();
    IntArray from = ints(0);
    mix.run(first, result, from, Mix.SLOW);
    first.fill(from, 2);
    CUgraph graph = new CUgraph();
    CUgraphExec runnable = new CUgraphExec();
    gpu.withContext(
        () -> {
          ok(cuStreamBeginCapture(theirs, CU_STREAM_CAPTURE_MODE_GLOBAL));
          mix.run(borrowed, from, result, 1000);
          from.close();
          ok(cuStreamEndCapture(theirs, graph));
          ok(cuGraphInstantiate(runnable, graph, 0));
          ok(cuGraphDestroy(graph));
          gpu.trim();
          ok(cuGraphLaunch(runnable, theirs));
          ok(cuGraphLaunch(runnable, theirs));
          assertEquals(64, result.get(0));
          ok(cuGraphExecDestroy(runnable));
        });
    Waiting.eventually(
        () -> {
          gpu.trim();
          return gpu.liveBytes() == before;
        },
        "The array ends with the graph");
  }
}
