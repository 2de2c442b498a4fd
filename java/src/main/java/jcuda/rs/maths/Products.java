package jcuda.rs.maths;

import java.util.Arrays;
import jcuda.rs.Type;

/** Products of matrices: by cuBLASLt where it has a kernel, and else as sums of a formula. */
final class Products {
  /** Up to here our own kernel is done sooner than a call of the library. */
  private static final int FEW_TERMS = 8192;

  private Products() {}

  static Tensor matmul(Scope scope, Tensor a, Tensor b, boolean allowsTf32) {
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
    long[] batch = batchOf(left, right);
    if (batch == null) {
      throw mismatch(a, b, "their batches cannot be broadcast together");
    }
    Type type = Types.common(a.type, b.type);
    double terms = (double) Shapes.lengthOf(batch) * left.size(-2) * left.size(-1) * right.size(-1);
    Tensor product =
        terms <= FEW_TERMS
            ? null
            : byLibrary(scope, type, left, right, null, Activation.NONE, allowsTf32);
    product = product != null ? product : Maps.contiguous(scope, bySums(scope, left, right), type);
    product = a.rank() == 1 ? product.select(-2, 0) : product;
    return b.rank() == 1 ? product.select(-1, 0) : product;
  }

  static Tensor matmul(Scope scope, Tensor a, Tensor b) {
    return matmul(scope, a, b, false);
  }

  private static IllegalArgumentException mismatch(Tensor a, Tensor b, String reason) {
    return new IllegalArgumentException(
        "matmul cannot multiply " + a.label() + " by " + b.label() + ": " + reason);
  }

  private static long[] batchOf(Tensor left, Tensor right) {
    return Shapes.broadcast(Shapes.endingIn(left.shape, 2), Shapes.endingIn(right.shape, 2));
  }

  static Tensor linear(
      Scope scope, Tensor input, Tensor weights, Tensor bias, Activation activation) {
    if (weights.rank() != 2 || input.rank() == 0 || input.size(-1) != weights.size(1)) {
      throw new IllegalArgumentException(
          "linear needs weights with a column for each input of "
              + input.label()
              + ", not "
              + weights.label());
    }
    if (bias != null && !Arrays.equals(bias.shape, new long[] {weights.size(0)})) {
      throw new IllegalArgumentException(
          "linear needs a bias for each row of the weights "
              + weights.label()
              + ", not "
              + bias.label());
    }
    Type type =
        Types.common(Types.common(input.type, weights.type), bias == null ? Type.BOOL : bias.type);
    if (Types.isComplex(type) && activation != Activation.NONE) {
      throw new IllegalArgumentException("linear cannot apply " + activation + " to " + type);
    }
    Tensor rows = input.rank() == 1 ? input.newAxis(0) : input;
    boolean isFusable = Types.widened(type) == Type.F32;
    Tensor result =
        isFusable ? byLibrary(scope, type, rows, weights.t(), bias, activation, false) : null;
    if (result == null) {
      Type working = Types.widened(type);
      Tensor sums = matmul(scope, as(scope, rows, working), as(scope, weights, working).t());
      if (bias != null) {
        Maps.store(scope, Formula.of("a + b", sums, bias), sums);
      }
      Formula activated = activation.of(sums);
      result = Maps.contiguous(scope, activated, Types.isInexact(type) ? type : activated.type);
    }
    return input.rank() == 1 ? result.select(0, 0) : result;
  }

  private static Tensor as(Scope scope, Tensor tensor, Type type) {
    return tensor.type == type ? tensor : Maps.copyOf(scope, tensor, type);
  }

  private static Tensor bySums(Scope scope, Tensor left, Tensor right) {
    String term = Types.isHalf(Types.common(left.type, right.type)) ? "f32(a) * b" : "a * b";
    return Reduction.SUM.of(scope, Formula.of(term, left.newAxis(-1), right.newAxis(-3)), -2);
  }

  /** Returns null if the library cannot do it. */
  private static Tensor byLibrary(
      Scope scope,
      Type type,
      Tensor left,
      Tensor right,
      Tensor bias,
      Activation activation,
      boolean allowsTf32) {
    if (!Types.isInexact(type) || left.length == 0 || right.length == 0) {
      return null;
    }
    long[] batch = batchOf(left, right);
    long rows = left.size(-2);
    long columns = right.size(-1);
    Tensor result = scope.allocate(type, Shapes.endingIn(batch, 0, rows, columns));
    Tensor first = as(scope, left, type);
    long count = Shapes.lengthOf(batch);
    // With one matrix on the right, the rows of all the left ones are one tall matrix.
    Tensor tall =
        count > 1 && right.length == right.size(-2) * columns
            ? first.reshapedOrNull(-1, first.size(-1))
            : null;
    long[] shared = tall == null ? batch : Shapes.SCALAR;
    Tensor second = as(scope, right, type);
    second = tall == null ? second : second.reshape(right.size(-2), columns);
    Tensor ownBias = bias == null ? null : Maps.contiguous(scope, bias, type);
    Gemm gemm =
        new Gemm(
            stacked(scope, tall == null ? first : tall, shared),
            stacked(scope, second, shared),
            ownBias != null && ownBias.alignment() < Walk.PACK_BYTES
                ? Maps.copyOf(scope, bias, type)
                : ownBias,
            activation,
            allowsTf32);
    if (count <= Integer.MAX_VALUE && gemm.run(scope, result)) {
      return result;
    }
    result.close();
    return null;
  }

  /** Returns the matrices along one first axis, in a layout that the library takes. */
  private static Tensor stacked(Scope scope, Tensor matrices, long[] batch) {
    long rows = matrices.size(-2);
    long columns = matrices.size(-1);
    long[] whole = Shapes.endingIn(batch, 0, rows, columns);
    Tensor each = Gemm.takes(matrices) ? matrices : Maps.copyOf(scope, matrices, matrices.type);
    Tensor stack = each.broadcastTo(whole).reshapedOrNull(-1, rows, columns);
    boolean isReady = stack != null && stack.origin() == 0 && Gemm.takes(stack);
    return isReady
        ? stack
        : Maps.copyOf(scope, each.broadcastTo(whole), each.type).reshape(-1, rows, columns);
  }
}
