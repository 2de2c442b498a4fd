package jcudars.runtime;

import static jcuda.runtime.JCuda.cudaCpuDeviceId;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaEventCreateWithFlags;
import static jcuda.runtime.JCuda.cudaEventDisableTiming;
import static jcuda.runtime.JCuda.cudaEventInterprocess;
import static jcuda.runtime.JCuda.cudaEventRecord;
import static jcuda.runtime.JCuda.cudaEventSynchronize;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaFreeHost;
import static jcuda.runtime.JCuda.cudaHostAlloc;
import static jcuda.runtime.JCuda.cudaHostAllocMapped;
import static jcuda.runtime.JCuda.cudaHostGetDevicePointer;
import static jcuda.runtime.JCuda.cudaHostRegister;
import static jcuda.runtime.JCuda.cudaHostRegisterMapped;
import static jcuda.runtime.JCuda.cudaHostUnregister;
import static jcuda.runtime.JCuda.cudaInvalidDeviceId;
import static jcuda.runtime.JCuda.cudaIpcCloseMemHandle;
import static jcuda.runtime.JCuda.cudaIpcGetEventHandle;
import static jcuda.runtime.JCuda.cudaIpcGetMemHandle;
import static jcuda.runtime.JCuda.cudaIpcMemLazyEnablePeerAccess;
import static jcuda.runtime.JCuda.cudaIpcOpenEventHandle;
import static jcuda.runtime.JCuda.cudaIpcOpenMemHandle;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMallocHost;
import static jcuda.runtime.JCuda.cudaMallocManaged;
import static jcuda.runtime.JCuda.cudaMemAdvise;
import static jcuda.runtime.JCuda.cudaMemAttachGlobal;
import static jcuda.runtime.JCuda.cudaMemAttachHost;
import static jcuda.runtime.JCuda.cudaMemPrefetchAsync;
import static jcuda.runtime.JCuda.cudaMemRangeGetAttribute;
import static jcuda.runtime.JCuda.cudaMemRangeGetAttributes;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpyAsync;
import static jcuda.runtime.JCuda.cudaMemcpyPeer;
import static jcuda.runtime.JCuda.cudaMemcpyPeerAsync;
import static jcuda.runtime.JCuda.cudaMemset;
import static jcuda.runtime.JCuda.cudaMemset2D;
import static jcuda.runtime.JCuda.cudaMemset2DAsync;
import static jcuda.runtime.JCuda.cudaMemset3D;
import static jcuda.runtime.JCuda.cudaMemset3DAsync;
import static jcuda.runtime.JCuda.cudaMemsetAsync;
import static jcuda.runtime.JCuda.cudaPointerGetAttributes;
import static jcuda.runtime.JCuda.cudaStreamAttachMemAsync;
import static jcuda.runtime.JCuda.cudaStreamSynchronize;
import static jcuda.runtime.cudaMemRangeAttribute.cudaMemRangeAttributeAccessedBy;
import static jcuda.runtime.cudaMemRangeAttribute.cudaMemRangeAttributeLastPrefetchLocation;
import static jcuda.runtime.cudaMemRangeAttribute.cudaMemRangeAttributePreferredLocation;
import static jcuda.runtime.cudaMemRangeAttribute.cudaMemRangeAttributeReadMostly;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;
import static jcuda.runtime.cudaMemoryAdvise.cudaMemAdviseSetAccessedBy;
import static jcuda.runtime.cudaMemoryAdvise.cudaMemAdviseSetPreferredLocation;
import static jcuda.runtime.cudaMemoryAdvise.cudaMemAdviseSetReadMostly;
import static jcuda.runtime.cudaMemoryType.cudaMemoryTypeDevice;
import static jcuda.runtime.cudaMemoryType.cudaMemoryTypeHost;
import static jcuda.runtime.cudaMemoryType.cudaMemoryTypeManaged;
import static jcuda.runtime.cudaMemoryType.cudaMemoryTypeUnregistered;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.intsIn;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.repeated;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import jcuda.Pointer;
import jcuda.runtime.cudaEvent_t;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaIpcEventHandle;
import jcuda.runtime.cudaIpcMemHandle;
import jcuda.runtime.cudaPointerAttributes;
import jcuda.runtime.cudaStream_t;
import jcudars.driver.Ipc;
import jcudars.harness.Child;

class RuntimeMemoryTest extends RuntimeGpu {
  @OnBothRuntimes
  void linearCopiesAndMemsetsHonourOffsets() {
    cudaStream_t stream = createStream();
    Pointer source = onDevice(ramp(8)).withByteOffset(12);
    Pointer heap = Pointer.to(ramp(8)).withByteOffset(12);
    int[] copied = {0, 3, 4, 0};
    assertWrites(copied, to -> cudaMemcpy(to, source, 8, ON_DEVICE));
    assertWrites(copied, to -> cudaMemcpy(to, heap, 8, cudaMemcpyDefault));
    assertWrites(copied, to -> cudaMemcpyAsync(to, heap, 8, cudaMemcpyDefault, stream));
    assertWrites(copied, to -> cudaMemcpyPeer(to, 0, source, 0, 8));
    assertWrites(copied, to -> cudaMemcpyPeerAsync(to, 0, source, 0, 8, stream));
    int[] heapResult = new int[4];
    cudaMemcpy(Pointer.to(heapResult).withByteOffset(4), heap, 4, cudaMemcpyHostToHost);
    cudaMemcpyAsync(
        Pointer.to(heapResult).withByteOffset(8), source.withByteOffset(4), 4, TO_HOST, stream);
    cudaStreamSynchronize(stream);
    assertArrayEquals(copied, heapResult);

    int[] set = {0, 0x81818181, 0x81, 0};
    assertWrites(set, to -> cudaMemset(to, 0x81, 5));
    assertWrites(set, to -> cudaMemsetAsync(to, 0x81, 5, stream));
    int[] rows = {0, 0x70707, 0, 0x70707, 0};
    assertWrites(rows, to -> cudaMemset2D(to, 8, 7, 3, 2));
    assertWrites(rows, to -> cudaMemset2DAsync(to, 8, 7, 3, 2, stream));
    int[] slices = {0, 0x707, 0x707, 0, 0x707, 0x707, 0};
    cudaExtent box = new cudaExtent(2, 2, 2);
    assertWrites(slices, to -> cudaMemset3D(pitched(to, 4, 3), 7, box));
    assertWrites(slices, to -> cudaMemset3DAsync(pitched(to, 4, 3), 7, box, stream));
  }

  /** The call starts at the second int of zeroed memory. */
  private static void assertWrites(int[] expected, Consumer<Pointer> call) {
    Pointer memory = onDevice(new int[expected.length]);
    call.accept(memory.withByteOffset(4));
    assertArrayEquals(expected, onHost(memory, expected.length));
    cudaFree(memory);
  }

  private static cudaPointerAttributes attributesOf(Pointer pointer) {
    return filled(new cudaPointerAttributes(), a -> cudaPointerGetAttributes(a, pointer));
  }

  @OnBothRuntimes
  void hostMemoryIsMappedAndAPointerCanBeReused() {
    Pointer registered = Pointer.to(direct(8192).alignedSlice(4096));
    assertEquals(cudaMemoryTypeUnregistered, attributesOf(registered).type);
    cudaHostRegister(registered, 4096, cudaHostRegisterMapped);
    Pointer mapped = filled(new Pointer(), p -> cudaHostAlloc(p, 64, cudaHostAllocMapped));
    Pointer reused = filled(new Pointer(), p -> cudaMallocHost(p, 64));
    for (Pointer host : List.of(registered, mapped, reused)) {
      Pointer alias = filled(new Pointer(), d -> cudaHostGetDevicePointer(d, host, 0));
      cudaMemset(alias, 1, 8);
      cudaDeviceSynchronize();
      assertArrayEquals(repeated(0x01010101, 2), intsIn(host, 2));
      assertEquals(cudaMemoryTypeHost, attributesOf(host).type);
      assertEquals(addressOf(alias), addressOf(attributesOf(host).devicePointer));
    }
    cudaHostUnregister(registered);
    assertEquals(cudaMemoryTypeUnregistered, attributesOf(registered).type);
    assertEquals(cudaMemoryTypeUnregistered, attributesOf(Pointer.to(ramp(4))).type);

    cudaFreeHost(reused);
    cudaMalloc(reused, 64);
    cudaMemset(reused, 2, 8);
    assertArrayEquals(repeated(0x02020202, 2), onHost(reused, 2));
    assertEquals(cudaMemoryTypeDevice, attributesOf(reused).type);

    Pointer empty = filled(new Pointer(), p -> cudaMallocHost(p, 0));
    ok(cudaMemcpy(empty, empty, 0, cudaMemcpyHostToHost));
  }

  @OnBothRuntimes
  void managedMemoryTakesAdvice() {
    int bytes = 64 << 10;
    cudaStream_t stream = createStream();
    Pointer memory = filled(new Pointer(), p -> cudaMallocManaged(p, bytes, cudaMemAttachHost));
    memory.getByteBuffer().asIntBuffer().put(ramp(4));
    cudaStreamAttachMemAsync(stream, memory, 0, cudaMemAttachGlobal);
    assertEquals(cudaMemoryTypeManaged, attributesOf(memory).type);
    IntUnaryOperator range =
        id -> intOf(v -> cudaMemRangeGetAttribute(Pointer.to(v), 4, id, memory, bytes));
    for (int device : new int[] {0, cudaCpuDeviceId}) {
      cudaMemAdvise(memory, bytes, cudaMemAdviseSetPreferredLocation, device);
      cudaMemPrefetchAsync(memory, bytes, device, stream);
      cudaStreamSynchronize(stream);
      assertEquals(device, range.applyAsInt(cudaMemRangeAttributePreferredLocation));
      assertEquals(device, range.applyAsInt(cudaMemRangeAttributeLastPrefetchLocation));
    }
    cudaMemAdvise(memory, bytes, cudaMemAdviseSetReadMostly, cudaInvalidDeviceId);
    cudaMemAdvise(memory, bytes, cudaMemAdviseSetAccessedBy, 0);
    int[][] values = {{9}, {9, 9}};
    int[] ids = {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributeAccessedBy};
    Pointer[] outputs = {Pointer.to(values[0]), Pointer.to(values[1])};
    cudaMemRangeGetAttributes(outputs, new long[] {4, 8}, ids, 2, memory, bytes);
    assertArrayEquals(new int[][] {{1}, {0, cudaInvalidDeviceId}}, values);
    assertArrayEquals(ramp(4), onHost(memory, 4));
    cudaFree(memory);
  }

  @OnBothRuntimes
  void secondProcessSharesMemoryAndAnEvent() {
    Pointer memory = onDevice(ramp(4));
    cudaEvent_t event =
        filled(
            new cudaEvent_t(),
            e -> cudaEventCreateWithFlags(e, cudaEventInterprocess | cudaEventDisableTiming));
    cudaEventRecord(event, null);
    String memoryText =
        Ipc.toText(filled(new cudaIpcMemHandle(), h -> cudaIpcGetMemHandle(h, memory)));
    String eventText =
        Ipc.toText(filled(new cudaIpcEventHandle(), h -> cudaIpcGetEventHandle(h, event)));
    Child.method(getClass(), "readAndOverwrite", memoryText, eventText)
        .on(GPU, Child.runtimeVersion())
        .run()
        .assertPassed();
    assertArrayEquals(repeated(-1, 4), onHost(memory, 4));
  }

  void readAndOverwrite(String memoryText, String eventText) {
    cudaIpcMemHandle handle = Ipc.fromText(new cudaIpcMemHandle(), memoryText);
    Pointer memory =
        filled(new Pointer(), p -> cudaIpcOpenMemHandle(p, handle, cudaIpcMemLazyEnablePeerAccess));
    cudaEventSynchronize(
        filled(
            new cudaEvent_t(),
            e -> cudaIpcOpenEventHandle(e, Ipc.fromText(new cudaIpcEventHandle(), eventText))));
    assertArrayEquals(ramp(4), onHost(memory, 4));
    cudaMemset(memory, 0xff, 16);
    cudaDeviceSynchronize();
    cudaIpcCloseMemHandle(memory);
  }
}
