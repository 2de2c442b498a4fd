package jcuda.rs.maths;

import jcuda.rs.Type;

/** The k smallest or largest elements of each row. */
final class Selections {
  private static final int WARPS_WANTED = 8192;

  /** What a thread loads at once. */
  private static final int ITEMS = 16;

  private Selections() {}

  static Selection best(Scope scope, TensorLike values, long k, boolean isLargest) {
    String operation = isLargest ? "largest" : "smallest";
    Types.requireOrdered(operation, values);
    long length = values.size(-1);
    if (k < 0 || k > length) {
      throw new IllegalArgumentException(
          operation + " cannot pick " + k + " from each row of " + values.label());
    }
    if (k == 0 || values.length == 0) {
      return allocate(scope, values, k);
    } else if (k <= Call.LANES) {
      return few(scope, values.asFormula(), k, isLargest);
    }
    Tensor rows = Maps.contiguous(scope, values);
    if (length <= Sorts.longestShortRow(rows.type) || k > length / 2) {
      Selection sorted = Sorts.sortRows(scope, rows, isLargest, true, true);
      return new Selection(
          Maps.copyOf(scope, sorted.values().slice(-1, 0, k), rows.type),
          Maps.copyOf(scope, sorted.indices().slice(-1, 0, k), Type.I64));
    }
    Selection chosen = many(scope, rows, k, isLargest);
    return among(scope, chosen, Sorts.sortRows(scope, chosen.values(), isLargest, true, true));
  }

  private static Selection allocate(Scope scope, TensorLike values, long perRow) {
    long[] shape = Shapes.endingIn(values.shape, 1, perRow);
    return new Selection(scope.allocate(values.type, shape), scope.allocate(Type.I64, shape));
  }

  /** Turns positions among the candidates into those that the candidates have. */
  private static Selection among(Scope scope, Selection candidates, Selection best) {
    return new Selection(
        best.values(), Indexing.takeAlongTrusted(scope, candidates.indices(), best.indices()));
  }

  private static Selection few(Scope scope, Formula formula, long k, boolean isLargest) {
    long length = formula.size(-1);
    long rows = formula.length / length;
    long chunk = Shapes.divideUp(formula.length / WARPS_WANTED + 1, Scans.CHUNK) * Scans.CHUNK;
    long chunks = Math.max(1, length / chunk);
    Selection found = allocate(scope, formula, chunks * k);
    Walk walk = new Walk(formula.shape, formula.tensors);
    long last = 1L << formula.rank() - 1;
    int outer = walk.add(~last, null);
    walk.add(last, null);
    int width =
        walk.pack(
            outer, Math.min(8, Walk.PACK_BYTES / formula.widestBytes()), false, formula.tensors);
    int items = formula.widestBytes() > 4 || length < Call.LANES * ITEMS ? ITEMS / 2 : ITEMS;
    Call call =
        new Call(
            scope, "select.cu", "selectFew", isLargest, walk.indexType(), width, items / width);
    walk.describeShape(call.sets(found.values()).sets(found.indices()), 0, outer);
    formula.describe(call.integers(length, chunk, chunks, k), walk, -1).runWarps(rows * chunks);
    return chunks == 1
        ? found
        : among(scope, found, few(scope, found.values().asFormula(), k, isLargest));
  }

  /** Returns the best in the order of their positions. */
  private static Selection many(Scope scope, Tensor in, long k, boolean isLargest) {
    long length = in.size(-1);
    long rows = in.length / length;
    long tiles = Shapes.divideUp(length, Call.THREADS * 2 * ITEMS);
    Tensor bounds = scope.allocate(Type.U64, rows, 2);
    Tensor counts = scope.allocate(Type.U64, rows, Sorts.DIGITS);
    for (int shift = 8 * in.type.bytes() - 8; shift >= 0; shift -= 8) {
      new Call(scope, "select.cu", "countWithinBound", isLargest, 2 * ITEMS)
          .writes(counts)
          .reads(bounds)
          .reads(in)
          .integers(length, tiles, shift)
          .runBlocks(rows * tiles);
      new Call(scope, "select.cu", "narrowBound")
          .writes(bounds)
          .writes(counts)
          .integers(k, shift)
          .runBlocks(rows);
    }
    long chunks = Shapes.divideUp(length, Scans.CHUNK);
    Selection found = allocate(scope, in, k);
    Tensor tallies = scope.allocate(Type.I64, rows, chunks, 2);
    for (boolean writes : new boolean[] {false, true}) {
      new Call(scope, "select.cu", "collect", isLargest, writes)
          .sets(in.type, writes ? found.values() : null)
          .sets(Type.I64, writes ? found.indices() : null)
          .writes(writes ? Scans.prefixSum(scope, tallies, 1, Type.I64) : tallies)
          .reads(bounds)
          .reads(in)
          .integers(rows, length, Scans.CHUNK, chunks, k)
          .runWarps(rows * chunks);
    }
    return found;
  }
}
