package jcudars.driver;

import static jcuda.driver.CUmemAccess_flags.CU_MEM_ACCESS_FLAGS_PROT_READ;
import static jcuda.driver.CUmemAccess_flags.CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
import static jcuda.driver.CUmemAllocationGranularity_flags.CU_MEM_ALLOC_GRANULARITY_MINIMUM;
import static jcuda.driver.CUmemAllocationHandleType.CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
import static jcuda.driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
import static jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
import static jcuda.driver.JCudaDriver.cuMemAddressFree;
import static jcuda.driver.JCudaDriver.cuMemAddressReserve;
import static jcuda.driver.JCudaDriver.cuMemCreate;
import static jcuda.driver.JCudaDriver.cuMemExportToShareableHandle;
import static jcuda.driver.JCudaDriver.cuMemGetAccess;
import static jcuda.driver.JCudaDriver.cuMemGetAllocationGranularity;
import static jcuda.driver.JCudaDriver.cuMemGetAllocationPropertiesFromHandle;
import static jcuda.driver.JCudaDriver.cuMemImportFromShareableHandle;
import static jcuda.driver.JCudaDriver.cuMemMap;
import static jcuda.driver.JCudaDriver.cuMemRetainAllocationHandle;
import static jcuda.driver.JCudaDriver.cuMemSetAccess;
import static jcuda.driver.JCudaDriver.cuMemUnmap;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Structs.assertSameFields;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.downloadInts;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmemAccessDesc;
import jcuda.driver.CUmemAllocationProp;
import jcuda.driver.CUmemGenericAllocationHandle;
import jcuda.driver.CUmemLocation;
import jcuda.driver.JCudaDriver;
import jcudars.harness.ChildTest;

class VirtualMemoryTest {
  private static final int DESCRIPTOR = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

  @ChildTest(on = GPU)
  void exportedMemoryAppearsAtASecondAddress() {
    open();
    CUmemAllocationProp properties = new CUmemAllocationProp();
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.requestedHandleTypes = DESCRIPTOR;
    properties.location = new CUmemLocation(CU_MEM_LOCATION_TYPE_DEVICE, 0);
    long size =
        longOf(g -> cuMemGetAllocationGranularity(g, properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    var created =
        filled(new CUmemGenericAllocationHandle(), h -> cuMemCreate(h, size, properties, 0));
    Pointer descriptor =
        filled(new Pointer(), fd -> cuMemExportToShareableHandle(fd, created, DESCRIPTOR, 0));
    assertTrue(Files.isSymbolicLink(Path.of("/proc/self/fd/" + addressOf(descriptor))));
    var imported =
        filled(
            new CUmemGenericAllocationHandle(),
            h -> cuMemImportFromShareableHandle(h, descriptor, DESCRIPTOR));

    CUdeviceptr first =
        filled(new CUdeviceptr(), d -> cuMemAddressReserve(d, 2 * size, 0, null, 0));
    CUdeviceptr second = first.withByteOffset(size);
    map(
        first,
        size,
        created,
        new CUmemAccessDesc(properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
    map(
        second,
        size,
        imported,
        new CUmemAccessDesc(properties.location, CU_MEM_ACCESS_FLAGS_PROT_READ));
    cuMemcpyHtoD(first, Pointer.to(ramp(16)), 64);
    assertArrayEquals(ramp(16), downloadInts(second, 16));

    var retained =
        filled(
            new CUmemGenericAllocationHandle(),
            h -> cuMemRetainAllocationHandle(h, first.withByteOffset(64)));
    assertEquals(created, retained);
    CUmemAllocationProp read =
        filled(new CUmemAllocationProp(), p -> cuMemGetAllocationPropertiesFromHandle(p, retained));
    assertEquals(properties.type, read.type);
    assertEquals(DESCRIPTOR, read.requestedHandleTypes);
    assertSameFields(properties.location, read.location);

    cuMemUnmap(first, size);
    cuMemUnmap(second, size);
    List.of(created, retained, imported).forEach(JCudaDriver::cuMemRelease);
    cuMemAddressFree(first, 2 * size);
  }

  private static void map(
      CUdeviceptr at, long size, CUmemGenericAllocationHandle handle, CUmemAccessDesc access) {
    cuMemMap(at, size, 0, handle, 0);
    cuMemSetAccess(at, size, new CUmemAccessDesc[] {access}, 1);
    assertEquals(access.flags, longOf(flags -> cuMemGetAccess(flags, access.location, at)));
  }
}
