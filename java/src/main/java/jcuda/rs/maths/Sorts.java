package jcuda.rs.maths;

import jcuda.rs.Type;

/** Stable sorts, and the different values of a tensor. */
final class Sorts {
  /** The values of a byte, as in keys.cuh. */
  static final int DIGITS = 256;

  /** The keys of each thread, in a pass over long rows. */
  private static final int ITEMS = 16;

  private Sorts() {}

  /** Returns the sorted values, or their indexes. */
  static Tensor sort(Scope scope, String operation, Tensor values, int axis, boolean givesIndexes) {
    Types.requireOrdered(operation, values);
    Tensor rows = Maps.contiguous(scope, values.moveAxis(axis, -1));
    Selection sorted = sortRows(scope, rows, false, !givesIndexes, givesIndexes);
    return Maps.contiguous(
        scope, (givesIndexes ? sorted.indices() : sorted.values()).moveAxis(-1, axis));
  }

  /** Sorts a contiguous tensor along its last axis. What is not wanted is null. */
  static Selection sortRows(
      Scope scope, Tensor in, boolean isDescending, boolean wantsValues, boolean wantsIndexes) {
    Tensor values = wantsValues ? scope.allocate(in.type, in.shape) : null;
    Tensor indexes = wantsIndexes ? scope.allocate(Type.I64, in.shape) : null;
    Selection result = new Selection(values, indexes);
    long length = in.size(-1);
    if (length > longestShortRow(in.type) && in.length > 0) {
      sortLongRows(scope, in, isDescending, result);
    } else if (in.length > 0) {
      long rows = in.length / length;
      long rowsPerTile = Math.min(DIGITS, longestShortRow(in.type) / length);
      new Call(
              scope,
              "sort.cu",
              "sortShortRows",
              isDescending,
              longestShortRow(in.type) / Call.THREADS)
          .sets(in.type, values)
          .sets(Type.I64, indexes)
          .reads(in)
          .integers(rows, length, rowsPerTile)
          .runBlocks(Shapes.divideUp(rows, rowsPerTile));
    }
    return result;
  }

  /** What one block's shared memory holds. */
  static int longestShortRow(Type type) {
    return Call.THREADS * (type.bytes() == 8 ? 8 : 16);
  }

  private static void sortLongRows(Scope scope, Tensor in, boolean isDescending, Selection result) {
    boolean hasIndexes = result.indices() != null;
    int items = ITEMS;
    long length = in.size(-1);
    long rows = in.length / length;
    long tiles = Shapes.divideUp(length, Call.THREADS * items);
    Type index = length < 1L << 31 ? Type.U32 : Type.U64;
    int passes = in.type.bytes();
    // The passes write to these in turn, and the last to the first.
    Tensor[] keys = {result.values(), null};
    Tensor[] indexes = new Tensor[2];
    Tensor from = in;
    Tensor fromIndexes = null;
    for (int pass = 0; pass < passes; pass++) {
      int turn = (passes - 1 - pass) % 2;
      boolean isLast = pass == passes - 1;
      if (keys[turn] == null && !isLast) {
        keys[turn] = scope.allocate(in.type, in.length);
      }
      if (hasIndexes && indexes[turn] == null && !isLast) {
        indexes[turn] = scope.allocate(index, in.length);
      }
      try (Scope ofPass = scope.inner()) {
        Tensor counts = ofPass.allocate(index, rows, tiles, DIGITS);
        new Call(ofPass, "sort.cu", "countDigits", isDescending, items)
            .sets(counts)
            .reads(from)
            .integers(length, tiles, 8 * pass)
            .runBlocks(rows * tiles);
        new Call(ofPass, "sort.cu", "moveByDigit", isDescending, items, hasIndexes)
            .sets(in.type, isLast ? result.values() : keys[turn])
            .sets(index, isLast ? null : indexes[turn])
            .sets(Type.I64, isLast ? result.indices() : null)
            .reads(from)
            .reads(index, fromIndexes)
            .reads(Scans.prefixSum(ofPass, counts, 1, index))
            .integers(length, tiles, 8 * pass)
            .runBlocks(rows * tiles);
      }
      from = keys[turn];
      fromIndexes = indexes[turn];
    }
  }

  /** The counts are null unless they are wanted. */
  static Counts unique(Scope scope, Tensor values, boolean wantsCounts) {
    scope.requireRunning("unique");
    Tensor flat = Maps.contiguous(scope, values).reshape(values.length);
    boolean mayBeDense =
        !wantsCounts && Types.isInteger(flat.type) && flat.length > longestShortRow(flat.type);
    Tensor marked = mayBeDense ? Bins.uniqueIfDense(scope, flat) : null;
    if (marked != null) {
      return new Counts(marked, null);
    }
    Tensor sorted = sort(scope, "unique", flat, 0, false);
    long length = sorted.length;
    if (length == 0) {
      return new Counts(sorted, scope.allocate(Type.I64, 0));
    }
    Tensor isFirst = scope.allocateUnset(Type.BOOL, length);
    Maps.store(scope, Formula.of("true"), isFirst.slice(0, 0, 1));
    // All NaNs count as one value.
    Formula differs =
        Formula.of("a != b && a == a", sorted.slice(0, 0, length - 1), sorted.slice(0, 1, length));
    Maps.store(scope, differs, isFirst.slice(0, 1, length));
    Tensor different = Scans.compact(scope, "unique", isFirst, sorted);
    if (!wantsCounts) {
      return new Counts(different, null);
    }
    Tensor starts = Scans.compact(scope, "unique", isFirst, null);
    long last = starts.length - 1;
    Tensor counts = scope.allocate(Type.I64, starts.length);
    Maps.store(
        scope,
        Formula.of("b - a", starts.slice(0, 0, last), starts.slice(0, 1, last + 1)),
        counts.slice(0, 0, last));
    Maps.store(scope, Formula.of("b - a", starts.select(0, last), length), counts.select(0, last));
    return new Counts(different, counts);
  }
}
