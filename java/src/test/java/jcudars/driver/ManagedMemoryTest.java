package jcudars.driver;

import static jcuda.driver.CUmemAttach_flags.CU_MEM_ATTACH_GLOBAL;
import static jcuda.driver.CUmemAttach_flags.CU_MEM_ATTACH_HOST;
import static jcuda.driver.CUmem_advise.CU_MEM_ADVISE_SET_ACCESSED_BY;
import static jcuda.driver.CUmem_advise.CU_MEM_ADVISE_SET_PREFERRED_LOCATION;
import static jcuda.driver.CUmem_advise.CU_MEM_ADVISE_SET_READ_MOSTLY;
import static jcuda.driver.CUmem_range_attribute.CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY;
import static jcuda.driver.CUmem_range_attribute.CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION;
import static jcuda.driver.CUmem_range_attribute.CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION;
import static jcuda.driver.CUmem_range_attribute.CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY;
import static jcuda.driver.JCudaDriver.CU_DEVICE_CPU;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemAdvise;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemAllocManaged;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemPrefetchAsync;
import static jcuda.driver.JCudaDriver.cuMemRangeGetAttribute;
import static jcuda.driver.JCudaDriver.cuMemRangeGetAttributes;
import static jcuda.driver.JCudaDriver.cuMemsetD32;
import static jcuda.driver.JCudaDriver.cuStreamAttachMemAsync;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.DEVICE;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.intsIn;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.repeated;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.downloadInts;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcudars.harness.ChildTest;

class ManagedMemoryTest {
  private static final int BYTES = 64 << 10;

  @ChildTest(on = GPU)
  void hostAndKernelShareItUntilThePointerIsReused() {
    open();
    CUfunction add = kernelOf(ADD);
    CUdeviceptr memory =
        filled(new CUdeviceptr(), d -> cuMemAllocManaged(d, BYTES, CU_MEM_ATTACH_HOST));
    memory.getByteBuffer().asIntBuffer().put(ramp(32));
    cuStreamAttachMemAsync(null, memory, 0, CU_MEM_ATTACH_GLOBAL);
    launch(add, 32, Pointer.to(memory), scalar(3));
    cuCtxSynchronize();
    assertArrayEquals(ramp(3, 32), intsIn(memory, 32));

    cuMemFree(memory);
    cuMemAlloc(memory, 128);
    assertNull(memory.getByteBuffer());
    cuMemsetD32(memory, 1, 32);
    launch(add, 32, Pointer.to(memory), scalar(3));
    assertArrayEquals(repeated(4, 32), downloadInts(memory, 32));
  }

  @ChildTest(on = GPU)
  void adviceShowsInTheRangeAttributes() {
    open();
    CUdeviceptr memory = new CUdeviceptr().withByteOffset(8);
    cuMemAllocManaged(memory, BYTES, CU_MEM_ATTACH_GLOBAL);
    cuMemAdvise(memory, BYTES, CU_MEM_ADVISE_SET_READ_MOSTLY, null);
    cuMemAdvise(memory, BYTES, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_DEVICE_CPU);
    cuMemAdvise(memory, BYTES, CU_MEM_ADVISE_SET_ACCESSED_BY, DEVICE);
    cuMemPrefetchAsync(memory, BYTES, DEVICE, null);
    cuCtxSynchronize();
    assertEquals(
        1,
        intOf(
            v ->
                cuMemRangeGetAttribute(
                    Pointer.to(v), 4, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, memory, BYTES)));

    int[][] values = {{9}, {9, 9}, {9}};
    int[] ids = {
      CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION,
      CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY,
      CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION
    };
    Pointer[] outputs = Stream.of(values).map(Pointer::to).toArray(Pointer[]::new);
    cuMemRangeGetAttributes(outputs, new long[] {4, 8, 4}, ids, 3, memory, BYTES);
    int cpu = -1;
    int nobody = -2;
    assertArrayEquals(new int[][] {{cpu}, {0, nobody}, {0}}, values);
    cuMemFree(memory);
  }
}
