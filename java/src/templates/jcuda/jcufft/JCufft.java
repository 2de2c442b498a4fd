package jcuda.jcufft;

import java.util.Arrays;
import jcuda.driver.CUstream;
import jcuda.rs.internal.calls.Cufft;
import jcuda.rs.internal.calls.Support;
import jcuda.runtime.cudaError;
import jcuda.runtime.cudaStream_t;

/**
 * Calls of cuFFT, which take what their namesakes in NVIDIA's manual take. An output is an object
 * that is filled, or element 0 of an array. A status is one of {@link cufftResult}.
 */
@SuppressWarnings("deprecation")
public class JCufft {
  /** Calls C's {@code cufftSetStream}. */
  public static int cufftSetStream(cufftHandle plan, cudaStream_t stream) {
    int status = Cufft.cufftSetStream(plan, stream);
    if (status == 0) {
      // A copy, since the program may fill its object anew.
      plan.stream = stream == null ? null : new cudaStream_t(new CUstream(stream));
    }
    return checkResult(status);
  }

  /** Calls C's {@code cufftPlan1d}. */
  public static int cufftPlan1d(cufftHandle plan, int nx, int type, int batch) {
    return created(Cufft.cufftPlan1d(plan, nx, type, batch), plan, new Layout(type, batch, nx));
  }

  /** Calls C's {@code cufftPlan2d}. */
  public static int cufftPlan2d(cufftHandle plan, int nx, int ny, int type) {
    return created(Cufft.cufftPlan2d(plan, nx, ny, type), plan, new Layout(type, 1, nx, ny));
  }

  /** Calls C's {@code cufftPlan3d}. */
  public static int cufftPlan3d(cufftHandle plan, int nx, int ny, int nz, int type) {
    return created(
        Cufft.cufftPlan3d(plan, nx, ny, nz, type), plan, new Layout(type, 1, nx, ny, nz));
  }

  /** Calls C's {@code cufftMakePlan1d}. */
  public static int cufftMakePlan1d(
      cufftHandle plan, int nx, int type, int batch, long[] workSize) {
    return made(
        Cufft.cufftMakePlan1d(plan, nx, type, batch, workSize), plan, new Layout(type, batch, nx));
  }

  /** Calls C's {@code cufftMakePlan2d}. */
  public static int cufftMakePlan2d(cufftHandle plan, int nx, int ny, int type, long[] workSize) {
    return made(
        Cufft.cufftMakePlan2d(plan, nx, ny, type, workSize), plan, new Layout(type, 1, nx, ny));
  }

  /** Calls C's {@code cufftMakePlan3d}. */
  public static int cufftMakePlan3d(
      cufftHandle plan, int nx, int ny, int nz, int type, long[] workSize) {
    return made(
        Cufft.cufftMakePlan3d(plan, nx, ny, nz, type, workSize),
        plan,
        new Layout(type, 1, nx, ny, nz));
  }

  /** Calls C's {@code cufftPlanMany}. */
  public static int cufftPlanMany(
      cufftHandle plan,
      int rank,
      int[] n,
      int[] inembed,
      int istride,
      int idist,
      int[] onembed,
      int ostride,
      int odist,
      int type,
      int batch) {
    int status =
        Cufft.cufftPlanMany(
            plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch);
    Layout.Side input = new Layout.Side(Layout.widened(inembed), istride, idist);
    Layout.Side output = new Layout.Side(Layout.widened(onembed), ostride, odist);
    long[] sizes = status == 0 && rank > 0 ? Arrays.copyOf(Layout.widened(n), rank) : null;
    return created(
        status, plan, sizes == null ? null : new Layout(type, batch, sizes, input, output));
  }

  /** Calls C's {@code cufftMakePlanMany}. */
  public static int cufftMakePlanMany(
      cufftHandle plan,
      int rank,
      int[] n,
      int[] inembed,
      int istride,
      int idist,
      int[] onembed,
      int ostride,
      int odist,
      int type,
      int batch,
      long[] workSize) {
    int status =
        Cufft.cufftMakePlanMany(
            plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, workSize);
    Layout.Side input = new Layout.Side(Layout.widened(inembed), istride, idist);
    Layout.Side output = new Layout.Side(Layout.widened(onembed), ostride, odist);
    long[] sizes = status == 0 && rank > 0 ? Arrays.copyOf(Layout.widened(n), rank) : null;
    return made(status, plan, sizes == null ? null : new Layout(type, batch, sizes, input, output));
  }

  /** Calls C's {@code cufftMakePlanMany64}. */
  public static int cufftMakePlanMany64(
      cufftHandle plan,
      int rank,
      long[] n,
      long[] inembed,
      long istride,
      long idist,
      long[] onembed,
      long ostride,
      long odist,
      int type,
      long batch,
      long[] workSize) {
    int status =
        Cufft.cufftMakePlanMany64(
            plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, workSize);
    Layout.Side input = new Layout.Side(inembed, istride, idist);
    Layout.Side output = new Layout.Side(onembed, ostride, odist);
    long[] sizes = status == 0 && rank > 0 ? Arrays.copyOf(n, rank) : null;
    return made(status, plan, sizes == null ? null : new Layout(type, batch, sizes, input, output));
  }

  /** Calls C's {@code cufftCreate}. */
  public static int cufftCreate(cufftHandle plan) {
    return created(Cufft.cufftCreate(plan), plan, null);
  }

  private static int created(int status, cufftHandle plan, Layout layout) {
    if (status == 0) {
      plan.stream = null;
    }
    return made(status, plan, layout);
  }

  private static int made(int status, cufftHandle plan, Layout layout) {
    if (status == 0) {
      plan.layout = layout;
    }
    return checkResult(status);
  }

  /** Transforms Java arrays, in place if both are one. Each must be as long as the plan needs. */
  public static int cufftExecC2C(cufftHandle plan, float[] input, float[] output, int direction) {
    return ArrayTransform.run(
        "cufftExecC2C", plan, input, output, (from, to) -> cufftExecC2C(plan, from, to, direction));
  }

  /** Transforms Java arrays, in place if both are one. Each must be as long as the plan needs. */
  public static int cufftExecR2C(cufftHandle plan, float[] input, float[] output) {
    return ArrayTransform.run(
        "cufftExecR2C", plan, input, output, (from, to) -> cufftExecR2C(plan, from, to));
  }

  /** Transforms Java arrays, in place if both are one. Each must be as long as the plan needs. */
  public static int cufftExecC2R(cufftHandle plan, float[] input, float[] output) {
    return ArrayTransform.run(
        "cufftExecC2R", plan, input, output, (from, to) -> cufftExecC2R(plan, from, to));
  }

  /** Transforms Java arrays, in place if both are one. Each must be as long as the plan needs. */
  public static int cufftExecZ2Z(cufftHandle plan, double[] input, double[] output, int direction) {
    return ArrayTransform.run(
        "cufftExecZ2Z", plan, input, output, (from, to) -> cufftExecZ2Z(plan, from, to, direction));
  }

  /** Transforms Java arrays, in place if both are one. Each must be as long as the plan needs. */
  public static int cufftExecD2Z(cufftHandle plan, double[] input, double[] output) {
    return ArrayTransform.run(
        "cufftExecD2Z", plan, input, output, (from, to) -> cufftExecD2Z(plan, from, to));
  }

  /** Transforms Java arrays, in place if both are one. Each must be as long as the plan needs. */
  public static int cufftExecZ2D(cufftHandle plan, double[] input, double[] output) {
    return ArrayTransform.run(
        "cufftExecZ2D", plan, input, output, (from, to) -> cufftExecZ2D(plan, from, to));
  }

  static int checkRuntimeResult(int status) {
    if (status != 0 && exceptionsEnabled) {
      throw Support.failure(status, "JCuda error", cudaError.stringFor(status));
    }
    return status;
  }

  // The generator adds its members here.
}
