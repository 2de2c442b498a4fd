package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.runtime.JCuda.cudaDeviceReset;
import static jcuda.runtime.JCuda.cudaGetDevice;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcudars.copy.Bytes.HUGE;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.copy.Bytes.MEDIUM;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Backend.current;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcudars.callback.Waiting;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.AfterEach;

/** Staging memory is shared among threads and contexts, and outlives any one context. */
class ContextsTest {
  @AfterEach
  void noDestroyedHandleWasUsed() {
    if (Backend.current() == DOUBLE) {
      assertEquals(0, TestDriver.staleHandleUses());
    }
  }

  @ChildTest(timeoutSeconds = 120)
  void manyThreadsCopyAtOnce() {
    Device.newContext();
    Threads.inParallel(
        12,
        thread -> {
          CUdeviceptr device = Device.allocate(LARGE);
          for (int size : new int[] {MEDIUM, LARGE - thread, MIB + thread}) {
            Route.LINEAR.get(thread % 4).assertRoundTrip(device, size);
          }
        });
  }

  @Copying
  void threadsCopyInContextsOfTheirOwn() {
    Device.newContext();
    Threads.inParallel(
        4,
        thread -> {
          CUcontext own = Device.newContext();
          copyThroughBothApis();
          assertEquals(own, Threads.currentContext());
          ok(cuCtxDestroy(own));
        });
  }

  @Copying
  void oneThreadTakesTurnsAmongMoreContextsThanThereAreBuffersFor() {
    List<CUcontext> contexts = Stream.generate(Device::newContext).limit(7).toList();
    for (int turn = 0; turn < 10; turn++) {
      ok(cuCtxSetCurrent(contexts.get(turn % contexts.size())));
      Route.DRIVER.assertRoundTrip(Device.allocate(LARGE), LARGE);
    }
  }

  @Copying
  void aBusyContextHoldsUpNoOtherContextsCopies() {
    List<CUcontext> contexts = Stream.generate(Device::newContext).limit(5).toList();
    CompletableFuture<Void> gate = null;
    for (CUcontext context : contexts) {
      ok(cuCtxSetCurrent(context));
      CUdeviceptr device = Device.allocate(HUGE);
      Route.DRIVER.assertRoundTrip(device, 20 * MIB);
      Route.DRIVER.assertRoundTrip(device, HUGE);
      gate = gate == null ? Waiting.block(new CUstream()) : gate;
    }
    gate.complete(null);
  }

  @ChildTest(on = DOUBLE, allJdks = false)
  void aThreadsFirstRuntimeCallGoesThroughPinnedMemory() {
    CUdeviceptr device = new CUdeviceptr();
    ok(cudaMalloc(device, LARGE));
    byte[] sent = Bytes.fresh(LARGE);
    Runnable first = () -> ok(Route.RUNTIME.upload(device, Pointer.to(sent), LARGE));
    CompletableFuture.runAsync(first, task -> new Thread(task).start()).join();
    assertTrue(TestDriver.pageLockedBytes() >= LARGE);
    Bytes.assertSameBytes(sent, new Pinned(LARGE).read(device, LARGE), "the upload");
  }

  @Copying
  void memoryOfAnotherContextIsCopied() {
    Device.newContext();
    CUdeviceptr device = Device.allocate(LARGE);
    Device.newContext();
    Route.DRIVER.assertRoundTrip(device, LARGE);
  }

  @Copying
  void afterAContextIsDestroyed() {
    for (int round = 0; round < 3; round++) {
      CUcontext context = Device.newContext();
      copyThroughBothApis();
      ok(cuCtxDestroy(context));
    }
  }

  @Copying
  void afterThePrimaryContextIsReleased() {
    for (int round = 0; round < 3; round++) {
      usePrimaryContext();
      Route.DRIVER.assertRoundTrip(Device.allocate(LARGE), LARGE);
      ok(cuDevicePrimaryCtxRelease(Device.first()));
    }
  }

  @ChildTest(
      runtimes = {12, 13},
      allJdks = false,
      timeoutSeconds = 120)
  void afterTheRuntimeResetsTheDevice() {
    for (int round = 0; round < 3; round++) {
      usePrimaryContext();
      copyThroughBothApis();
      ok(cudaDeviceReset());
    }
  }

  @ChildTest(on = DOUBLE, allJdks = false, environment = "JCUDA_DOUBLE_DEVICES=2")
  void theRuntimeCopiesOnEachDevice() {
    for (int ordinal : new int[] {0, 1, 0}) {
      ok(cudaSetDevice(ordinal));
      copyThroughBothApis();
      int[] current = {-1};
      ok(cudaGetDevice(current));
      assertEquals(ordinal, current[0]);
    }
  }

  private static void usePrimaryContext() {
    CUcontext primary = new CUcontext();
    ok(cuDevicePrimaryCtxRetain(primary, Device.first()));
    ok(cuCtxSetCurrent(primary));
  }

  private static void copyThroughBothApis() {
    CUdeviceptr device = Device.allocate(LARGE);
    Route.DRIVER.assertRoundTrip(device, LARGE);
    Route.RUNTIME.assertRoundTrip(device, LARGE);
  }
}
