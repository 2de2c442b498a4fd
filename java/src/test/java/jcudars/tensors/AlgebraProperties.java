package jcudars.tensors;

import static jcuda.rs.Type.BF16;
import static jcuda.rs.Type.C128;
import static jcuda.rs.Type.C64;
import static jcuda.rs.Type.F16;
import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.F64;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.rs.Graph;
import jcuda.rs.Type;
import jcuda.rs.maths.Activation;
import jcuda.rs.maths.Eigen;
import jcuda.rs.maths.Qr;
import jcuda.rs.maths.Svd;
import jcuda.rs.maths.Tensor;

/** What cuBLASLt, cuSOLVER and cuFFT compute. NumPyTest has more of it. */
final class AlgebraProperties {
  private static final List<Type> SOLVABLE = List.of(F32, F64, C64, C128);

  private AlgebraProperties() {}

  /** Of tensors with three axes. */
  static Host product(Type type, Host a, Host b) {
    long[] shape = {Math.max(a.shape()[0], b.shape()[0]), a.shape()[1], b.shape()[2]};
    return Host.of(
        type,
        shape,
        at ->
            IntStream.range(0, (int) a.shape()[2])
                .mapToDouble(k -> a.at(at[0], at[1], k) * b.at(at[0], k, at[2]))
                .sum());
  }

  @Property(20)
  static void productsTakeAnyLayout(Trial t) {
    Type type = t.inTurn(List.of(F32, F16, F64, BF16, Type.I32));
    List<Integer> sizes = List.of(1, 8, 33, 64, 130);
    int inner = t.any(sizes);
    Host a = t.small(type, t.any(List.of(1, 3)), t.any(sizes), inner);
    Host b = t.small(type, t.any(List.of(1, 3)), inner, t.any(sizes));
    product(type, a, b).assertIs(t.o.matmul(t.upload(a), t.upload(b)));
  }

  @Property
  static void floatsKeepTheirBitsUnlessAsked(Trial t) {
    Tensor fine = t.o.full(F32, 1 + 0x1p-20, 256, 256);
    Tensor identity = t.o.identity(F32, 256);
    assertEquals(1 + 0x1p-20, t.o.matmul(fine, identity).toFloats()[0]);
    assertEquals(1, t.o.matmulTf32(fine, identity).toFloats()[0], 0x1p-20);
    Tensor ones = t.o.ones(F16, 8, 40_000);
    assertEquals(40_000, t.o.matmul(ones, ones.t()).toFloats()[0]);
  }

  @Property(12)
  static void layersAddTheirBiasAndActivate(Trial t) {
    Type type = t.inTurn(List.of(F32, BF16, F16, F64));
    Activation activation = t.inTurn(List.of(Activation.values()));
    int outputs = t.any(List.of(1, 7, 64));
    Host input = t.small(type, 2, t.any(List.of(1, 32)), 24);
    Host weights = t.small(type, outputs, 24);
    Host bias = t.random.nextInt(4) == 0 ? null : t.small(type, outputs);
    Host sums =
        product(
            F64, input, Host.of(type, new long[] {1, 24, outputs}, at -> weights.at(at[2], at[1])));
    Host.of(
            type,
            sums.shape(),
            at -> {
              double x = sums.at(at) + (bias == null ? 0 : bias.at(at));
              double gelu =
                  x / 2 * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x)));
              return activation == Activation.NONE
                  ? x
                  : activation == Activation.RELU ? Math.max(0, x) : gelu;
            })
        .assertNear(
            t.o.linear(
                t.upload(input),
                t.upload(weights),
                bias == null ? null : t.upload(bias),
                activation),
            Trial.tolerance(type));
  }

  private static Tensor normal(Trial t, Type type, long... shape) {
    Tensor parts =
        t.plain(Host.of(F64, new long[] {2, Host.lengthOf(shape)}, at -> t.random.nextGaussian()));
    return t.o
        .cast(t.o.map("complex(a, b)", parts.select(0, 0), parts.select(0, 1)), type)
        .reshape(shape);
  }

  private static void assertNear(Tensor expected, Tensor actual) {
    Host.of(expected).assertNear(actual, 50 * Trial.tolerance(expected.type()));
  }

  private static Tensor adjoint(Trial t, Tensor matrices) {
    return t.o.map("conj(a)", matrices.t());
  }

  @Property(8)
  static void factorsMultiplyBack(Trial t) {
    Type type = t.inTurn(SOLVABLE);
    long[] shape =
        t.inTurn(List.of(new long[] {2, 9, 5}, new long[] {1, 4, 7}, new long[] {2, 90, 70}));
    Tensor a = normal(t, type, shape);
    Tensor identity = t.o.copyOf(t.o.identity(type, Math.min(shape[1], shape[2])).newAxis(0));
    Qr qr = t.o.qr(a);
    assertNear(a, t.o.matmul(qr.q(), t.o.upperTriangle(qr.r())));
    assertNear(identity, t.o.matmul(adjoint(t, qr.q()), qr.q()).slice(0, 0, 1));
    Svd svd = t.o.svd(a);
    assertNear(a, t.o.matmul(t.o.map("a * b", svd.u(), svd.s().newAxis(1)), svd.vt()));
    assertNear(identity, t.o.matmul(adjoint(t, svd.u()), svd.u()).slice(0, 0, 1));
    assertNear(svd.s(), t.o.singularValues(a));
  }

  @Property(4)
  static void definiteMatricesAreSolvedAndDecomposed(Trial t) {
    Type type = t.inTurn(SOLVABLE);
    Tensor root = normal(t, type, 2, 12, 40);
    Tensor a = t.o.matmul(root, adjoint(t, root));
    Tensor lower = t.o.cholesky(t.o.lowerTriangle(a));
    assertNear(a, t.o.matmul(lower, adjoint(t, lower)));
    Eigen eigen = t.o.symmetricEigen(t.o.lowerTriangle(a));
    assertNear(
        t.o.matmul(a, eigen.vectors()),
        t.o.map("a * b", eigen.vectors(), eigen.values().newAxis(1)));
    Tensor b = normal(t, type, 2, 12, 3);
    assertNear(b, t.o.matmul(a, t.o.solve(a, b)));
  }

  @Property
  static void matricesThatCannotBeFactorisedAreNamed(Trial t) {
    Tensor second = t.o.upload(new double[] {1, 0, 0, 1, 1, 2, 2, 4}, 2, 2, 2);
    Class<ArithmeticException> refusal = ArithmeticException.class;
    assertThrowsSaying(refusal, () -> t.o.inverse(second), "matrix 1 of F64[2, 2, 2] is singular");
    assertThrowsSaying(refusal, () -> t.o.cholesky(second.select(0, 1)), "not positive definite");
    assertThrowsSaying(refusal, () -> t.o.svd(t.o.full(F64, Double.NaN, 3, 3)), "has a NaN");
    double[] values = t.o.svd(t.o.ones(F64, 100, 80)).s().toDoubles();
    assertEquals(Math.sqrt(8000), values[0], 1e-11);
    assertTrue(values[1] < 1e-12, () -> Arrays.toString(values));
  }

  @Property(4)
  static void transformsAreTheSumsOfTheirDefinition(Trial t) {
    int length = t.inTurn(List.of(16, 15, 1, 97));
    Type type = t.inTurn(List.of(F32, F64));
    Host signal = t.small(type, 3, length);
    Host spectrum =
        Host.of(
            type,
            new long[] {3, length / 2 + 1, 2},
            at ->
                IntStream.range(0, length)
                    .mapToDouble(
                        i ->
                            signal.at(at[0], i)
                                * Math.cos(Math.PI * (2.0 * i * at[1] / length + at[2] / 2.0)))
                    .sum());
    Tensor found = t.o.rfft(t.upload(signal));
    spectrum.assertNear(found, 10 * Trial.tolerance(type));
    signal.assertNear(t.o.irfft(found, length), Trial.tolerance(type));
    spectrum.assertNear(found, 10 * Trial.tolerance(type));
  }

  @Property
  static void graphsOutliveTheCacheOfPlans(Trial t) {
    Tensor x = t.o.upload(new float[] {1, 2, 3, 4, 5, 6}, 2, 3);
    Tensor twice = t.o.upload(new float[] {2, 0, 0, 0, 2, 0, 0, 0, 2}, 3, 3);
    try (Graph step =
        t.o.capture(
            c ->
                c.copy(
                    c.linear(c.irfft2(c.rfft2(x), 3), twice, twice.select(0, 0), Activation.RELU),
                    x))) {
      for (int rows = 1; rows < 40; rows++) {
        t.o.fft(t.o.zeros(C64, rows, 8));
      }
      step.run(t.o.stream());
      step.run(t.o.stream());
      assertArrayEquals(new float[] {10, 8, 12, 22, 20, 24}, x.toFloats(), 1e-4f);
    }
  }
}
