package jcuda.rs.maths;

import jcuda.rs.Type;

/** Stores a formula's elements. Copies, casts and fills are such maps too. */
final class Maps {
  /** Along shorter axes most of a tile would be idle. */
  private static final int SHORTEST_TILED = 16;

  private Maps() {}

  static Tensor copyOf(Scope scope, TensorLike values, Type type) {
    Tensor result = scope.allocate(type, values.shape);
    store(scope, values.asFormula(), result);
    return result;
  }

  /** Returns the tensor itself where it will do. */
  static Tensor contiguous(Scope scope, TensorLike values, Type type) {
    Tensor plain = values instanceof Tensor ? (Tensor) values : values.asFormula().plainTensor();
    boolean isReady = plain != null && plain.type == type && plain.isContiguous();
    return isReady ? plain : copyOf(scope, values, type);
  }

  static Tensor contiguous(Scope scope, TensorLike values) {
    return contiguous(scope, values, values.type);
  }

  /** For a target that the user has given, which may overlap the operands. */
  static void copy(Scope scope, String operation, Formula from, Tensor to) {
    if (!Shapes.stretchesTo(from.shape, to.shape)) {
      throw new IllegalArgumentException(
          operation + " cannot broadcast " + from.label() + " to " + to.label());
    }
    to.requireWritable(operation);
    noteWriter(scope, to);
    boolean overlaps = false;
    for (Tensor tensor : from.tensors) {
      overlaps |= tensor.region().overlaps(to.region()) && !tensor.coincidesWith(to);
    }
    store(scope, overlaps ? copyOf(scope, from, to.type).asFormula() : from, to);
  }

  /** Reading the tensor then reports the faults of the graph that writes it. */
  static void noteWriter(Scope scope, Tensor tensor) {
    if (scope.stream.isCapturing()) {
      tensor.storage.faults = scope.faults;
    }
  }

  /** The formula must stretch to the target, and may overlap it only element for element. */
  static void store(Scope scope, Formula formula, Tensor out) {
    if (out.length == 0) {
      return;
    }
    Tensor[] tensors = formula.tensorsAnd(out);
    Walk walk = new Walk(out.shape, tensors);
    int rank = walk.add(-1, out);
    int bytes = Math.max(formula.widestBytes(), out.type.bytes());
    int across = rank == 1 ? -1 : transposedAxis(walk, formula);
    if (across >= 0) {
      walk.swap(across, rank - 2);
      storeTiles(scope, walk, formula, out, bytes <= 4 ? 64 : 32);
      return;
    }
    int width = walk.pack(rank - 1, Walk.PACK_BYTES / bytes, rank == 1, tensors);
    int packs = Walk.packsPerThread(width * bytes, formula.tensors.length);
    Call call = new Call(scope, "map.cu", "map", walk.indexType(), width, packs);
    walk.describeShape(call, 0, rank);
    walk.describeOutput(call.integer(walk.tail()), out, true);
    formula
        .describe(call, walk, -1)
        .runBlocks(Shapes.divideUp(walk.count(0, rank), Call.THREADS * packs));
  }

  /** Returns an axis along which an operand lies, though the result does not; or -1. */
  private static int transposedAxis(Walk walk, Formula formula) {
    int last = walk.rank() - 1;
    for (Tensor tensor : formula.tensors) {
      int fastest = last;
      for (int axis = 0; axis < last && walk.stride(tensor, last) != 0; axis++) {
        fastest = walk.isFaster(tensor, axis, fastest) ? axis : fastest;
      }
      if (fastest != last && Math.min(walk.size(fastest), walk.size(last)) >= SHORTEST_TILED) {
        return fastest;
      }
    }
    return -1;
  }

  private static void storeTiles(Scope scope, Walk walk, Formula formula, Tensor out, int side) {
    int rank = walk.rank();
    long[] tiles = new long[rank];
    for (int axis = 0; axis < rank; axis++) {
      tiles[axis] = Shapes.divideUp(walk.size(axis), axis < rank - 2 ? 1 : side);
    }
    long count = Shapes.lengthOf(tiles);
    Call call = new Call(scope, "map.cu", "mapTiles", walk.indexType(), side);
    call.begin("Shape", rank).integer(count);
    for (int axis = 1; axis < rank; axis++) {
      Walk.describeAxis(call, tiles[axis]);
    }
    walk.describeOutput(call.end().integers(walk.size(rank - 2), walk.size(rank - 1)), out, true);
    formula.describe(call, walk, rank - 2).runBlocks(count);
  }
}
