package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemsetD8;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;
import static jcudars.copy.Bytes.HUGE;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcudars.doubles.TestDriver;
import jcudars.doubles.TestDriver.Resource;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Platform;
import org.junit.jupiter.api.BeforeEach;

/** The memory that a long copy takes, on the device and on the host. */
class MemoryTest {
  /** In a heap that is not yet resident, the collector's moving an array would count as growth. */
  private static final String RESIDENT_HEAP = "-XX:+AlwaysPreTouch";

  private CUdeviceptr device;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(HUGE);
  }

  /** The setting that once turned a relay off is ignored. */
  @ChildTest(
      on = DOUBLE,
      allJdks = false,
      jvmOptions = "-Djcuda.copy.relay=off",
      timeoutSeconds = 120)
  void everyCallIsOneGraphOnAFullDevice() {
    Pipelines.assumeUsed();
    Device.allocate(freeMemory());
    long launches = TestDriver.calls("cuGraphLaunch");
    for (Route route : Route.values()) {
      route.assertRoundTrip(device, HUGE);
      assertEquals(launches += 2, TestDriver.calls("cuGraphLaunch"), route::name);
    }
    assertEquals(0, TestDriver.live(Resource.GRAPH) + TestDriver.live(Resource.GRAPH_EXEC));
  }

  @Copying
  void memoryThatNoGraphReachesGoesThroughOneBuffer() {
    Device.newContext();
    Route.LINEAR.forEach(route -> route.assertRoundTrip(device, HUGE));
  }

  @ChildTest(allJdks = false, jvmOptions = "-Xmx1g", timeoutSeconds = 120)
  void longCopiesShareThePinnedMemory() {
    Threads.inParallel(
        6, thread -> Route.LINEAR.get(thread % 2).assertRoundTrip(Device.allocate(HUGE), HUGE));
  }

  @ChildTest(
      on = GPU,
      jvmOptions = {
        "-Xms9g",
        "-Xmx9g",
        "-Xmn64m",
        "-XX:+UseG1GC",
        "-XX:-CheckJNICalls",
        "-XX:+UseTransparentHugePages",
        RESIDENT_HEAP
      },
      timeoutSeconds = 120)
  void eightGibibytesGoThereAndBack() throws IOException {
    long[] values = new long[1 << 30];
    long size = (long) values.length * Long.BYTES;
    CUdeviceptr wide = Device.allocate(size);
    Arrays.parallelSetAll(values, index -> index);
    assertTakesLittleMemory(() -> ok(Route.DRIVER.upload(wide, Pointer.to(values), size)));
    Arrays.parallelSetAll(values, index -> -1);
    assertTakesLittleMemory(() -> ok(Route.DRIVER.download(Pointer.to(values), wide, size)));
    assertTrue(IntStream.range(0, values.length).parallel().allMatch(at -> values[at] == at));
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
    ok(cuCtxSynchronize());
    Pipelines.assumeUsed();
    assertTakesLittleMemory(
        () -> {
          ok(cudaMemcpy2D(wide, width, array, width + 8, width, rows, cudaMemcpyHostToDevice));
          ok(cudaMemcpy2D(array, width + 8, wide, width, width, rows, cudaMemcpyDeviceToHost));
        });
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
    assertTakesLittleMemory(
        () -> {
          ok(cudaMemcpy2D(device, 256, array, pitch, 256, size / pitch, cudaMemcpyHostToDevice));
          ok(cudaMemcpy(Pointer.to(target), array, size, cudaMemcpyHostToHost));
        });
    Bytes.assertSameBytes(source, target, "the second array");
  }

  private void assertTakesLittleMemory(Runnable copies) throws IOException {
    assumeFalse(Platform.isWindows() || Platform.isEmulated(), "The peak is read from /proc");
    Route.RUNTIME.assertRoundTrip(device, Bytes.MEDIUM);
    long before = residentBytes();
    long peak = before;
    CompletableFuture<Void> done = CompletableFuture.runAsync(inCurrentContext(copies));
    while (!done.isDone()) {
      peak = Math.max(peak, residentBytes());
    }
    done.join();
    assertTrue(peak - before < 96 * MIB, peak - before + " bytes more");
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

  private static long freeMemory() {
    long[] free = {0};
    ok(cuMemGetInfo(free, new long[1]));
    return free[0];
  }
}
