package jcuda.rs.internal.memory;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED;
import static jcuda.driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
import static jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
import static jcuda.driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
import static jcuda.driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT;
import static jcuda.driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_USED_MEM_CURRENT;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.rs.internal.calls.Driver.cuMemAlloc;
import static jcuda.rs.internal.calls.Driver.cuMemAllocFromPoolAsync;
import static jcuda.rs.internal.calls.Driver.cuMemFree;
import static jcuda.rs.internal.calls.Driver.cuMemFreeAsync;
import static jcuda.rs.internal.calls.Driver.cuMemPoolCreate;
import static jcuda.rs.internal.calls.Driver.cuMemPoolDestroy;
import static jcuda.rs.internal.calls.Driver.cuMemPoolGetAttribute;
import static jcuda.rs.internal.calls.Driver.cuMemPoolSetAttribute;
import static jcuda.rs.internal.calls.Driver.cuMemPoolTrimTo;
import static jcuda.rs.internal.calls.Driver.cuStreamSynchronize;
import static jcuda.rs.internal.work.Statuses.check;
import static jcuda.rs.internal.work.Statuses.succeedsUnless;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmemLocation;
import jcuda.driver.CUmemPoolProps;
import jcuda.driver.CUmemoryPool;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.WorkQueue;

/**
 * The driver's side of device memory. It has a stream that never has any work, and takes only idle
 * blocks back. So a new block is ready for every stream at once, and makes none wait for another.
 */
final class DriverPool {
  private final Context context;
  private final WorkQueue stream;

  /** Null on a device that has no pools. */
  private final CUmemoryPool handle;

  DriverPool(Context context) {
    this.context = context;
    handle =
        context.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0
            ? null
            : context.get(this::create);
    stream = context.streams.open(this);
  }

  /** A pool of our own, so that keeping freed memory changes nothing for other code. */
  private CUmemoryPool create() {
    CUmemPoolProps properties = new CUmemPoolProps();
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = new CUmemLocation();
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    properties.location.id = context.ordinal;
    CUmemoryPool created = new CUmemoryPool();
    check(cuMemPoolCreate(created, properties));
    Pointer everything = Pointer.to(new long[] {-1});
    check(cuMemPoolSetAttribute(created, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, everything));
    return created;
  }

  /** Returns null if there is no room. */
  Block allocate(long bytes) {
    CUdeviceptr start = new CUdeviceptr();
    return context.relaxed(
        () -> {
          if (!succeedsUnless(CUDA_ERROR_OUT_OF_MEMORY, () -> allocate(start, bytes))) {
            return null;
          }
          check(cuStreamSynchronize(stream.handle));
          return new Block(start, bytes);
        });
  }

  private int allocate(CUdeviceptr start, long bytes) {
    return handle == null
        ? cuMemAlloc(start, bytes)
        : cuMemAllocFromPoolAsync(start, bytes, handle, stream.handle);
  }

  void free(Block block) {
    CUdeviceptr start = (CUdeviceptr) block.start;
    context.callRelaxed(
        () -> handle == null ? cuMemFree(start) : cuMemFreeAsync(start, stream.handle));
  }

  /** Returns how much it has from the system beyond its blocks. */
  long spareBytes() {
    return handle == null
        ? 0
        : attribute(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT)
            - attribute(CU_MEMPOOL_ATTR_USED_MEM_CURRENT);
  }

  private long attribute(int attribute) {
    long[] value = {0};
    context.call(() -> cuMemPoolGetAttribute(handle, attribute, Pointer.to(value)));
    return value[0];
  }

  void trim() {
    if (handle != null) {
      context.callRelaxed(() -> cuStreamSynchronize(stream.handle));
      context.callRelaxed(() -> cuMemPoolTrimTo(handle, 0));
    }
  }

  /** A pool and its blocks belong to the device, and outlive a reset or a fault of the context. */
  void destroy() {
    context.cleanUp(() -> cuStreamSynchronize(stream.handle));
    if (handle != null) {
      cuMemPoolDestroy(handle);
    }
  }
}
