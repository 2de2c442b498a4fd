package jcudars.api;

import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.rs.Gpu;
import jcuda.rs.GpuEvent;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.runtime.JCuda;
import jcudars.callback.Waiting;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import org.junit.jupiter.api.function.Executable;

class StreamsTest extends WithGpu {
  @ApiTest
  void eventsOrderStreamsAndMeasureTime() throws Exception {
    GpuStream first = gpu.newStream();
    GpuStream second = gpu.newStream();
    IntArray values = gpu.upload(new int[1]);
    GpuEvent start = first.record();
    start.synchronize();
    CompletableFuture<Void> gate = block(first);
    first.fill(values, 7);
    // The test driver takes an event's time when it is recorded.
    Thread.sleep(30);
    GpuEvent end = first.record();
    second.waitFor(end);
    CompletableFuture<Integer> later = second.completion().thenApply(done -> values.get(0));
    Thread.sleep(30);
    assertFalse(end.isDone() || second.isDone() || later.isDone());
    gate.complete(null);
    assertEquals(7, later.get());
    second.synchronize();
    assertTrue(end.since(start).toMillis() >= 29 && end.isDone() && second.isDone());
  }

  @ApiTest
  void aThreadKeepsItsOwnContext() {
    CUcontext own = Device.newContext();
    IntArray values = gpu.upload(new int[] {1});
    increment().run(Launch.over(1), 1, values, 1);
    assertThrows(
        ArithmeticException.class,
        () ->
            gpu.withContext(
                () -> {
                  throw new ArithmeticException();
                }));
    assertEquals(2, values.get(0));
    assertEquals(own, currentContext());
    ok(cuCtxDestroy(own));
  }

  @ApiTest
  void closingBesideOtherThreadsGivesThemAnException() {
    for (int round = 0; round < 5; round++) {
      Gpu brief = Gpu.open();
      Kernel increment = brief.compile(SOURCE, "increment");
      IntArray shared = brief.pinnedInts(1);
      CountDownLatch busy = new CountDownLatch(40);
      Runnable work =
          () -> {
            while (true) {
              try (GpuStream stream = brief.newStream();
                  IntArray own = stream.upload(new int[1])) {
                increment.run(Launch.over(1).on(stream), 1, own, 1);
                stream.copy(own, shared);
                assertEquals(1, shared.get(0));
              }
              busy.countDown();
            }
          };
      List<CompletableFuture<Void>> threads =
          Stream.generate(
                  () ->
                      CompletableFuture.runAsync(
                          () -> assertClosed(work::run), task -> new Thread(task).start()))
              .limit(4)
              .toList();
      while (busy.getCount() > 0 && threads.stream().noneMatch(Future::isDone)) {
        Thread.yield();
      }
      brief.close();
      threads.forEach(CompletableFuture::join);
    }
  }

  @ApiTest
  void everyCallExplainsAKernelsFault() {
    GpuStream stream = gpu.newStream();
    IntArray pinned = gpu.pinnedInts(1);
    Kernel fault = gpu.compile(SOURCE, "fault");
    assertFalse(gpu.isLost());
    fault.run(Launch.over(1).on(stream));
    assertThrowsSaying(
        CompletionException.class,
        stream.completion()::join,
        "CUDA_ERROR_ILLEGAL_ADDRESS",
        "jcuda.debug");
    assertTrue(gpu.isLost());
    for (Executable call :
        List.<Executable>of(
            Gpu::open,
            gpu::newStream,
            gpu::synchronize,
            stream::isDone,
            () -> gpu.allocateInts(1),
            () -> pinned.get(0),
            () -> fault.run(Launch.over(1)))) {
      assertThrowsSaying(CudaException.class, call, "ILLEGAL_ADDRESS", "a kernel has failed");
    }
    assertThrowsSaying(CudaException.class, gpu::close, "a kernel has failed");
  }

  @ApiTest
  void askingFindsAFaultThatNobodyHasWaitedFor() {
    gpu.compile(SOURCE, "fault").run(Launch.over(1).on(gpu.newStream()));
    Waiting.eventually(gpu::isLost, "The fault is noticed");
    assertThrowsSaying(CudaException.class, gpu::close, "a kernel has failed");
  }

  /** As many of JCuda's programs end a job. */
  @ApiTest
  void aResetByOtherCodeIsAnException() {
    IntArray pinned = gpu.pinnedInts(1);
    pinned.set(0, 7);
    IntArray device = gpu.upload(new int[1]);
    Kernel increment = increment();
    GpuStream stream = gpu.newStream();
    Pointer theirs = new Pointer();
    ok(JCuda.cudaMalloc(theirs, 4));
    ok(JCuda.cudaDeviceReset());
    for (Executable call :
        List.<Executable>of(
            () -> pinned.get(0),
            device::toArray,
            stream::synchronize,
            () -> increment.run(Launch.over(1), 1, device, 1))) {
      assertThrowsSaying(CudaException.class, call, "has reset GPU 0");
    }
    assertTrue(gpu.isLost());
    try (Gpu next = Gpu.open()) {
      IntArray values = next.upload(new int[] {3});
      gpu.close();
      assertEquals(3, values.get(0));
    }
    leavesContextToOthers = true;
  }

  @ChildTest(
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = {"-Djcuda.cache.dir=cache", "-Djcuda.debug=true"})
  void debugModeNamesTheKernelThatWritesOutsideAnArray() {
    Kernel increment = increment();
    for (IntArray values : List.of(gpu.allocateInts(1000), gpu.pinnedInts(1000))) {
      IntArray next = gpu.allocateInts(1000);
      for (int n : new int[] {1001, 2000}) {
        assertThrowsSaying(
            CudaException.class,
            () -> increment.run(Launch.over(n), n, values, 1),
            "increment(int, int*, int) has written outside IntArray[1000], at byte 4000");
      }
      increment.run(Launch.over(1000), 1000, values, 1);
      assertEquals(3, values.get(999));
      assertArrayEquals(new int[1000], next.toArray());
      Pointer before = values.pointer().withByteOffset(-4);
      assertThrowsSaying(
          CudaException.class,
          () ->
              gpu.stream()
                  .access()
                  .writes(values)
                  .run(scope -> increment.run(Launch.over(1), 1, before, 1)),
          "outside IntArray[1000], at byte -4");
    }
  }
}
