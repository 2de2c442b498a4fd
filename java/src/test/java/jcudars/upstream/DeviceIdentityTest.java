package jcudars.upstream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuDeviceGetLuid;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDeviceGetUuid;
import static jcuda.runtime.JCuda.cudaGetDeviceProperties;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUuuid;
import jcuda.runtime.cudaDeviceProp;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;

/**
 * A device's identity reaches Java even where the JVM copies arrays, as it does under the checker
 * (jcuda/jcuda#61). The two APIs start from different sentinels, so lost outputs cannot agree.
 */
class DeviceIdentityTest {
  private static final byte DRIVER_SENTINEL = 0x5a;
  private static final byte RUNTIME_SENTINEL = 0x3c;

  @ChildTest(runtimes = {12, 13})
  void runtimeAndDriverGiveTheSameName() throws Exception {
    compareInPrivateContext(
        properties -> {
          byte[] name = driverSentinels(properties.name.length);
          ok(cuDeviceGetName(name, name.length, Device.first()));
          assertEquals(upToNul(name), upToNul(properties.name));
        });
  }

  @ChildTest(runtimes = {12, 13})
  void runtimeAndDriverGiveTheSameUuid() throws Exception {
    compareInPrivateContext(
        properties -> {
          CUuuid uuid = new CUuuid();
          Arrays.fill(uuid.bytes, DRIVER_SENTINEL);
          ok(cuDeviceGetUuid(uuid, Device.first()));
          assertSameIdentifier(uuid.bytes, properties.uuid.bytes);
        });
  }

  /** A real device has a LUID only on Windows, and not in TCC mode. */
  @ChildTest(
      on = Backend.DOUBLE,
      runtimes = {12, 13})
  void runtimeAndDriverGiveTheSameLuidAndNodeMask() throws Exception {
    compareInPrivateContext(
        properties -> {
          byte[] luid = driverSentinels(properties.luid.length);
          int[] nodeMask = {DRIVER_SENTINEL};
          ok(cuDeviceGetLuid(luid, nodeMask, Device.first()));
          assertSameIdentifier(luid, properties.luid);
          assertNotEquals(0, nodeMask[0]);
          assertEquals(nodeMask[0], properties.luidDeviceNodeMask);
        });
  }

  private static void compareInPrivateContext(Consumer<cudaDeviceProp> withDriver)
      throws Exception {
    Runnable comparison =
        () -> {
          CUcontext context = Device.newContext();
          withDriver.accept(runtimeProperties());
          ok(cuCtxDestroy(context));
        };
    FutureTask<Void> task = new FutureTask<>(comparison, null);
    new Thread(task).start();
    task.get();
  }

  private static cudaDeviceProp runtimeProperties() {
    cudaDeviceProp properties = new cudaDeviceProp();
    Arrays.fill(properties.name, RUNTIME_SENTINEL);
    Arrays.fill(properties.uuid.bytes, RUNTIME_SENTINEL);
    Arrays.fill(properties.luid, RUNTIME_SENTINEL);
    properties.luidDeviceNodeMask = RUNTIME_SENTINEL;
    ok(cudaGetDeviceProperties(properties, 0));
    return properties;
  }

  private static byte[] driverSentinels(int length) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, DRIVER_SENTINEL);
    return bytes;
  }

  private static String upToNul(byte[] name) {
    String text = new String(name, ISO_8859_1);
    assertTrue(text.indexOf(0) > 0, "Empty or unterminated: " + text);
    return text.substring(0, text.indexOf(0));
  }

  private static void assertSameIdentifier(byte[] fromDriver, byte[] fromRuntime) {
    assertArrayEquals(fromDriver, fromRuntime);
    assertTrue(Arrays.mismatch(fromDriver, new byte[fromDriver.length]) >= 0, "All zeroes");
  }
}
