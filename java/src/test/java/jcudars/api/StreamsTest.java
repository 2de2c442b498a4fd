package jcudars.api;

import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import jcuda.CudaException;
import jcuda.driver.CUcontext;
import jcuda.rs.Gpu;
import jcuda.rs.GpuArray;
import jcuda.rs.GpuEvent;
import jcuda.rs.GpuStream;
import jcuda.rs.Graph;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;

class StreamsTest extends WithGpu {
  private static final int THREADS = 1000;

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
  void aGraphReplaysItsWorkAndKeepsWhatItUses() {
    Kernel increment = increment();
    GpuStream stream = gpu.newStream();
    IntArray step = stream.upload(new int[] {1, 2});
    IntArray result = gpu.pinnedInts(2);
    IntArray bystander = stream.allocateInts(1);
    Graph graph =
        stream.capture(
            () -> {
              increment.run(Launch.over(2).on(stream), 2, step, 10);
              stream.copy(step, result);
              bystander.close();
            });
    assertArrayEquals(new int[] {1, 2}, step.toArray());
    step.close();
    increment.close();
    graph.run(stream);
    graph.run(stream);
    assertArrayEquals(new int[] {21, 22}, result.toArray());
    graph.close();
    assertClosed(() -> graph.run(stream));
  }

  @GpuApiTest
  void aSecondStreamJoinsACapture() {
    GpuStream main = gpu.newStream();
    GpuStream side = gpu.newStream();
    IntArray values = gpu.upload(new int[2]);
    Graph graph =
        main.capture(
            () -> {
              side.waitFor(main);
              try (IntArray second = values.slice(1, 2)) {
                side.fill(second, 2);
              }
              main.fill(values.slice(0, 1), 1);
              main.waitFor(side);
            });
    assertArrayEquals(new int[2], values.toArray());
    graph.run(side);
    assertArrayEquals(new int[] {1, 2}, values.toArray());
  }

  @ApiTest
  void aCaptureAlwaysEnds() {
    GpuStream stream = gpu.newStream();
    IntArray values = stream.upload(new int[] {3});
    for (Runnable wrong :
        List.<Runnable>of(
            stream::synchronize,
            stream::completion,
            values::toArray,
            gpu::synchronize,
            () -> stream.download(values),
            () -> stream.upload(new int[1], values),
            () -> stream.capture(() -> {}))) {
      assertThrowsSaying(
          IllegalStateException.class, () -> stream.capture(wrong), "being captured");
      assertEquals(3, values.get(0));
    }
    assertThrowsSaying(
        IllegalStateException.class, () -> gpu.stream().capture(() -> {}), "newStream");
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

  /** Before Java 21 they are the threads of a pool. */
  @ChildTest(classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache", timeoutSeconds = 180)
  void aThousandVirtualThreadsShareOneGpu() throws Exception {
    Kernel increment = increment();
    ExecutorService threads =
        Runtime.version().feature() < 21
            ? Executors.newFixedThreadPool(16)
            : (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    // The test driver has a thread for each stream.
    Semaphore streams = new Semaphore(Backend.current() == Backend.GPU ? THREADS : 32);
    List<Future<Integer>> results = new ArrayList<>();
    for (int number = 0; number < THREADS; number++) {
      int own = number;
      results.add(
          threads.submit(
              () -> {
                streams.acquire();
                try (GpuStream stream = gpu.newStream();
                    IntArray value = stream.upload(new int[] {own})) {
                  for (int i = 0; i < 3; i++) {
                    increment.run(Launch.over(1).on(stream), 1, value, own);
                    Thread.yield();
                  }
                  stream.completion().join();
                  assertEquals(new CUcontext(), currentContext());
                  return stream.download(value)[0];
                } finally {
                  streams.release();
                }
              }));
    }
    threads.shutdown();
    for (int number = 0; number < THREADS; number++) {
      assertEquals(4 * number, results.get(number).get());
    }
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
  void aKernelsFaultFailsTheFutureAndTheClosing() {
    GpuStream stream = gpu.newStream();
    gpu.compile(SOURCE, "fault").run(Launch.over(1).on(stream));
    assertThrowsSaying(
        CompletionException.class,
        stream.completion()::join,
        "CUDA_ERROR_ILLEGAL_ADDRESS",
        "jcuda.debug");
    assertThrowsSaying(CudaException.class, gpu::close, "a kernel has failed");
  }

  /** By reflection, since the tests are compiled for Java 17. */
  @ChildTest(classes = Classes.OWN)
  void aSegmentIsHostMemory() throws Exception {
    assumeTrue(Runtime.version().feature() >= 22, "MemorySegment came with Java 22");
    Class<?> type = Class.forName("java.lang.foreign.MemorySegment");
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    Class<?> segments = Class.forName("jcuda.rs.Segments");
    Method upload = segments.getMethod("upload", GpuStream.class, type, GpuArray.class);
    Method download = segments.getMethod("download", GpuStream.class, GpuArray.class, type);
    Method slice = type.getMethod("asSlice", long.class);
    Method ofInts = type.getMethod("ofArray", int[].class);
    IntArray array = gpu.allocateInts(2);
    GpuStream stream = gpu.newStream();
    int[] back = new int[3];
    Object offHeap;
    try (AutoCloseable arena = (AutoCloseable) arenas.getMethod("ofConfined").invoke(null)) {
      offHeap = arenas.getMethod("allocate", long.class).invoke(arena, 8);
      upload.invoke(null, stream, slice.invoke(ofInts.invoke(null, new int[] {1, 2, 3}), 4), array);
      download.invoke(null, stream, array, offHeap);
      array.fill(0);
      upload.invoke(null, stream, offHeap, array);
      download.invoke(null, stream, array, slice.invoke(ofInts.invoke(null, back), 4));
    }
    assertArrayEquals(new int[] {0, 2, 3}, back);
    Throwable closed =
        assertThrows(
            InvocationTargetException.class, () -> upload.invoke(null, stream, offHeap, array));
    assertContains(closed.getCause().getMessage(), "arena is closed");
    Throwable longer =
        assertThrows(
            InvocationTargetException.class,
            () -> upload.invoke(null, stream, ofInts.invoke(null, back), array));
    assertContains(longer.getCause().getMessage(), "12 bytes", "IntArray[2]");
  }
}
