package jcudars.launch;

import static jcuda.driver.JCudaDriver.CU_LAUNCH_PARAM_BUFFER_POINTER;
import static jcuda.driver.JCudaDriver.CU_LAUNCH_PARAM_BUFFER_SIZE;
import static jcuda.driver.JCudaDriver.CU_LAUNCH_PARAM_END;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.pinned;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.repeated;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.launch.Echo.bytesOf;
import static jcudars.launch.JavaWalk.withBothWalks;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcudars.driver.Gpu;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

class KernelParametersTest {
  @BeforeEach
  void makeContext() {
    Device.newContext();
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void structsTravelByValue() {
    Echo small = new Echo(12, 24, 3);
    Echo large = new Echo(4000);
    byte[] noise = filled(new byte[4000], new Random(1)::nextBytes);
    long address = addressOf(small.out);
    Pointer ofPointers = Pointer.to(small.out, null, small.out.withByteOffset(5));
    withBothWalks(
        () -> {
          byte[] expected = Arrays.copyOf(bytesOf(1, 2, 3, address, 0L, address + 5, 0x060504), 39);
          assertArrayEquals(
              expected,
              small.run(Pointer.to(ramp(1, 3)), ofPointers, Pointer.to(new byte[] {4, 5, 6})));
          assertArrayEquals(noise, large.run(Pointer.to(noise)));
        });
  }

  @ChildTest(jvmOptions = "-Xmx512m")
  void offsetsSelectAScalarAndTheStartOfTheList() {
    Echo echo = new Echo(4, 8);
    int[] huge = ramp(32 << 20);
    Pointer middle = Pointer.to(huge).withByteOffset(4L * 20_000_000);
    Pointer secondSlot = Pointer.to(new Pointer(), echo.out).withByteOffset(8);
    Pointer last = Pointer.to(huge).withByteOffset(4L * huge.length - 4);
    Pointer shifted =
        Pointer.to(scalar(-1), scalar(-2), Pointer.to(echo.out), last, Pointer.to(new long[] {9}))
            .withByteOffset(16);
    withBothWalks(
        () -> {
          assertArrayEquals(bytesOf(20_000_000, addressOf(echo.out)), echo.run(middle, secondSlot));
          assertArrayEquals(bytesOf(huge.length - 1, 9L), echo.launch(shifted, null));
        });
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void hundredParametersArriveAndSoDoListsAroundTheFastPathsLimit() {
    List<Echo> kernels = Stream.of(63, 64, 99).map(count -> new Echo(repeated(4, count))).toList();
    withBothWalks(
        () -> {
          for (Echo echo : kernels) {
            Integer[] values =
                IntStream.of(ramp(1000, echo.bytes / 4)).boxed().toArray(Integer[]::new);
            assertArrayEquals(
                bytesOf(values),
                echo.run(Stream.of(values).map(Gpu::scalar).toArray(Pointer[]::new)));
          }
        });
  }

  private static Pointer extra(byte[] packed, long size) {
    return Pointer.to(
        CU_LAUNCH_PARAM_BUFFER_POINTER,
        Pointer.to(packed),
        CU_LAUNCH_PARAM_BUFFER_SIZE,
        Pointer.to(new long[] {size}),
        CU_LAUNCH_PARAM_END);
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void extraCarriesOnePackedBuffer() {
    Echo echo = new Echo(4, 8);
    int padding = -1;
    byte[] packed = bytesOf(addressOf(echo.out), 7, padding, 1L << 40);
    assertArrayEquals(bytesOf(7, 1L << 40), echo.launch(null, extra(packed, 24)));
    Pointer withoutEnd =
        Pointer.to(
            CU_LAUNCH_PARAM_BUFFER_SIZE,
            Pointer.to(new long[] {24}),
            CU_LAUNCH_PARAM_BUFFER_POINTER,
            Pointer.to(packed));
    assertArrayEquals(bytesOf(7, 1L << 40), echo.launch(null, withoutEnd));
    assertRefused(() -> echo.launch(null, extra(packed, 32)), "extra", "32", "24");
    assertRefused(() -> echo.launch(null, extra(packed, 20)), echo.name, "24 bytes", "has 20");
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void buffersGiveTheirContentsOrInATableTheirAddress() {
    Echo echo = new Echo(4, 4, 4, 4, 8);
    ByteBuffer direct = direct(8).putInt(11).putInt(12);
    Pointer pinned = pinned(21, 22);
    Pointer atPosition = Pointer.toBuffer(IntBuffer.wrap(ramp(30, 4)).position(2));
    Pointer readOnly = Pointer.to(direct.asReadOnlyBuffer());
    withBothWalks(
        () ->
            assertArrayEquals(
                bytesOf(11, 12, 22, 32, addressOf(pinned) + 4),
                echo.run(
                    readOnly,
                    Pointer.to(direct).withByteOffset(4),
                    pinned.withByteOffset(4),
                    atPosition,
                    Pointer.to(pinned.withByteOffset(4)))));
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void valuesAreReadAnewAtEachLaunch() {
    Echo echo = new Echo(4, 8);
    int[] number = new int[1];
    CUdeviceptr memory = new CUdeviceptr();
    Pointer list = echo.list(Pointer.to(number), Pointer.to(memory));
    withBothWalks(
        () -> {
          for (int i = 0; i < 3; i++) {
            number[0]++;
            ok(cuMemAlloc(memory, 64));
            System.gc();
            assertArrayEquals(bytesOf(number[0], addressOf(memory)), echo.launch(list, null));
          }
        });
  }

  private static Pointer nested(int depth, int width) {
    Pointer pointer = scalar(1);
    for (int i = 0; i < depth; i++) {
      pointer = Pointer.to(Collections.nCopies(width, pointer).toArray(Pointer[]::new));
    }
    return pointer;
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void absurdTablesAreRefusedAndTheNextLaunchWorks() {
    Echo echo = new Echo(4);
    Pointer[] loop = {new Pointer()};
    Pointer cyclic = Pointer.to(loop);
    loop[0] = cyclic;
    Pointer[] most = Collections.nCopies(4095, scalar(3)).toArray(Pointer[]::new);
    withBothWalks(
        () -> {
          assertRefused(() -> echo.run(cyclic), "cuLaunchKernel", "kernelParams", "cyclic");
          assertRefused(() -> echo.launch(null, cyclic), "extra", "cyclic");
          assertRefused(() -> echo.run(nested(100_000, 1)), "16 deep");
          assertRefused(() -> new Echo(80).run(nested(12, 10)), "more than 8192 values");
          assertRefused(() -> echo.launch(null, nested(1, 4097)), "4096", "4097");
          assertRefused(() -> echo.run(scalar(1).withByteOffset(8)), "kernelParams");
          assertRefused(
              () -> echo.launch(echo.list(scalar(1)).withByteOffset(4), null), "multiple of 8");
          assertRefused(() -> echo.launch(echo.list(scalar(1)).withByteOffset(-8), null), "-8");
          assertArrayEquals(bytesOf(3), echo.run(scalar(3), nested(16, 1)));
          assertArrayEquals(bytesOf(3), echo.run(most));
        });
  }
}
