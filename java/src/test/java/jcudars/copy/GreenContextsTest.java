package jcudars.copy;

import static jcuda.driver.CUdevResourceType.CU_DEV_RESOURCE_TYPE_SM;
import static jcuda.driver.CUgreenCtxCreate_flags.CU_GREEN_CTX_DEFAULT_STREAM;
import static jcuda.driver.JCudaDriver.cuCtxFromGreenCtx;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDevResourceGenerateDesc;
import static jcuda.driver.JCudaDriver.cuDeviceGetDevResource;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuGreenCtxCreate;
import static jcuda.driver.JCudaDriver.cuGreenCtxDestroy;
import static jcudars.copy.Bytes.MEDIUM;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.LogLevel;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevResource;
import jcuda.driver.CUdevResourceDesc;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgreenCtx;
import jcuda.driver.JCudaDriver;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import org.junit.jupiter.api.Test;

/** A green context's pinned memory is that of the primary context, which outlives it. */
class GreenContextsTest {
  /** Their own pinned memory would be more than a device's budget. */
  private static final int CONTEXTS = 8;

  @Test
  void laterContextsCopyAsTheFirstDid() {
    Pipelines.assumeUsed();
    var lines =
        Child.method(GreenContextsTest.class, "copyInEach")
            .on(GPU)
            .classes(Classes.OWN)
            .run()
            .assertPassed()
            .lines();
    for (String way : new String[] {"a pipeline", "pinned memory"}) {
      assertEquals(
          2 * CONTEXTS,
          lines.stream().filter(line -> line.endsWith("through " + way)).count(),
          way);
    }
  }

  void copyInEach() {
    CUcontext primary = new CUcontext();
    ok(cuDevicePrimaryCtxRetain(primary, Device.first()));
    ok(cuCtxSetCurrent(primary));
    CUdeviceptr device = Device.allocate(20 * MIB);
    CUdevResource whole = new CUdevResource();
    ok(cuDeviceGetDevResource(Device.first(), whole, CU_DEV_RESOURCE_TYPE_SM));
    JCudaDriver.setLogLevel(LogLevel.LOG_DEBUGTRACE);
    for (int turn = 0; turn < CONTEXTS; turn++) {
      CUdevResourceDesc description = new CUdevResourceDesc();
      ok(cuDevResourceGenerateDesc(description, new CUdevResource[] {whole}, 1));
      CUgreenCtx green = new CUgreenCtx();
      ok(cuGreenCtxCreate(green, description, Device.first(), CU_GREEN_CTX_DEFAULT_STREAM));
      CUcontext context = new CUcontext();
      ok(cuCtxFromGreenCtx(context, green));
      ok(cuCtxSetCurrent(context));
      Route.DRIVER_ASYNC.assertRoundTrip(device, 20 * MIB);
      Route.DRIVER_ASYNC.assertRoundTrip(device, MEDIUM);
      ok(cuCtxSetCurrent(primary));
      ok(cuGreenCtxDestroy(green));
    }
  }
}
