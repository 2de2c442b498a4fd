package jcuda.rs;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED;
import static jcuda.driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
import static jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
import static jcuda.driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemAllocFromPoolAsync;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemFreeAsync;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemPoolCreate;
import static jcuda.driver.JCudaDriver.cuMemPoolDestroy;
import static jcuda.driver.JCudaDriver.cuMemPoolSetAttribute;
import static jcuda.driver.JCudaDriver.cuMemPoolTrimTo;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.rs.Statuses.check;
import static jcuda.rs.Statuses.succeedsUnless;

import java.util.function.IntSupplier;
import java.util.function.Supplier;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmemLocation;
import jcuda.driver.CUmemPoolProps;
import jcuda.driver.CUmemoryPool;
import jcuda.driver.CUstream;

/** The device memory of one {@link Gpu}. All its methods run within the context. */
final class Pool {
  private final Context context;

  /** Null on a device that has no pools. */
  private volatile CUmemoryPool handle;

  Pool(Context context) {
    this.context = context;
  }

  /** A pool of our own, so that keeping freed memory changes nothing for other code. */
  void create() {
    if (context.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0) {
      return;
    }
    CUmemPoolProps properties = new CUmemPoolProps();
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = new CUmemLocation();
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    properties.location.id = context.ordinal;
    CUmemoryPool created = new CUmemoryPool();
    check(cuMemPoolCreate(created, properties));
    handle = created;
    Pointer everything = Pointer.to(new long[] {-1});
    check(cuMemPoolSetAttribute(created, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, everything));
  }

  CUdeviceptr allocate(long bytes, CUstream stream, Supplier<String> purpose) {
    CUdeviceptr memory = new CUdeviceptr();
    IntSupplier attempt =
        () ->
            handle == null
                ? cuMemAlloc(memory, bytes)
                : cuMemAllocFromPoolAsync(memory, bytes, handle, stream);
    if (succeedsUnless(CUDA_ERROR_OUT_OF_MEMORY, attempt)) {
      return memory;
    }
    if (bytes <= freeAndTotal()[1]) {
      // Memory that was closed may still be waiting for its streams.
      check(cuStreamSynchronize(stream));
      check(cuStreamSynchronize(context.afterwards));
      trim();
      if (succeedsUnless(CUDA_ERROR_OUT_OF_MEMORY, attempt)) {
        return memory;
      }
    }
    Lifetime.reportLeaks();
    long[] sizes = freeAndTotal();
    throw new OutOfGpuMemoryException(
        purpose.get()
            + " needs "
            + bytes
            + " bytes, but GPU "
            + context.ordinal
            + " has "
            + sizes[0]
            + " of "
            + sizes[1]
            + " free");
  }

  void free(CUdeviceptr memory, CUstream stream) {
    if (handle == null) {
      check(cuStreamSynchronize(stream));
    }
    check(handle == null ? cuMemFree(memory) : cuMemFreeAsync(memory, stream));
  }

  void trim() {
    if (handle != null) {
      check(cuMemPoolTrimTo(handle, 0));
    }
  }

  long[] freeAndTotal() {
    long[] free = {0};
    long[] total = {0};
    check(cuMemGetInfo(free, total));
    return new long[] {free[0], total[0]};
  }

  void destroy() {
    if (handle != null) {
      check(cuMemPoolDestroy(handle));
    }
  }
}
