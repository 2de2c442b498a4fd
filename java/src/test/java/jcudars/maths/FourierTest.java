package jcudars.maths;

import static jcuda.jcufft.JCufft.CUFFT_FORWARD;
import static jcuda.jcufft.JCufft.CUFFT_INVERSE;
import static jcuda.jcufft.JCufft.cufftCreate;
import static jcuda.jcufft.JCufft.cufftDestroy;
import static jcuda.jcufft.JCufft.cufftEstimate1d;
import static jcuda.jcufft.JCufft.cufftExecC2C;
import static jcuda.jcufft.JCufft.cufftExecC2R;
import static jcuda.jcufft.JCufft.cufftExecD2Z;
import static jcuda.jcufft.JCufft.cufftExecR2C;
import static jcuda.jcufft.JCufft.cufftExecZ2D;
import static jcuda.jcufft.JCufft.cufftExecZ2Z;
import static jcuda.jcufft.JCufft.cufftGetSize;
import static jcuda.jcufft.JCufft.cufftMakePlan1d;
import static jcuda.jcufft.JCufft.cufftMakePlan2d;
import static jcuda.jcufft.JCufft.cufftMakePlan3d;
import static jcuda.jcufft.JCufft.cufftMakePlanMany;
import static jcuda.jcufft.JCufft.cufftMakePlanMany64;
import static jcuda.jcufft.JCufft.cufftPlan1d;
import static jcuda.jcufft.JCufft.cufftPlan2d;
import static jcuda.jcufft.JCufft.cufftPlan3d;
import static jcuda.jcufft.JCufft.cufftPlanMany;
import static jcuda.jcufft.JCufft.cufftSetAutoAllocation;
import static jcuda.jcufft.JCufft.cufftSetStream;
import static jcuda.jcufft.JCufft.cufftSetWorkArea;
import static jcuda.jcufft.cufftResult.CUFFT_INVALID_TYPE;
import static jcuda.jcufft.cufftType.CUFFT_C2C;
import static jcuda.jcufft.cufftType.CUFFT_C2R;
import static jcuda.jcufft.cufftType.CUFFT_D2Z;
import static jcuda.jcufft.cufftType.CUFFT_R2C;
import static jcuda.jcufft.cufftType.CUFFT_Z2D;
import static jcuda.jcufft.cufftType.CUFFT_Z2Z;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.maths.Precision.C;
import static jcudars.maths.Precision.COMPLEX;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.Arrays;
import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.jcufft.cufftHandle;

class FourierTest {
  private final long[] size = {-1};

  @OnGpu
  void transformsInOneTwoAndThreeDimensionsMatchAPlainDft() {
    for (Precision p : COMPLEX) {
      int type = p == C ? CUFFT_C2C : CUFFT_Z2Z;
      assertTransforms(p, plan(it -> cufftPlan1d(it, 12, type, 3)), 3, 12);
      assertTransforms(p, plan(it -> cufftPlan2d(it, 4, 6, type)), 1, 4, 6);
      assertTransforms(p, plan(it -> cufftPlan3d(it, 3, 4, 5, type)), 1, 3, 4, 5);
      assertTransforms(p, made(it -> cufftMakePlan1d(it, 131, type, 2, size)), 2, 131);
      assertTransforms(p, made(it -> cufftMakePlan2d(it, 6, 4, type, size)), 1, 6, 4);
      assertTransforms(p, made(it -> cufftMakePlan3d(it, 5, 4, 3, type, size)), 1, 5, 4, 3);
      int[] n = {4, 6};
      assertTransforms(
          p, made(it -> cufftMakePlanMany(it, 2, n, null, 1, 0, null, 1, 0, type, 3, size)), 3, n);
      long[] wide = {4, 6};
      cufftHandle plan =
          made(it -> cufftMakePlanMany64(it, 2, wide, null, 1, 0, null, 1, 0, type, 3, size));
      assertTransforms(p, plan, 3, n);
    }
  }

  @OnGpu
  void aStridedPlanTransformsTheRowsOfAMatrix() {
    for (Precision p : COMPLEX) {
      int type = p == C ? CUFFT_C2C : CUFFT_Z2Z;
      int[] n = {8};
      cufftHandle plan = plan(it -> cufftPlanMany(it, 1, n, n, 3, 1, n, 1, 8, type, 3));
      Matrix rows = p.random(3, 8);
      Pointer out = p.zeroes(24);
      execute(p, plan, p.upload(rows), out, CUFFT_FORWARD);
      p.assertHolds(dft(8).times(rows.transposed()), out);
    }
  }

  @OnGpu
  void realTransformsGiveHalfTheSpectrumAndComeBack() {
    for (Precision p : COMPLEX) {
      Matrix signal = p.real().random(10, 1);
      Pointer real = p.real().upload(signal);
      Pointer half = p.zeroes(6);
      cufftHandle there = plan(it -> cufftPlan1d(it, 10, p == C ? CUFFT_R2C : CUFFT_D2Z, 1));
      ok(p == C ? cufftExecR2C(there, real, half) : cufftExecD2Z(there, real, half));
      p.assertHolds(dft(10).times(signal).block(0, 0, 6, 1), half);
      cufftHandle back = plan(it -> cufftPlan1d(it, 10, p == C ? CUFFT_C2R : CUFFT_Z2D, 1));
      ok(p == C ? cufftExecC2R(back, half, real) : cufftExecZ2D(back, half, real));
      p.real().assertHolds(signal.scaled(10), real);
    }
  }

  @OnGpu
  void arrayMethodsWorkAndMistakesAreRefused() {
    cufftHandle plan = plan(it -> cufftPlan1d(it, 8, CUFFT_C2C, 1));
    Matrix signal = C.random(8, 1);
    float[] data = (float[]) C.array(signal);
    ok(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
    C.assertHolds(dft(8).times(signal), Pointer.to(data));

    Pointer java = Pointer.to(data);
    assertRefused(() -> cufftExecC2C(plan, java, java, CUFFT_FORWARD), "'cIdata'", "device memory");
    assertRefused(
        () -> cufftPlanMany(plan, 2, new int[1], null, 1, 0, null, 1, 0, CUFFT_C2C, 1), "'n'");
    assertEquals(CUFFT_INVALID_TYPE, cufftPlan1d(new cufftHandle(), 8, 12345, 1));
    ok(cufftEstimate1d(1024, CUFFT_C2C, 1, size));
    assertNotEquals(-1, size[0]);
  }

  private static cufftHandle plan(ToIntFunction<cufftHandle> create) {
    cufftHandle plan = new cufftHandle();
    ok(create.applyAsInt(plan));
    return plan;
  }

  /** With a stream and a work area of the program's own. */
  private cufftHandle made(ToIntFunction<cufftHandle> make) {
    cufftHandle plan = plan(it -> cufftCreate(it));
    ok(cufftSetAutoAllocation(plan, 0));
    ok(make.applyAsInt(plan));
    long[] again = {-1};
    ok(cufftGetSize(plan, again));
    assertEquals(size[0], again[0]);
    ok(cufftSetWorkArea(plan, OnDevice.allocate(size[0])));
    ok(cufftSetStream(plan, OnDevice.newStream()));
    return plan;
  }

  private static void assertTransforms(Precision p, cufftHandle plan, int batch, int... lengths) {
    Matrix transform = dft(lengths);
    Matrix signals = p.random(transform.rows, batch);
    Pointer data = p.upload(signals);
    execute(p, plan, data, data, CUFFT_FORWARD);
    p.assertHolds(transform.times(signals), data);
    execute(p, plan, data, data, CUFFT_INVERSE);
    p.assertHolds(signals.scaled(transform.rows), data);
    ok(cufftDestroy(plan));
  }

  private static void execute(Precision p, cufftHandle plan, Pointer in, Pointer out, int way) {
    ok(p == C ? cufftExecC2C(plan, in, out, way) : cufftExecZ2Z(plan, in, out, way));
  }

  /** The transform as a matrix. The last dimension is the contiguous one. */
  private static Matrix dft(int... lengths) {
    int size = Arrays.stream(lengths).reduce(1, (a, b) -> a * b);
    Matrix transform = new Matrix(size, size);
    for (int i = 0; i < size * size; i++) {
      double turns = 0;
      int frequency = i % size;
      int position = i / size;
      for (int axis = lengths.length - 1; axis >= 0; axis--) {
        turns += (double) (frequency % lengths[axis]) * (position % lengths[axis]) / lengths[axis];
        frequency /= lengths[axis];
        position /= lengths[axis];
      }
      transform.re[i] = Math.cos(2 * Math.PI * turns);
      transform.im[i] = -Math.sin(2 * Math.PI * turns);
    }
    return transform;
  }
}
