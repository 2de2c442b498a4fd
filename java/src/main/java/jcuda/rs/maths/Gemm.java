package jcuda.rs.maths;

import java.util.Arrays;
import jcuda.rs.Access;
import jcuda.rs.Type;

/**
 * One batched product for cuBLASLt. That counts in columns, so it is asked for the transpose: the
 * right matrices times the left ones.
 */
final class Gemm {
  /** A stack of matrices, as the library sees it. */
  static final class Layout {
    final boolean isTransposed;
    final long rows;
    final long columns;
    final long leading;
    final long batchStride;
    final int alignment;

    Layout(Tensor stack) {
      isTransposed = !liesInLines(stack, -1, -2);
      rows = stack.size(isTransposed ? -2 : -1);
      columns = stack.size(isTransposed ? -1 : -2);
      leading = columns == 1 ? rows : stack.strides[isTransposed ? 2 : 1];
      batchStride = stack.shape[0] == 1 ? 0 : stack.strides[0];
      alignment = (int) Long.lowestOneBit(stack.alignment() | batchStride * stack.type.bytes());
    }
  }

  final Type type;
  final long count;
  final Layout first;
  final Layout second;
  final boolean hasBias;
  final Activation activation;
  final boolean usesTf32;

  private final Tensor left;
  private final Tensor right;
  private final Tensor bias;

  /** Takes tensors of three axes, and a contiguous bias or null. */
  Gemm(Tensor left, Tensor right, Tensor bias, Activation activation, boolean allowsTf32) {
    this.left = left;
    this.right = right;
    this.bias = bias;
    this.activation = activation;
    type = left.type;
    count = left.shape[0];
    first = new Layout(right);
    second = new Layout(left);
    hasBias = bias != null;
    usesTf32 = allowsTf32 && Types.partOf(type) == Type.F32;
  }

  /** Whether each matrix lies in rows or in columns that do not overlap. */
  static boolean takes(Tensor matrices) {
    return liesInLines(matrices, -1, -2) || liesInLines(matrices, -2, -1);
  }

  private static boolean liesInLines(Tensor matrices, int along, int across) {
    return (matrices.size(along) == 1 || matrices.strides[matrices.axis(along)] == 1)
        && (matrices.size(across) == 1
            || matrices.strides[matrices.axis(across)] >= matrices.size(along));
  }

  /** Of the result, as the library sees it. */
  long rows() {
    return right.shape[2];
  }

  long columns() {
    return left.shape[1];
  }

  /** Sets a new contiguous tensor, or returns false if the library has no kernel for this. */
  boolean run(Scope scope, Tensor out) {
    GemmPlans plans = scope.stream.gpu().attachment(GemmPlans.class, GemmPlans::new);
    Access access =
        scope.stream.access().reads(left.region(), right.region()).writes(out.region().asOutput());
    boolean[] isDone = {false};
    (hasBias ? access.reads(bias.region()) : access)
        .run(
            on -> isDone[0] = plans.use(this, plan -> plan.run(scope, on, right, left, bias, out)));
    return isDone[0];
  }

  Key key() {
    int options = activation.ordinal() << 2 | (hasBias ? 2 : 0) | (usesTf32 ? 1 : 0);
    long[] facts = {type.ordinal(), count, options};
    for (Layout layout : Arrays.asList(first, second)) {
      long alignment = layout.isTransposed ? -layout.alignment : layout.alignment;
      facts =
          Shapes.endingIn(
              facts, 0, layout.rows, layout.columns, layout.leading, layout.batchStride, alignment);
    }
    return new Key(facts);
  }
}
