package jcuda.rs.maths;

import java.util.Arrays;
import java.util.Objects;
import jcuda.rs.Gpu;
import jcuda.rs.GpuArray;
import jcuda.rs.Type;

/**
 * A view of a {@link GpuArray} with a type, a shape and strides. A <em>stride</em> is the distance
 * in elements between neighbours along an axis.
 *
 * <p>The methods that return a tensor copy nothing: it shares this one's memory, and ends with it.
 * All that computes is in {@link Ops}. The methods that return Java values wait for the work on the
 * tensor, and convert as {@link Ops#cast} does.
 */
public final class Tensor extends TensorLike implements AutoCloseable {
  final Storage storage;
  final long[] strides;

  /** All of the storage, as elements of this type. */
  private final GpuArray<?> elements;

  /** Of the element whose indexes are all 0. */
  private final long offset;

  private final boolean isOwner;

  /** Made at first need. Threads that race make equal ones. */
  private GpuArray<?> region;

  Tensor(Storage storage, long[] shape, boolean isOwner) {
    this(storage, storage.array, 0, shape, Shapes.rowMajorStrides(shape), isOwner);
  }

  private Tensor(
      Storage storage,
      GpuArray<?> elements,
      long offset,
      long[] shape,
      long[] strides,
      boolean isOwner) {
    super(elements.type(), shape);
    this.storage = storage;
    this.elements = elements;
    this.offset = length == 0 ? 0 : offset;
    this.strides = strides;
    this.isOwner = isOwner;
  }

  /** Returns a view of an array, with one axis. The array stays its owner's. */
  public static Tensor of(GpuArray<?> array) {
    long[] shape = {Objects.requireNonNull(array, "array").length()};
    return new Tensor(new Storage(array), shape, false);
  }

  /** Returns the Gpu whose memory it has. */
  public Gpu gpu() {
    return elements.gpu();
  }

  /** Returns the stride of each axis, in elements. */
  public long[] strides() {
    return strides.clone();
  }

  /** Returns whether its elements lie side by side, with the last index changing fastest. */
  public boolean isContiguous() {
    long expected = 1;
    for (int axis = shape.length - 1; axis >= 0 && length > 0; axis--) {
      if (shape[axis] != 1 && strides[axis] != expected) {
        return false;
      }
      expected *= shape[axis];
    }
    return true;
  }

  /**
   * Returns its elements as a view of the array, for a kernel's argument or for {@link
   * jcuda.rs.GpuStream#access}.
   *
   * @throws IllegalStateException unless it is contiguous
   */
  public GpuArray<?> array() {
    if (!isContiguous()) {
      throw new IllegalStateException(
          describeLayout() + " is not contiguous, so it is no array; use Ops.copyOf first");
    }
    return elements.slice(offset, offset + length);
  }

  /**
   * Returns the same elements in another shape. One size may be -1, for what the others leave.
   *
   * @throws IllegalArgumentException if that needs a copy, which {@link Ops#reshape} makes
   */
  public Tensor reshape(long... shape) {
    Tensor view = reshapedOrNull(shape);
    if (view == null) {
      throw new IllegalArgumentException(
          describeLayout()
              + " has no view of the shape "
              + Arrays.toString(shape)
              + "; use Ops.reshape, which copies");
    }
    return view;
  }

  Tensor reshapedOrNull(long... sizes) {
    long[] target = sizes.clone();
    for (int axis = 0; axis < target.length; axis++) {
      if (target[axis] == -1) {
        long others = Shapes.lengthOf(Shapes.with(target, axis, 1));
        target[axis] = others == 0 ? -1 : length / others;
      }
    }
    if (Shapes.lengthOf(target) != length) {
      throw new IllegalArgumentException(
          label() + " cannot have the shape " + Arrays.toString(sizes));
    }
    long[] found =
        isContiguous() ? Shapes.rowMajorStrides(target) : Shapes.stridesFor(target, shape, strides);
    return found == null ? null : view(0, target, found);
  }

  /** Returns the part from one index of an axis up to, and without, another. */
  public Tensor slice(int axis, long from, long to) {
    return slice(axis, from, to, 1);
  }

  /** Does the same for every {@code step}-th index. Negative indexes count from the end. */
  public Tensor slice(int axis, long from, long to, long step) {
    int at = axis(axis);
    long first = from < 0 ? from + shape[at] : from;
    long end = to < 0 ? to + shape[at] : to;
    if (step < 1) {
      throw new IllegalArgumentException(
          "A slice's step cannot be " + step + "; flip reverses an axis");
    }
    if (first < 0 || end < first || end > shape[at]) {
      throw new IndexOutOfBoundsException(
          "No slice from " + from + " to " + to + " on axis " + axis + " of " + label());
    }
    long size = end == first ? 0 : (end - first - 1) / step + 1;
    long stride = size > 1 ? strides[at] * step : strides[at];
    return view(
        first * strides[at], Shapes.with(shape, at, size), Shapes.with(strides, at, stride));
  }

  /** Returns what lies at one index of an axis, without that axis. -1 is the last index. */
  public Tensor select(int axis, long index) {
    int at = axis(axis);
    if (index < -shape[at] || index >= shape[at]) {
      throw new IndexOutOfBoundsException(
          "No index " + index + " on axis " + axis + " of " + label());
    }
    long start = (index < 0 ? index + shape[at] : index) * strides[at];
    return view(start, Shapes.spliced(shape, at, at + 1), Shapes.spliced(strides, at, at + 1));
  }

  /** Returns it with one axis in reverse. */
  public Tensor flip(int axis) {
    int at = axis(axis);
    return view((shape[at] - 1) * strides[at], shape, Shapes.with(strides, at, -strides[at]));
  }

  /** Swaps the last two axes, which transposes a matrix or each of a batch. */
  public Tensor t() {
    return rank() < 2 ? view(0, shape, strides) : moveAxis(-1, -2);
  }

  /** Returns it with its axes in this order, or in the reverse one if none is given. */
  public Tensor transpose(int... axes) {
    if (axes.length != 0 && Long.bitCount(axisBits(axes)) != rank()) {
      throw new IllegalArgumentException(
          Arrays.toString(axes) + " is no order of the axes of " + label());
    }
    long[] sizes = new long[rank()];
    long[] steps = new long[rank()];
    for (int i = 0; i < sizes.length; i++) {
      int from = axes.length == 0 ? rank() - 1 - i : axis(axes[i]);
      sizes[i] = shape[from];
      steps[i] = strides[from];
    }
    return view(0, sizes, steps);
  }

  /** Returns it with one axis at another position, and the others in their order. */
  public Tensor moveAxis(int from, int to) {
    return view(0, moved(shape, axis(from), axis(to)), moved(strides, axis(from), axis(to)));
  }

  private static long[] moved(long[] values, int from, int to) {
    return Shapes.spliced(Shapes.spliced(values, from, from + 1), to, to, values[from]);
  }

  /** Returns it with a new axis of size 1, which has this position in the result. */
  public Tensor newAxis(int axis) {
    int at = axis(axis, rank() + 1);
    return view(0, Shapes.spliced(shape, at, at, 1), Shapes.spliced(strides, at, at, 0));
  }

  /** Repeats it along its axes of size 1, and along new first axes. The view cannot be written. */
  public Tensor broadcastTo(long... shape) {
    if (!Shapes.stretchesTo(this.shape, shape)) {
      throw new IllegalArgumentException(
          label() + " cannot be broadcast to " + Arrays.toString(shape));
    }
    long[] steps = new long[shape.length];
    for (int axis = 0; axis < rank(); axis++) {
      steps[axis + shape.length - rank()] = this.shape[axis] == 1 ? 0 : strides[axis];
    }
    return view(0, shape.clone(), steps);
  }

  /** Returns the diagonal of the last two axes, as the last axis. */
  public Tensor diagonal() {
    long size = Math.min(size(-2), size(-1));
    long stride = strides[rank() - 2] + strides[rank() - 1];
    return view(0, Shapes.endingIn(shape, 2, size), Shapes.endingIn(strides, 2, stride));
  }

  /**
   * Returns complex elements as real ones, with a last axis for the real and the imaginary part.
   */
  public Tensor parts() {
    if (!Types.isComplex(type)) {
      throw new IllegalArgumentException(label() + " is not complex, so it has no parts");
    }
    long[] steps =
        Shapes.endingIn(Arrays.stream(strides).map(stride -> 2 * stride).toArray(), 0, 1);
    GpuArray<?> parts = elements.as(Types.partOf(type));
    return new Tensor(storage, parts, 2 * offset, Shapes.endingIn(shape, 0, 2), steps, false);
  }

  /** Returns its elements, with the last index changing fastest. A complex one gives two. */
  public float[] toFloats() {
    return Downloads.as(Type.F32, this, all -> all.asFloats().toArray());
  }

  /** Does what {@link #toFloats} does. */
  public double[] toDoubles() {
    return Downloads.as(Type.F64, this, all -> all.asDoubles().toArray());
  }

  /** Does what {@link #toFloats} does. */
  public long[] toLongs() {
    return Downloads.as(Type.I64, this, all -> all.asLongs().toArray());
  }

  /** Does what {@link #toFloats} does. */
  public int[] toInts() {
    return Downloads.as(Type.I32, this, all -> all.asInts().toArray());
  }

  /** Does what {@link #toFloats} does. */
  public short[] toShorts() {
    return Downloads.as(Type.I16, this, all -> all.asShorts().toArray());
  }

  /** Does what {@link #toFloats} does. */
  public byte[] toBytes() {
    return Downloads.as(Type.I8, this, all -> all.asBytes().toArray());
  }

  /** Does what {@link #toFloats} does. All but zero is true. */
  public boolean[] toBooleans() {
    byte[] bytes = Downloads.as(Type.BOOL, this, all -> all.asBytes().toArray());
    boolean[] values = new boolean[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      values[i] = bytes[i] != 0;
    }
    return values;
  }

  /** Returns its only element. */
  public double toDouble() {
    return single().toDoubles()[0];
  }

  /** Returns its only element. */
  public long toLong() {
    return single().toLongs()[0];
  }

  private Tensor single() {
    if (length != 1 || Types.isComplex(type)) {
      throw new IllegalStateException(label() + " is not one real number");
    }
    return this;
  }

  /**
   * Frees the result of an operation before its {@link Ops} is closed. For a view it does nothing.
   */
  @Override
  public void close() {
    Scope owner = isOwner ? storage.owner : null;
    if (owner != null && owner.remove(storage)) {
      storage.array.close();
    }
  }

  /** Returns its type, its shape and its elements, of a large tensor only those at the corners. */
  @Override
  public String toString() {
    return Printing.of(this);
  }

  /** The caller sees that it stays within the storage. */
  Tensor view(long start, long[] shape, long[] strides) {
    return new Tensor(storage, elements, offset + start, shape, strides, false);
  }

  Tensor asOwner() {
    return isOwner ? this : new Tensor(storage, elements, offset, shape, strides, true);
  }

  /** The array from its lowest element to its highest. */
  GpuArray<?> region() {
    GpuArray<?> known = region;
    if (known == null) {
      long lowest = offset - origin();
      known = extent() == elements.length() ? elements : elements.slice(lowest, lowest + extent());
      region = known;
    }
    return known;
  }

  /** The length of its region. */
  long extent() {
    long extent = Math.min(1, length);
    for (int axis = 0; axis < shape.length && length > 0; axis++) {
      extent += (shape[axis] - 1) * Math.abs(strides[axis]);
    }
    return extent;
  }

  /** Where in its region the element is whose indexes are all 0. */
  long origin() {
    long origin = 0;
    for (int axis = 0; axis < shape.length && length > 0; axis++) {
      origin -= (shape[axis] - 1) * Math.min(0, strides[axis]);
    }
    return origin;
  }

  /** A power of two of which that element's address is a multiple. */
  int alignment() {
    return (int) Long.lowestOneBit(elements.alignment() | offset * type.bytes());
  }

  /** Whether each index names the same bytes in both. */
  boolean coincidesWith(Tensor other) {
    return storage == other.storage
        && type == other.type
        && offset == other.offset
        && Arrays.equals(shape, other.shape)
        && Arrays.equals(strides, other.strides);
  }

  /** A closed array gives no view. */
  void requireOpen() {
    elements.slice(0, 0);
  }

  void requireWritable(String operation) {
    for (int axis = 0; axis < shape.length && length > 0; axis++) {
      if (strides[axis] == 0 && shape[axis] > 1) {
        throw new IllegalArgumentException(
            operation + " cannot write to " + describeLayout() + ", whose elements are repeated");
      }
    }
  }

  private String describeLayout() {
    return label() + " with the strides " + Arrays.toString(strides);
  }

  @Override
  Formula asFormula() {
    return Formula.of("a", this);
  }
}
