package jcudars.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuStreamQuery;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.copy.Bytes.MEDIUM;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcudars.callback.Graphs;
import jcudars.callback.Waiting;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** A staged copy waits for what the plain call would wait for, and holds nothing else up. */
class OrderingTest {
  private static final int[] SIZES = {8, MEDIUM, LARGE};

  private CUdeviceptr device;
  private CUstream blocking;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(LARGE);
    blocking = Graphs.stream(CU_STREAM_DEFAULT);
  }

  @Copying
  void aCopyComesAfterEarlierWorkOnTheLegacyStreamAndOnBlockingStreams() {
    Pinned plain = new Pinned(LARGE);
    for (CUstream stream : List.of(new CUstream(), blocking)) {
      for (Route route : Route.LINEAR) {
        for (int size : SIZES) {
          byte[] bytes = new byte[size];
          fillLater(stream, 7);
          ok(route.download(Pointer.to(bytes), device, size));
          Bytes.assertSameBytes(filled(size, 7), bytes, route);
          fillLater(stream, 9);
          ok(route.upload(device, Pointer.to(bytes), size));
          Arrays.fill(bytes, (byte) 0);
          Bytes.assertSameBytes(filled(size, 7), plain.read(device, size), route);
        }
      }
    }
  }

  /** CUDA promises this for pageable memory, though it may read up to 64 KiB at once. */
  @Copying
  void anUploadReadsItsArrayAfterAnEarlierCallbackHasFilledIt() {
    Pinned plain = new Pinned(LARGE);
    for (Route route : List.of(Route.DRIVER, Route.RUNTIME)) {
      for (int size : new int[] {MEDIUM, LARGE}) {
        byte[] bytes = new byte[size];
        Waiting.duringTheNextCall(blocking, () -> Arrays.fill(bytes, (byte) 3));
        ok(route.upload(device, Pointer.to(bytes), size));
        Bytes.assertSameBytes(filled(size, 3), plain.read(device, size), route);
      }
    }
  }

  @Copying
  void aQueuedCopyKeepsItsPlaceInANonBlockingStream() {
    CUstream stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
    for (int size : SIZES) {
      byte[] sent = Bytes.fresh(size);
      byte[] received = new byte[size];
      fillLater(stream, 1);
      ok(cuMemcpyHtoDAsync(device, Pointer.to(sent), size, stream));
      ok(cuMemsetD8Async(device, (byte) 2, 4, stream));
      ok(cuMemcpyDtoHAsync(Pointer.to(received), device, size, stream));
      ok(cuStreamSynchronize(stream));
      Arrays.fill(sent, 0, 4, (byte) 2);
      Bytes.assertSameBytes(sent, received, size);
    }
  }

  @Copying
  void aCopyWithPinnedMemoryComesAfterEarlierWorkAndWaitsForNoOtherStream() {
    Pinned pinned = new Pinned(LARGE);
    byte[] bytes = new byte[LARGE];
    fillLater(blocking, 5);
    ok(cuMemcpyDtoHAsync(pinned.pointer, device, LARGE, blocking));
    ok(cudaMemcpy(Pointer.to(bytes), pinned.pointer, LARGE, cudaMemcpyHostToHost));
    Bytes.assertSameBytes(filled(LARGE, 5), bytes, "the array");
    CompletableFuture<Void> gate = Waiting.block(Graphs.stream(CU_STREAM_NON_BLOCKING));
    byte[] sent = Bytes.fresh(LARGE);
    ok(cudaMemcpy(pinned.pointer, Pointer.to(sent), LARGE, cudaMemcpyHostToHost));
    gate.complete(null);
    pinned.pointer.getByteBuffer(0, LARGE).get(bytes);
    Bytes.assertSameBytes(sent, bytes, "the pinned memory");
  }

  @Copying
  void aCopyDoesNotWaitForANonBlockingStream() {
    CUdeviceptr wide = Device.allocate(Bytes.HUGE);
    CUstream other = Graphs.stream(CU_STREAM_NON_BLOCKING);
    CompletableFuture<Void> gate = Waiting.block(other);
    for (Route route : Route.values()) {
      route.assertRoundTrip(device, LARGE);
    }
    Route.DRIVER.assertRoundTrip(wide, Bytes.HUGE);
    assertResult(CUDA_ERROR_NOT_READY, cuStreamQuery(other));
    gate.complete(null);
  }

  @Copying
  void queuedUploadsReturnAtOnceAndKeepTheirBytesUntilTheStreamHasReadThem() {
    CUstream stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
    byte[] expected = Bytes.fresh(LARGE);
    CompletableFuture<Void> gate = Waiting.block(stream);
    int start = 0;
    for (int turn = 0; start < LARGE; turn++) {
      int size = Math.min(turn < 100 ? 1 + 97 * turn : 2 * Bytes.MIB, LARGE - start);
      byte[] part = Arrays.copyOfRange(expected, start, start + size);
      ok(cuMemcpyHtoDAsync(device.withByteOffset(start), Pointer.to(part), size, stream));
      Arrays.fill(part, (byte) 0);
      start += size;
    }
    gate.complete(null);
    ok(cuStreamSynchronize(stream));
    Bytes.assertSameBytes(expected, new Pinned(LARGE).read(device, LARGE), "the parts");
  }

  @ChildTest(timeoutSeconds = 120)
  void theCollectorRunsWhileACopyWaitsForACallback() {
    for (Route route : Route.values()) {
      for (int size : new int[] {8, LARGE}) {
        Pointer array = Pointer.to(new byte[size]);
        assertCollectsDuring(() -> route.upload(device, array, size), route);
        assertCollectsDuring(() -> route.download(array, device, size), route);
      }
    }
  }

  @ChildTest(on = DOUBLE)
  void theCollectorRunsWhileAModuleLoads() {
    byte[] image = ".version 8.0\0".getBytes(US_ASCII);
    assertCollectsDuring(() -> cuModuleLoadData(new CUmodule(), image), "a module");
  }

  /** While an array is pinned, a request for a collection is put off or hangs. */
  private void assertCollectsDuring(IntSupplier call, Object what) {
    AtomicBoolean collected = new AtomicBoolean();
    Waiting.duringTheNextCall(
        blocking, () -> collected.set(Waiting.isCollected(new WeakReference<>(new Object()))));
    ok(call.getAsInt());
    ok(cuCtxSynchronize());
    assertTrue(collected.get(), "A collection ran during " + what);
  }

  private void fillLater(CUstream stream, int value) {
    Waiting.duringTheNextCall(stream, () -> {});
    ok(cuMemsetD8Async(device, (byte) value, LARGE, stream));
  }

  private static byte[] filled(int size, int value) {
    byte[] bytes = new byte[size];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }
}
