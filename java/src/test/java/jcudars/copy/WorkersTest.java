package jcudars.copy;

import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.JCudaDriver.cuMemHostRegister;
import static jcuda.driver.JCudaDriver.cuMemHostUnregister;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.runtime.JCuda.cudaGetLastError;
import static jcuda.runtime.cudaError.cudaSuccess;
import static jcudars.callback.Waiting.eventually;
import static jcudars.callback.Waiting.pause;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.copy.Bytes.MEDIUM;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcudars.doubles.TestDriver;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** The threads and the pinned memory that staging uses. */
class WorkersTest {
  private static final int SPARE_CORES = Runtime.getRuntime().availableProcessors() - 1;

  private CUdeviceptr device;
  private Object[] hoard;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(LARGE);
  }

  /** The child ends by returning from main, so a worker that kept it alive would time it out. */
  @ChildTest(timeoutSeconds = 120)
  void workersStartAtFirstNeedAndThenSleepAsDaemons() {
    assumeTrue(SPARE_CORES > 0, "One core leaves no room for a worker");
    Route.DRIVER.assertRoundTrip(device, MEDIUM);
    assertEquals(List.of(), Threads.workers());
    copyAndAwaitAWorker();
    assertTrue(Threads.workers().size() <= SPARE_CORES);
    for (Thread worker : Threads.workers()) {
      assertTrue(worker.isDaemon());
      eventually(() -> worker.getState() == Thread.State.WAITING, "An idle worker sleeps");
    }
  }

  @Copying
  void copiesUpToHalfAMebibyteCallForNoWorker() {
    IntStream.range(0, 20).forEach(i -> Route.DRIVER.assertRoundTrip(device, MIB / 2));
    assertEquals(List.of(), Threads.workers());
  }

  @ChildTest(on = DOUBLE, allJdks = false, jvmOptions = "-Xmx32m", timeoutSeconds = 120)
  void workersComeOnceAFullHeapHasRecovered() {
    assumeTrue(SPARE_CORES > 0, "One core leaves no room for a worker");
    Pointer array = Pointer.to(new byte[LARGE]);
    ok(cuMemcpyHtoD(device, array, MEDIUM));
    GarbageCollectorMXBean collector = ManagementFactory.getGarbageCollectorMXBeans().get(1);
    // The first calls allocate.
    collector.getCollectionCount();
    pause(1);
    for (int length = 1 << 16; length > 0; length >>= 2) {
      fillHeapWithArraysOf(length);
    }
    int status = 0;
    // A worker that cannot start has first caused a full collection.
    for (long before = collector.getCollectionCount(); collector.getCollectionCount() == before; ) {
      status |= cuMemcpyHtoD(device, array, LARGE);
    }
    hoard = null;
    ok(status);
    eventually(
        () -> cuMemcpyHtoD(device, array, LARGE) == 0 && !Threads.workers().isEmpty(),
        "A later copy starts a worker");
  }

  private void fillHeapWithArraysOf(int length) {
    try {
      while (true) {
        Object[] link = new Object[length];
        link[0] = hoard;
        hoard = link;
      }
    } catch (OutOfMemoryError full) {
      // A shorter array may still fit.
    }
  }

  @ChildTest(allJdks = false, environment = "JCUDA_COPY_THREADS=1", timeoutSeconds = 120)
  void theVariableLimitsTheWorkers() {
    assumeTrue(SPARE_CORES > 0, "One core leaves no room for a worker");
    copyAndAwaitAWorker();
    assertEquals(1, Threads.workers().size());
  }

  @ChildTest(allJdks = false, jvmOptions = "-Djcuda.copy.threads=0", timeoutSeconds = 120)
  void thePropertyTurnsTheWorkersOff() {
    Route.LINEAR.forEach(route -> route.assertRoundTrip(device, LARGE));
    assertEquals(List.of(), Threads.workers());
  }

  /** Each of the two libraries has a budget. */
  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void stagingMemoryStaysWithinItsBudget() {
    Pointer array = Pointer.to(new byte[12 * MIB]);
    Threads.inParallel(
        24,
        thread -> {
          Device.newContext();
          ok(Route.LINEAR.get(thread % 4).upload(Device.allocate(12 * MIB), array, 12 * MIB));
        });
    long locked = TestDriver.pageLockedBytes();
    assertTrue(locked > 0 && locked <= 2 * 128 * MIB, locked + " bytes are page-locked");
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void copiesGoOnWithoutStagingMemoryAndUseItOnceItCanBeHad() {
    TestDriver.failAlways("cuMemHostRegister", CUDA_ERROR_OUT_OF_MEMORY);
    for (Route route : Route.LINEAR) {
      route.assertRoundTrip(device, MEDIUM);
      route.assertRoundTrip(device, LARGE);
    }
    assertEquals(cudaSuccess, cudaGetLastError());
    assertTrue(TestDriver.stopFailing() > 0);
    assertEquals(0, TestDriver.pageLockedBytes());
    Route.DRIVER.assertRoundTrip(device, LARGE);
    assertTrue(TestDriver.pageLockedBytes() > 0);
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void aRegisteredBufferIsNotStaged() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(LARGE);
    ok(cuMemHostRegister(Pointer.to(buffer), LARGE, 0));
    long before = TestDriver.calls("cuMemcpyHtoD");
    ok(cuMemcpyHtoD(device, Pointer.to(buffer), LARGE));
    assertEquals(before + 1, TestDriver.calls("cuMemcpyHtoD"));
    assertEquals(LARGE, TestDriver.pageLockedBytes());
    ok(cuMemHostUnregister(Pointer.to(buffer)));
  }

  private void copyAndAwaitAWorker() {
    Route.DRIVER.assertRoundTrip(device, LARGE);
    eventually(() -> !Threads.workers().isEmpty(), "A large copy starts a worker");
  }
}
