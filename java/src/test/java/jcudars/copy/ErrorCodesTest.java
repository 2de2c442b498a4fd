package jcudars.copy;

import static jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.runtime.JCuda.cudaGetLastError;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaPeekAtLastError;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcuda.runtime.cudaError.cudaErrorIllegalAddress;
import static jcuda.runtime.cudaError.cudaErrorInvalidDevice;
import static jcuda.runtime.cudaError.cudaErrorInvalidMemcpyDirection;
import static jcuda.runtime.cudaError.cudaSuccess;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.List;
import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcudars.doubles.PortableKernels;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** A copy of an array fails as one of pinned memory does, and leaves the same state behind. */
class ErrorCodesTest {
  private CUcontext context;
  private CUdeviceptr device;
  private Pinned plain;
  private final byte[] array = new byte[LARGE];

  @BeforeEach
  void allocate() {
    context = Device.newContext();
    device = Device.allocate(LARGE);
    plain = new Pinned(LARGE);
  }

  @Copying
  void aRangeOutsideTheAllocationFailsBeforeAnyByteMoves() {
    byte[] content = Bytes.fresh(LARGE);
    plain.write(device, content);
    for (Route route : Route.LINEAR) {
      assertFailsAsThePlainCall(route, device.withByteOffset(4 * MIB));
      assertFailsAsThePlainCall(route, new CUdeviceptr());
    }
    Bytes.assertSameBytes(content, plain.read(device, LARGE), "the device");
  }

  @Copying
  void withNoContextTheDriverFails() {
    ok(cuCtxSetCurrent(new CUcontext()));
    assertFailsAsThePlainCall(Route.DRIVER, device);
    assertEquals(new CUcontext(), Threads.currentContext());
  }

  @Copying
  void aKernelsFaultIsReported() {
    Route.LINEAR.forEach(route -> route.assertRoundTrip(device, LARGE));
    new PortableKernels().fault(null);
    assertResult(
        CUDA_ERROR_ILLEGAL_ADDRESS, Route.RUNTIME.download(Pointer.to(array), device, LARGE));
    assertEquals(cudaErrorIllegalAddress, cudaGetLastError());
    Route.LINEAR.forEach(route -> assertFailsAsThePlainCall(route, device));
  }

  @ChildTest(
      runtimes = {12, 13},
      allJdks = false,
      timeoutSeconds = 120)
  void aGoodCopyKeepsTheLastErrorAndTheContext() {
    for (Route route : Route.LINEAR) {
      route.assertRoundTrip(device, LARGE);
      assertEquals(cudaSuccess, cudaPeekAtLastError());
      assertEquals(cudaErrorInvalidDevice, cudaSetDevice(1000));
      route.assertRoundTrip(device, LARGE);
      assertEquals(cudaErrorInvalidDevice, cudaGetLastError());
      assertEquals(context, Threads.currentContext());
    }
  }

  @Copying
  void aBadDirectionIsTheRuntimesToRefuse() {
    assertEquals(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, Pointer.to(array), LARGE, 99));
    assertEquals(cudaErrorInvalidMemcpyDirection, cudaGetLastError());
  }

  private void assertFailsAsThePlainCall(Route route, CUdeviceptr at) {
    List<ToIntFunction<Pointer>> copies =
        List.of(host -> route.upload(at, host, LARGE), host -> route.download(host, at, LARGE));
    for (ToIntFunction<Pointer> copy : copies) {
      List<Integer> expected = statusAndLastError(copy.applyAsInt(plain.pointer));
      assertNotEquals(0, expected.get(0), route.name());
      assertEquals(expected, statusAndLastError(copy.applyAsInt(Pointer.to(array))), route.name());
      Bytes.assertSameBytes(new byte[LARGE], array, route);
    }
  }

  private static List<Integer> statusAndLastError(int status) {
    return List.of(status, cudaGetLastError());
  }
}
