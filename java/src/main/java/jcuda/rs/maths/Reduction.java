package jcuda.rs.maths;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import jcuda.rs.Type;

/** The ways to reduce axes to one value. */
enum Reduction {
  SUM("sum", "Sum", Types::ofSum, Types::ofSum),
  PRODUCT("product", "Product", Types::ofSum, Types::ofSum),
  MEAN("mean", "Mean", Types::inexactOrDouble, Types::inexactOrDouble),
  VARIANCE("variance", "Variance", Types::inexactOrDouble, Reduction::ofSpread),
  SAMPLE_VARIANCE("sampleVariance", "Variance", Types::inexactOrDouble, Reduction::ofSpread),
  DEVIATION("std", "Deviation", Types::inexactOrDouble, Reduction::ofSpread),
  ANY("any", "Max", type -> Type.BOOL, type -> Type.BOOL),
  ALL("all", "Min", type -> Type.BOOL, type -> Type.BOOL),
  MIN("min", "Min", type -> type, type -> type),
  MAX("max", "Max", type -> type, type -> type),
  ARGMIN("argmin", "ArgMin", type -> type, type -> Type.I64),
  ARGMAX("argmax", "ArgMax", type -> type, type -> Type.I64);

  /** Enough for any GPU. It is fixed, so that all of them add in the same order. */
  private static final int BLOCKS = 2048;

  /** As in reduce.cu. */
  private static final int PARTIAL_BYTES = 32;

  private static final int BLOCK_BITS = 8;
  private static final int WARP_BITS = 5;

  private final String operation;
  private final String reducer;
  private final UnaryOperator<Type> workingType;
  private final UnaryOperator<Type> resultType;

  Reduction(
      String operation,
      String reducer,
      UnaryOperator<Type> workingType,
      UnaryOperator<Type> resultType) {
    this.operation = operation;
    this.reducer = reducer;
    this.workingType = workingType;
    this.resultType = resultType;
  }

  private static Type ofSpread(Type type) {
    return Types.partOf(Types.inexactOrDouble(type));
  }

  /** With no axes it reduces all. */
  Tensor of(Scope scope, TensorLike values, int... axes) {
    long reduced = axes.length == 0 ? -1 : values.axisBits(axes);
    long[] withOnes = values.shape();
    long[] kept = new long[values.rank()];
    int rank = 0;
    long count = 1;
    for (int axis = 0; axis < withOnes.length; axis++) {
      if ((reduced >> axis & 1) != 0) {
        count *= withOnes[axis];
        withOnes[axis] = 1;
      } else {
        kept[rank++] = withOnes[axis];
      }
    }
    if (compareTo(MIN) >= 0) {
      Types.requireOrdered(operation, values);
      if (count == 0) {
        throw new IllegalArgumentException(
            operation + " of " + values.label() + " has no element to choose");
      }
    }
    Tensor result = scope.allocate(resultType.apply(values.type), Arrays.copyOf(kept, rank));
    if (result.length > 0) {
      double divisor = Math.max(0, this == SAMPLE_VARIANCE ? count - 1 : count);
      run(
          scope,
          values.asFormula(),
          reduced,
          result.view(0, withOnes, Shapes.rowMajorStrides(withOnes)),
          divisor);
    }
    return result;
  }

  private void run(Scope scope, Formula formula, long reducedAxes, Tensor out, double divisor) {
    Tensor leader = formula.tensors.length == 0 ? out : formula.largestTensor();
    Walk walk = new Walk(formula.shape, formula.tensorsAnd(out));
    int kept = walk.add(~reducedAxes, leader);
    // An index counts in the order of the axes.
    int rank = kept + walk.add(reducedAxes, compareTo(ARGMIN) >= 0 ? null : leader);
    boolean isAlong = out.length == 1 || !walk.isFaster(leader, kept - 1, rank - 1);
    int bytes = formula.widestBytes();
    int width =
        walk.pack(
            isAlong ? rank - 1 : kept - 1,
            formula.length == 0 ? 1 : Math.min(8, Walk.PACK_BYTES / bytes),
            isAlong && rank - kept == 1,
            formula.tensors);
    int packs = width * bytes >= 8 ? 4 : 8;
    long slots = walk.count(0, kept);
    long steps = walk.count(kept, rank);
    int teamBits =
        isAlong ? teamBitsAlong(slots, steps, packs) : teamBitsAcross(slots, steps, packs);
    long blocks = Shapes.divideUp(slots, Call.THREADS >> teamBits);
    long round = (long) packs << teamBits;
    long spansWanted = Math.max(1, Math.min(BLOCKS / blocks, steps / (4 * round)));
    long span = Math.max(1, Shapes.divideUp(steps, spansWanted * round)) * round;
    long spans = Math.max(1, Shapes.divideUp(steps, span));

    Type working = Types.widened(workingType.apply(formula.type));
    Type index = walk.indexType();
    Tensor partials =
        spans == 1 ? null : scope.allocate(Type.U8, out.length * spans * PARTIAL_BYTES);
    Call call =
        new Call(scope, "reduce.cu", "reduce", reducer, working, index, isAlong, width, packs);
    call.sets(out.type, spans == 1 ? out : null).sets(Type.U8, partials);
    walk.describeShape(walk.describeStrides(call, out), 0, kept);
    walk.describeShape(call, kept, rank);
    call.integer(walk.tail()).integer(teamBits).integer(span).real(divisor);
    formula.describe(call, walk, -1).runBlocks(blocks, spans);
    if (spans > 1) {
      int mergeBits = Math.min(BLOCK_BITS, Shapes.log2(spans / 2));
      new Call(scope, "reduce.cu", "mergeSpans", reducer, working, index)
          .sets(out)
          .reads(partials)
          .integers(out.length, spans, mergeBits)
          .real(divisor)
          .runThreads(out.length << mergeBits);
    }
  }

  /** A team within a warp merges fastest, so only long rows, or too few, get a larger one. */
  private static int teamBitsAlong(long rows, long steps, int packs) {
    int ample = Math.min(WARP_BITS, Shapes.log2(steps / packs));
    int forLongRows = Shapes.log2(steps / (4 * packs));
    int forFewRows = Math.min(Shapes.log2(steps), Shapes.log2(BLOCKS * Call.THREADS / 8 / rows));
    return Math.min(BLOCK_BITS, Math.max(ample, Math.max(forLongRows, forFewRows)));
  }

  /** A warp reads neighbouring columns. What is left of the block shares their rows. */
  private static int teamBitsAcross(long columns, long steps, int packs) {
    int spare = BLOCK_BITS - Math.min(WARP_BITS, Shapes.log2Up(columns));
    return Math.min(spare, Shapes.log2(steps / (2 * packs)));
  }
}
