package jcuda.rs.maths;

import static jcuda.jcufft.JCufft.CUFFT_FORWARD;
import static jcuda.jcufft.JCufft.CUFFT_INVERSE;
import static jcuda.jcufft.cufftType.CUFFT_C2C;
import static jcuda.jcufft.cufftType.CUFFT_C2R;
import static jcuda.jcufft.cufftType.CUFFT_D2Z;
import static jcuda.jcufft.cufftType.CUFFT_R2C;
import static jcuda.jcufft.cufftType.CUFFT_Z2D;
import static jcuda.jcufft.cufftType.CUFFT_Z2Z;
import static jcuda.rs.internal.calls.Cufft.cufftCreate;
import static jcuda.rs.internal.calls.Cufft.cufftDestroy;
import static jcuda.rs.internal.calls.Cufft.cufftExecC2C;
import static jcuda.rs.internal.calls.Cufft.cufftExecC2R;
import static jcuda.rs.internal.calls.Cufft.cufftExecD2Z;
import static jcuda.rs.internal.calls.Cufft.cufftExecR2C;
import static jcuda.rs.internal.calls.Cufft.cufftExecZ2D;
import static jcuda.rs.internal.calls.Cufft.cufftExecZ2Z;
import static jcuda.rs.internal.calls.Cufft.cufftMakePlanMany64;
import static jcuda.rs.internal.calls.Cufft.cufftSetAutoAllocation;
import static jcuda.rs.internal.calls.Cufft.cufftSetStream;
import static jcuda.rs.internal.calls.Cufft.cufftSetWorkArea;

import jcuda.Pointer;
import jcuda.jcufft.cufftHandle;
import jcuda.jcufft.cufftResult;
import jcuda.rs.Access;
import jcuda.rs.Gpu;
import jcuda.rs.Type;

/** A Gpu's recent plans of cuFFT. They get their scratch memory from the pool, for each run. */
final class FourierPlans implements AutoCloseable {
  private final Handles<Key, Plan> plans = new Handles<>(32, plan -> cufftDestroy(plan.handle));

  private static final class Plan {
    final cufftHandle handle = new cufftHandle();
    final long[] workspaceBytes = {0};

    Plan(int kind, long batch, long[] sizes) {
      check(cufftCreate(handle));
      try {
        check(cufftSetAutoAllocation(handle, 0));
        check(
            cufftMakePlanMany64(
                handle, sizes.length, sizes, null, 1, 0, null, 1, 0, kind, batch, workspaceBytes));
        Libraries.awaitSetUp();
      } catch (RuntimeException failure) {
        cufftDestroy(handle);
        throw failure;
      }
    }
  }

  FourierPlans(Gpu gpu) {}

  /**
   * Transforms one contiguous tensor into another, without scaling. A transform to real numbers
   * overwrites its input.
   */
  static void transform(Scope scope, Tensor in, Tensor out, long[] sizes, boolean isInverse) {
    boolean isDouble = Types.partOf(in.type) == Type.F64;
    boolean endsReal = !Types.isComplex(out.type);
    int kind =
        in.type == out.type
            ? isDouble ? CUFFT_Z2Z : CUFFT_C2C
            : endsReal ? isDouble ? CUFFT_Z2D : CUFFT_C2R : isDouble ? CUFFT_D2Z : CUFFT_R2C;
    long batch = (endsReal ? out : in).length / Shapes.lengthOf(sizes);
    Handles<Key, Plan> plans =
        scope.stream.gpu().attachment(FourierPlans.class, FourierPlans::new).plans;
    Access access = scope.stream.access().writes(out.region().asOutput());
    (endsReal ? access.writes(in.region()) : access.reads(in.region()))
        .run(
            on ->
                plans.use(
                    new Key(Shapes.endingIn(sizes, 0, kind, batch)),
                    () -> new Plan(kind, batch, sizes),
                    plan -> {
                      if (scope.stream.isCapturing()) {
                        plans.keepForGraphs(plan);
                      }
                      check(cufftSetStream(plan.handle, on.runtimeStream()));
                      run(
                          scope,
                          plan,
                          kind,
                          on.pointer(in.region()),
                          on.pointer(out.region()),
                          isInverse);
                      return null;
                    }));
  }

  private static void run(
      Scope scope, Plan plan, int kind, Pointer in, Pointer out, boolean isInverse) {
    Libraries.withWorkspace(
        scope,
        plan.workspaceBytes[0],
        workspace -> {
          if (plan.workspaceBytes[0] > 0) {
            check(cufftSetWorkArea(plan.handle, workspace));
          }
          check(execute(plan.handle, kind, in, out, isInverse ? CUFFT_INVERSE : CUFFT_FORWARD));
        });
  }

  private static int execute(cufftHandle plan, int kind, Pointer in, Pointer out, int direction) {
    switch (kind) {
      case CUFFT_C2C:
        return cufftExecC2C(plan, in, out, direction);
      case CUFFT_Z2Z:
        return cufftExecZ2Z(plan, in, out, direction);
      case CUFFT_R2C:
        return cufftExecR2C(plan, in, out);
      case CUFFT_D2Z:
        return cufftExecD2Z(plan, in, out);
      case CUFFT_C2R:
        return cufftExecC2R(plan, in, out);
      default:
        return cufftExecZ2D(plan, in, out);
    }
  }

  private static void check(int status) {
    Libraries.check(status, "cuFFT", cufftResult::stringFor);
  }

  @Override
  public void close() {
    plans.close();
  }
}
