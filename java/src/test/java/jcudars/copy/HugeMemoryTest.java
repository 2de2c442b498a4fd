package jcudars.copy;

import static jcuda.driver.CUmemAttach_flags.CU_MEM_ATTACH_GLOBAL;
import static jcuda.driver.CUmemAttach_flags.CU_MEM_ATTACH_HOST;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemAllocManaged;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaFreeHost;
import static jcuda.runtime.JCuda.cudaHostAlloc;
import static jcuda.runtime.JCuda.cudaMallocManaged;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Arrays;
import java.util.stream.LongStream;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Platform;
import org.junit.jupiter.api.BeforeEach;

/** Sizes and offsets that do not fit 31 or 32 bits. */
class HugeMemoryTest {
  private static final long[] SIZES = {3L << 30, 5L << 30};

  @BeforeEach
  void start() {
    assumeFalse(Platform.isWindows(), "Windows commits all of the test driver's memory at once");
    Device.newContext();
  }

  @Copying
  void theFarEndOfDeviceMemoryIsReached() {
    for (long size : SIZES) {
      CUdeviceptr memory = Device.allocate(size);
      assertEveryPartIsItsOwn(memory, size);
      Route.DRIVER.assertRoundTrip(memory.withByteOffset(size - LARGE), LARGE);
      ok(cuMemFree(memory));
    }
  }

  @Copying
  void pinnedMemoryWorksThroughItsWholeLength() {
    for (long size : SIZES) {
      Pointer memory = new Pointer();
      ok(cuMemAllocHost(memory, size));
      assertEveryPartIsItsOwn(memory, size);
      ok(cuMemFreeHost(memory));
      ok(cudaHostAlloc(memory, size, 0));
      assertEveryPartIsItsOwn(memory, size);
      ok(cudaFreeHost(memory));
    }
  }

  /** On the test driver alone, where it is only address space. */
  @ChildTest(on = DOUBLE, allJdks = false)
  void managedMemoryWorksThroughItsWholeLength() {
    for (long size : SIZES) {
      CUdeviceptr memory = new CUdeviceptr();
      ok(cuMemAllocManaged(memory, size, CU_MEM_ATTACH_HOST));
      assertEveryPartIsItsOwn(memory, size);
      ok(cuMemFree(memory));
      ok(cudaMallocManaged(memory, size, CU_MEM_ATTACH_GLOBAL));
      assertEveryPartIsItsOwn(memory, size);
      ok(cudaFree(memory));
    }
  }

  @ChildTest(on = GPU, allJdks = false, jvmOptions = "-Xmx12g", timeoutSeconds = 120)
  void anArrayAbove2GiBIsCopiedWhole() {
    long[] sent = new long[(1 << 28) + 1001];
    Arrays.setAll(sent, index -> index);
    long size = (long) sent.length * Sizeof.LONG;
    CUdeviceptr device = Device.allocate(size);
    long[] received = new long[sent.length];
    ok(Route.DRIVER.upload(device, Pointer.to(sent), size));
    ok(Route.RUNTIME.download(Pointer.to(received), device, size));
    assertEquals(-1, Arrays.mismatch(sent, received));
  }

  /**
   * Marks each GiB and the last word with its offset, by way of the device, and reads them back.
   */
  private static void assertEveryPartIsItsOwn(Pointer memory, long size) {
    CUdeviceptr word = Device.allocate(Sizeof.LONG);
    long[] offsets =
        LongStream.rangeClosed(0, size >> 30)
            .map(gib -> Math.min(gib << 30, size - Sizeof.LONG))
            .toArray();
    for (long offset : offsets) {
      ok(cuMemcpyHtoD(word, Pointer.to(new long[] {offset}), Sizeof.LONG));
      ok(cudaMemcpy(memory.withByteOffset(offset), word, Sizeof.LONG, cudaMemcpyDefault));
    }
    for (long offset : offsets) {
      long[] mark = {-1};
      ok(
          cudaMemcpy(
              Pointer.to(mark), memory.withByteOffset(offset), Sizeof.LONG, cudaMemcpyDefault));
      assertEquals(offset, mark[0]);
    }
  }
}
