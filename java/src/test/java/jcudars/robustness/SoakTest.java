package jcudars.robustness;

import static jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.callback.Waiting.pause;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcudars.callback.Counter;
import jcudars.callback.Enqueue;
import jcudars.callback.Graphs;
import jcudars.copy.Route;
import jcudars.copy.Threads;
import jcudars.doubles.PortableKernels;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Device;
import jcudars.harness.Outcome;
import jcudars.harness.Testbed;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Sixteen threads work under pressure from the collector, and check every result. {@code
 * -Djcuda.test.soak.seconds} sets the time for each collector.
 */
class SoakTest {
  private static final int THREADS = 16;
  private static final int MOST_INTS = 2 * MIB;

  @ParameterizedTest
  @CsvSource({"GPU,G1", "GPU,Parallel", "GPU,Z", "DOUBLE,G1"})
  void everyResultIsRight(Backend backend, String collector) {
    String seconds = Testbed.setting("soak.seconds").orElse("2");
    Outcome outcome =
        Child.method(SoakTest.class, "soak", seconds)
            .on(backend)
            .options("-XX:+Use" + collector + "GC", "-Xmx1g")
            .timeoutSeconds(Integer.parseInt(seconds) + 120)
            .run()
            .assertPassed();
    System.out.print(backend + " with " + collector + ": " + outcome.output());
  }

  void soak(String seconds) {
    Device.newContext();
    PortableKernels kernels = new PortableKernels();
    List<Lane> lanes =
        IntStream.range(0, THREADS).mapToObj(number -> new Lane(number, kernels)).toList();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(seconds));
    AtomicLong rounds = new AtomicLong();
    Threads.inParallel(
        THREADS,
        number -> {
          do {
            lanes.get(number).round();
            if (rounds.incrementAndGet() % 200 == 0) {
              System.gc();
            }
          } while (System.nanoTime() < deadline);
        });
    System.out.println(rounds + " rounds in " + seconds + " s");
    lanes.forEach(Lane::leaveCallbacksQueued);
  }

  /** One thread's work. Even lanes copy synchronously, and odd ones on a non-blocking stream. */
  private static final class Lane {
    private final PortableKernels kernels;
    private final SplittableRandom random;
    private final boolean queued;
    private final Route route;
    private final CUstream stream;
    private final CUgraphExec exec;
    private final CUdeviceptr replays = Device.upload(0);
    private final Counter hostCalls = new Counter();
    private int rounds;

    Lane(int number, PortableKernels kernels) {
      this.kernels = kernels;
      random = new SplittableRandom(number);
      queued = number % 2 == 1;
      route = number % 4 == 0 ? Route.DRIVER : Route.RUNTIME;
      stream = Graphs.stream(queued ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT);
      CUgraph graph = Graphs.capture(stream, () -> ok(kernels.increment(replays, 1, 1, stream)));
      Graphs.addHostNode(graph, hostCalls.parameters());
      exec = Graphs.instantiate(graph);
      ok(cuGraphDestroy(graph));
      ok(cuCtxSynchronize());
    }

    void round() {
      int count = 1 + random.nextInt(MOST_INTS >> random.nextInt(16));
      int first = random.nextInt();
      int amount = random.nextInt();
      int[] sent = new int[count];
      Arrays.setAll(sent, index -> first + index);
      CUdeviceptr device = Device.allocate((long) count * Sizeof.INT);
      upload(device, sent);
      ok(kernels.increment(device, count, amount, stream));
      ok(cuGraphLaunch(exec, stream));
      ok(hostCalls.enqueue(Enqueue.values()[rounds++ % 4], stream));
      Arrays.setAll(sent, index -> first + index + amount);
      assertEquals(-1, Arrays.mismatch(sent, download(device, count)));
      assertEquals(rounds, download(replays, 1)[0]);
      assertEquals(2 * rounds, hostCalls.calls());
      ok(cuMemFree(device));
    }

    void leaveCallbacksQueued() {
      ok(cuLaunchHostFunc(stream, unused -> pause(50), null));
      ok(cuGraphLaunch(exec, stream));
    }

    private void upload(CUdeviceptr to, int[] values) {
      long size = (long) values.length * Sizeof.INT;
      Pointer from = Pointer.to(values);
      ok(queued ? cuMemcpyHtoDAsync(to, from, size, stream) : route.upload(to, from, size));
    }

    private int[] download(CUdeviceptr from, int count) {
      int[] values = new int[count];
      long size = (long) count * Sizeof.INT;
      Pointer to = Pointer.to(values);
      ok(queued ? cuMemcpyDtoHAsync(to, from, size, stream) : route.download(to, from, size));
      ok(cuStreamSynchronize(stream));
      return values;
    }
  }
}
