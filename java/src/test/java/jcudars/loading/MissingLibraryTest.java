package jcudars.loading;

import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcVersion;
import static jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static jcuda.runtime.JCuda.cudaDriverGetVersion;
import static jcuda.runtime.JCuda.cudaGetDeviceCount;
import static jcuda.runtime.JCuda.cudaGetErrorName;
import static jcuda.runtime.JCuda.cudaGetErrorString;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaRuntimeGetVersion;
import static jcuda.runtime.cudaError.cudaErrorInsufficientDriver;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import jcuda.JCudaVersion;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaChannelFormatKind;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Without one of CUDA's libraries the classes load, and a call that needs it says what to do. */
class MissingLibraryTest {
  @ChildTest(on = Backend.NONE)
  void withoutADriverEveryDriverCallSaysWhatToInstall() {
    JCudaDriver.setExceptionsEnabled(true);
    String[] parts = {Platform.driverFile(), "install NVIDIA's GPU driver", "JCUDA_DRIVER_LIBRARY"};
    assertOneSentence(() -> cuInit(0), parts);
    assertOneSentence(() -> cuDeviceGetCount(new int[1]), parts);
  }

  @ChildTest(on = Backend.NONE)
  void withoutADriverJCudaIsNotAvailable() {
    assertFalse(JCudaVersion.isAvailable());
    assertFalse(JCudaVersion.isAvailable());
  }

  @ChildTest
  void withADriverJCudaIsAvailable() {
    assertTrue(JCudaVersion.isAvailable());
  }

  @ChildTest(
      on = Backend.NONE,
      runtimes = {12, 13})
  void withoutADriverTheRuntimeCountsNoDevices() {
    assertNoDevices();
    assertEquals(cudaErrorInsufficientDriver, cudaMalloc(new Pointer(), 16));
  }

  /** A copy of this size would be staged, for which the natives call the driver themselves. */
  @ChildTest(
      on = Backend.NONE,
      runtimes = {12, 13})
  void withoutADriverALargeCopyGetsTheRuntimesOwnCode() {
    byte[] bytes = new byte[8 << 20];
    assertEquals(
        cudaErrorInsufficientDriver,
        cudaMemcpy(
            new Pointer().withByteOffset(4096),
            Pointer.to(bytes),
            bytes.length,
            cudaMemcpyHostToDevice));
  }

  @ChildTest(
      on = Backend.NONE,
      runtimes = {12, 13})
  void withoutADriverTheRuntimeStillAnswersWhatNeedsNone() {
    int[] version = {-1};
    ok(cudaRuntimeGetVersion(version));
    assertEquals(Child.runtimeVersion(), version[0] / 1000);
    ok(cudaDriverGetVersion(version));
    assertEquals(0, version[0]);
    assertEquals("cudaErrorInsufficientDriver", cudaGetErrorName(cudaErrorInsufficientDriver));
    assertContains(cudaGetErrorString(cudaErrorInsufficientDriver), "driver version");
    cudaChannelFormatDesc format =
        cudaCreateChannelDesc(8, 16, 24, 32, cudaChannelFormatKind.cudaChannelFormatKindFloat);
    assertArrayEquals(
        new int[] {8, 16, 24, 32, 2}, new int[] {format.x, format.y, format.z, format.w, format.f});
  }

  @Test
  void withoutNvrtcItsCallsSayWhatToInstall() throws IOException {
    Installs.assumeLinuxWithoutToolkit();
    child("callMissingNvrtc").nvrtc(null).run().assertPassed();
  }

  @Test
  void withoutARuntimeItsCallsSayWhatToPutBack(@TempDir Path root) throws IOException {
    Installs.assumeLinuxWithoutToolkit();
    Path natives = Installs.nativesWithoutRuntime(root);
    child("callMissingRuntime", natives.toString())
        .natives(natives)
        .driver(Testbed.driverDouble())
        .run()
        .assertPassed();
  }

  /** Programs ask this to learn whether there is a GPU. */
  @Test
  void withNoCudaAtAllTheRuntimeCountsNoDevices(@TempDir Path root) throws IOException {
    Installs.assumeLinuxWithoutToolkit();
    child("assertNoDevices").natives(Installs.nativesWithoutRuntime(root)).run().assertPassed();
  }

  void callMissingNvrtc() {
    JNvrtc.setExceptionsEnabled(true);
    String[] parts = {
      "libnvrtc.so.12 or libnvrtc.so.13",
      "LD_LIBRARY_PATH",
      "CUDA_HOME",
      "install",
      "JCUDA_NVRTC_LIBRARY"
    };
    assertOneSentence(() -> nvrtcVersion(new int[1], new int[1]), parts);
    assertOneSentence(() -> nvrtcCreateProgram(new nvrtcProgram(), "", null, 0, null, null), parts);
  }

  void callMissingRuntime(String natives) {
    assertOneSentence(
        () -> cudaGetDeviceCount(new int[1]),
        "libcudart.so.12 or libcudart.so.13",
        natives,
        "put back",
        "JCUDA_RUNTIME_LIBRARY");
  }

  private static Child child(String method, String... arguments) {
    return Child.method(MissingLibraryTest.class, method, arguments)
        .on(Backend.NONE)
        .environment("LD_LIBRARY_PATH", null);
  }

  private static void assertNoDevices() {
    int[] count = {-1};
    assertEquals(cudaErrorInsufficientDriver, cudaGetDeviceCount(count));
    assertEquals(0, count[0]);
  }

  private static void assertOneSentence(Executable call, String... parts) {
    String message = assertThrowsSaying(UnsatisfiedLinkError.class, call, parts).getMessage();
    assertTrue(
        message.endsWith(".") && !message.contains(". ") && !message.contains("\n"), message);
  }
}
