package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoD;
import static jcuda.driver.JCudaDriver.cuMemsetD8;
import static jcudars.copy.Bytes.HUGE;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** A copy is one operation of its stream: another thread's work comes before it or after it. */
class WholenessTest {
  private static final int[] SIZES = {256 * KIB, 2 * MIB, HUGE};

  private CUdeviceptr state;

  @BeforeEach
  void allocate() {
    Device.newContext();
    state = Device.allocate(HUGE);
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
    CUdeviceptr seen = Device.allocate(HUGE);
    Pinned plain = new Pinned(HUGE);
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
    Threads.beside(
        step -> {
          change.accept(step);
          ok(cuCtxSynchronize());
        },
        () -> IntStream.range(0, 2 * Route.values().length).forEach(check));
  }

  private static void assertUniform(ByteBuffer bytes, Object what) {
    int size = bytes.capacity();
    assertEquals(
        -1,
        bytes.slice(0, size - 1).mismatch(bytes.slice(1, size - 1)),
        size + " bytes by " + what);
  }
}
