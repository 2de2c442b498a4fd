package jcudars.launch;

import static jcuda.driver.JCudaDriver.CU_STREAM_PER_THREAD;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.onOwnThreads;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Statuses.ok;
import static jcudars.launch.Echo.bytesOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;

/** Random parameter lists reach the kernel as the same bytes through either walk. */
class WalksAgreeTest {
  private static final long SEED = 20_240_611;
  private static final int KERNELS = 6;
  private static final int LISTS_PER_KERNEL = 100;

  /** A parameter, and the bytes that the kernel must see for it. */
  private record Parameter(Pointer pointer, byte[] bytes) {}

  private record Sample(Echo echo, Pointer list, byte[] expected, boolean isCommon) {}

  /** Neither walk may ask a subclass, which can answer anything. */
  private static final class Misleading extends Pointer {
    Misleading(long address) {
      super(address);
    }

    @Override
    protected long getNativePointer() {
      return 1;
    }

    @Override
    protected long getByteOffset() {
      return 2;
    }
  }

  private final Random random = new Random(SEED);

  @ChildTest(timeoutSeconds = 60)
  void onRandomLists() {
    Device.newContext();
    List<Sample> samples = new ArrayList<>();
    for (int kernel = 0; kernel < KERNELS; kernel++) {
      int[] sizes = random.ints(1 + 12 * kernel, 0, 5).map(power -> 1 << power).toArray();
      Echo echo = new Echo(sizes);
      random
          .ints(LISTS_PER_KERNEL, 0, 4)
          .forEach(kind -> samples.add(sample(echo, sizes, kind > 0)));
    }
    samples.forEach(WalksAgreeTest::assertArrives);
    JavaWalk.assertNotLoaded();

    JavaWalk.load();
    for (Sample sample : samples) {
      assertEquals(sample.isCommon, JavaWalk.accepts(sample.list));
      ByteBuffer block = JavaWalk.blocks().get(0);
      block.putLong(JavaWalk.FIRST_CELL, 0);
      assertArrives(sample);
      assertEquals(
          addressOf(sample.echo.out),
          block.getLong(JavaWalk.FIRST_CELL),
          "The launch did not call the Java walk");
    }
  }

  @ChildTest(timeoutSeconds = 60)
  void onManyThreadsAtOnce() {
    CUcontext context = Device.newContext();
    JavaWalk.load();
    int[] sizes = {4, 8, 2, 8, 1, 4};
    List<Runnable> tasks = new ArrayList<>();
    for (int thread = 0; thread < 8; thread++) {
      Echo echo = new Echo(sizes);
      List<Sample> samples =
          Stream.generate(() -> sample(echo, sizes, true)).limit(LISTS_PER_KERNEL).toList();
      tasks.add(
          () -> {
            ok(cuCtxSetCurrent(context));
            samples.forEach(WalksAgreeTest::assertArrives);
          });
    }
    onOwnThreads(tasks);
  }

  private static void assertArrives(Sample sample) {
    assertArrayEquals(sample.expected, sample.echo.launch(sample.list, null), sample.echo.name);
  }

  private Sample sample(Echo echo, int[] sizes, boolean isCommon) {
    int odd = isCommon ? -1 : random.nextInt(sizes.length);
    Pointer[] pointers = new Pointer[sizes.length];
    ByteBuffer expected = ByteBuffer.allocate(echo.bytes);
    for (int i = 0; i < sizes.length; i++) {
      Parameter parameter = i == odd ? uncommon() : common();
      pointers[i] = parameter.pointer;
      expected.put(Arrays.copyOf(parameter.bytes, sizes[i]));
    }
    return new Sample(echo, echo.list(pointers), expected.array(), isCommon);
  }

  /** Its size need not be the kernel's, so that cutting and padding are compared too. */
  private Parameter common() {
    long bits = random.nextLong();
    // Quiet NaNs with a payload, which a careless conversion would lose.
    long real =
        random.nextInt(4) == 0 ? bits | 0x7ff8_0000_7fc0_0000L : bits & ~(1L << 62 | 1L << 30);
    return switch (random.nextInt(9)) {
      case 0 -> of(Pointer.to(new byte[] {(byte) bits}), bits, 1);
      case 1 -> of(Pointer.to(new short[] {(short) bits}), bits, 2);
      case 2 -> of(scalar((int) bits), bits, 4);
      case 3 -> of(Pointer.to(new long[] {bits}), bits, 8);
      case 4 -> of(Pointer.to(new float[] {Float.intBitsToFloat((int) real)}), real, 4);
      case 5 -> of(Pointer.to(new double[] {Double.longBitsToDouble(real)}), real, 8);
      case 6 -> of(Pointer.to(new Pointer(bits - 40) {}.withByteOffset(40)), bits, 8);
      case 7 -> of(Pointer.to(new Misleading(bits)), bits, 8);
      default -> of(Pointer.to(CU_STREAM_PER_THREAD), 2, 8);
    };
  }

  private Parameter uncommon() {
    long bits = random.nextLong();
    return switch (random.nextInt(6)) {
      case 0 -> of(Pointer.to(new char[] {(char) bits}), bits, 2);
      case 1 -> of(Pointer.to(new int[] {(int) bits, (int) (bits >> 32)}), bits, 8);
      case 2 -> of(Pointer.to(new long[] {bits}).withByteOffset(3), bits >> 24, 5);
      case 3 -> of(Pointer.to(direct(8).putLong(bits)), bits, 8);
      case 4 -> of(Pointer.to(new Pointer[] {null}), 0, 8);
      default -> of(Pointer.to(new Misleading(bits), new Pointer()), bits, 8);
    };
  }

  private static Parameter of(Pointer pointer, long bits, int size) {
    return new Parameter(pointer, Arrays.copyOf(bytesOf(bits), size));
  }
}
