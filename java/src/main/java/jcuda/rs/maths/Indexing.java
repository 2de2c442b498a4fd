package jcuda.rs.maths;

import java.util.Arrays;
import java.util.function.Consumer;
import jcuda.rs.LongArray;
import jcuda.rs.Type;

/** Reads and writes the elements of a tensor that other integers name along one axis. */
final class Indexing {
  /** The packs of each thread. */
  private static final int PACKS = 2;

  private final Scope scope;
  private final String operation;
  private final Tensor indexed;
  private final int axis;

  /** Whether the indices have an axis for each of the tensor's, or stand in for the one. */
  private final boolean isAlong;

  private final Tensor given;

  /** Of what is read or written. */
  private final long[] shape;

  Indexing(
      Scope scope, String operation, Tensor indexed, Tensor indices, int axis, boolean isAlong) {
    Types.requireIntegers(operation, "indices", indices);
    this.scope = scope;
    this.operation = operation;
    this.indexed = indexed;
    this.axis = indexed.axis(axis);
    this.isAlong = isAlong;
    given = indices;
    if (!isAlong) {
      shape = Shapes.spliced(indexed.shape, this.axis, this.axis + 1, indices.shape);
      return;
    }
    boolean hasAllAxes = indices.rank() == indexed.rank();
    shape =
        hasAllAxes
            ? Shapes.broadcast(Shapes.with(indexed.shape, this.axis, 1), indices.shape)
            : null;
    if (shape == null) {
      throw new IllegalArgumentException(
          operation
              + " needs indices with the other axes of "
              + indexed.label()
              + ", not "
              + indices.label());
    }
  }

  /** Along the last axis, for indices that we have made. Nothing waits. */
  static Tensor takeAlongTrusted(Scope scope, Tensor values, Tensor indices) {
    Indexing indexing = new Indexing(scope, "takeAlong", values, indices, -1, true);
    Tensor result = scope.allocate(values.type, indexing.shape);
    indexing.gather(result, null);
    return result;
  }

  Tensor take() {
    Tensor result = scope.allocate(indexed.type, shape);
    check(fault -> gather(result, fault));
    return result;
  }

  private void gather(Tensor out, LongArray fault) {
    Walk walk = new Walk(shape, spread(given), out, atIndexZero(indexed));
    walk.add(-1, null);
    Call call = begin("gather", walk, packWidth(walk, out, spread(given)), fault);
    walk.describeOutput(call, out, true);
    describeIndexed(call, walk, indexed, false);
    run(call, walk);
  }

  /** Where an index is repeated, its last value wins. Nothing is written if one is out of range. */
  void put(Tensor values) {
    if (!Shapes.stretchesTo(values.shape, shape)) {
      throw new IllegalArgumentException(
          operation
              + " cannot broadcast "
              + values.label()
              + " to "
              + Arrays.toString(shape)
              + ", which the indices "
              + given.label()
              + " pick from "
              + indexed.label());
    }
    indexed.requireWritable(operation);
    Maps.noteWriter(scope, indexed);
    if (given.region().overlaps(indexed.region())) {
      new Indexing(scope, operation, indexed, Maps.copyOf(scope, given, given.type), axis, isAlong)
          .put(values);
      return;
    }
    boolean isReady = values.type == indexed.type && !values.region().overlaps(indexed.region());
    Tensor source = isReady ? values : Maps.copyOf(scope, values, indexed.type);
    // Whole slices are won at once, unless each element has an index of its own.
    long[] rivals = isAlong ? shape : given.shape;
    long[] prizes = indexed.shape();
    for (int other = 0; other < prizes.length && !isAlong; other++) {
      prizes[other] = other == axis ? prizes[other] : 1;
    }
    Tensor winners =
        scope.allocate(Shapes.lengthOf(rivals) < 1L << 31 ? Type.U32 : Type.U64, prizes);
    // Only its strides are used.
    Tensor positions = spread(given.view(0, rivals, Shapes.rowMajorStrides(rivals)));
    check(fault -> claim(winners, positions, fault));
    if (Shapes.lengthOf(shape) > 0) {
      Walk walk =
          new Walk(
              shape, spread(given), positions, source, atIndexZero(indexed), atIndexZero(winners));
      walk.add(-1, null);
      Call call = begin("scatter", walk, packWidth(walk, source, positions), null);
      describeIndexed(call, walk, winners, false);
      describeIndexed(walk.describeStrides(call, positions), walk, indexed, true);
      walk.describeInput(call, source);
      run(call, walk);
    }
  }

  private void claim(Tensor winners, Tensor positions, LongArray fault) {
    Walk walk = new Walk(positions.shape, spread(given), positions, atIndexZero(winners));
    walk.add(-1, null);
    Call call = begin("claim", walk, 1, fault);
    describeIndexed(call, walk, winners, true);
    run(walk.describeStrides(call, positions), walk);
  }

  private void check(Consumer<LongArray> work) {
    if (Shapes.lengthOf(shape) == 0) {
      return;
    }
    String place = " on axis " + axis + " of " + indexed.label();
    if (indexed.shape[axis] == 0) {
      throw new IndexOutOfBoundsException(operation + ": there is no index" + place);
    }
    scope.faults.check(
        work,
        index -> new IndexOutOfBoundsException(operation + ": there is no index " + index + place));
  }

  /** Gives a tensor of the indices' shape the axes of the whole. */
  private Tensor spread(Tensor tensor) {
    Tensor spread = tensor;
    for (int later = axis + 1; later < indexed.rank() && !isAlong; later++) {
      spread = spread.newAxis(-1);
    }
    return spread;
  }

  /** The layout of what each index would name if it were 0. */
  private Tensor atIndexZero(Tensor tensor) {
    long[] ones = new long[isAlong ? 1 : given.rank()];
    Arrays.fill(ones, 1);
    return tensor.view(
        0,
        Shapes.spliced(tensor.shape, axis, axis + 1, ones),
        Shapes.spliced(tensor.strides, axis, axis + 1, ones));
  }

  /** Neighbours move together if they have one index. */
  private int packWidth(Walk walk, Tensor values, Tensor perIndex) {
    int last = walk.rank() - 1;
    long most = Long.lowestOneBit(Walk.PACK_BYTES / indexed.type.bytes() | indexed.strides[axis]);
    return walk.pack(
        last,
        walk.stride(perIndex, last) == 0 ? (int) most : 1,
        false,
        values,
        atIndexZero(indexed));
  }

  private Call begin(String function, Walk walk, int packWidth, LongArray fault) {
    Call call = new Call(scope, "index.cu", function, walk.indexType(indexed), packWidth, PACKS);
    walk.describeShape(call, 0, walk.rank());
    walk.describeInput(call, spread(given));
    return call.integer(indexed.shape[axis]).writes(Type.I64, fault);
  }

  private void describeIndexed(Call call, Walk walk, Tensor tensor, boolean writes) {
    walk.describePart(call, tensor, atIndexZero(tensor), writes);
    call.integer(tensor.strides[axis]);
  }

  private static void run(Call call, Walk walk) {
    call.runThreads(Shapes.divideUp(walk.count(0, walk.rank()), PACKS));
  }
}
