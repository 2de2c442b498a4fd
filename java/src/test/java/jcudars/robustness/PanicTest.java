package jcudars.robustness;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.copy.Bytes.MEDIUM;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgraph;
import jcuda.driver.CUstream;
import jcudars.callback.Counter;
import jcudars.callback.Enqueue;
import jcudars.callback.Graphs;
import jcudars.copy.Route;
import jcudars.harness.Child;
import jcudars.harness.Device;
import jcudars.harness.Outcome;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** A panic, planted in a build made for this test, becomes an exception and leaks nothing. */
class PanicTest {
  @Test
  void inANative() {
    run("panicInNatives", "cuMemAlloc,cuMemcpyDtoH,cuLaunchHostFunc,cuGraphAddHostNode,cudaMalloc");
  }

  @Test
  void inACallback() {
    assertContains(run("panicInCallbacks", "callback").output(), "planted panic");
  }

  @Test
  void inACopyWorker() {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "One core has no workers");
    run("panicInAWorker", "copy-worker");
  }

  /** One worker at most: each keeps references of its own, which would look like a leak. */
  private static Outcome run(String method, String places) {
    assumeTrue(
        Files.isDirectory(Testbed.planted()), "This platform's testbed has no planted build");
    return Child.method(PanicTest.class, method)
        .on(DOUBLE)
        .natives(Testbed.planted())
        .environment("JCUDA_PLANTED_PANIC", places)
        .environment("RUST_BACKTRACE", "0")
        .environment("JCUDA_COPY_THREADS", "1")
        .checksValues(false)
        .timeoutSeconds(120)
        .run()
        .assertPassed();
  }

  void panicInNatives() {
    Device.newContext();
    CUgraph graph = Graphs.empty();
    CUdeviceptr device = new CUdeviceptr();
    Holdings.assertNoneLeftBy(
        () -> {
          assertPanics(() -> cuMemAlloc(device, 16), "cuMemAlloc");
          assertPanics(() -> cudaMalloc(device, 16), "cudaMalloc");
          assertPanics(() -> cuMemcpyDtoH(Pointer.to(new int[4]), device, 16), "cuMemcpyDtoH");
          assertPanics(
              () -> new Counter().enqueue(Enqueue.DRIVER_HOST_FUNCTION, new CUstream()),
              "cuLaunchHostFunc");
          assertPanics(
              () -> Graphs.addHostNode(graph, new Counter().parameters()), "cuGraphAddHostNode");
        });
    assertEquals(new CUdeviceptr(), device);
    ok(cuCtxSynchronize());
  }

  void panicInCallbacks() {
    Device.newContext();
    for (Enqueue way : Enqueue.values()) {
      Counter counter = new Counter();
      ok(counter.enqueue(way, new CUstream()));
      ok(cuCtxSynchronize());
      counter.assertReleasedAfter(0);
    }
  }

  void panicInAWorker() {
    Device.newContext();
    CUdeviceptr device = Device.allocate(LARGE);
    Pointer array = Pointer.to(new byte[LARGE]);
    // The calling thread may finish a copy before any worker comes, so it copies until one has.
    Executable copyUntilAWorkerHelps =
        () -> {
          while (true) {
            ok(Route.DRIVER.upload(device, array, LARGE));
          }
        };
    // Which of its lasting parts a copy sets up depends on who moves what, so one is no warm-up.
    Holdings.assertNoneLeftBy(
        () -> {
          for (int i = 0; i < 10; i++) {
            assertPanics(copyUntilAWorkerHelps, "copy-worker");
          }
        });
    Route.DRIVER.assertRoundTrip(device, MEDIUM);
  }

  private static void assertPanics(Executable call, String place) {
    assertThrowsSaying(IllegalStateException.class, call, place, "planted panic");
  }
}
