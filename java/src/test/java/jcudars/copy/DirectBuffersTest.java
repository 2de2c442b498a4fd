package jcudars.copy;

import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.copy.Bytes.MEDIUM;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcudars.callback.Graphs;
import jcudars.callback.Waiting;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/**
 * A queued copy is done with a pageable buffer on return, even if the driver would use it later.
 */
class DirectBuffersTest {
  private static final String LATE_DRIVER = "JCUDA_DOUBLE_PAGEABLE_ACCESS=1";

  private CUdeviceptr device;
  private CUstream stream;
  private Pinned plain;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(LARGE);
    stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
    plain = new Pinned(LARGE);
  }

  @ChildTest(allJdks = false, environment = LATE_DRIVER)
  void aSourceIsCollectedWhileItsCopyIsQueued() {
    byte[] sent = Bytes.fresh(MEDIUM);
    CompletableFuture<Void> gate = Waiting.block(stream);
    ByteBuffer buffer = JavaMemory.direct(sent);
    WeakReference<ByteBuffer> reference = new WeakReference<>(buffer);
    ok(cuMemcpyHtoDAsync(device, Pointer.to(buffer), MEDIUM, stream));
    buffer.put(0, new byte[MEDIUM]);
    buffer = null;
    Waiting.eventually(() -> Waiting.isCollected(reference), "Nothing holds the buffer");
    gate.complete(null);
    ok(cuStreamSynchronize(stream));
    Bytes.assertSameBytes(sent, plain.read(device, MEDIUM), "the upload");
  }

  @ChildTest(allJdks = false, environment = LATE_DRIVER)
  void theBufferIsFreeWhenTheCallReturns() {
    for (int size : new int[] {8, MEDIUM, LARGE}) {
      byte[] sent = Bytes.fresh(size);
      ByteBuffer buffer = JavaMemory.direct(sent);
      Waiting.duringTheNextCall(stream, () -> {});
      ok(cuMemcpyHtoDAsync(device, Pointer.to(buffer), size, stream));
      buffer.put(0, new byte[size]);
      Waiting.duringTheNextCall(stream, () -> {});
      ok(cuMemcpyDtoHAsync(Pointer.to(buffer), device, size, stream));
      assertEquals(-1, buffer.mismatch(ByteBuffer.wrap(sent)), size + " bytes");
      ok(cuStreamSynchronize(stream));
    }
  }
}
