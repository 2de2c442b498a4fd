package jcudars.modern;

import static jcuda.driver.CUmemAccess_flags.CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
import static jcuda.driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
import static jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
import static jcuda.driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
import static jcuda.driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT;
import static jcuda.driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC;
import static jcuda.driver.CUmemcpySrcAccessOrder.CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
import static jcuda.driver.JCudaDriver.cuDeviceGetMemPool;
import static jcuda.driver.JCudaDriver.cuDeviceSetMemPool;
import static jcuda.driver.JCudaDriver.cuDriverGetVersion;
import static jcuda.driver.JCudaDriver.cuMemAllocFromPoolAsync;
import static jcuda.driver.JCudaDriver.cuMemFreeAsync;
import static jcuda.driver.JCudaDriver.cuMemPoolCreate;
import static jcuda.driver.JCudaDriver.cuMemPoolDestroy;
import static jcuda.driver.JCudaDriver.cuMemPoolGetAccess;
import static jcuda.driver.JCudaDriver.cuMemPoolGetAttribute;
import static jcuda.driver.JCudaDriver.cuMemPoolSetAttribute;
import static jcuda.driver.JCudaDriver.cuMemcpyBatchAsync;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.harness.Backend.current;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmemLocation;
import jcuda.driver.CUmemPoolProps;
import jcuda.driver.CUmemcpyAttributes;
import jcuda.driver.CUmemoryPool;
import jcudars.harness.Device;

class MemoryTest extends Modern {
  private static final long SIZE = 64 << 20;

  static CUmemPoolProps poolOfFirstDevice() {
    CUmemPoolProps properties = new CUmemPoolProps();
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = new CUmemLocation();
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    return properties;
  }

  private long reservedAfterUse(CUmemoryPool pool) {
    CUdeviceptr memory = new CUdeviceptr();
    cuMemAllocFromPoolAsync(memory, SIZE, pool, stream);
    cuMemFreeAsync(memory, stream);
    cuStreamSynchronize(stream);
    long[] reserved = {-1};
    cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, Pointer.to(reserved));
    return reserved[0];
  }

  @OnGpu
  void aPoolKeepsItsMemoryAboveItsThreshold() {
    CUmemPoolProps properties = poolOfFirstDevice();
    properties.maxSize = 2 * SIZE;
    CUmemoryPool pool = new CUmemoryPool();
    cuMemPoolCreate(pool, properties);
    assertEquals(0, reservedAfterUse(pool));
    cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, Pointer.to(new long[] {-1}));
    assertTrue(reservedAfterUse(pool) >= SIZE);
    assertThrowsSaying(
        CudaException.class,
        () -> cuMemAllocFromPoolAsync(new CUdeviceptr(), 8 * SIZE, pool, stream),
        "OUT_OF_MEMORY");
    int[] flags = {-1, -1};
    cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, Pointer.to(flags));
    assertArrayEquals(new int[] {1, -1}, flags);
    assertRefused(
        () ->
            cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, Pointer.to(new int[1])),
        "8 bytes");
    cuMemPoolGetAccess(flags, pool, properties.location);
    assertEquals(CU_MEM_ACCESS_FLAGS_PROT_READWRITE, flags[0]);
    CUmemoryPool current = new CUmemoryPool();
    cuDeviceSetMemPool(Device.first(), pool);
    cuDeviceGetMemPool(current, Device.first());
    assertEquals(pool, current);
    cuMemPoolDestroy(pool);
  }

  @OnGpu
  void aBatchCopiesEachRange() {
    int[] version = {0};
    cuDriverGetVersion(version);
    assumeTrue(version[0] >= 13_000, "This call came with CUDA 13");
    CUdeviceptr from = Device.upload(1, 2, 3);
    CUdeviceptr to = Device.upload(0, 0, 0);
    CUmemcpyAttributes ordered = new CUmemcpyAttributes();
    ordered.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
    CUdeviceptr[] targets = {to.withByteOffset(8), to};
    CUdeviceptr[] sources = {from, from.withByteOffset(4)};
    cuMemcpyBatchAsync(
        targets,
        sources,
        new long[] {4, 8},
        2,
        new CUmemcpyAttributes[] {ordered},
        new long[1],
        1,
        stream);
    assertArrayEquals(new int[] {2, 3, 1}, Device.downloadInts(to, 3));
  }
}
