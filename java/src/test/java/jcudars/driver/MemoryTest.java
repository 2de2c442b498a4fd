package jcudars.driver;

import static jcuda.driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED;
import static jcuda.driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_BUFFER_ID;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_CONTEXT;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_RANGE_SIZE;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_SYNC_MEMOPS;
import static jcuda.driver.CUresult.CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP;
import static jcuda.driver.JCudaDriver.CU_MEMHOSTALLOC_PORTABLE;
import static jcuda.driver.JCudaDriver.CU_MEMHOSTREGISTER_DEVICEMAP;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemAllocAsync;
import static jcuda.driver.JCudaDriver.cuMemAllocFromPoolAsync;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemFreeAsync;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemGetAddressRange;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;
import static jcuda.driver.JCudaDriver.cuMemHostGetDevicePointer;
import static jcuda.driver.JCudaDriver.cuMemHostGetFlags;
import static jcuda.driver.JCudaDriver.cuMemHostRegister;
import static jcuda.driver.JCudaDriver.cuMemHostUnregister;
import static jcuda.driver.JCudaDriver.cuMemPoolCreate;
import static jcuda.driver.JCudaDriver.cuMemPoolDestroy;
import static jcuda.driver.JCudaDriver.cuMemPoolTrimTo;
import static jcuda.driver.JCudaDriver.cuMemcpy;
import static jcuda.driver.JCudaDriver.cuMemcpyAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoD;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyPeer;
import static jcuda.driver.JCudaDriver.cuMemcpyPeerAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD16;
import static jcuda.driver.JCudaDriver.cuMemsetD16Async;
import static jcuda.driver.JCudaDriver.cuMemsetD2D16;
import static jcuda.driver.JCudaDriver.cuMemsetD2D16Async;
import static jcuda.driver.JCudaDriver.cuMemsetD2D32;
import static jcuda.driver.JCudaDriver.cuMemsetD2D32Async;
import static jcuda.driver.JCudaDriver.cuMemsetD2D8;
import static jcuda.driver.JCudaDriver.cuMemsetD2D8Async;
import static jcuda.driver.JCudaDriver.cuMemsetD32;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuMemsetD8;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuPointerGetAttribute;
import static jcuda.driver.JCudaDriver.cuPointerGetAttributes;
import static jcuda.driver.JCudaDriver.cuPointerSetAttribute;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.intsIn;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.newStream;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.repeated;
import static jcudars.driver.Gpu.scalar;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Device.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmemLocation;
import jcuda.driver.CUmemPoolProps;
import jcuda.driver.CUmemoryPool;
import jcuda.driver.CUstream;
import jcudars.harness.ChildTest;

class MemoryTest {
  @ChildTest(on = GPU)
  void linearCopiesHonourOffsets() {
    CUcontext context = open();
    CUstream stream = newStream();
    CUdeviceptr source = allocate(64);
    cuMemcpyHtoDAsync(source, Pointer.to(ramp(20)).withByteOffset(16), 64, stream);
    List<BiConsumer<CUdeviceptr, CUdeviceptr>> copies =
        List.of(
            (to, from) -> cuMemcpy(to, from, 8),
            (to, from) -> cuMemcpyDtoD(to, from, 8),
            (to, from) -> cuMemcpyPeer(to, context, from, context, 8),
            (to, from) -> cuMemcpyAsync(to, from, 8, stream),
            (to, from) -> cuMemcpyDtoDAsync(to, from, 8, stream),
            (to, from) -> cuMemcpyPeerAsync(to, context, from, context, 8, stream));
    for (BiConsumer<CUdeviceptr, CUdeviceptr> copy : copies) {
      CUdeviceptr target = upload(0, 0, 0, 0);
      copy.accept(target.withByteOffset(4), source.withByteOffset(12));
      int[] result = repeated(-1, 5);
      cuMemcpyDtoHAsync(Pointer.to(result).withByteOffset(4), target, 16, stream);
      cuStreamSynchronize(stream);
      assertArrayEquals(new int[] {-1, 0, 7, 8, 0}, result);
      cuMemFree(target);
    }

    CUdeviceptr base = new CUdeviceptr();
    assertEquals(64, longOf(size -> cuMemGetAddressRange(base, size, source.withByteOffset(9))));
    assertEquals(addressOf(source), addressOf(base));
    assertEquals(CUDA_ERROR_OUT_OF_MEMORY, statusOf(() -> cuMemAlloc(new CUdeviceptr(), 1L << 45)));
  }

  @ChildTest(on = GPU)
  void tableOfDevicePointersMakesARoundTrip() {
    open();
    CUdeviceptr row = upload(ramp(4));
    CUdeviceptr table = allocate(16);
    cuMemcpyHtoD(table, Pointer.to(row, row.withByteOffset(8)), 16);
    CUdeviceptr second = new CUdeviceptr();
    cuMemcpyDtoH(Pointer.to(new CUdeviceptr(), second), table, 16);
    assertArrayEquals(ramp(2, 2), downloadInts(second, 2));
  }

  @ChildTest(on = GPU)
  void memsetsFillExactlyTheirRange() {
    open();
    CUstream stream = newStream();
    byte b = (byte) 0x81;
    short s = (short) 0x8281;
    int i = 0x84838281;
    int[] bytes = {0, 0x818181, 0, 0, 0};
    assertSets(bytes, d -> cuMemsetD8(d, b, 3), d -> cuMemsetD8Async(d, b, 3, stream));
    int[] shorts = {0, 0x82818281, 0x8281, 0, 0};
    assertSets(shorts, d -> cuMemsetD16(d, s, 3), d -> cuMemsetD16Async(d, s, 3, stream));
    int[] ints = {0, i, i, i, 0};
    assertSets(ints, d -> cuMemsetD32(d, i, 3), d -> cuMemsetD32Async(d, i, 3, stream));
    int[] byteRows = {0, 0x818181, 0, 0x818181, 0};
    assertSets(
        byteRows, d -> cuMemsetD2D8(d, 8, b, 3, 2), d -> cuMemsetD2D8Async(d, 8, b, 3, 2, stream));
    int[] shortRows = {0, 0x8281, 0, 0x8281, 0};
    assertSets(
        shortRows,
        d -> cuMemsetD2D16(d, 8, s, 1, 2),
        d -> cuMemsetD2D16Async(d, 8, s, 1, 2, stream));
    int[] intRows = {0, i, 0, i, 0};
    assertSets(
        intRows, d -> cuMemsetD2D32(d, 8, i, 1, 2), d -> cuMemsetD2D32Async(d, 8, i, 1, 2, stream));
  }

  /** Each memset starts at the second int of zeroed memory. */
  private static void assertSets(
      int[] expected, Consumer<CUdeviceptr> sync, Consumer<CUdeviceptr> async) {
    for (Consumer<CUdeviceptr> memset : List.of(sync, async)) {
      CUdeviceptr memory = upload(new int[expected.length]);
      memset.accept(memory.withByteOffset(4));
      assertArrayEquals(expected, downloadInts(memory, expected.length));
    }
  }

  @ChildTest(on = GPU)
  void kernelsReachMappedAndRegisteredMemory() {
    open();
    CUfunction add = kernelOf(ADD);
    int flags = CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_PORTABLE;
    Pointer mapped = filled(new Pointer(), p -> cuMemHostAlloc(p, 4096, flags));
    assertEquals(flags, intOf(value -> cuMemHostGetFlags(value, mapped)));
    Pointer registered = Pointer.to(direct(8192).alignedSlice(4096));
    cuMemHostRegister(registered, 4096, CU_MEMHOSTREGISTER_DEVICEMAP);

    for (Pointer host : List.of(mapped, registered)) {
      host.getByteBuffer().asIntBuffer().put(new int[] {1, 2, 3, 4});
      CUdeviceptr alias =
          filled(new CUdeviceptr(), d -> cuMemHostGetDevicePointer(d, host.withByteOffset(4), 0));
      launch(add, 2, Pointer.to(alias), scalar(10));
      cuCtxSynchronize();
      assertArrayEquals(new int[] {1, 12, 13, 4}, intsIn(host, 4));
    }
    cuMemFreeHost(mapped);
    cuMemHostUnregister(registered);
    assertEquals(
        CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, statusOf(() -> cuMemHostUnregister(registered)));
  }

  @ChildTest(on = GPU, timeoutSeconds = 60)
  void pinnedMemoryLongerThanABufferWorksToItsEnd() {
    open();
    long size = (2L << 30) + 4096;
    Pointer end = filled(new Pointer(), p -> cuMemAllocHost(p, size)).withByteOffset(size - 16);
    cuMemcpyDtoH(end, upload(ramp(7, 4)), 16);
    CUdeviceptr back = allocate(16);
    cuMemcpyHtoD(back, end, 16);
    assertArrayEquals(ramp(7, 4), downloadInts(back, 4));
  }

  @ChildTest(on = GPU)
  void poolsServeAllocationsInStreamOrder() {
    open();
    CUstream stream = newStream();
    CUmemLocation location = new CUmemLocation(CU_MEM_LOCATION_TYPE_DEVICE, 0);
    CUmemPoolProps properties =
        new CUmemPoolProps(CU_MEM_ALLOCATION_TYPE_PINNED, 0, location, null);
    CUmemoryPool pool = filled(new CUmemoryPool(), p -> cuMemPoolCreate(p, properties));
    CUdeviceptr pooled =
        filled(new CUdeviceptr(), d -> cuMemAllocFromPoolAsync(d, 64, pool, stream));
    CUdeviceptr plain = filled(new CUdeviceptr(), d -> cuMemAllocAsync(d, 64, null));
    cuMemsetD32Async(pooled, 77, 16, stream);
    cuMemcpyDtoD(plain, pooled, 64);
    assertArrayEquals(repeated(77, 16), downloadInts(plain, 16));

    CUmemoryPool owner = new CUmemoryPool();
    cuPointerGetAttribute(Pointer.to(owner), CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, pooled);
    assertEquals(pool, owner);
    cuMemFreeAsync(pooled, stream);
    cuMemFreeAsync(plain, null);
    cuCtxSynchronize();
    cuMemPoolTrimTo(pool, 0);
    cuMemPoolDestroy(pool);
  }

  @ChildTest(on = GPU)
  void pointerAttributesDescribeAnAllocation() {
    CUcontext context = open();
    CUdeviceptr memory = allocate(4096);
    CUdeviceptr inside = memory.withByteOffset(100);
    assertEquals(
        CU_MEMORYTYPE_DEVICE,
        intOf(v -> cuPointerGetAttribute(Pointer.to(v), CU_POINTER_ATTRIBUTE_MEMORY_TYPE, inside)));
    assertEquals(
        addressOf(memory),
        longOf(
            v ->
                cuPointerGetAttribute(
                    Pointer.to(v), CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, inside)));
    assertThrows(
        IllegalArgumentException.class,
        () -> cuPointerGetAttribute(scalar(0), CU_POINTER_ATTRIBUTE_BUFFER_ID, inside));
    cuPointerSetAttribute(scalar(1), CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, memory);

    CUcontext owner = new CUcontext();
    long[] size = new long[1];
    int[] synchronous = new int[1];
    int[] ids = {
      CU_POINTER_ATTRIBUTE_CONTEXT,
      CU_POINTER_ATTRIBUTE_RANGE_SIZE,
      CU_POINTER_ATTRIBUTE_SYNC_MEMOPS
    };
    cuPointerGetAttributes(
        3, ids, Pointer.to(Pointer.to(owner), Pointer.to(size), Pointer.to(synchronous)), inside);
    assertEquals(context, owner);
    assertEquals(4096, size[0]);
    assertEquals(1, synchronous[0]);
  }
}
