package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemsetD8;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static jcudars.copy.Bytes.RELAYED;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Platform;
import org.junit.jupiter.api.BeforeEach;

/** What a copy that is too long for pinned memory takes, and that it gives it back. */
class RelayTest {
  private static final String RELAY_CALL = "cuMemAllocFromPoolAsync";

  /** In a heap that is not yet resident, the collector's moving an array would count as growth. */
  private static final String RESIDENT_HEAP = "-XX:+AlwaysPreTouch";

  private CUdeviceptr device;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(RELAYED);
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void everyCallRelaysAndGivesTheMemoryBack() {
    long free = freeMemory();
    long relays = TestDriver.calls(RELAY_CALL);
    for (Route route : Route.values()) {
      route.assertRoundTrip(device, RELAYED);
      assertEquals(relays += 2, TestDriver.calls(RELAY_CALL), route::name);
      assertEquals(free, freeMemory());
    }
    assertEquals(0, TestDriver.live(TestDriver.Resource.POOL));
  }

  @ChildTest(on = DOUBLE, allJdks = false, jvmOptions = "-Djcuda.copy.relay=off")
  void theSettingTurnsRelaysOff() {
    assertCopiesWithoutARelay();
  }

  @ChildTest(on = DOUBLE, allJdks = false)
  void aDeviceWithLittleRoomKeepsIt() {
    assumeFalse(Platform.isWindows(), "Windows commits all of the test driver's memory at once");
    Device.allocate(freeMemory() - 3L * RELAYED);
    assertCopiesWithoutARelay();
  }

  @ChildTest(
      allJdks = false,
      jvmOptions = {"-Xms640m", "-Xmx640m", "-Xmn32m", RESIDENT_HEAP},
      timeoutSeconds = 120)
  void hostMemoryDoesNotGrowWithTheCopy() throws IOException {
    int width = 16 * KIB;
    int rows = 32 * KIB;
    long size = (long) width * rows;
    Pointer array = Pointer.to(Bytes.fresh((width + 8) * rows));
    CUdeviceptr wide = Device.allocate(size);
    ok(cuMemsetD8(wide, (byte) 1, size));
    // The test driver's device memory is host memory, so there the relay counts.
    boolean isModelled = Backend.current() == DOUBLE;
    long relays = isModelled ? TestDriver.calls(RELAY_CALL) : 0;
    assertTakesLittleMemoryBeyond(
        isModelled ? size : 0,
        () -> {
          ok(cudaMemcpy2D(wide, width, array, width + 8, width, rows, cudaMemcpyHostToDevice));
          ok(cudaMemcpy2D(array, width + 8, wide, width, width, rows, cudaMemcpyDeviceToHost));
        });
    if (isModelled) {
      assertEquals(relays + 2, TestDriver.calls(RELAY_CALL));
    }
  }

  @ChildTest(
      allJdks = false,
      jvmOptions = {"-Xms512m", "-Xmx512m", "-Xmn32m", RESIDENT_HEAP},
      timeoutSeconds = 120)
  void neitherGapsNorACopyBetweenArraysTakeMemory() throws IOException {
    int size = 192 * MIB;
    int pitch = 16 * KIB;
    byte[] source = Bytes.fresh(size);
    byte[] target = source.clone();
    Arrays.fill(target, (byte) 1);
    Pointer array = Pointer.to(source);
    assertTakesLittleMemoryBeyond(
        0,
        () -> {
          ok(cudaMemcpy2D(device, 256, array, pitch, 256, size / pitch, cudaMemcpyHostToDevice));
          ok(cudaMemcpy(Pointer.to(target), array, size, cudaMemcpyHostToHost));
        });
    Bytes.assertSameBytes(source, target, "the second array");
  }

  private void assertTakesLittleMemoryBeyond(long expected, Runnable copies) throws IOException {
    assumeFalse(Platform.isWindows() || Platform.isEmulated(), "The peak is read from /proc");
    Route.RUNTIME.assertRoundTrip(device, Bytes.MEDIUM);
    long before = residentBytes();
    long peak = before;
    CompletableFuture<Void> done = CompletableFuture.runAsync(inCurrentContext(copies));
    while (!done.isDone()) {
      peak = Math.max(peak, residentBytes());
    }
    done.join();
    assertTrue(peak - before < expected + 96 * MIB, peak - before + " bytes more");
  }

  private static Runnable inCurrentContext(Runnable task) {
    CUcontext context = Threads.currentContext();
    return () -> {
      ok(cuCtxSetCurrent(context));
      task.run();
    };
  }

  private static long residentBytes() throws IOException {
    return 4L * KIB * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
  }

  private void assertCopiesWithoutARelay() {
    long before = TestDriver.calls(RELAY_CALL);
    Route.DRIVER.assertRoundTrip(device, RELAYED);
    Route.RUNTIME_ASYNC.assertRoundTrip(device, RELAYED);
    assertEquals(before, TestDriver.calls(RELAY_CALL));
  }

  private static long freeMemory() {
    long[] free = {0};
    ok(cuMemGetInfo(free, new long[1]));
    return free[0];
  }
}
