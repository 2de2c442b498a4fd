package jcuda.rs.maths;

import jcuda.rs.Type;

/** Products of matrices. */
final class Products {
  private Products() {}

  static Tensor matmul(Scope scope, Tensor a, Tensor b) {
    if (a.rank() == 0 || b.rank() == 0) {
      throw mismatch(a, b, "a number is no matrix");
    }
    Tensor left = a.rank() == 1 ? a.newAxis(0) : a;
    Tensor right = b.rank() == 1 ? b.newAxis(1) : b;
    if (left.size(-1) != right.size(-2)) {
      throw mismatch(
          a,
          b,
          "the first has " + left.size(-1) + " columns, the second " + right.size(-2) + " rows");
    }
    long[] batch =
        Shapes.broadcast(Shapes.endingIn(left.shape, 2), Shapes.endingIn(right.shape, 2));
    if (batch == null) {
      throw mismatch(a, b, "their batches cannot be broadcast together");
    }
    Tensor product = bySums(scope, left, right);
    product = a.rank() == 1 ? product.select(-2, 0) : product;
    return b.rank() == 1 ? product.select(-1, 0) : product;
  }

  private static Tensor bySums(Scope scope, Tensor left, Tensor right) {
    Type type = Types.common(left.type, right.type);
    Formula terms =
        Formula.of(
            Types.isHalf(type) ? "f32(a) * b" : "a * b", left.newAxis(-1), right.newAxis(-3));
    return Maps.contiguous(scope, Reduction.SUM.of(scope, terms, -2), type);
  }

  private static IllegalArgumentException mismatch(Tensor a, Tensor b, String reason) {
    return new IllegalArgumentException(
        "matmul cannot multiply " + a.label() + " by " + b.label() + ": " + reason);
  }
}
