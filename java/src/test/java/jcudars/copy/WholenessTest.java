package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoD;
import static jcuda.driver.JCudaDriver.cuMemsetD8;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static jcudars.copy.Bytes.RELAYED;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** A copy is one operation of its stream: another thread's work comes before it or after it. */
class WholenessTest {
  private static final int[] SIZES = {256 * KIB, 2 * MIB, RELAYED};

  private CUdeviceptr state;

  @BeforeEach
  void allocate() {
    Device.newContext();
    state = Device.allocate(RELAYED);
  }

  @Copying
  void aDownloadHoldsOneFill() {
    for (int size : SIZES) {
      ok(cuMemsetD8(state, (byte) 0, size));
      ByteBuffer[] targets = {ByteBuffer.allocate(size), ByteBuffer.allocateDirect(size)};
      beside(
          step -> ok(cuMemsetD8(state, (byte) step, size)),
          turn -> {
            ok(route(turn).download(Pointer.to(targets[turn % 2]), state, size));
            assertUniform(targets[turn % 2], route(turn));
          });
    }
  }

  @Copying
  void nobodySeesHalfAnUpload() {
    CUdeviceptr seen = Device.allocate(RELAYED);
    Pinned plain = new Pinned(RELAYED);
    for (int size : SIZES) {
      ok(cuMemsetD8(state, (byte) 0, size));
      byte[][] versions = {new byte[size], new byte[size]};
      Arrays.fill(versions[1], (byte) 1);
      beside(
          step -> ok(route(step).upload(state, Pointer.to(versions[step % 2]), size)),
          turn -> {
            ok(cuMemcpyDtoD(seen, state, size));
            assertUniform(ByteBuffer.wrap(plain.read(seen, size)), "an upload");
          });
    }
  }

  private static Route route(int turn) {
    return Route.values()[turn % Route.values().length];
  }

  /** Checks twice for each route, while another thread keeps changing the memory. */
  private static void beside(IntConsumer change, IntConsumer check) {
    AtomicBoolean done = new AtomicBoolean();
    Threads.inParallel(
        2,
        thread -> {
          try {
            for (int turn = 0; thread == 0 && turn < 2 * Route.values().length; turn++) {
              check.accept(turn);
            }
            for (int step = 1; thread == 1 && !done.get(); step++) {
              change.accept(step);
              ok(cuCtxSynchronize());
              LockSupport.parkNanos(1000);
            }
          } finally {
            done.set(true);
          }
        });
  }

  private static void assertUniform(ByteBuffer bytes, Object what) {
    int size = bytes.capacity();
    assertEquals(
        -1,
        bytes.slice(0, size - 1).mismatch(bytes.slice(1, size - 1)),
        size + " bytes by " + what);
  }
}
