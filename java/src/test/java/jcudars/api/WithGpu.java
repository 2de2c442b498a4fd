package jcudars.api;

import static jcuda.driver.JCudaDriver.cuCtxGetCurrent;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxGetState;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcuda.driver.CUcontext;
import jcuda.rs.Gpu;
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

  @BeforeEach
  void open() {
    gpu = Gpu.open();
  }

  @AfterEach
  void close() {
    gpu.close();
    assertEquals(new CUcontext(), currentContext());
    int[] active = {-1};
    ok(cuDevicePrimaryCtxGetState(Device.first(), new int[1], active));
    assertEquals(0, active[0], "The primary context is still retained");
    if (Backend.current() == Backend.DOUBLE) {
      assertEquals(0, TestDriver.staleHandleUses());
      assertEquals(0, TestDriver.live(TestDriver.Resource.POOL));
    }
  }

  Kernel increment() {
    return gpu.compile(SOURCE, "increment");
  }

  /** Holds the stream up until the result is completed. */
  CompletableFuture<Void> block(GpuStream stream) {
    List<CompletableFuture<Void>> gate = new ArrayList<>();
    gpu.withContext(() -> gate.add(Waiting.block(stream.handle())));
    return gate.get(0);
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
