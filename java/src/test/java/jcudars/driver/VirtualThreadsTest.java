package jcudars.driver;

import static jcuda.driver.JCudaDriver.cuCtxGetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxPopCurrent;
import static jcuda.driver.JCudaDriver.cuCtxPushCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.runtime.JCuda.cudaGetDevice;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import jcuda.driver.CUcontext;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;

/** A virtual thread has its contexts to itself, on whichever thread of the system it wakes. */
class VirtualThreadsTest {
  private static final String FEW_CARRIERS = "-Djdk.virtualThreadScheduler.parallelism=3";

  @ChildTest(jvmOptions = FEW_CARRIERS)
  void itKeepsItsStackOfContexts() throws Exception {
    assumeVirtualThreads();
    CUcontext[] two = {Device.newContext(), Device.newContext()};
    onVirtualThreads(
        number -> {
          assertEquals(new CUcontext(), currentAfterANap());
          ok(cuCtxSetCurrent(two[number % 2]));
          assertEquals(two[number % 2], currentAfterANap());
          ok(cuCtxPushCurrent(two[1 - number % 2]));
          assertEquals(two[1 - number % 2], currentAfterANap());
          CUcontext popped = new CUcontext();
          ok(cuCtxPopCurrent(popped));
          assertEquals(
              List.of(two[1 - number % 2], two[number % 2]), List.of(popped, currentAfterANap()));
        });
  }

  @ChildTest(on = Backend.DOUBLE, jvmOptions = FEW_CARRIERS, environment = "JCUDA_DOUBLE_DEVICES=3")
  void itKeepsItsDeviceAndStartsOnTheFirst() throws Exception {
    assumeVirtualThreads();
    onVirtualThreads(
        number -> {
          if (number % 3 != 0) {
            ok(cudaSetDevice(number % 3));
          }
          LockSupport.parkNanos(1_000_000);
          int[] device = {-1};
          ok(cudaGetDevice(device));
          assertEquals(number % 3, device[0]);
        });
  }

  private static CUcontext currentAfterANap() {
    LockSupport.parkNanos(1_000_000);
    CUcontext current = new CUcontext();
    ok(cuCtxGetCurrent(current));
    return current;
  }

  private static void assumeVirtualThreads() {
    assumeTrue(Runtime.version().feature() >= 21, "This Java has no virtual threads");
  }

  private static void onVirtualThreads(IntConsumer task) throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<Future<?>> runs = new ArrayList<>();
    IntStream.range(0, 300).forEach(number -> runs.add(threads.submit(() -> task.accept(number))));
    for (Future<?> run : runs) {
      run.get();
    }
  }
}
