package jcudars.maths;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcudars.maths.Blas.Real;
import jcudars.maths.Blas.Way;

/** BLAS on vectors, in both of JCublas's APIs, against plain Java. */
class VectorBlasTest {
  private static final int N = 7;

  @OnGpu
  void resultsComeBack() {
    Blas.inEveryWay(
        blas -> {
          Precision p = blas.p();
          Matrix x = p.random(N, 1);
          Matrix y = p.random(N, 1);
          Pointer dx = p.upload(x);
          Pointer dy = p.upload(y);
          List<Double> sizes =
              IntStream.range(0, N).mapToObj(i -> Math.abs(x.re[i]) + Math.abs(x.im[i])).toList();
          double sum = sizes.stream().mapToDouble(size -> size).sum();
          blas.yields(p.real(), Matrix.vector(x.norm()), blas.mixed(true) + "nrm2", N, dx, 1);
          blas.yields(p.real(), Matrix.vector(sum), blas.mixed(true) + "asum", N, dx, 1);
          blas.yields(p, x.transposed().times(y), p.pick("?dot", "?dotu"), N, dx, 1, dy, 1);
          blas.yields(p, x.adjoint().times(y), p.pick("?dot", "?dotc"), N, dx, 1, dy, 1);
          String index = "I" + p.name().toLowerCase(Locale.ROOT);
          assertEquals(
              sizes.indexOf(Collections.max(sizes)) + 1, blas.index(index + "amax", N, dx, 1));
          assertEquals(
              sizes.indexOf(Collections.min(sizes)) + 1, blas.index(index + "amin", N, dx, 1));
        });
  }

  @OnGpu
  void vectorsAreScaledAddedAndMoved() {
    Blas.inEveryWay(
        blas -> {
          Precision p = blas.p();
          Matrix x = p.random(N, 1);
          Matrix y = p.random(N, 1);
          Matrix alpha = p.random(1, 1);
          Pointer out = p.upload(x);
          blas.gives(x.scaled(alpha), out, "?scal", N, alpha, out, 1);
          out = p.upload(x);
          Real half = new Real(Matrix.vector(0.5));
          blas.gives(x.scaled(0.5), out, blas.mixed(false) + "scal", N, half, out, 1);
          out = p.upload(y);
          blas.gives(x.scaled(alpha).plus(y), out, "?axpy", N, alpha, p.upload(x), 1, out, 1);
          blas.gives(y, out, "?copy", N, p.upload(y), 1, out, 1);
          blas.gives(x, out, "?swap", N, p.upload(x), 1, out, 1);
          Matrix turned = x.scaled(0.5).plus(y.scaled(alpha));
          blas.gives(turned, out, "?rot", N, out, 1, p.upload(y), 1, half, alpha);
          out = p.upload(x);
          String realTurn = blas.mixed(false) + "rot";
          blas.gives(x.plus(y).scaled(0.5), out, realTurn, N, out, 1, p.upload(y), 1, half, half);
        });
  }

  @OnGpu
  void rotationsAreMadeInPlace() {
    Blas.inEveryWay(
        blas -> {
          Precision p = blas.p();
          boolean isFirst = blas.way() == Way.FIRST_API;
          Pointer a = blas.scalars(p, Matrix.vector(3));
          Matrix four = Matrix.vector(4);
          Object b = isFirst && p.isComplex() ? four : blas.scalars(p, four);
          Pointer c = blas.scalars(p.real(), new Matrix(1, 1));
          Pointer s = blas.scalars(p, new Matrix(1, 1));
          if (blas.call("?rotg", a, b, c, s).isPresent()) {
            p.assertHolds(Matrix.vector(5), a);
            p.real().assertHolds(Matrix.vector(0.6), c);
            p.assertHolds(Matrix.vector(0.8), s);
          }
          if (!p.isComplex()) {
            Function<Matrix, Object> held = isFirst ? p::array : each -> blas.scalars(p, each);
            assertModifiedRotation(blas, held);
          }
        });
  }

  private static void assertModifiedRotation(Blas blas, Function<Matrix, Object> held) {
    Precision p = blas.p();
    Matrix one = Matrix.vector(1);
    Object made = held.apply(new Matrix(5, 1));
    Pointer pointer = made instanceof Pointer it ? it : Precision.pointerTo(made);
    Matrix expected = Matrix.vector(0, 0, -0.5, 0.5, 0);
    Object x1 = held.apply(Matrix.vector(2));
    blas.gives(expected, pointer, "?rotmg", held.apply(one), held.apply(one), x1, one, made);
    Matrix x = p.random(N, 1);
    Matrix y = p.random(N, 1);
    Pointer out = p.upload(x);
    Object given = held.apply(Matrix.vector(-1, 2, 3, 4, 5));
    blas.gives(x.scaled(2).plus(y.scaled(4)), out, "?rotm", N, out, 1, p.upload(y), 1, given);
  }

  @OnGpu
  void theTypesMayBeArguments() {
    Blas.inEveryWay(
        blas -> {
          if (blas.way() == Way.FIRST_API) {
            return;
          }
          Precision p = blas.p();
          int t = p.dataType;
          int real = p.real().dataType;
          Matrix x = p.random(N, 1);
          Matrix y = p.random(N, 1);
          Matrix alpha = p.random(1, 1);
          Pointer dx = p.upload(x);
          Pointer out = p.upload(y);
          Pointer result = blas.scalars(p, new Matrix(1, 1));
          blas.gives(
              x.transposed().times(y), result, "DotEx", N, dx, t, 1, out, t, 1, result, t, t);
          blas.gives(x.adjoint().times(y), result, "DotcEx", N, dx, t, 1, out, t, 1, result, t, t);
          result = blas.scalars(p, new Matrix(1, 1));
          blas.gives(Matrix.vector(x.norm()), result, "Nrm2Ex", N, dx, t, 1, result, real, real);
          blas.gives(x.scaled(alpha).plus(y), out, "AxpyEx", N, alpha, t, dx, t, 1, out, t, 1, t);
          blas.gives(x, out, "CopyEx", N, dx, t, 1, out, t, 1);
          blas.gives(x.scaled(alpha), out, "ScalEx", N, alpha, t, out, t, 1, t);
          blas.gives(x, out, "SwapEx", N, p.upload(x), t, 1, out, t, 1);
          Real c = new Real(Matrix.vector(0.5));
          Matrix turned = x.scaled(0.5).plus(y.scaled(alpha));
          blas.gives(turned, out, "RotEx", N, out, t, 1, p.upload(y), t, 1, c, alpha, t, t);
          Pointer peak = p.upload(Matrix.vector(1, -5, 0.5));
          assertEquals(2, blas.index("IamaxEx", 3, peak, t, 1));
          assertEquals(3, blas.index("IaminEx", 3, peak, t, 1));
        });
  }
}
