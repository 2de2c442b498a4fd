package jcudars.maths;

import static jcuda.jcublas.cublasFillMode.CUBLAS_FILL_MODE_LOWER;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcusolver.JCusolverMg.cusolverMgCreate;
import static jcuda.jcusolver.JCusolverMg.cusolverMgCreateDeviceGrid;
import static jcuda.jcusolver.JCusolverMg.cusolverMgCreateMatrixDesc;
import static jcuda.jcusolver.JCusolverMg.cusolverMgDestroy;
import static jcuda.jcusolver.JCusolverMg.cusolverMgDestroyGrid;
import static jcuda.jcusolver.JCusolverMg.cusolverMgDestroyMatrixDesc;
import static jcuda.jcusolver.JCusolverMg.cusolverMgDeviceSelect;
import static jcuda.jcusolver.JCusolverRf.cusolverRfAccessBundledFactorsDevice;
import static jcuda.jcusolver.JCusolverRf.cusolverRfAnalyze;
import static jcuda.jcusolver.JCusolverRf.cusolverRfCreate;
import static jcuda.jcusolver.JCusolverRf.cusolverRfDestroy;
import static jcuda.jcusolver.JCusolverRf.cusolverRfGetNumericProperties;
import static jcuda.jcusolver.JCusolverRf.cusolverRfRefactor;
import static jcuda.jcusolver.JCusolverRf.cusolverRfResetValues;
import static jcuda.jcusolver.JCusolverRf.cusolverRfSetNumericProperties;
import static jcuda.jcusolver.JCusolverRf.cusolverRfSolve;
import static jcuda.jcusolver.JCusolverSp.cusolverSpCreate;
import static jcuda.jcusolver.JCusolverSp.cusolverSpCreateCsrqrInfo;
import static jcuda.jcusolver.JCusolverSp.cusolverSpDestroy;
import static jcuda.jcusolver.JCusolverSp.cusolverSpDestroyCsrqrInfo;
import static jcuda.jcusolver.cusolverEigMode.CUSOLVER_EIG_MODE_VECTOR;
import static jcuda.jcusolver.cusolverMgGridMapping.CUDALIBMG_GRID_MAPPING_COL_MAJOR;
import static jcudars.harness.Statuses.ok;
import static jcudars.maths.ByName.several;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.jcusolver.JCusolverMg;
import jcuda.jcusolver.JCusolverRf;
import jcuda.jcusolver.JCusolverSp;
import jcuda.jcusolver.csrqrInfo;
import jcuda.jcusolver.cudaLibMgGrid;
import jcuda.jcusolver.cudaLibMgMatrixDesc;
import jcuda.jcusolver.cusolverMgHandle;
import jcuda.jcusolver.cusolverRfHandle;
import jcuda.jcusolver.cusolverSpHandle;

/** cuSOLVER's Sp, Rf and Mg, whose arrays are largely the host's. */
class SparseSolverTest {
  private static final int N = 6;

  private cusolverSpHandle handle;

  private void call(String name, Object... arguments) {
    Object[] all = Stream.concat(Stream.of(handle), Stream.of(arguments)).toArray();
    ByName.call(JCusolverSp.class, "cusolverSp" + name, all);
  }

  private void inEveryPrecision(Consumer<Precision> test) {
    handle = new cusolverSpHandle();
    ok(cusolverSpCreate(handle));
    assertAll(Precision.ALL.stream().map(p -> () -> test.accept(p)));
    ok(cusolverSpDestroy(handle));
  }

  @OnGpu
  void systemsAreSolvedOnTheHostAndOnTheDevice() {
    inEveryPrecision(
        p -> {
          Matrix a = Csr.banded(p, N);
          Matrix x = p.random(N, 1);
          Csr csr = Csr.of(p, a);
          Object[] shape = {N, csr.count(), Csr.general()};
          int[] singular = {7};
          for (String method : List.of("luHost", "qrHost", "cholHost", "qr", "chol")) {
            boolean onHost = method.endsWith("Host");
            Function<Matrix, Pointer> put = onHost ? p::onHost : p::upload;
            Pointer solution = put.apply(new Matrix(N, 1));
            Object[] arrays = onHost ? csr.javaArrays() : csr.arrays();
            call(
                p + "csrlsv" + method,
                shape,
                arrays,
                put.apply(a.times(x)),
                0,
                0,
                solution,
                singular);
            p.assertHolds(x, solution);
            assertEquals(-1, singular[0]);
          }
          Pointer least = p.onHost(new Matrix(N, 1));
          int[] rank = {0};
          Object[] results = {
            Pointer.to(rank), least, Pointer.to(new int[N]), p.real().onHost(new Matrix(1, 1))
          };
          call(
              p + "csrlsqvqrHost",
              N,
              shape,
              csr.javaArrays(),
              p.onHost(a.times(x)),
              1e-6f,
              results);
          assertEquals(N, rank[0]);
          p.assertHolds(x, least);

          csrqrInfo info = new csrqrInfo();
          ok(cusolverSpCreateCsrqrInfo(info));
          call("XcsrqrAnalysisBatched", N, shape, csr.pattern(), info);
          long[] bytes = {0};
          call(p + "csrqrBufferInfoBatched", N, shape, csr.arrays(), 1, info, new long[1], bytes);
          Pointer solution = p.zeroes(N);
          call(
              p + "csrqrsvBatched",
              N,
              shape,
              csr.arrays(),
              p.upload(a.times(x)),
              solution,
              1,
              info,
              OnDevice.allocate(bytes[0]));
          p.assertHolds(x, solution);
          ok(cusolverSpDestroyCsrqrInfo(info));
        });
  }

  @OnGpu
  void anEigenvalueIsFoundNearAGuess() {
    inEveryPrecision(
        p -> {
          Csr csr = Csr.of(p, Matrix.vector(1, 3, 5, 7, 9, 11).asDiagonal());
          for (boolean onHost : new boolean[] {true, false}) {
            Function<Matrix, Pointer> put = onHost ? p::onHost : p::upload;
            Pointer value = put.apply(new Matrix(1, 1));
            Object[] start = {
              p.byValue(Matrix.vector(5.1)), put.apply(p.random(N, 1)), 100, 1e-12f
            };
            Object[] arrays = onHost ? csr.javaArrays() : csr.arrays();
            String name = p + "csreigvsi" + (onHost ? "Host" : "");
            call(name, N, N, Csr.general(), arrays, start, value, put.apply(new Matrix(N, 1)));
            p.assertHolds(Matrix.vector(5), value);
          }
        });
  }

  @OnGpu
  void orderingsPermuteJavaArrays() {
    inEveryPrecision(
        p -> {
          Csr csr = Csr.of(p, Csr.banded(p, N));
          Object[] shape = {N, csr.count(), Csr.general()};
          Pointer starts = Pointer.to(csr.starts());
          Pointer columns = Pointer.to(csr.columns());
          int[] symmetric = {0};
          call(
              "XcsrissymHost",
              shape,
              starts,
              starts.withByteOffset(4),
              columns,
              Pointer.to(symmetric));
          assertEquals(1, symmetric[0]);
          for (String method : List.of("symrcm", "symmdq", "symamd", "metisnd")) {
            int[] order = new int[N];
            Object[] options = new Object[method.equals("metisnd") ? 1 : 0];
            call("Xcsr" + method + "Host", shape, starts, columns, options, Pointer.to(order));
            assertArrayEquals(
                IntStream.range(0, N).toArray(), IntStream.of(order).sorted().toArray());
          }
          Pointer reversed = Pointer.to(IntStream.range(0, N).map(i -> N - 1 - i).toArray());
          int[] map = IntStream.range(0, csr.count()).toArray();
          long[] bytes = {0};
          Object[] matrix = several(starts, columns, reversed, reversed);
          call("Xcsrperm_bufferSizeHost", N, shape, matrix, bytes);
          call(
              "XcsrpermHost",
              N,
              shape,
              matrix,
              Pointer.to(map),
              Pointer.to(new byte[(int) bytes[0]]));
          assertArrayEquals(
              IntStream.range(0, map.length).map(i -> map.length - 1 - i).toArray(), map);
        });
  }

  @OnGpu
  void newValuesAreFactorisedAgain() {
    Precision p = Precision.D;
    Matrix a = Csr.banded(p, N);
    Csr whole = Csr.of(p, a);
    Pointer order = Pointer.to(IntStream.range(0, N).toArray());
    Pointer deviceOrder = OnDevice.upload(IntStream.range(0, N).toArray());
    cusolverRfHandle solver = new cusolverRfHandle();
    ok(cusolverRfCreate(solver));
    ok(cusolverRfSetNumericProperties(solver, 1e-9, 1e-3));
    double[] zero = {0};
    double[] boost = {0};
    ok(cusolverRfGetNumericProperties(solver, zero, boost));
    assertArrayEquals(new double[] {1e-9, 1e-3}, new double[] {zero[0], boost[0]});
    Function<Matrix, Object[]> given =
        part -> {
          Csr csr = Csr.of(p, part);
          Object[] arrays = csr.javaArrays();
          return several(csr.count(), arrays[1], arrays[2], arrays[0]);
        };
    // Only the factors' patterns matter.
    Object[] lower = given.apply(a.unitLower());
    ByName.call(
        JCusolverRf.class,
        "cusolverRfSetupHost",
        N,
        given.apply(a),
        lower,
        given.apply(a.upper()),
        order,
        order,
        solver);
    ok(cusolverRfAnalyze(solver));
    Pointer[] arrays = whole.onDevice();
    ok(
        cusolverRfResetValues(
            N, whole.count(), arrays[1], arrays[2], arrays[0], deviceOrder, deviceOrder, solver));
    ok(cusolverRfRefactor(solver));
    Matrix x = p.random(N, 1);
    Pointer b = p.upload(a.times(x));
    ok(cusolverRfSolve(solver, deviceOrder, deviceOrder, 1, p.zeroes(N), N, b, N));
    p.assertHolds(x, b);
    int[] count = {0};
    Pointer starts = new Pointer();
    ok(
        cusolverRfAccessBundledFactorsDevice(
            solver, Pointer.to(count), starts, new Pointer(), new Pointer()));
    assertEquals(whole.count(), count[0]);
    assertArrayEquals(whole.starts(), OnDevice.ints(starts, N + 1));
    ok(cusolverRfDestroy(solver));
  }

  @OnGpu
  void aGridOfOneDeviceSolvesAndFindsEigenvalues() {
    Precision p = Precision.D;
    int t = p.dataType;
    int block = 32;
    cusolverMgHandle solver = new cusolverMgHandle();
    cudaLibMgGrid grid = new cudaLibMgGrid();
    cudaLibMgMatrixDesc square = new cudaLibMgMatrixDesc();
    cudaLibMgMatrixDesc column = new cudaLibMgMatrixDesc();
    ok(cusolverMgCreate(solver));
    ok(cusolverMgDeviceSelect(solver, 1, new int[] {0}));
    ok(cusolverMgCreateDeviceGrid(grid, 1, 1, new int[] {0}, CUDALIBMG_GRID_MAPPING_COL_MAJOR));
    ok(cusolverMgCreateMatrixDesc(square, N, N, N, block, t, grid));
    ok(cusolverMgCreateMatrixDesc(column, N, 1, N, block, t, grid));
    Function<Matrix, Pointer[]> spread =
        m -> new Pointer[] {p.upload(m.beside(new Matrix(N, block)))};
    int[] size = {0};
    int[] info = {-1};
    BiConsumer<String, Object[]> run =
        (name, arguments) -> {
          ByName.call(
              JCusolverMg.class, "cusolverMg" + name + "_bufferSize", solver, arguments, t, size);
          Pointer[] work = {p.zeroes(size[0])};
          ByName.call(
              JCusolverMg.class,
              "cusolverMg" + name,
              solver,
              arguments,
              t,
              work,
              size[0],
              Pointer.to(info));
          assertEquals(0, info[0], name);
        };
    Matrix a = p.positive(N);
    Matrix x = p.random(N, 1);
    Pointer[] lu = spread.apply(a);
    Pointer[] b = spread.apply(a.times(x));
    int[][] pivots = {new int[block]};
    run.accept("Getrf", several(N, N, lu, 1, 1, square, pivots));
    run.accept("Getrs", several(CUBLAS_OP_N, N, 1, lu, 1, 1, square, pivots, b, 1, 1, column));
    p.assertHolds(x, b[0]);
    int lower = CUBLAS_FILL_MODE_LOWER;
    Pointer[] factor = spread.apply(a);
    b = spread.apply(a.times(x));
    run.accept("Potrf", several(lower, N, factor, 1, 1, square));
    run.accept("Potrs", several(lower, N, 1, factor, 1, 1, square, b, 1, 1, column));
    p.assertHolds(x, b[0]);
    Pointer[] vectors = spread.apply(a);
    double[] values = new double[N];
    run.accept(
        "Syevd",
        several(CUSOLVER_EIG_MODE_VECTOR, lower, N, vectors, 1, 1, square, Pointer.to(values), t));
    Matrix v = p.read(vectors[0], N, N);
    p.assertClose(a.times(v), v.times(Matrix.vector(values).asDiagonal()));
    ok(cusolverMgDestroyMatrixDesc(column));
    ok(cusolverMgDestroyMatrixDesc(square));
    ok(cusolverMgDestroyGrid(grid));
    ok(cusolverMgDestroy(solver));
  }
}
