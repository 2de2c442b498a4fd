package jcudars.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import jcuda.driver.CUcontext;
import jcuda.rs.Gpu;
import jcuda.rs.GpuEvent;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcudars.callback.Waiting;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

class ThreadsTest extends WithGpu {
  private static final String ONE_CARRIER = "-Djdk.virtualThreadScheduler.parallelism=1";
  private static final String NO_MORE = "-Djdk.virtualThreadScheduler.maxPoolSize=1";

  /**
   * With a pool for each Gpu, driver 580 deadlocked within a few hundred rounds: it cannot destroy
   * one pool while other threads free into theirs on the same stream.
   */
  @ApiTest
  void threadsEachOpenAGpuAndShareOnePool() throws Exception {
    increment();
    int rounds = Backend.current() == Backend.GPU ? 60 : 3;
    together(
        Executors.newFixedThreadPool(32),
        32,
        id -> {
          for (int round = 0; round < rounds; round++) {
            try (Gpu own = Gpu.open()) {
              request(own.stream(), own.compile(SOURCE, "increment"), id, 1 << id % 17);
              if (Backend.current() == Backend.DOUBLE) {
                assertEquals(1, TestDriver.live(TestDriver.Resource.POOL));
              }
            }
          }
        });
  }

  /** Before Java 21 they are the threads of a pool. */
  @ChildTest(classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache", timeoutSeconds = 180)
  void manyVirtualThreadsHaveAStreamEach() throws Exception {
    Kernel increment = increment();
    boolean isReal = Backend.current() == Backend.GPU;
    // The test driver has a thread for each stream.
    Semaphore streams = new Semaphore(isReal ? 10_000 : 32);
    together(
        Runtime.version().feature() < 21 ? Executors.newFixedThreadPool(16) : virtualThreads(),
        isReal ? 10_000 : 1000,
        id -> {
          streams.acquireUninterruptibly();
          try (GpuStream stream = gpu.newStream()) {
            request(stream, increment, id, 100);
            stream.completion().join();
            assertEquals(new CUcontext(), currentContext());
          } finally {
            streams.release();
          }
        });
  }

  /** The one carrier must be free for the thread that opens the gate. */
  @ChildTest(
      classes = Classes.OWN,
      jvmOptions = {ONE_CARRIER, NO_MORE})
  void aVirtualThreadThatWaitsForTheGpuHoldsNoCarrier() throws Exception {
    GpuStream stream = gpu.newStream();
    IntArray values = gpu.allocateInts(1);
    CompletableFuture<Void> gate = block(stream, values);
    GpuEvent event = stream.record();
    whileAllWait(
        () -> gate.complete(null),
        stream::synchronize,
        gpu::synchronize,
        event::synchronize,
        values::toArray,
        () -> stream.download(values));
  }

  /** As when they share a few of cuBLAS's handles. */
  @ChildTest(
      classes = Classes.OWN,
      jvmOptions = {ONE_CARRIER, NO_MORE})
  void norDoesOneThatWaitsWithTheContextCurrent() throws Exception {
    List<CUcontext> ours = new ArrayList<>();
    gpu.withContext(() -> ours.add(currentContext()));
    CompletableFuture<Void> handle = new CompletableFuture<>();
    Runnable await =
        () -> {
          handle.join();
          assertEquals(ours.get(0), currentContext());
        };
    whileAllWait(
        () -> {
          assertEquals(new CUcontext(), currentContext());
          handle.complete(null);
        },
        () -> gpu.withContext(await),
        () -> gpu.newStream().capture(await),
        () -> gpu.stream().access().run(scope -> await.run()));
  }

  private static void whileAllWait(Runnable release, Runnable... waits) throws Exception {
    CountDownLatch started = new CountDownLatch(waits.length);
    together(
        virtualThreads(),
        waits.length + 1,
        id -> {
          if (id < waits.length) {
            started.countDown();
            waits[id].run();
          } else {
            Waiting.eventually(() -> started.getCount() == 0, "All have started");
            release.run();
          }
        });
  }

  private static void request(GpuStream stream, Kernel increment, int id, int n) {
    try (IntArray values = stream.upload(IntStream.range(id, id + n).toArray())) {
      increment.run(Launch.over(n).on(stream), n, values, 5);
      Thread.yield();
      assertArrayEquals(IntStream.range(id + 5, id + 5 + n).toArray(), values.toArray());
    }
  }

  private static ExecutorService virtualThreads() throws ReflectiveOperationException {
    assumeTrue(Runtime.version().feature() >= 21, "Virtual threads came with Java 21");
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  static void together(ExecutorService threads, int count, IntConsumer task) throws Exception {
    List<Future<?>> all = new ArrayList<>();
    IntStream.range(0, count).forEach(id -> all.add(threads.submit(() -> task.accept(id))));
    threads.shutdown();
    for (Future<?> each : all) {
      each.get();
    }
  }
}
