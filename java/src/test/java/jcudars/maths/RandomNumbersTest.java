package jcudars.maths;

import static jcuda.jcurand.JCurand.curandCreateGenerator;
import static jcuda.jcurand.JCurand.curandCreateGeneratorHost;
import static jcuda.jcurand.JCurand.curandCreatePoissonDistribution;
import static jcuda.jcurand.JCurand.curandDestroyDistribution;
import static jcuda.jcurand.JCurand.curandDestroyGenerator;
import static jcuda.jcurand.JCurand.curandGenerate;
import static jcuda.jcurand.JCurand.curandGenerateLogNormal;
import static jcuda.jcurand.JCurand.curandGenerateLogNormalDouble;
import static jcuda.jcurand.JCurand.curandGenerateLongLong;
import static jcuda.jcurand.JCurand.curandGenerateNormal;
import static jcuda.jcurand.JCurand.curandGenerateNormalDouble;
import static jcuda.jcurand.JCurand.curandGeneratePoisson;
import static jcuda.jcurand.JCurand.curandGenerateSeeds;
import static jcuda.jcurand.JCurand.curandGenerateUniform;
import static jcuda.jcurand.JCurand.curandGenerateUniformDouble;
import static jcuda.jcurand.JCurand.curandGetDirectionVectors32;
import static jcuda.jcurand.JCurand.curandGetDirectionVectors64;
import static jcuda.jcurand.JCurand.curandGetProperty;
import static jcuda.jcurand.JCurand.curandGetScrambleConstants32;
import static jcuda.jcurand.JCurand.curandGetScrambleConstants64;
import static jcuda.jcurand.JCurand.curandGetVersion;
import static jcuda.jcurand.JCurand.curandSetGeneratorOffset;
import static jcuda.jcurand.JCurand.curandSetGeneratorOrdering;
import static jcuda.jcurand.JCurand.curandSetPseudoRandomGeneratorSeed;
import static jcuda.jcurand.JCurand.curandSetQuasiRandomGeneratorDimensions;
import static jcuda.jcurand.JCurand.curandSetStream;
import static jcuda.jcurand.curandDirectionVectorSet.CURAND_DIRECTION_VECTORS_32_JOEKUO6;
import static jcuda.jcurand.curandDirectionVectorSet.CURAND_DIRECTION_VECTORS_64_JOEKUO6;
import static jcuda.jcurand.curandOrdering.CURAND_ORDERING_PSEUDO_DEFAULT;
import static jcuda.jcurand.curandRngType.CURAND_RNG_PSEUDO_DEFAULT;
import static jcuda.jcurand.curandRngType.CURAND_RNG_PSEUDO_MRG32K3A;
import static jcuda.jcurand.curandRngType.CURAND_RNG_PSEUDO_MT19937;
import static jcuda.jcurand.curandRngType.CURAND_RNG_PSEUDO_MTGP32;
import static jcuda.jcurand.curandRngType.CURAND_RNG_PSEUDO_PHILOX4_32_10;
import static jcuda.jcurand.curandRngType.CURAND_RNG_PSEUDO_XORWOW;
import static jcuda.jcurand.curandRngType.CURAND_RNG_QUASI_SCRAMBLED_SOBOL32;
import static jcuda.jcurand.curandRngType.CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
import static jcuda.jcurand.curandRngType.CURAND_RNG_QUASI_SOBOL32;
import static jcuda.jcurand.curandRngType.CURAND_RNG_QUASI_SOBOL64;
import static jcuda.jcurand.curandStatus.CURAND_STATUS_LENGTH_NOT_MULTIPLE;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.maths.Precision.D;
import static jcudars.maths.Precision.S;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.ToIntBiFunction;
import jcuda.Pointer;
import jcuda.jcurand.curandDiscreteDistribution;
import jcuda.jcurand.curandGenerator;
import jcudars.harness.MathsTest;

class RandomNumbersTest {
  private static final int COUNT = 4096;

  @MathsTest
  void aHostGeneratorFillsJustItsPartOfAnArrayOrABuffer() {
    float[] array = {-1, -1, -1, -1, -1};
    ok(curandGenerateUniform(onHost(), Pointer.to(array).withByteOffset(4), 3));
    assertArrayEquals(new float[] {-1, 0.14546764f, 0.8201809f, 0.55039924f, -1}, array);

    curandGenerator skipping = onHost();
    ok(curandSetGeneratorOrdering(skipping, CURAND_ORDERING_PSEUDO_DEFAULT));
    ok(curandSetGeneratorOffset(skipping, 1));
    ByteBuffer buffer = ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder());
    ok(curandGenerateUniform(skipping, Pointer.to(buffer), 1));
    assertEquals(0.8201809f, buffer.getFloat());
    ok(curandDestroyGenerator(skipping));
  }

  @MathsTest
  void distributionsHaveTheirMeans() {
    double[] doubles = new double[COUNT];
    ok(curandGenerateNormalDouble(onHost(), Pointer.to(doubles), COUNT, 10, 2));
    assertEquals(10, Arrays.stream(doubles).average().orElseThrow(), 0.2);
    ok(curandGenerateLogNormalDouble(onHost(), Pointer.to(doubles), COUNT, 3, 0.5));
    assertEquals(3, Arrays.stream(doubles).map(Math::log).average().orElseThrow(), 0.05);
    int[] counts = new int[COUNT];
    ok(curandGeneratePoisson(onHost(), Pointer.to(counts), COUNT, 7));
    assertEquals(7, Arrays.stream(counts).average().orElseThrow(), 0.2);
  }

  @MathsTest
  void aRefusedOrFailedCallLeavesTheArrayAlone() {
    float[] array = {1, 2, 3};
    assertRefused(
        () -> curandGenerateUniform(onHost(), Pointer.to(array), 4),
        "'outputPtr' of curandGenerateUniform needs 16 bytes, but has 12");
    assertRefused(() -> curandGenerateUniform(onHost(), new Pointer(), 4), "host memory");
    assertEquals(
        CURAND_STATUS_LENGTH_NOT_MULTIPLE,
        curandGenerateNormal(onHost(), Pointer.to(array), 3, 0, 1));
    assertArrayEquals(new float[] {1, 2, 3}, array);
  }

  @MathsTest
  void theTablesAreThoseThatSobolGeneratorsStartFrom() {
    int[][][] narrow = new int[1][][];
    long[][][] wide = new long[1][][];
    ok(curandGetDirectionVectors32(narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
    ok(curandGetDirectionVectors64(wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
    assertEquals(20_000, narrow[0].length);
    assertEquals(1 << 26, narrow[0][0][5]);
    assertEquals(1L << 23, wide[0][0][40]);

    int[][] constants = new int[1][];
    long[][] wideConstants = new long[1][];
    ok(curandGetScrambleConstants32(constants));
    ok(curandGetScrambleConstants64(wideConstants));
    int[] first = new int[2];
    long[] wideFirst = new long[2];
    ok(curandGenerate(generator(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, true), Pointer.to(first), 2));
    curandGenerator wideSobol = generator(CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, true);
    ok(curandGenerateLongLong(wideSobol, Pointer.to(wideFirst), 2));
    assertArrayEquals(Arrays.copyOf(constants[0], 2), first);
    assertArrayEquals(Arrays.copyOf(wideConstants[0], 2), wideFirst);

    int[] version = {0};
    int[] major = {0};
    ok(curandGetVersion(version));
    ok(curandGetProperty(0, major));
    assertEquals(version[0] / 1000, major[0]);
  }

  @OnGpu
  void eachGeneratorGivesOnTheDeviceWhatItGivesOnTheHost() {
    int[] types = {
      CURAND_RNG_PSEUDO_XORWOW,
      CURAND_RNG_PSEUDO_MRG32K3A,
      CURAND_RNG_PSEUDO_MTGP32,
      CURAND_RNG_PSEUDO_MT19937,
      CURAND_RNG_PSEUDO_PHILOX4_32_10,
      CURAND_RNG_QUASI_SOBOL32,
      CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
      CURAND_RNG_QUASI_SOBOL64,
      CURAND_RNG_QUASI_SCRAMBLED_SOBOL64
    };
    for (int type : types) {
      System.out.println("Generator " + type);
      assertAgree(type, S, (generator, to) -> curandGenerateUniform(generator, to, COUNT));
    }
    int type = CURAND_RNG_PSEUDO_DEFAULT;
    assertAgree(type, D, (generator, to) -> curandGenerateUniformDouble(generator, to, COUNT));
    assertAgree(type, S, (generator, to) -> curandGenerateNormal(generator, to, COUNT, 1, 2));
    assertAgree(type, D, (generator, to) -> curandGenerateNormalDouble(generator, to, COUNT, 1, 2));
    assertAgree(type, S, (generator, to) -> curandGenerateLogNormal(generator, to, COUNT, 0, 1));
    assertAgree(type, D, (each, to) -> curandGenerateLogNormalDouble(each, to, COUNT, 0, 1));
  }

  @OnGpu
  void aDeviceGeneratorGivesWholeNumbersAndRefusesJavaMemory() {
    curandGenerator generator = generator(CURAND_RNG_PSEUDO_DEFAULT, false);
    ok(curandSetStream(generator, OnDevice.newStream()));
    ok(curandGenerateSeeds(generator));
    Pointer device = S.zeroes(COUNT);
    int[] expected = new int[COUNT];
    ok(curandGenerate(onHost(), Pointer.to(expected), COUNT));
    ok(curandGenerate(generator, device, COUNT));
    assertArrayEquals(expected, OnDevice.ints(device, COUNT));
    ok(curandSetStream(generator, null));
    ok(curandGeneratePoisson(generator, device, COUNT, 7));
    assertEquals(7, Arrays.stream(OnDevice.ints(device, COUNT)).average().orElseThrow(), 0.2);

    assertRefused(() -> curandGenerate(generator, Pointer.to(expected), 1), "device memory");
    assertRefused(() -> curandGenerate(onHost(), device, 1), "host memory");
    curandDiscreteDistribution distribution = new curandDiscreteDistribution();
    ok(curandCreatePoissonDistribution(7, distribution));
    ok(curandDestroyDistribution(distribution));
  }

  private static void assertAgree(
      int type, Precision precision, ToIntBiFunction<curandGenerator, Pointer> generate) {
    Pointer host = precision.onHost(new Matrix(COUNT, 1));
    Pointer device = precision.zeroes(COUNT);
    ok(generate.applyAsInt(generator(type, true), host));
    ok(generate.applyAsInt(generator(type, false), device));
    precision.assertHolds(precision.read(host, COUNT, 1), device);
  }

  private static curandGenerator onHost() {
    return generator(CURAND_RNG_PSEUDO_DEFAULT, true);
  }

  private static curandGenerator generator(int type, boolean onHost) {
    curandGenerator generator = new curandGenerator();
    ok(
        onHost
            ? curandCreateGeneratorHost(generator, type)
            : curandCreateGenerator(generator, type));
    ok(
        type < CURAND_RNG_QUASI_SOBOL32
            ? curandSetPseudoRandomGeneratorSeed(generator, 1234)
            : curandSetQuasiRandomGeneratorDimensions(generator, 2));
    return generator;
  }
}
