package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuMemcpy2D;
import static jcudars.copy.Bytes.KIB;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;

import jcuda.Pointer;
import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** A copy that would leave its array or buffer is refused, with the figures. */
class ExtentsTest {
  private CUdeviceptr device;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(KIB);
  }

  @Copying
  void oneByteTooManyIsRefusedInEveryKindOfMemory() {
    byte[] content = Bytes.fresh(64);
    JavaMemory.of(content, JavaMemory.EVERY_KIND)
        .forEach(
            memory -> {
              for (Route route : Route.values()) {
                assertRefused(
                    () -> route.upload(device, memory.at(3), 62),
                    route.uploadCall,
                    "src",
                    "needs 62",
                    "has 61");
                assertRefused(
                    () -> route.download(memory.at(0), device, 65),
                    route.downloadCall,
                    "dst",
                    "needs 65",
                    "has 64");
              }
              Bytes.assertSameBytes(content, memory.bytes(64), memory);
            });
  }

  @Copying
  void sizesAndOffsetsCannotWrapAround() {
    Pointer array = Pointer.to(new int[4]);
    for (Route route : Route.values()) {
      for (long huge : new long[] {-1, Long.MIN_VALUE, Long.MAX_VALUE, (1L << 32) + 4}) {
        assertRefused(() -> route.download(array, device, huge), route.downloadCall);
        assertRefused(() -> route.download(array.withByteOffset(huge), device, 4), "offset");
      }
    }
  }

  @Copying
  void aPitchedRegionEndsWithItsLastRow() {
    CUDA_MEMCPY2D copy = Route.row(Pointer.to(new byte[40]), device, 8, false);
    copy.dstPitch = 16;
    copy.Height = 3;
    ok(cuMemcpy2D(copy));
    copy.dstXInBytes = 1;
    assertRefused(() -> cuMemcpy2D(copy), "dstHost", "needs 41", "has 40");
    copy.dstPitch = Long.MIN_VALUE;
    assertRefused(() -> cuMemcpy2D(copy), "dstHost");
  }

  @Copying
  void aReadOnlyBufferIsASourceButNoDestination() {
    byte[] content = Bytes.fresh(64);
    Pointer readOnly = Pointer.to(JavaMemory.direct(content).asReadOnlyBuffer());
    Pinned plain = new Pinned(64);
    for (Route route : Route.values()) {
      plain.write(device, new byte[64]);
      assertRefused(() -> route.download(readOnly, device, 64), route.downloadCall, "read-only");
      ok(route.upload(device, readOnly, 64));
      Bytes.assertSameBytes(content, plain.read(device, 64), route);
    }
  }
}
