package jcudars.api;

import static jcuda.driver.JCudaDriver.cuCtxGetCurrent;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxGetState;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jcuda.driver.CUcontext;
import jcuda.rs.Access;
import jcuda.rs.Gpu;
import jcuda.rs.GpuArray;
import jcuda.rs.GpuStream;
import jcuda.rs.Kernel;
import jcudars.callback.Waiting;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.Device;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;

/** Opens a Gpu, and afterwards sees that closing it has given everything back. */
abstract class WithGpu {
  /** The test driver has kernels of these names built in. */
  static final String SOURCE =
      """
      extern "C" __global__ void increment(int n, int *values, int amount) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) values[i] += amount;
      }
      extern "C" __global__ void fault() { *(volatile int*)8 = 1; }
      """;

  Gpu gpu;

  /** Set by a test that uses the runtime API or a library, which keep the context. */
  boolean leavesContextToOthers;

  @BeforeEach
  void open() {
    gpu = Gpu.open();
  }

  @AfterEach
  void close() {
    gpu.close();
    if (!leavesContextToOthers) {
      assertEquals(new CUcontext(), currentContext());
      assertFalse(isContextRetained(), "The primary context is still retained");
    }
    if (Backend.current() == Backend.DOUBLE) {
      assertEquals(0, TestDriver.staleHandleUses());
      assertEquals(0, TestDriver.live(TestDriver.Resource.POOL));
    }
  }

  Kernel increment() {
    return gpu.compile(SOURCE, "increment");
  }

  /** Holds the stream up, as work that writes the arrays, until the result is completed. */
  static CompletableFuture<Void> block(GpuStream stream, GpuArray<?>... written) {
    return block(stream.access().writes(written));
  }

  static CompletableFuture<Void> block(Access access) {
    List<CompletableFuture<Void>> gate = new ArrayList<>();
    access.run(scope -> gate.add(Waiting.block(scope.stream())));
    return gate.get(0);
  }

  /**
   * Work that does not wait for the gate is done well before it opens, and so gives itself away.
   */
  static void openSoon(CompletableFuture<Void> gate) {
    gate.completeOnTimeout(null, 60, TimeUnit.MILLISECONDS);
  }

  static CompletableFuture<Void> onAnotherThread(Runnable task) {
    return CompletableFuture.runAsync(task, each -> new Thread(each).start());
  }

  static boolean isContextRetained() {
    int[] active = {-1};
    ok(cuDevicePrimaryCtxGetState(Device.first(), new int[1], active));
    return active[0] != 0;
  }

  static CUcontext currentContext() {
    CUcontext context = new CUcontext();
    ok(cuCtxGetCurrent(context));
    return context;
  }

  static void assertClosed(Executable use) {
    assertThrowsSaying(IllegalStateException.class, use, "is closed");
  }
}
