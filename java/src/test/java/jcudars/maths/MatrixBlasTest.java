package jcudars.maths;

import static jcuda.jcublas.cublasComputeType.CUBLAS_COMPUTE_32F;
import static jcuda.jcublas.cublasComputeType.CUBLAS_COMPUTE_64F;
import static jcudars.maths.Blas.Flag.H;
import static jcudars.maths.Blas.Flag.LEFT;
import static jcudars.maths.Blas.Flag.N;
import static jcudars.maths.Blas.Flag.NON_UNIT;
import static jcudars.maths.Blas.Flag.UPPER;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcudars.maths.Blas.Real;
import jcudars.maths.Blas.Way;

/** BLAS on matrices, in both of JCublas's APIs, against plain Java. */
class MatrixBlasTest {
  private static final int SIZE = 5;

  private Blas blas;
  private Precision p;
  private Matrix alpha;
  private Matrix beta;
  private Matrix x;
  private Matrix y;
  private Pointer out;

  private void inEveryWay(Runnable test) {
    Blas.inEveryWay(
        each -> {
          blas = each;
          p = each.p();
          alpha = p.random(1, 1);
          beta = p.random(1, 1);
          x = p.random(SIZE, 1);
          y = p.random(SIZE, 1);
          test.run();
        });
  }

  private Pointer in(Matrix matrix) {
    return p.upload(matrix);
  }

  /** The one matrix of a call that is written to. */
  private Pointer output(Matrix matrix) {
    return out = in(matrix);
  }

  private void expect(Matrix expected, String name, Object... arguments) {
    blas.gives(expected, out, name, arguments);
  }

  private Matrix update(Matrix product, Matrix old) {
    return product.scaled(alpha).plus(old.scaled(beta));
  }

  /** The diagonal, the one above it and, with three rows, the one below it. */
  private static Matrix band(Matrix a, int rows) {
    return a.gather(
        rows, SIZE, (r, c) -> r + c - 1 < 0 || r + c - 1 >= SIZE ? -1 : r + c - 1 + c * SIZE);
  }

  private static Matrix tridiagonal(Matrix a) {
    return a.where((row, column) -> Math.abs(row - column) <= 1);
  }

  private static Matrix packed(Matrix a) {
    int[] upper = IntStream.range(0, a.size()).filter(i -> i % SIZE <= i / SIZE).toArray();
    return a.gather(upper.length, 1, (row, column) -> upper[row]);
  }

  @OnGpu
  void aMatrixTimesAVector() {
    inEveryWay(
        () -> {
          Matrix a = p.random(SIZE, SIZE);
          Matrix h = p.positive(SIZE);
          Matrix s = a.plus(a.transposed());
          Matrix sum = update(a.adjoint().times(x), y);
          expect(sum, "?gemv", H, SIZE, SIZE, alpha, in(a), SIZE, in(x), 1, beta, output(y), 1);
          sum = update(tridiagonal(a).times(x), y);
          Pointer bands = in(band(a, 3));
          expect(sum, "?gbmv", N, SIZE, SIZE, 1, 1, alpha, bands, 3, in(x), 1, beta, output(y), 1);
          sum = update(s.times(x), y);
          expect(sum, "?symv", UPPER, SIZE, alpha, in(s), SIZE, in(x), 1, beta, output(y), 1);
          sum = update(h.times(x), y);
          String name = p.pick("?symv", "?hemv");
          expect(sum, name, UPPER, SIZE, alpha, in(h), SIZE, in(x), 1, beta, output(y), 1);
          name = p.pick("?spmv", "?hpmv");
          expect(sum, name, UPPER, SIZE, alpha, in(packed(h)), in(x), 1, beta, output(y), 1);
          sum = update(tridiagonal(h).times(x), y);
          name = p.pick("?sbmv", "?hbmv");
          expect(sum, name, UPPER, SIZE, 1, alpha, in(band(h, 2)), 2, in(x), 1, beta, output(y), 1);
        });
  }

  @OnGpu
  void trianglesMultiplyAndSolve() {
    inEveryWay(
        () -> {
          Matrix t = p.regular(SIZE).upper();
          Matrix product = t.times(x);
          expect(product, "?trmv", UPPER, N, NON_UNIT, SIZE, in(t), SIZE, output(x), 1);
          expect(x, "?trsv", UPPER, N, NON_UNIT, SIZE, in(t), SIZE, output(product), 1);
          expect(product, "?tpmv", UPPER, N, NON_UNIT, SIZE, in(packed(t)), output(x), 1);
          expect(x, "?tpsv", UPPER, N, NON_UNIT, SIZE, in(packed(t)), output(product), 1);
          product = tridiagonal(t).times(x);
          expect(product, "?tbmv", UPPER, N, NON_UNIT, SIZE, 1, in(band(t, 2)), 2, output(x), 1);
          expect(x, "?tbsv", UPPER, N, NON_UNIT, SIZE, 1, in(band(t, 2)), 2, output(product), 1);
          expect(packed(t), "?trttp", UPPER, SIZE, in(t), SIZE, output(packed(t).scaled(0)));
          expect(t, "?tpttr", UPPER, SIZE, in(packed(t)), output(t.scaled(0)), SIZE);

          Matrix b = p.random(SIZE, 3);
          Matrix all = t.times(b);
          Object[] left = {LEFT, UPPER, N, NON_UNIT, SIZE, 3, alpha, in(t), SIZE};
          expect(b.scaled(alpha), "?trsm", followedBy(left, output(all), SIZE));
          Object[] inPlace = followedBy(left, output(b), SIZE);
          boolean hasThird = blas.way() != Way.FIRST_API;
          expect(all.scaled(alpha), "?trmm", hasThird ? followedBy(inPlace, out, SIZE) : inPlace);
        });
  }

  @OnGpu
  void updatesOfRankOneAndTwo() {
    inEveryWay(
        () -> {
          Matrix a = p.random(SIZE, SIZE);
          Matrix sum = a.plus(x.times(y.transposed()).scaled(alpha));
          expect(
              sum, p.pick("?ger", "?geru"), SIZE, SIZE, alpha, in(x), 1, in(y), 1, output(a), SIZE);
          Matrix outer = x.times(y.adjoint()).scaled(alpha);
          sum = a.plus(outer);
          expect(
              sum, p.pick("?ger", "?gerc"), SIZE, SIZE, alpha, in(x), 1, in(y), 1, output(a), SIZE);

          Matrix h = p.positive(SIZE).upper();
          sum = h.plus(x.times(x.transposed()).scaled(alpha)).upper();
          expect(sum, "?syr", UPPER, SIZE, alpha, in(x), 1, output(h), SIZE);
          Matrix plain = x.times(y.transposed()).scaled(alpha);
          sum = h.plus(plain).plus(plain.transposed()).upper();
          expect(sum, "?syr2", UPPER, SIZE, alpha, in(x), 1, in(y), 1, output(h), SIZE);
          Real two = new Real(Matrix.vector(2));
          sum = h.plus(x.times(x.adjoint()).scaled(2)).upper();
          expect(sum, p.pick("?syr", "?her"), UPPER, SIZE, two, in(x), 1, output(h), SIZE);
          expect(
              packed(sum), p.pick("?spr", "?hpr"), UPPER, SIZE, two, in(x), 1, output(packed(h)));
          sum = h.plus(outer).plus(outer.adjoint()).upper();
          Object[] both = {UPPER, SIZE, alpha, in(x), 1, in(y), 1};
          expect(sum, p.pick("?syr2", "?her2"), followedBy(both, output(h), SIZE));
          expect(packed(sum), p.pick("?spr2", "?hpr2"), followedBy(both, output(packed(h))));
        });
  }

  @OnGpu
  void productsAndSumsOfMatrices() {
    inEveryWay(
        () -> {
          Matrix a = p.random(4, SIZE);
          Matrix b = p.random(4, 3);
          Matrix c = p.random(SIZE, 3);
          Matrix sum = update(a.adjoint().times(b), c);
          Object[] factors = {H, N, SIZE, 3, 4, alpha, in(a), 4, in(b), 4, beta};
          expect(sum, "?gemm", followedBy(factors, output(c), SIZE));
          expect(sum, p.pick("?gemm", "?gemm3m"), followedBy(factors, output(c), SIZE));
          Matrix d = p.random(SIZE, 3);
          Object[] terms = {N, N, SIZE, 3, alpha, in(d), SIZE, beta, in(c), SIZE};
          expect(update(d, c), "?geam", followedBy(terms, output(c), SIZE));
          sum = x.asDiagonal().times(d);
          expect(sum, "?dgmm", LEFT, SIZE, 3, in(d), SIZE, in(x), 1, output(c), SIZE);
          for (boolean conjugate : new boolean[] {false, p.isComplex()}) {
            assertSymmetricProducts(conjugate, c, d);
          }
        });
  }

  private void assertSymmetricProducts(boolean conjugate, Matrix a, Matrix b) {
    String kind = conjugate ? "?he" : "?sy";
    UnaryOperator<Matrix> flip = conjugate ? Matrix::adjoint : Matrix::transposed;
    Function<Double, Object> factor =
        value -> conjugate ? new Real(Matrix.vector(value)) : Matrix.vector(value);
    Matrix half = p.random(SIZE, SIZE);
    Matrix s = half.plus(flip.apply(half));
    Object[] left = {LEFT, UPPER, SIZE, 3, alpha, in(s), SIZE, in(a), SIZE, beta};
    expect(update(s.times(a), b), kind + "mm", followedBy(left, output(b), SIZE));

    Matrix old = s.upper();
    Matrix sum = a.times(flip.apply(a)).scaled(2).plus(old.scaled(3)).upper();
    Object three = factor.apply(3.0);
    Pointer da = in(a);
    expect(
        sum, kind + "rk", UPPER, N, SIZE, 3, factor.apply(2.0), da, SIZE, three, output(old), SIZE);
    Object[] twice = {UPPER, N, SIZE, 3, Matrix.vector(2), da, SIZE, da, SIZE, three};
    expect(sum, kind + "rkx", followedBy(twice, output(old), SIZE));
    Matrix outer = a.times(flip.apply(b)).scaled(alpha);
    sum = outer.plus(flip.apply(outer)).plus(old.scaled(3)).upper();
    Object[] both = {UPPER, N, SIZE, 3, alpha, da, SIZE, in(b), SIZE, three};
    expect(sum, kind + "r2k", followedBy(both, output(old), SIZE));
  }

  /** A batch of two, side by side in memory. */
  @OnGpu
  void batchesThroughTablesAndStrides() {
    inEveryWay(
        () -> {
          Matrix a = p.regular(SIZE).upper();
          Matrix b = p.regular(SIZE).upper();
          Matrix pair = a.beside(b);
          Pointer first = in(pair);
          Pointer second = in(b.beside(a));
          int step = SIZE * SIZE;
          Matrix products = a.times(b).beside(b.times(a));
          Matrix sum = update(products, pair);
          Object[] start = {N, N, SIZE, SIZE, SIZE, alpha};
          Object[] tables = followedBy(start, table(first, step), SIZE, table(second, step), SIZE);
          expect(sum, "?gemmBatched", followedBy(tables, beta, table(output(pair), step), SIZE, 2));
          Object[] strided = followedBy(start, first, SIZE, step, second, SIZE, step, beta);
          expect(sum, "?gemmStridedBatched", followedBy(strided, output(pair), SIZE, step, 2));
          Object[] solve = {LEFT, UPPER, N, NON_UNIT, SIZE, SIZE, alpha, table(first, step), SIZE};
          Matrix solved = b.beside(a).scaled(alpha);
          expect(solved, "?trsmBatched", followedBy(solve, table(output(products), step), SIZE, 2));

          Matrix vectors = x.beside(y);
          Matrix images = update(a.times(x).beside(b.times(y)), vectors);
          Object[] each = {
            N, SIZE, SIZE, alpha, table(first, step), SIZE, table(in(vectors), SIZE)
          };
          expect(
              images,
              "?gemvBatched",
              followedBy(each, 1, beta, table(output(vectors), SIZE), 1, 2));
          Object[] apart = {N, SIZE, SIZE, alpha, first, SIZE, step, in(vectors), 1, SIZE, beta};
          expect(images, "?gemvStridedBatched", followedBy(apart, output(vectors), 1, SIZE, 2));

          int t = p.dataType;
          int compute = p.real() == Precision.S ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;
          Object[] one = followedBy(start, first, t, SIZE, second, t, SIZE, beta);
          expect(
              update(a.times(b), a),
              "GemmEx_new",
              followedBy(one, output(a), t, SIZE, compute, -1));
          Object[] listed =
              followedBy(start, table(first, step), t, SIZE, table(second, step), t, SIZE, beta);
          expect(
              sum,
              "GemmBatchedEx_new",
              followedBy(listed, table(output(pair), step), t, SIZE, 2, compute, -1));
          Object[] spaced = followedBy(start, first, t, SIZE, step, second, t, SIZE, step, beta);
          expect(
              sum,
              "GemmStridedBatchedEx_new",
              followedBy(spaced, output(pair), t, SIZE, step, 2, compute, -1));
          if (p.real() == Precision.S) {
            expect(update(a.times(b), a), "?gemmEx", followedBy(one, output(a), t, SIZE));
          }
        });
  }

  @OnGpu
  void batchesAreDecomposedAndSolved() {
    inEveryWay(
        () -> {
          if (blas.way() == Way.FIRST_API || blas.way() == Way.WIDE) {
            return;
          }
          Matrix a = p.regular(SIZE);
          Pointer lu = OnDevice.table(in(a));
          Pointer pivots = OnDevice.allocate(4 * SIZE);
          Pointer infos = OnDevice.upload(-1);
          int[] info = {-1};
          blas.call("?getrfBatched", SIZE, lu, SIZE, pivots, infos, 1);
          assertArrayEquals(new int[] {0}, OnDevice.ints(infos, 1));
          Pointer right = OnDevice.table(output(a.times(x)));
          expect(
              x, "?getrsBatched", N, SIZE, 1, lu, SIZE, pivots, right, SIZE, Pointer.to(info), 1);
          assertEquals(0, info[0]);
          blas.call(
              "?getriBatched", SIZE, lu, SIZE, pivots, OnDevice.table(output(a)), SIZE, infos, 1);
          Matrix inverse = p.read(out, SIZE, SIZE);
          p.assertClose(Matrix.identity(SIZE), inverse.times(a));
          Pointer again = OnDevice.table(in(a));
          expect(
              inverse,
              "?matinvBatched",
              SIZE,
              again,
              SIZE,
              OnDevice.table(output(a)),
              SIZE,
              infos,
              1);
          right = OnDevice.table(output(a.times(x)));
          expect(
              x,
              "?gelsBatched",
              N,
              SIZE,
              SIZE,
              1,
              again,
              SIZE,
              right,
              SIZE,
              Pointer.to(info),
              null,
              1);
          Pointer tau = OnDevice.table(p.zeroes(SIZE));
          blas.call(
              "?geqrfBatched",
              SIZE,
              SIZE,
              OnDevice.table(output(a)),
              SIZE,
              tau,
              Pointer.to(info),
              1);
          Matrix r = p.read(out, SIZE, SIZE).upper();
          p.assertClose(a.adjoint().times(a), r.adjoint().times(r));
        });
  }

  private Pointer table(Pointer first, int step) {
    return OnDevice.table(first, first.withByteOffset((long) step * p.bytes));
  }

  private static Object[] followedBy(Object[] start, Object... rest) {
    return Stream.concat(Stream.of(start), Stream.of(rest)).toArray();
  }
}
