package jcuda.rs.maths;

import static jcuda.rs.internal.calls.CublasLt.cublasLtCreate;
import static jcuda.rs.internal.calls.CublasLt.cublasLtDestroy;

import java.util.function.Function;
import jcuda.jcublas.cublasLtHandle;
import jcuda.rs.Gpu;

/**
 * A Gpu's handle of cuBLASLt, and its recent plans. Those hold no memory that a graph could use.
 */
final class GemmPlans implements AutoCloseable {
  private final cublasLtHandle handle = new cublasLtHandle();
  private final Handles<Key, GemmPlan> plans = new Handles<>(1024, GemmPlan::destroy);

  GemmPlans(Gpu gpu) {
    GemmPlan.check(cublasLtCreate(handle));
  }

  <R> R use(Gemm gemm, Function<GemmPlan, R> work) {
    return plans.use(gemm.key(), () -> new GemmPlan(handle, gemm), work);
  }

  @Override
  public void close() {
    plans.close();
    cublasLtDestroy(handle);
  }
}
