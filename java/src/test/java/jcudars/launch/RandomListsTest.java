package jcudars.launch;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.onOwnThreads;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.launch.Echo.bytesOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;

/**
 * Random lists against random signatures: each arrives as it was meant or is refused, by any way.
 */
class RandomListsTest {
  private static final long SEED = 20_240_611;
  private static final int LISTS_PER_KERNEL = 120;

  /** An entry, and what the kernel must see for it. That is null if it must be refused. */
  private record Entry(Pointer pointer, byte[] bytes, boolean isCommon) {}

  private record Sample(
      Echo echo, Pointer list, byte[] expected, String refusal, boolean isCommon) {}

  /** No way may ask a subclass, which can answer anything. */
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

  @ChildTest(
      classes = {Classes.PUBLISHED, Classes.OWN},
      timeoutSeconds = 90)
  void eachArrivesOrIsRefused() {
    Device.newContext();
    List<Sample> samples = new ArrayList<>();
    for (int count : new int[] {1, 1, 2, 3, 5, 12, 30, 60}) {
      samples.addAll(samplesOf(random.ints(count, 0, 5).map(power -> 1 << power).toArray()));
    }
    long refused = samples.stream().filter(each -> each.refusal != null).count();
    assertTrue(refused > samples.size() / 8 && refused < samples.size() / 2, refused + " refused");
    samples.forEach(RandomListsTest::judge);
    JavaWalk.assertNotLoaded();
    JavaWalk.load();
    for (Sample sample : samples) {
      assertEquals(sample.isCommon, JavaWalk.accepts(sample.list));
      judge(sample);
    }
  }

  @ChildTest(classes = Classes.PUBLISHED)
  void theJavaWalkServesThePublishedJar() {
    Device.newContext();
    JavaWalk.load();
    Echo echo = new Echo(4);
    echo.run(scalar(1));
    assertEquals(addressOf(echo.out), JavaWalk.blocks().get(0).getLong(JavaWalk.FIRST_VALUE));
  }

  @ChildTest(
      classes = {Classes.PUBLISHED, Classes.OWN},
      timeoutSeconds = 60)
  void onManyThreadsAtOnce() {
    CUcontext context = Device.newContext();
    JavaWalk.load();
    List<Runnable> tasks = new ArrayList<>();
    for (int thread = 0; thread < 8; thread++) {
      List<Sample> samples = samplesOf(4, 8, 2, 8, 1, 4);
      tasks.add(
          () -> {
            ok(cuCtxSetCurrent(context));
            samples.forEach(RandomListsTest::judge);
          });
    }
    onOwnThreads(tasks);
  }

  private static void judge(Sample sample) {
    if (sample.refusal == null) {
      assertArrayEquals(sample.expected, sample.echo.launch(sample.list, null), sample.echo.name);
    } else {
      assertRefused(() -> sample.echo.launch(sample.list, null), sample.refusal, sample.echo.name);
    }
  }

  private List<Sample> samplesOf(int... sizes) {
    Echo echo = new Echo(sizes);
    return Stream.generate(() -> sample(echo, sizes)).limit(LISTS_PER_KERNEL).toList();
  }

  /** All its entries suit the kernel, but maybe for one, and for their number. */
  private Sample sample(Echo echo, int[] sizes) {
    int given = sizes.length + (random.nextInt(4) == 0 ? random.nextInt(3) - 1 : 0);
    int careless = random.nextInt(2) == 0 ? random.nextInt(sizes.length) : -1;
    boolean wantsCommon = random.nextInt(4) > 0;
    String refusal = given < sizes.length ? "needs " + (1 + sizes.length) + " entries" : null;
    List<Entry> entries = new ArrayList<>();
    ByteBuffer expected = ByteBuffer.allocate(echo.bytes);
    for (int i = 0; i < given; i++) {
      int size = i < sizes.length ? sizes[i] : 4;
      Entry entry = entry(size);
      while (i != careless
          && (entry.bytes == null || wantsCommon && size <= 8 && !entry.isCommon)) {
        entry = entry(size);
      }
      entries.add(entry);
      if (entry.bytes == null && refusal == null) {
        refusal = "needs " + size + " bytes in entry " + (1 + i);
      } else if (entry.bytes != null && i < sizes.length) {
        expected.put(entry.bytes);
      }
    }
    Pointer list = echo.list(entries.stream().map(Entry::pointer).toArray(Pointer[]::new));
    return new Sample(
        echo, list, expected.array(), refusal, entries.stream().allMatch(Entry::isCommon));
  }

  private Entry entry(int size) {
    long bits = random.nextInt(8) == 0 ? 0 : random.nextLong() >> 8 * random.nextInt(8);
    // Quiet NaNs with a payload, which a careless conversion would lose.
    long real =
        random.nextInt(4) == 0 ? bits | 0x7ff8_0000_7fc0_0000L : bits & ~(1L << 62 | 1L << 30);
    double wide = Double.longBitsToDouble(real);
    long[] pair = {bits, ~bits};
    return switch (random.nextInt(12)) {
      case 0 -> integer(Pointer.to(new byte[] {(byte) bits}), (byte) bits, 1, size, true);
      case 1 -> integer(Pointer.to(new short[] {(short) bits}), (short) bits, 2, size, true);
      case 2 -> integer(scalar((int) bits), (int) bits, 4, size, true);
      case 3 -> integer(Pointer.to(new long[] {bits}), bits, 8, size, true);
      case 4 ->
          real(
              Pointer.to(new float[] {Float.intBitsToFloat((int) real)}),
              (int) real,
              4,
              size,
              true);
      case 5 -> real(Pointer.to(new double[] {wide}), real, 8, size, true);
      case 6 ->
          integer(Pointer.to(new Pointer(bits - 40) {}.withByteOffset(40)), bits, 8, size, true);
      case 7 -> integer(Pointer.to(new Misleading(bits)), bits, 8, size, true);
      case 8 -> integer(Pointer.to(new char[] {(char) bits}), (char) bits, 2, size, false);
      case 9 -> real(Pointer.to(direct(8).asDoubleBuffer().put(wide)), real, 8, size, false);
      case 10 ->
          integer(
              Pointer.to(new int[] {1, (int) bits}).withByteOffset(4), (int) bits, 4, size, false);
      default ->
          size == 16
              ? new Entry(Pointer.to(pair), bytesOf(bits, ~bits), false)
              : integer(Pointer.to(pair), bits, 8, size, false);
    };
  }

  /** It is right if the parameter, read as signed or as unsigned, has the same value. */
  private static Entry integer(Pointer pointer, long value, int width, int size, boolean isCommon) {
    int length = BigInteger.valueOf(value).bitLength() + (value < 0 ? 1 : 0);
    boolean arrives = size <= 8 && length <= 8 * size && (value >= 0 || size <= width);
    return new Entry(pointer, arrives ? Arrays.copyOf(bytesOf(value), size) : null, isCommon);
  }

  private static Entry real(Pointer pointer, long bits, int width, int size, boolean isCommon) {
    boolean arrives = size == width || bits == 0 && size <= 8;
    return new Entry(pointer, arrives ? Arrays.copyOf(bytesOf(bits), size) : null, isCommon);
  }
}
