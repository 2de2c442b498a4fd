package jcuda.rs.maths;

import jcuda.rs.Type;

/**
 * The way in which a kernel goes through several tensors of one shape. Axes are added slowest
 * first, and are merged where every tensor allows it, so that a kernel has few to compute.
 */
final class Walk {
  /** What one instruction can load. */
  static final int PACK_BYTES = 16;

  /** Up to here kernels compute in ints, with room to run past the end. */
  private static final long MOST_FOR_INTS = Integer.MAX_VALUE - (1 << 24);

  /** As in views.cuh. */
  enum Order {
    SINGLE,
    PACKED,
    TRANSPOSED
  }

  private final long[] shape;
  private final Tensor[] tensors;
  private final long[] sizes;

  /** For each added axis, an axis of the shape that has its strides, or -1 for none. */
  private final int[] sources;

  private int rank;
  private int packAxis;
  private int packWidth = 1;

  /** The tensors must stretch to the shape. */
  Walk(long[] shape, Tensor... tensors) {
    this.shape = shape;
    this.tensors = tensors;
    sizes = new long[shape.length + 2];
    sources = new int[shape.length + 2];
  }

  /**
   * Adds the axes that have a bit, and returns how many they have become, which is one at least.
   *
   * @param leader the tensor whose layout decides their order, or null to keep it
   */
  int add(long axes, Tensor leader) {
    int first = rank;
    for (int axis = 0; axis < shape.length; axis++) {
      if ((axes >> axis & 1) != 0 && shape[axis] != 1) {
        int at = rank++;
        while (leader != null
            && at > first
            && distance(leader, sources[at - 1]) < distance(leader, axis)) {
          sources[at] = sources[at - 1];
          at--;
        }
        sources[at] = axis;
      }
    }
    int end = rank;
    rank = first;
    for (int i = first; i < end; i++) {
      int axis = sources[i];
      if (rank > first && continues(sources[rank - 1], axis)) {
        sizes[rank - 1] *= shape[axis];
      } else {
        sizes[rank++] = shape[axis];
      }
      sources[rank - 1] = axis;
    }
    if (rank == first) {
      sizes[rank] = 1;
      sources[rank++] = -1;
    }
    return rank - first;
  }

  private boolean continues(int outer, int inner) {
    for (Tensor tensor : tensors) {
      if (strideOf(tensor, outer) != strideOf(tensor, inner) * shape[inner]) {
        return false;
      }
    }
    return true;
  }

  private long strideOf(Tensor tensor, int source) {
    int own = source - (shape.length - tensor.shape.length);
    return source < 0 || own < 0 || tensor.shape[own] == 1 ? 0 : tensor.strides[own];
  }

  /** An axis along which nothing changes counts as the slowest. */
  private long distance(Tensor tensor, int source) {
    long stride = strideOf(tensor, source);
    return stride == 0 ? Long.MAX_VALUE : Math.abs(stride);
  }

  int rank() {
    return rank;
  }

  long size(int axis) {
    return sizes[axis];
  }

  long stride(Tensor tensor, int axis) {
    return strideOf(tensor, sources[axis]);
  }

  /** Whether the tensor's neighbours in memory are nearer along the one axis than the other. */
  boolean isFaster(Tensor tensor, int axis, int other) {
    return distance(tensor, sources[axis]) < distance(tensor, sources[other]);
  }

  void swap(int axis, int other) {
    long size = sizes[axis];
    sizes[axis] = sizes[other];
    sizes[other] = size;
    int source = sources[axis];
    sources[axis] = sources[other];
    sources[other] = source;
  }

  /**
   * Lets each thread take several neighbours along an axis, as far as these tensors are aligned.
   *
   * @param allowsTail whether the kernel copes with a few elements that fill no pack
   * @return the number of elements in a pack
   */
  int pack(int axis, int most, boolean allowsTail, Tensor... packed) {
    long misfits = allowsTail ? Long.highestOneBit(sizes[axis]) : sizes[axis];
    for (Tensor tensor : packed) {
      long stride = stride(tensor, axis);
      if (stride == 1) {
        misfits |= Math.min(PACK_BYTES, tensor.alignment()) / tensor.type.bytes();
        for (int other = 0; other < rank; other++) {
          misfits |= other == axis ? 0 : stride(tensor, other);
        }
      } else if (stride != 0) {
        misfits = 1;
      }
    }
    packAxis = axis;
    packWidth = (int) Long.lowestOneBit(misfits | most);
    return packWidth;
  }

  /** The number of places within some axes, with a pack as one. */
  long count(int from, int to) {
    long count = 1;
    for (int axis = from; axis < to; axis++) {
      count *= placesAlong(axis);
    }
    return count;
  }

  private long placesAlong(int axis) {
    return axis == packAxis ? sizes[axis] / packWidth : sizes[axis];
  }

  long tail() {
    return sizes[packAxis] % packWidth;
  }

  /** Takes any further tensors that the kernel reaches into. */
  Type indexType(Tensor... others) {
    long most = Shapes.product(sizes, 0, rank);
    for (Tensor tensor : tensors) {
      most = Math.max(most, tensor.extent());
    }
    for (Tensor tensor : others) {
      most = Math.max(most, Math.max(tensor.extent(), tensor.length));
    }
    return most <= MOST_FOR_INTS ? Type.I32 : Type.I64;
  }

  /** Adds a Shape of some axes to the call. */
  void describeShape(Call call, int from, int to) {
    call.begin("Shape", to - from).integer(count(from, to));
    for (int axis = from + 1; axis < to; axis++) {
      describeAxis(call, placesAlong(axis));
    }
    call.end();
  }

  /** With Granlund and Montgomery's multiplier and shift, which divide numbers below 2^31. */
  static void describeAxis(Call call, long size) {
    int shift = Shapes.log2Up(size);
    boolean isUsed = size > 0 && shift < 32;
    call.integer(size)
        .integer(isUsed ? (((1L << shift) - size) << 32) / size + 1 | (long) shift << 32 : 0);
  }

  /** Adds a View that the kernel reads. */
  void describeInput(Call call, Tensor tensor) {
    describeInput(call, tensor, orderOf(tensor));
  }

  void describeInput(Call call, Tensor tensor, Order order) {
    describeStrides(call.begin("View", tensor.type, rank, order).reads(tensor), tensor).end();
  }

  /** Adds a View that the kernel writes, and maybe sets all of. */
  void describeOutput(Call call, Tensor tensor, boolean setsAll) {
    call.begin("View", tensor.type, rank, orderOf(tensor));
    describeStrides(setsAll ? call.sets(tensor) : call.writes(tensor), tensor).end();
  }

  /** Adds a View with a part's strides, from which the kernel reaches all of the tensor. */
  void describePart(Call call, Tensor whole, Tensor part, boolean writes) {
    call.begin("View", whole.type, rank, orderOf(part));
    describeStrides(writes ? call.writes(whole) : call.reads(whole), part, whole.origin()).end();
  }

  private Order orderOf(Tensor tensor) {
    return packWidth > 1 && stride(tensor, packAxis) == 1 ? Order.PACKED : Order.SINGLE;
  }

  Call describeStrides(Call call, Tensor tensor) {
    return describeStrides(call, tensor, tensor.origin());
  }

  private Call describeStrides(Call call, Tensor tensor, long origin) {
    call.begin("Strides", rank);
    for (int axis = 0; axis < rank; axis++) {
      call.integer(stride(tensor, axis));
    }
    return (origin == 0 ? call.code("0") : call.integer(origin)).end();
  }

  /** How many packs a thread should load at once, so that the memory is kept busy. */
  static int packsPerThread(int packBytes, int tensors) {
    return Math.max(2, Math.min(8, 64 / packBytes / (tensors > 1 ? 2 : 1)));
  }
}
