package jcudars.upstream;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED;
import static jcuda.driver.CUmemAllocationGranularity_flags.CU_MEM_ALLOC_GRANULARITY_MINIMUM;
import static jcuda.driver.CUmemAllocationGranularity_flags.CU_MEM_ALLOC_GRANULARITY_RECOMMENDED;
import static jcuda.driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
import static jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
import static jcuda.driver.JCudaDriver.cuMemCreate;
import static jcuda.driver.JCudaDriver.cuMemGetAllocationGranularity;
import static jcuda.driver.JCudaDriver.cuMemGetAllocationPropertiesFromHandle;
import static jcuda.driver.JCudaDriver.cuMemRelease;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import jcuda.driver.CUmemAllocationHandleType;
import jcuda.driver.CUmemAllocationProp;
import jcuda.driver.CUmemGenericAllocationHandle;
import jcuda.driver.CUmemLocation;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** Each field is read from, and written to, the object that has it (jcuda/jcuda#58). */
class VirtualMemoryPropertiesTest {
  private static final long MOST_BYTES = 16 << 20;
  private static final byte STALE = 0x55;

  private final CUmemAllocationProp wanted = new CUmemAllocationProp();

  @BeforeEach
  void describeDeviceMemory() {
    Device.newContext();
    assumeTrue(
        Device.attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) != 0,
        "The device has no virtual memory management");
    wanted.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    wanted.location = new CUmemLocation(CU_MEM_LOCATION_TYPE_DEVICE, 0);
  }

  @ChildTest
  void minimumGranularityIsAPowerOfTwo() {
    assertEquals(1, Long.bitCount(granularity(CU_MEM_ALLOC_GRANULARITY_MINIMUM)));
  }

  @ChildTest
  void recommendedGranularityIsAMultipleOfTheMinimum() {
    long minimum = granularity(CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    long recommended = granularity(CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    assertEquals(0, recommended % minimum);
    // On a real GPU the two may be the same.
    assertTrue(Backend.current() == Backend.GPU || recommended > minimum);
  }

  @ChildTest
  void anAllocationReportsItsProperties() {
    assertAllocationKeepsProperties();
  }

  /** A real GPU accepts few flags, and zeroes would not show one flag taken for another. */
  @ChildTest(on = Backend.DOUBLE)
  void anAllocationReportsThreeDistinctFlags() {
    wanted.requestedHandleTypes =
        CUmemAllocationHandleType.CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    wanted.allocFlags.compressionType = 2;
    wanted.allocFlags.gpuDirectRDMACapable = 3;
    wanted.allocFlags.usage = 0x0504;
    assertAllocationKeepsProperties();
  }

  private long granularity(int option) {
    long[] granularity = {-1};
    ok(cuMemGetAllocationGranularity(granularity, wanted, option));
    assertTrue(granularity[0] > 0, "granularity " + granularity[0]);
    return granularity[0];
  }

  private void assertAllocationKeepsProperties() {
    long size = granularity(CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    assertTrue(size <= MOST_BYTES, "granularity " + size);
    CUmemGenericAllocationHandle handle = new CUmemGenericAllocationHandle();
    ok(cuMemCreate(handle, size, wanted, 0));
    assertNotEquals(new CUmemGenericAllocationHandle(), handle);

    CUmemAllocationProp found = staleProperties();
    ok(cuMemGetAllocationPropertiesFromHandle(found, handle));
    assertEquals(wanted.location.type, found.location.type);
    assertEquals(wanted.location.id, found.location.id);
    assertEquals(wanted.type, found.type);
    assertEquals(wanted.requestedHandleTypes, found.requestedHandleTypes);
    assertEquals(wanted.allocFlags.compressionType, found.allocFlags.compressionType);
    assertEquals(wanted.allocFlags.gpuDirectRDMACapable, found.allocFlags.gpuDirectRDMACapable);
    assertEquals(wanted.allocFlags.usage, found.allocFlags.usage);
    ok(cuMemRelease(handle));
  }

  private static CUmemAllocationProp staleProperties() {
    CUmemAllocationProp properties = new CUmemAllocationProp();
    properties.location = new CUmemLocation(STALE, STALE);
    properties.type = STALE;
    properties.requestedHandleTypes = STALE;
    properties.allocFlags.compressionType = STALE;
    properties.allocFlags.gpuDirectRDMACapable = STALE;
    properties.allocFlags.usage = STALE;
    return properties;
  }
}
