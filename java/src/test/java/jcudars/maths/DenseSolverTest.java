package jcudars.maths;

import static jcuda.jcublas.cublasDiagType.CUBLAS_DIAG_NON_UNIT;
import static jcuda.jcublas.cublasFillMode.CUBLAS_FILL_MODE_UPPER;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcublas.cublasSideMode.CUBLAS_SIDE_LEFT;
import static jcuda.jcusolver.JCusolverDn.cusolverDnCreate;
import static jcuda.jcusolver.JCusolverDn.cusolverDnCreateGesvdjInfo;
import static jcuda.jcusolver.JCusolverDn.cusolverDnCreateParams;
import static jcuda.jcusolver.JCusolverDn.cusolverDnCreateSyevjInfo;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDestroy;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDestroyGesvdjInfo;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDestroySyevjInfo;
import static jcuda.jcusolver.JCusolverDn.cusolverDnGetStream;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSInfosCreate;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSInfosDestroy;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSInfosGetNiters;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSParamsCreate;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSParamsDestroy;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSParamsGetMaxIters;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSParamsSetMaxIters;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSParamsSetRefinementSolver;
import static jcuda.jcusolver.JCusolverDn.cusolverDnIRSParamsSetSolverPrecisions;
import static jcuda.jcusolver.JCusolverDn.cusolverDnPotrf;
import static jcuda.jcusolver.JCusolverDn.cusolverDnSetStream;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXgesvdjSetMaxSweeps;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXgesvdjSetSortEig;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXgesvdjSetTolerance;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXsyevjSetMaxSweeps;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXsyevjSetSortEig;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXsyevjSetTolerance;
import static jcuda.jcusolver.cusolverEigMode.CUSOLVER_EIG_MODE_VECTOR;
import static jcuda.jcusolver.cusolverEigRange.CUSOLVER_EIG_RANGE_ALL;
import static jcuda.jcusolver.cusolverEigRange.CUSOLVER_EIG_RANGE_V;
import static jcuda.jcusolver.cusolverEigType.CUSOLVER_EIG_TYPE_1;
import static jcuda.jcusolver.cusolverIRSRefinement.CUSOLVER_IRS_REFINE_CLASSICAL;
import static jcuda.jcusolver.cusolverPrecType.CUSOLVER_R_32F;
import static jcuda.jcusolver.cusolverPrecType.CUSOLVER_R_64F;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static jcudars.maths.ByName.several;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.jcusolver.JCusolver;
import jcuda.jcusolver.JCusolverDn;
import jcuda.jcusolver.cusolverDnHandle;
import jcuda.jcusolver.cusolverDnIRSInfos;
import jcuda.jcusolver.cusolverDnIRSParams;
import jcuda.jcusolver.cusolverDnParams;
import jcuda.jcusolver.gesvdjInfo;
import jcuda.jcusolver.syevjInfo;
import jcuda.libraryPropertyType;
import jcuda.runtime.cudaStream_t;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;

/** cuSOLVER's dense calls in every precision, against plain Java. A {@code ?} is the letter. */
class DenseSolverTest {
  private static final int N = 5;
  private static final int VECTORS = CUSOLVER_EIG_MODE_VECTOR;
  private static final int UPPER = CUBLAS_FILL_MODE_UPPER;
  private static final int WORKSPACE = 16 << 20;

  private final int[] size = {-1};
  private final long[] deviceBytes = {-1};
  private final long[] hostBytes = {-1};
  private cusolverDnHandle handle;
  private Pointer work;
  private Pointer info;
  private Precision p;
  private Matrix a;
  private Matrix x;

  @BeforeEach
  void create() {
    handle = new cusolverDnHandle();
    ok(cusolverDnCreate(handle));
    cudaStream_t stream = OnDevice.newStream();
    cudaStream_t read = new cudaStream_t();
    ok(cusolverDnSetStream(handle, stream));
    ok(cusolverDnGetStream(handle, read));
    assertEquals(stream, read);
    work = OnDevice.allocate(WORKSPACE);
    info = OnDevice.allocate(8);
  }

  @AfterEach
  void destroy() {
    ok(cusolverDnDestroy(handle));
  }

  private void inEveryPrecision(Runnable... tests) {
    List<Executable> all = new ArrayList<>();
    for (Runnable test : tests) {
      for (Precision each : Precision.ALL) {
        all.add(
            () -> {
              p = each;
              a = p.positive(N);
              x = p.random(N, 1);
              test.run();
            });
      }
    }
    assertAll(all);
  }

  private void call(String name, Object... arguments) {
    Object[] all = Stream.concat(Stream.of(handle), Stream.of(arguments)).toArray();
    ByName.call(JCusolverDn.class, "cusolverDn" + name.replace("?", p.name()), all);
    assertEquals(0, OnDevice.ints(info, 1)[0], name);
  }

  /** For a call whose size query has the same arguments. */
  private void sized(String name, Object... arguments) {
    call(name + "_bufferSize", arguments, size);
    call(name, arguments, work, size[0], info);
  }

  /** The same for a call with 64-bit sizes. Its workspace on the host is a Java array. */
  private void generic(String name, Object[] arguments, Object... last) {
    call(name + "_bufferSize", arguments, deviceBytes, hostBytes);
    assertTrue(deviceBytes[0] <= WORKSPACE, name);
    Pointer onHost = Pointer.to(new byte[(int) hostBytes[0]]);
    call(name, arguments, work, deviceBytes[0], onHost, hostBytes[0], info, last);
  }

  private Matrix square(Pointer from) {
    return p.read(from, N, N);
  }

  private void assertSolves(Consumer<Pointer> solver) {
    Pointer b = p.upload(a.times(x));
    solver.accept(b);
    p.assertHolds(x, b);
  }

  @OnGpu
  void cholesky() {
    inEveryPrecision(
        () -> {
          Pointer u = p.upload(a);
          sized("?potrf", UPPER, N, u, N);
          Matrix factor = square(u).upper();
          p.assertClose(a, factor.adjoint().times(factor));
          assertSolves(b -> call("?potrs", UPPER, N, 1, u, N, b, N, info));
          Pointer product = p.upload(factor);
          sized("?lauum", UPPER, N, product, N);
          p.assertClose(factor.times(factor.adjoint()).upper(), square(product).upper());
          sized("?potri", UPPER, N, u, N);
          Matrix inverse = square(u).upper();
          inverse = inverse.plus(inverse.where((r, c) -> r < c).adjoint());
          p.assertClose(Matrix.identity(N), inverse.times(a));
        },
        () -> {
          Pointer table = OnDevice.table(p.upload(a));
          call("?potrfBatched", UPPER, N, table, N, info, 1);
          assertSolves(
              b -> call("?potrsBatched", UPPER, N, 1, table, N, OnDevice.table(b), N, info, 1));
        },
        () -> {
          Pointer u = p.upload(a);
          int t = p.dataType;
          generic("Xpotrf", several(parameters(), UPPER, N, t, u, N, t));
          assertSolves(b -> call("Xpotrs", parameters(), UPPER, N, 1, t, u, N, t, b, N, info));
          Matrix factor = square(u).upper();
          generic("Xtrtri", several(UPPER, CUBLAS_DIAG_NON_UNIT, N, t, u, N));
          p.assertClose(Matrix.identity(N), square(u).upper().times(factor));
        });
  }

  @OnGpu
  void luAndBunchKaufman() {
    inEveryPrecision(
        () -> {
          for (Pointer pivots : Arrays.asList(OnDevice.allocate(4 * N), null)) {
            Pointer lu = p.upload(a);
            call("?getrf_bufferSize", N, N, lu, N, size);
            call("?getrf", N, N, lu, N, work, pivots, info);
            p.assertClose(a, square(lu).unitLower().times(square(lu).upper()));
            assertSolves(b -> call("?getrs", CUBLAS_OP_N, N, 1, lu, N, pivots, b, N, info));
          }
          Pointer swapped = p.upload(Matrix.vector(1, 2, 3));
          call("?laswp", 1, swapped, 3, 1, 1, OnDevice.upload(3), 1);
          p.assertHolds(Matrix.vector(3, 2, 1), swapped);
        },
        () -> {
          a = a.gather(N, N, (row, column) -> N - 1 - row + column * N);
          Pointer lu = p.upload(a);
          int t = p.dataType;
          long[] pivots = new long[N];
          call("Xgetrf_bufferSize", parameters(), N, N, t, lu, N, t, deviceBytes, hostBytes);
          Object[] spaces = {
            work, deviceBytes[0], Pointer.to(new byte[(int) hostBytes[0]]), hostBytes[0]
          };
          call("Xgetrf", parameters(), N, N, t, lu, N, pivots, t, spaces, info);
          assertEquals(N, pivots[0]);
          assertSolves(
              b ->
                  call("Xgetrs", parameters(), CUBLAS_OP_N, N, 1, t, lu, N, pivots, t, b, N, info));
        },
        () -> {
          a = a.plus(a.transposed());
          Pointer ldl = p.upload(a);
          Pointer pivots = OnDevice.allocate(4 * N);
          call("?sytrf_bufferSize", N, ldl, N, size);
          call("?sytrf", UPPER, N, ldl, N, pivots, work, size[0], info);
          long[] wide = IntStream.of(OnDevice.ints(pivots, N)).asLongStream().toArray();
          int t = p.dataType;
          assertSolves(b -> generic("Xsytrs", several(UPPER, N, 1, t, ldl, N, wide, t, b, N)));
        });
  }

  @OnGpu
  void qr() {
    inEveryPrecision(
        () -> {
          Pointer qr = p.upload(a);
          Pointer tau = p.zeroes(N);
          call("?geqrf_bufferSize", N, N, qr, N, size);
          call("?geqrf", N, N, qr, N, tau, work, size[0], info);
          Matrix r = square(qr).upper();
          Pointer product = p.upload(r);
          sized(
              p.pick("?ormqr", "?unmqr"),
              CUBLAS_SIDE_LEFT,
              CUBLAS_OP_N,
              N,
              N,
              N,
              qr,
              N,
              tau,
              product,
              N);
          p.assertHolds(a, product);
          sized(p.pick("?orgqr", "?ungqr"), N, N, N, qr, N, tau);
          p.assertClose(a, square(qr).times(r));
          Pointer again = p.upload(a);
          int t = p.dataType;
          generic("Xgeqrf", several(parameters(), N, N, t, again, N, t, tau, t));
          p.assertClose(r, square(again).upper());
        });
  }

  /** Runs a solver that leaves vectors in its first matrix, and values in the second. */
  private void assertEigen(double factor, BiConsumer<Pointer, Pointer> solver) {
    Pointer vectors = p.upload(a);
    Pointer values = p.real().zeroes(N);
    solver.accept(vectors, values);
    Matrix v = square(vectors);
    p.assertClose(a.times(v), v.times(p.real().read(values, N, 1).asDiagonal()).scaled(factor));
    p.assertClose(Matrix.identity(N), v.adjoint().times(v).scaled(factor));
  }

  @OnGpu
  void eigenvalues() {
    syevjInfo jacobi = new syevjInfo();
    ok(cusolverDnCreateSyevjInfo(jacobi));
    ok(cusolverDnXsyevjSetTolerance(jacobi, 0));
    ok(cusolverDnXsyevjSetMaxSweeps(jacobi, 50));
    ok(cusolverDnXsyevjSetSortEig(jacobi, 1));
    int all = CUSOLVER_EIG_RANGE_ALL;
    int[] found = {-1};
    inEveryPrecision(
        () -> {
          String kind = p.pick("?sy", "?he");
          assertEigen(1, (v, w) -> sized(kind + "evd", VECTORS, UPPER, N, v, N, w));
          assertEigen(
              1,
              (v, w) ->
                  sized(
                      kind + "evdx",
                      VECTORS,
                      all,
                      UPPER,
                      N,
                      v,
                      N,
                      0,
                      0,
                      1,
                      N,
                      Pointer.to(found),
                      w));
          assertEquals(N, found[0]);
          assertEigen(
              1,
              (v, w) ->
                  iterated(kind + "evjBatched", several(VECTORS, UPPER, N, v, N, w), jacobi, 1));
          assertEigen(
              1, (v, w) -> iterated(kind + "evj", several(VECTORS, UPPER, N, v, N, w), jacobi));
          assertConverged("Xsyevj", jacobi);
        },
        () -> {
          String kind = p.pick("?sy", "?he");
          Supplier<Pointer> b = () -> p.upload(Matrix.identity(N).scaled(4));
          int type = CUSOLVER_EIG_TYPE_1;
          assertEigen(
              4, (v, w) -> sized(kind + "gvd", type, VECTORS, UPPER, N, v, N, b.get(), N, w));
          assertEigen(
              4,
              (v, w) ->
                  sized(
                      kind + "gvdx",
                      type,
                      VECTORS,
                      all,
                      UPPER,
                      N,
                      v,
                      N,
                      b.get(),
                      N,
                      0,
                      0,
                      1,
                      N,
                      Pointer.to(found),
                      w));
          assertEigen(
              4,
              (v, w) ->
                  iterated(
                      kind + "gvj", several(type, VECTORS, UPPER, N, v, N, b.get(), N, w), jacobi));
        },
        () -> {
          int t = p.dataType;
          int real = p.real().dataType;
          assertEigen(
              1,
              (v, w) ->
                  generic("Xsyevd", several(parameters(), VECTORS, UPPER, N, t, v, N, real, w, t)));
          long[] count = {-1};
          Object[] range = {p.real().onHost(Matrix.vector(0)), p.real().onHost(Matrix.vector(99))};
          int byValue = CUSOLVER_EIG_RANGE_V;
          assertEigen(
              1,
              (v, w) ->
                  generic(
                      "Xsyevdx",
                      several(
                          parameters(),
                          VECTORS,
                          byValue,
                          UPPER,
                          N,
                          t,
                          v,
                          N,
                          range[0],
                          range[1],
                          0,
                          0,
                          count,
                          real,
                          w,
                          t)));
          assertEquals(N, count[0]);
        },
        this::tridiagonalForm);
    ok(cusolverDnDestroySyevjInfo(jacobi));
  }

  private void tridiagonalForm() {
    Pointer packed = p.upload(a);
    Pointer diagonal = p.real().zeroes(N);
    Pointer tau = p.zeroes(N);
    sized(p.pick("?sytrd", "?hetrd"), UPPER, N, packed, N, diagonal, p.real().zeroes(N), tau);
    Pointer applied = p.upload(Matrix.identity(N));
    sized(
        p.pick("?ormtr", "?unmtr"),
        CUBLAS_SIDE_LEFT,
        UPPER,
        CUBLAS_OP_N,
        N,
        N,
        packed,
        N,
        tau,
        applied,
        N);
    sized(p.pick("?orgtr", "?ungtr"), UPPER, N, packed, N, tau);
    Matrix q = square(packed);
    p.assertHolds(q, applied);
    Matrix reduced = q.adjoint().times(a).times(q);
    p.assertClose(p.real().read(diagonal, N, 1).asDiagonal(), reduced.where(Integer::equals));
  }

  private void iterated(String name, Object[] arguments, Object... last) {
    call(name + "_bufferSize", arguments, size, last);
    call(name, arguments, work, size[0], info, last);
  }

  private void assertConverged(String kind, Object jacobi) {
    int[] sweeps = {-1};
    double[] residual = {-1};
    call(kind + "GetSweeps", jacobi, Pointer.to(sweeps));
    call(kind + "GetResidual", jacobi, Pointer.to(residual));
    assertTrue(sweeps[0] > 0 && residual[0] >= 0 && residual[0] < 1e-3, kind);
  }

  private interface Svd {
    void run(Pointer a, Pointer s, Pointer u, Pointer v);
  }

  private void assertSvd(boolean givesAdjoint, Svd solver) {
    Pointer s = p.real().zeroes(N);
    Pointer u = p.zeroes(N * N);
    Pointer v = p.zeroes(N * N);
    solver.run(p.upload(a), s, u, v);
    Matrix right = givesAdjoint ? square(v) : square(v).adjoint();
    p.assertClose(a, square(u).times(p.real().read(s, N, 1).asDiagonal()).times(right));
  }

  @OnGpu
  void singularValues() {
    gesvdjInfo jacobi = new gesvdjInfo();
    ok(cusolverDnCreateGesvdjInfo(jacobi));
    ok(cusolverDnXgesvdjSetTolerance(jacobi, 0));
    ok(cusolverDnXgesvdjSetMaxSweeps(jacobi, 50));
    ok(cusolverDnXgesvdjSetSortEig(jacobi, 1));
    inEveryPrecision(
        () -> {
          a = p.regular(N);
          call("?gesvd_bufferSize", N, N, size);
          assertSvd(
              true,
              (m, s, u, v) ->
                  call("?gesvd", 'A', 'A', N, N, m, N, s, u, N, v, N, work, size[0], null, info));
          assertSvd(
              false,
              (m, s, u, v) ->
                  iterated(
                      "?gesvdjBatched", several(VECTORS, N, N, m, N, s, u, N, v, N), jacobi, 1));
          assertSvd(
              false,
              (m, s, u, v) ->
                  iterated("?gesvdj", several(VECTORS, 0, N, N, m, N, s, u, N, v, N), jacobi));
          assertConverged("Xgesvdj", jacobi);
        },
        () -> {
          double[] residual = {-1};
          assertSvd(
              false,
              (m, s, u, v) -> {
                Object[] all = {VECTORS, N, N, N, m, N, N * N, s, N, u, N, N * N, v, N, N * N};
                call("?gesvdaStridedBatched_bufferSize", all, size, 1);
                call("?gesvdaStridedBatched", all, work, size[0], info, Pointer.to(residual), 1);
              });
          assertEquals(0, residual[0], 1e-3);
        },
        () -> {
          int t = p.dataType;
          int real = p.real().dataType;
          assertSvd(
              true,
              (m, s, u, v) ->
                  generic(
                      "Xgesvd",
                      several(
                          parameters(), 'A', 'A', N, N, t, m, N, real, s, t, u, N, t, v, N, t)));
          double[] error = {-1};
          assertSvd(
              false,
              (m, s, u, v) ->
                  generic(
                      "Xgesvdp",
                      several(
                          parameters(), VECTORS, 1, N, N, t, m, N, real, s, t, u, N, t, v, N, t),
                      Pointer.to(error)));
          assertEquals(0, error[0], 1e-3);
        },
        () -> {
          Pointer packed = p.upload(a);
          Pointer diagonal = p.real().zeroes(N);
          Pointer tau = p.zeroes(N);
          call("?gebrd_bufferSize", N, N, size);
          call(
              "?gebrd",
              N,
              N,
              packed,
              N,
              diagonal,
              p.real().zeroes(N),
              tau,
              p.zeroes(N),
              work,
              size[0],
              info);
          sized(p.pick("?orgbr", "?ungbr"), CUBLAS_SIDE_LEFT, N, N, N, packed, N, tau);
          p.assertClose(
              a.column(0), square(packed).column(0).scaled(p.real().read(diagonal, 1, 1)));
        });
    ok(cusolverDnDestroyGesvdjInfo(jacobi));
  }

  @OnGpu
  void refinementFromALowerPrecision() {
    int[] iterations = {-99};
    inEveryPrecision(
        () -> {
          for (String lower : List.of(p.name(), p.pick("S", "C"), p.pick("H", "K"))) {
            int[] pivots = new int[N];
            Pointer solution = p.zeroes(N);
            Object[] rest = {p.upload(a.times(x)), N, solution, N, work};
            Object[] square = {N, 1, p.upload(a), N, pivots};
            call("?" + lower + "gesv_bufferSize", square, rest, deviceBytes);
            call("?" + lower + "gesv", square, rest, deviceBytes[0], iterations, info);
            p.assertHolds(x, solution);
            assertArrayEquals(new int[] {1, 2, 3, 4, 5}, pivots);
            rest[2] = solution = p.zeroes(N);
            Object[] tall = {N, N, 1, p.upload(a), N};
            call("?" + lower + "gels_bufferSize", tall, rest, deviceBytes);
            call("?" + lower + "gels", tall, rest, deviceBytes[0], iterations, info);
            p.assertHolds(x, solution);
          }
        });
  }

  @OnGpu
  void refinementWithParameters() {
    p = Precision.D;
    a = p.positive(N);
    x = p.random(N, 1);
    cusolverDnIRSParams parameters = new cusolverDnIRSParams();
    cusolverDnIRSInfos report = new cusolverDnIRSInfos();
    ok(cusolverDnIRSParamsCreate(parameters));
    ok(cusolverDnIRSInfosCreate(report));
    ok(cusolverDnIRSParamsSetSolverPrecisions(parameters, CUSOLVER_R_64F, CUSOLVER_R_32F));
    ok(cusolverDnIRSParamsSetRefinementSolver(parameters, CUSOLVER_IRS_REFINE_CLASSICAL));
    ok(cusolverDnIRSParamsSetMaxIters(parameters, 17));
    ok(cusolverDnIRSParamsGetMaxIters(parameters, size));
    assertEquals(17, size[0]);
    Pointer solution = p.zeroes(N);
    int[] iterations = {-99};
    call("IRSXgesv_bufferSize", parameters, N, 1, deviceBytes);
    Object[] system = {N, 1, p.upload(a), N, p.upload(a.times(x)), N, solution, N};
    call("IRSXgesv", parameters, report, system, work, deviceBytes[0], iterations, info);
    p.assertHolds(x, solution);
    ok(cusolverDnIRSInfosGetNiters(report, size));
    assertEquals(iterations[0], size[0]);
    ok(cusolverDnIRSInfosDestroy(report));
    ok(cusolverDnIRSParamsDestroy(parameters));
  }

  @OnGpu
  void aCallThatCuda13RemovedWorksOn12AndElseNamesItsSuccessor() {
    p = Precision.D;
    Pointer u = p.upload(Matrix.vector(9));
    int t = p.dataType;
    ok(JCusolver.cusolverGetProperty(libraryPropertyType.MAJOR_VERSION, size));
    Runnable removed =
        () -> ok(cusolverDnPotrf(handle, null, UPPER, 1, t, u, 1, t, work, WORKSPACE, info));
    if (size[0] < 12) {
      removed.run();
      p.assertHolds(Matrix.vector(3), u);
    } else {
      assertThrowsSaying(UnsupportedOperationException.class, removed::run, "cusolverDnXpotrf");
    }
  }

  private static cusolverDnParams parameters() {
    cusolverDnParams parameters = new cusolverDnParams();
    ok(cusolverDnCreateParams(parameters));
    return parameters;
  }
}
