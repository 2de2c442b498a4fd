package jcuda.rs.maths;

import java.util.function.Consumer;
import jcuda.rs.LongArray;
import jcuda.rs.Type;

/** Sums and counts by key, and histograms. */
final class Bins {
  /** As in bins.cu. */
  private static final int TABLE_BYTES = 32_768;

  /** What a thread loads at once. */
  private static final int ITEMS = 8;

  private static final int BLOCKS = 1536;

  /** Keeps a block's sums of floats short, and so accurate. */
  private static final int MOST_ROWS_PER_BLOCK = 1 << 17;

  private static final int MOST_INTERVALS = 1 << 30;

  private Bins() {}

  static Tensor sumBy(Scope scope, Tensor keys, Tensor values, long count) {
    Types.requireIntegers("sumBy", "keys", keys);
    boolean fits = values.rank() >= keys.rank();
    for (int axis = 0; fits && axis < keys.rank(); axis++) {
      fits = keys.shape[axis] == values.shape[axis];
    }
    if (!fits) {
      throw new IllegalArgumentException(
          "sumBy needs values whose shape begins with that of the keys "
              + keys.label()
              + ", not "
              + values.label());
    }
    long[] shape = Shapes.spliced(values.shape, 0, keys.rank(), count);
    boolean isComplex = Types.isComplex(values.type);
    // Atomic additions come one after another, which floats would not survive.
    Type type =
        Types.isInexact(values.type)
            ? (isComplex ? Type.C128 : Type.F64)
            : Types.ofSum(values.type);
    Tensor sums = scope.allocate(type, shape);
    Tensor rows = Maps.contiguous(scope, values);
    if (rows.length > 0) {
      byKey(scope, "sumBy", keys, isComplex ? rows.parts() : rows, isComplex ? sums.parts() : sums);
    }
    return Maps.contiguous(scope, sums, Types.ofSum(values.type));
  }

  static Tensor countBy(Scope scope, Tensor keys, long count) {
    Types.requireIntegers("countBy", "keys", keys);
    Tensor counts = scope.allocate(Type.I64, count);
    if (keys.length > 0) {
      byKey(scope, "countBy", keys, null, counts);
    }
    return counts;
  }

  private static void byKey(
      Scope scope, String operation, Tensor keys, Tensor values, Tensor totals) {
    Tensor labels = Maps.contiguous(scope, keys);
    Consumer<LongArray> work =
        fault ->
            add(
                scope,
                totals,
                labels.length,
                values,
                call ->
                    call.begin("Labels", labels.type).reads(labels).writes(Type.I64, fault).end());
    scope.faults.check(
        work,
        key ->
            new IndexOutOfBoundsException(
                operation + " takes keys from 0 to below " + totals.shape[0] + ", not " + key));
  }

  /** Returns each of these contiguous integers once, or null if they lie too far apart to mark. */
  static Tensor uniqueIfDense(Scope scope, Tensor values) {
    long lowest = Reduction.MIN.of(scope, values).toLong();
    long range = Reduction.MAX.of(scope, values).toLong() - lowest + 1;
    if (range < 1 || range > values.length) {
      return null;
    }
    Tensor isPresent = scope.allocate(Type.BOOL, range);
    new Call(scope, "bins.cu", "markPresent", ITEMS)
        .writes(isPresent)
        .reads(values)
        .integers(values.length, lowest)
        .runThreads(Shapes.divideUp(values.length, ITEMS));
    Tensor places = Scans.compact(scope, "unique", isPresent, null);
    return Maps.copyOf(scope, Formula.of("a + b", places, lowest), values.type);
  }

  static Tensor histogram(Scope scope, Tensor values, long count, double low, double high) {
    Types.requireOrdered("histogram", values);
    if (count < 1 || count > MOST_INTERVALS || !(low < high) || Double.isInfinite(high - low)) {
      throw new IllegalArgumentException(
          "No histogram has " + count + " bins from " + low + " to " + high);
    }
    Tensor counts = scope.allocate(Type.I64, count);
    Type edgeType = Types.widened(Types.inexactOrDouble(values.type));
    Tensor edges = Creation.linspace(scope, edgeType, low, high, count + 1);
    Tensor in = Maps.contiguous(scope, values);
    add(
        scope,
        counts,
        in.length,
        null,
        call ->
            call.begin("Intervals", in.type, edgeType)
                .reads(in)
                .reads(edges)
                .real(count / (high - low))
                .end());
    return counts;
  }

  /** With no values it counts. */
  private static void add(
      Scope scope, Tensor totals, long rows, Tensor values, Consumer<Call> keys) {
    long bins = totals.shape[0];
    long width = values == null ? 1 : values.length / rows;
    boolean isReal = totals.type == Type.F64;
    Type local = values == null ? Type.U32 : isReal ? Types.widened(values.type) : Type.U64;
    int allColumnBits = Math.min(Shapes.log2(Call.THREADS), Shapes.log2Up(width));
    long slots = TABLE_BYTES / local.bytes() / Math.max(1, bins);
    // A strip of fewer than eight columns would waste most of each read.
    boolean isShared = slots >= 1 << Math.min(3, allColumnBits) && rows >= 4 * bins;
    int columnBits = isShared ? Math.min(allColumnBits, Shapes.log2(slots)) : allColumnBits;
    int slotBits = Math.max(columnBits, Math.min(Shapes.log2(Call.LANES), Shapes.log2(slots)));
    long strips = Shapes.divideUp(width, 1 << columnBits);
    long fewest = Math.max(ITEMS * Call.THREADS >> columnBits, isShared ? 4 * bins : 0);
    long rowsPerBlock =
        isShared
            ? Math.min(
                MOST_ROWS_PER_BLOCK, Math.max(fewest, Shapes.divideUp(rows * strips, BLOCKS)))
            : fewest;
    Call call = new Call(scope, "bins.cu", "addToBins", local, isShared);
    call.writes(isReal ? Type.F64 : Type.U64, totals.region());
    keys.accept(call.integers(bins, rows, width, rowsPerBlock, columnBits, slotBits));
    (values == null ? call.code("Ones{}") : call.reads(values))
        .runBlocks(Shapes.divideUp(rows, rowsPerBlock) * strips);
  }
}
