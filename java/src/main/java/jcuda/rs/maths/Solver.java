package jcuda.rs.maths;

import static jcuda.jcublas.cublasDiagType.CUBLAS_DIAG_NON_UNIT;
import static jcuda.jcublas.cublasFillMode.CUBLAS_FILL_MODE_LOWER;
import static jcuda.jcublas.cublasFillMode.CUBLAS_FILL_MODE_UPPER;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcusolver.cusolverEigMode.CUSOLVER_EIG_MODE_NOVECTOR;
import static jcuda.jcusolver.cusolverEigMode.CUSOLVER_EIG_MODE_VECTOR;

import java.util.function.BiConsumer;
import jcuda.Pointer;
import jcuda.jcusolver.cusolverDnHandle;
import jcuda.jcusolver.cusolverDnParams;
import jcuda.jcusolver.cusolverStatus;
import jcuda.rs.Access;
import jcuda.rs.Type;
import jcuda.rs.internal.calls.Cusolver;

/**
 * cuSOLVER's routines for one matrix of a batch. All tensors are contiguous, have the batch as
 * their first axis, and hold their matrices in columns.
 */
final class Solver {
  private final Scope scope;
  private final Access.Scope on;
  private final cusolverDnHandle handle;
  private final cusolverDnParams options;
  private final long index;
  private final Pointer info;
  private final Type type;
  private final int dataType;
  private final Pointer matrix;
  private final int rows;
  private final int columns;
  private final long[] deviceBytes = {0};
  private final long[] hostBytes = {0};

  Solver(
      Scope scope,
      Access.Scope on,
      SolverHandles.Handle handle,
      Tensor matrices,
      Tensor infos,
      long index) {
    this.scope = scope;
    this.on = on;
    this.handle = handle.dense;
    this.options = handle.options;
    this.index = index;
    type = matrices.type;
    dataType = Libraries.dataTypeOf(type);
    matrix = at(matrices);
    info = at(infos);
    rows = Math.toIntExact(matrices.shape[2]);
    columns = Math.toIntExact(matrices.shape[1]);
  }

  /** A null pointer for a tensor that is not wanted. */
  private Pointer at(Tensor batch) {
    return batch == null ? new Pointer() : on.pointer(batch.select(0, index).region());
  }

  /** LU with partial pivoting. The second routine gets an info of its own, to leave the first's. */
  void solve(Tensor pivots, Tensor sides, Tensor spareInfos) {
    int n = rows;
    int[] length = {0};
    check(
        pick(
                Cusolver::cusolverDnSgetrf_bufferSize,
                Cusolver::cusolverDnDgetrf_bufferSize,
                Cusolver::cusolverDnCgetrf_bufferSize,
                (LuSize) Cusolver::cusolverDnZgetrf_bufferSize)
            .call(handle, n, n, matrix, n, length));
    Lu factorise =
        pick(
            Cusolver::cusolverDnSgetrf,
            Cusolver::cusolverDnDgetrf,
            Cusolver::cusolverDnCgetrf,
            Cusolver::cusolverDnZgetrf);
    Libraries.withWorkspace(
        scope,
        (long) length[0] * type.bytes(),
        work -> check(factorise.call(handle, n, n, matrix, n, work, at(pivots), info)));
    if (sides.length > 0) {
      LuSolve substitute =
          pick(
              Cusolver::cusolverDnSgetrs,
              Cusolver::cusolverDnDgetrs,
              Cusolver::cusolverDnCgetrs,
              Cusolver::cusolverDnZgetrs);
      int count = Math.toIntExact(sides.shape[1]);
      check(
          substitute.call(
              handle, CUBLAS_OP_N, n, count, matrix, n, at(pivots), at(sides), n, at(spareInfos)));
    }
  }

  void cholesky() {
    int lower = CUBLAS_FILL_MODE_LOWER;
    check(
        Cusolver.cusolverDnXpotrf_bufferSize(
            handle,
            options,
            lower,
            rows,
            dataType,
            matrix,
            rows,
            dataType,
            deviceBytes,
            hostBytes));
    withWorkspaces(
        (device, host) ->
            check(
                Cusolver.cusolverDnXpotrf(
                    handle,
                    options,
                    lower,
                    rows,
                    dataType,
                    matrix,
                    rows,
                    dataType,
                    device,
                    deviceBytes[0],
                    host,
                    hostBytes[0],
                    info)));
  }

  /** Leaves R on and above the diagonal, and the reflectors below it. */
  void reflect(Tensor factors) {
    Pointer tau = at(factors);
    check(
        Cusolver.cusolverDnXgeqrf_bufferSize(
            handle,
            options,
            rows,
            columns,
            dataType,
            matrix,
            rows,
            dataType,
            tau,
            dataType,
            deviceBytes,
            hostBytes));
    withWorkspaces(
        (device, host) ->
            check(
                Cusolver.cusolverDnXgeqrf(
                    handle,
                    options,
                    rows,
                    columns,
                    dataType,
                    matrix,
                    rows,
                    dataType,
                    tau,
                    dataType,
                    device,
                    deviceBytes[0],
                    host,
                    hostBytes[0],
                    info)));
  }

  /** Turns the reflectors, one in each column, into Q. */
  void expandReflectors(Tensor factors) {
    Pointer tau = at(factors);
    int[] length = {0};
    check(
        pick(
                Cusolver::cusolverDnSorgqr_bufferSize,
                Cusolver::cusolverDnDorgqr_bufferSize,
                Cusolver::cusolverDnCungqr_bufferSize,
                (QSize) Cusolver::cusolverDnZungqr_bufferSize)
            .call(handle, rows, columns, columns, matrix, rows, tau, length));
    Q expand =
        pick(
            Cusolver::cusolverDnSorgqr,
            Cusolver::cusolverDnDorgqr,
            Cusolver::cusolverDnCungqr,
            Cusolver::cusolverDnZungqr);
    Libraries.withWorkspace(
        scope,
        (long) length[0] * type.bytes(),
        work ->
            check(
                expand.call(
                    handle, rows, columns, columns, matrix, rows, tau, work, length[0], info)));
  }

  void invertUpperTriangle() {
    int upper = CUBLAS_FILL_MODE_UPPER;
    int diagonal = CUBLAS_DIAG_NON_UNIT;
    check(
        Cusolver.cusolverDnXtrtri_bufferSize(
            handle, upper, diagonal, rows, dataType, matrix, rows, deviceBytes, hostBytes));
    withWorkspaces(
        (device, host) ->
            check(
                Cusolver.cusolverDnXtrtri(
                    handle,
                    upper,
                    diagonal,
                    rows,
                    dataType,
                    matrix,
                    rows,
                    device,
                    deviceBytes[0],
                    host,
                    hostBytes[0],
                    info)));
  }

  void eigen(Tensor values, boolean wantsVectors) {
    int job = wantsVectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    int lower = CUBLAS_FILL_MODE_LOWER;
    int real = Libraries.dataTypeOf(values.type);
    Pointer w = at(values);
    check(
        Cusolver.cusolverDnXsyevd_bufferSize(
            handle,
            options,
            job,
            lower,
            rows,
            dataType,
            matrix,
            rows,
            real,
            w,
            dataType,
            deviceBytes,
            hostBytes));
    withWorkspaces(
        (device, host) ->
            check(
                Cusolver.cusolverDnXsyevd(
                    handle,
                    options,
                    job,
                    lower,
                    rows,
                    dataType,
                    matrix,
                    rows,
                    real,
                    w,
                    dataType,
                    device,
                    deviceBytes[0],
                    host,
                    hostBytes[0],
                    info)));
  }

  /** By QR iteration, for no more columns than rows. The vectors may be null. */
  void svd(Tensor values, Tensor left, Tensor rightAdjoint) {
    char job = left == null ? 'N' : 'S';
    int real = Libraries.dataTypeOf(values.type);
    Pointer s = at(values);
    Pointer u = at(left);
    Pointer vt = at(rightAdjoint);
    check(
        Cusolver.cusolverDnXgesvd_bufferSize(
            handle,
            options,
            job,
            job,
            rows,
            columns,
            dataType,
            matrix,
            rows,
            real,
            s,
            dataType,
            u,
            rows,
            dataType,
            vt,
            columns,
            dataType,
            deviceBytes,
            hostBytes));
    withWorkspaces(
        (device, host) ->
            check(
                Cusolver.cusolverDnXgesvd(
                    handle,
                    options,
                    job,
                    job,
                    rows,
                    columns,
                    dataType,
                    matrix,
                    rows,
                    real,
                    s,
                    dataType,
                    u,
                    rows,
                    dataType,
                    vt,
                    columns,
                    dataType,
                    device,
                    deviceBytes[0],
                    host,
                    hostBytes[0],
                    info)));
  }

  /** By the polar decomposition. Returns false if that had to perturb a nearly singular matrix. */
  boolean fastSvd(Tensor values, Tensor left, Tensor right) {
    int job = CUSOLVER_EIG_MODE_VECTOR;
    int real = Libraries.dataTypeOf(values.type);
    Pointer s = at(values);
    Pointer u = at(left);
    Pointer v = at(right);
    double[] perturbation = {0};
    check(
        Cusolver.cusolverDnXgesvdp_bufferSize(
            handle,
            options,
            job,
            1,
            rows,
            columns,
            dataType,
            matrix,
            rows,
            real,
            s,
            dataType,
            u,
            rows,
            dataType,
            v,
            columns,
            dataType,
            deviceBytes,
            hostBytes));
    withWorkspaces(
        (device, host) ->
            check(
                Cusolver.cusolverDnXgesvdp(
                    handle,
                    options,
                    job,
                    1,
                    rows,
                    columns,
                    dataType,
                    matrix,
                    rows,
                    real,
                    s,
                    dataType,
                    u,
                    rows,
                    dataType,
                    v,
                    columns,
                    dataType,
                    device,
                    deviceBytes[0],
                    host,
                    hostBytes[0],
                    info,
                    Pointer.to(perturbation))));
    return perturbation[0] == 0;
  }

  private void withWorkspaces(BiConsumer<Pointer, Pointer> call) {
    Pointer host = hostBytes[0] == 0 ? null : Pointer.to(new byte[Math.toIntExact(hostBytes[0])]);
    Libraries.withWorkspace(scope, deviceBytes[0], device -> call.accept(device, host));
  }

  private <F> F pick(F floats, F doubles, F complexFloats, F complexDoubles) {
    return type == Type.F32
        ? floats
        : type == Type.F64 ? doubles : type == Type.C64 ? complexFloats : complexDoubles;
  }

  static void check(int status) {
    Libraries.check(status, "cuSOLVER", cusolverStatus::stringFor);
  }

  private interface LuSize {
    int call(cusolverDnHandle handle, int m, int n, Pointer a, int lda, int[] length);
  }

  private interface Lu {
    int call(
        cusolverDnHandle handle,
        int m,
        int n,
        Pointer a,
        int lda,
        Pointer work,
        Pointer pivots,
        Pointer info);
  }

  private interface LuSolve {
    int call(
        cusolverDnHandle handle,
        int operation,
        int n,
        int count,
        Pointer a,
        int lda,
        Pointer pivots,
        Pointer b,
        int ldb,
        Pointer info);
  }

  private interface QSize {
    int call(
        cusolverDnHandle handle,
        int m,
        int n,
        int k,
        Pointer a,
        int lda,
        Pointer tau,
        int[] length);
  }

  private interface Q {
    int call(
        cusolverDnHandle handle,
        int m,
        int n,
        int k,
        Pointer a,
        int lda,
        Pointer tau,
        Pointer work,
        int length,
        Pointer info);
  }
}
