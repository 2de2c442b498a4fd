package jcuda.rs.maths;

import static jcuda.jcublas.cublasComputeType.CUBLAS_COMPUTE_32F;
import static jcuda.jcublas.cublasComputeType.CUBLAS_COMPUTE_32F_FAST_TF32;
import static jcuda.jcublas.cublasComputeType.CUBLAS_COMPUTE_64F;
import static jcuda.jcublas.cublasLtEpilogue.CUBLASLT_EPILOGUE_BIAS;
import static jcuda.jcublas.cublasLtEpilogue.CUBLASLT_EPILOGUE_DEFAULT;
import static jcuda.jcublas.cublasLtEpilogue.CUBLASLT_EPILOGUE_GELU;
import static jcuda.jcublas.cublasLtEpilogue.CUBLASLT_EPILOGUE_RELU;
import static jcuda.jcublas.cublasLtMatmulDescAttributes.CUBLASLT_MATMUL_DESC_BIAS_POINTER;
import static jcuda.jcublas.cublasLtMatmulDescAttributes.CUBLASLT_MATMUL_DESC_EPILOGUE;
import static jcuda.jcublas.cublasLtMatmulDescAttributes.CUBLASLT_MATMUL_DESC_TRANSA;
import static jcuda.jcublas.cublasLtMatmulDescAttributes.CUBLASLT_MATMUL_DESC_TRANSB;
import static jcuda.jcublas.cublasLtMatmulPreferenceAttributes.CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES;
import static jcuda.jcublas.cublasLtMatmulPreferenceAttributes.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES;
import static jcuda.jcublas.cublasLtMatmulPreferenceAttributes.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES;
import static jcuda.jcublas.cublasLtMatmulPreferenceAttributes.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES;
import static jcuda.jcublas.cublasLtMatmulPreferenceAttributes.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES;
import static jcuda.jcublas.cublasLtMatmulPreferenceAttributes.CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK;
import static jcuda.jcublas.cublasLtMatrixLayoutAttribute.CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT;
import static jcuda.jcublas.cublasLtMatrixLayoutAttribute.CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET;
import static jcuda.jcublas.cublasLtReductionScheme.CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_T;
import static jcuda.jcublas.cublasStatus.CUBLAS_STATUS_NOT_SUPPORTED;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatmul;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatmulAlgoGetHeuristic;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatmulDescCreate;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatmulDescDestroy;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatmulDescSetAttribute;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatmulPreferenceCreate;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatmulPreferenceDestroy;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatmulPreferenceSetAttribute;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatrixLayoutCreate;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatrixLayoutDestroy;
import static jcuda.rs.internal.calls.CublasLt.cublasLtMatrixLayoutSetAttribute;

import java.util.ArrayList;
import java.util.List;
import jcuda.Pointer;
import jcuda.jcublas.cublasLtHandle;
import jcuda.jcublas.cublasLtMatmulDesc;
import jcuda.jcublas.cublasLtMatmulHeuristicResult;
import jcuda.jcublas.cublasLtMatmulPreference;
import jcuda.jcublas.cublasLtMatrixLayout;
import jcuda.jcublas.cublasStatus;
import jcuda.rs.Access;
import jcuda.rs.Type;

/** cuBLASLt's descriptions of a {@link Gemm}, and the kernel that it has chosen for them. */
final class GemmPlan {
  /** What NVIDIA advises for its largest GPUs. A plan takes only what its kernel needs. */
  private static final long MOST_WORKSPACE_BYTES = 32 << 20;

  private static final int ALIGNMENT_OF_NEW_ARRAYS = 256;

  private final cublasLtHandle handle;
  private final cublasLtMatmulDesc operation = new cublasLtMatmulDesc();
  private final cublasLtMatrixLayout first = new cublasLtMatrixLayout();
  private final cublasLtMatrixLayout second = new cublasLtMatrixLayout();
  private final cublasLtMatrixLayout result = new cublasLtMatrixLayout();
  private final List<Runnable> destructions = new ArrayList<>();
  private final Pointer one;
  private final Pointer zero;

  /** Null if there is no kernel. */
  private final cublasLtMatmulHeuristicResult choice;

  GemmPlan(cublasLtHandle handle, Gemm gemm) {
    this.handle = handle;
    boolean isDouble = Types.partOf(gemm.type) == Type.F64;
    one = isDouble ? Pointer.to(new double[] {1, 0}) : Pointer.to(new float[] {1, 0});
    zero = isDouble ? Pointer.to(new double[2]) : Pointer.to(new float[2]);
    try {
      describeOperation(
          gemm,
          isDouble
              ? CUBLAS_COMPUTE_64F
              : gemm.usesTf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F);
      describe(
          first,
          gemm,
          gemm.first.rows,
          gemm.first.columns,
          gemm.first.leading,
          gemm.first.batchStride);
      describe(
          second,
          gemm,
          gemm.second.rows,
          gemm.second.columns,
          gemm.second.leading,
          gemm.second.batchStride);
      describe(
          result, gemm, gemm.rows(), gemm.columns(), gemm.rows(), gemm.rows() * gemm.columns());
      choice = choose(gemm);
    } catch (RuntimeException failure) {
      destroy();
      throw failure;
    }
  }

  private void describeOperation(Gemm gemm, int computeType) {
    check(
        cublasLtMatmulDescCreate(
            operation, computeType, Libraries.dataTypeOf(Types.widened(gemm.type))));
    destructions.add(() -> cublasLtMatmulDescDestroy(operation));
    set(CUBLASLT_MATMUL_DESC_TRANSA, gemm.first.isTransposed ? CUBLAS_OP_T : CUBLAS_OP_N);
    set(CUBLASLT_MATMUL_DESC_TRANSB, gemm.second.isTransposed ? CUBLAS_OP_T : CUBLAS_OP_N);
    int epilogue =
        (gemm.hasBias ? CUBLASLT_EPILOGUE_BIAS : 0)
            | (gemm.activation == Activation.RELU ? CUBLASLT_EPILOGUE_RELU : 0)
            | (gemm.activation == Activation.GELU ? CUBLASLT_EPILOGUE_GELU : 0);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue == 0 ? CUBLASLT_EPILOGUE_DEFAULT : epilogue);
    if (gemm.hasBias) {
      // The choice of a kernel looks only at the address's alignment.
      setBias(Walk.PACK_BYTES);
    }
  }

  private void set(int attribute, int value) {
    check(cublasLtMatmulDescSetAttribute(operation, attribute, Pointer.to(new int[] {value}), 4));
  }

  private void setBias(long address) {
    check(
        cublasLtMatmulDescSetAttribute(
            operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, Pointer.to(new long[] {address}), 8));
  }

  private void describe(
      cublasLtMatrixLayout layout,
      Gemm gemm,
      long rows,
      long columns,
      long leading,
      long batchStride) {
    check(
        cublasLtMatrixLayoutCreate(
            layout, Libraries.dataTypeOf(gemm.type), rows, columns, leading));
    destructions.add(() -> cublasLtMatrixLayoutDestroy(layout));
    if (gemm.count > 1) {
      Pointer count = Pointer.to(new int[] {(int) gemm.count});
      check(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, count, 4));
      Pointer stride = Pointer.to(new long[] {batchStride});
      check(
          cublasLtMatrixLayoutSetAttribute(
              layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride, 8));
    }
  }

  private cublasLtMatmulHeuristicResult choose(Gemm gemm) {
    cublasLtMatmulPreference wishes = new cublasLtMatmulPreference();
    check(cublasLtMatmulPreferenceCreate(wishes));
    destructions.add(() -> cublasLtMatmulPreferenceDestroy(wishes));
    Pointer most = Pointer.to(new long[] {MOST_WORKSPACE_BYTES});
    check(
        cublasLtMatmulPreferenceSetAttribute(
            wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, most, 8));
    long resultStride = gemm.count == 1 ? 0 : gemm.rows() * gemm.columns() * gemm.type.bytes();
    int resultAlignment = (int) Long.lowestOneBit(ALIGNMENT_OF_NEW_ARRAYS | resultStride);
    wish(wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, gemm.first.alignment);
    wish(wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, gemm.second.alignment);
    wish(wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, resultAlignment);
    wish(wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, resultAlignment);
    if (Types.isHalf(gemm.type)) {
      // The other schemes add partial sums as halves.
      wish(
          wishes,
          CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
          CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
    }
    cublasLtMatmulHeuristicResult[] found = {new cublasLtMatmulHeuristicResult()};
    int[] count = {0};
    int status =
        cublasLtMatmulAlgoGetHeuristic(
            handle, operation, first, second, result, result, wishes, 1, found, count);
    if (status != CUBLAS_STATUS_NOT_SUPPORTED) {
      check(status);
    }
    return count[0] == 0 ? null : found[0];
  }

  private static void wish(cublasLtMatmulPreference wishes, int attribute, int value) {
    check(
        cublasLtMatmulPreferenceSetAttribute(wishes, attribute, Pointer.to(new int[] {value}), 4));
  }

  /** Returns false if there is no kernel. The bias may be null. */
  boolean run(Scope scope, Access.Scope on, Tensor a, Tensor b, Tensor bias, Tensor out) {
    if (choice == null) {
      return false;
    }
    if (bias != null) {
      setBias(on.address(bias.region()));
    }
    Pointer to = on.pointer(out.region());
    Libraries.withWorkspace(
        scope,
        choice.workspaceSize,
        workspace ->
            check(
                cublasLtMatmul(
                    handle,
                    operation,
                    one,
                    on.pointer(a.region()),
                    first,
                    on.pointer(b.region()),
                    second,
                    zero,
                    to,
                    result,
                    to,
                    result,
                    choice.algo,
                    workspace,
                    choice.workspaceSize,
                    on.runtimeStream())));
    return true;
  }

  void destroy() {
    destructions.forEach(Runnable::run);
  }

  static void check(int status) {
    Libraries.check(status, "cuBLASLt", cublasStatus::stringFor);
  }
}
