package jcuda.rs.maths;

import java.util.Arrays;

/** Arithmetic on the sizes of axes. No method changes an array that it is given. */
final class Shapes {
  static final long[] SCALAR = {};

  /** NumPy's limit. A set of axes then fits a long. */
  static final int MOST_AXES = 64;

  private Shapes() {}

  /** Returns the number of elements, and refuses a shape that no tensor can have. */
  static long lengthOf(long[] shape) {
    long length = 1;
    boolean isEmpty = false;
    for (long size : shape) {
      if (size < 0 || size > Long.MAX_VALUE / 16 / length || shape.length > MOST_AXES) {
        throw new IllegalArgumentException(
            "No tensor can have the shape " + Arrays.toString(shape));
      }
      isEmpty |= size == 0;
      length *= Math.max(1, size);
    }
    return isEmpty ? 0 : length;
  }

  /** The product of the sizes from one axis up to, and without, another. */
  static long product(long[] shape, int from, int to) {
    long product = 1;
    for (int axis = from; axis < to; axis++) {
      product *= shape[axis];
    }
    return product;
  }

  static long[] rowMajorStrides(long[] shape) {
    long[] strides = new long[shape.length];
    long stride = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= Math.max(1, shape[axis]);
    }
    return strides;
  }

  /** Returns the shape to which both stretch, or null if there is none. */
  static long[] broadcast(long[] a, long[] b) {
    if (a.length < b.length) {
      return broadcast(b, a);
    }
    long[] both = a;
    for (int i = 0, axis = a.length - b.length; i < b.length; i++, axis++) {
      if (b[i] != a[axis] && b[i] != 1) {
        if (a[axis] != 1) {
          return null;
        }
        both = with(both, axis, b[i]);
      }
    }
    return both;
  }

  static boolean stretchesTo(long[] shape, long[] target) {
    return Arrays.equals(broadcast(shape, target), target);
  }

  static long[] with(long[] sizes, int axis, long size) {
    long[] changed = sizes.clone();
    changed[axis] = size;
    return changed;
  }

  /** Replaces the axes from one up to, and without, another. */
  static long[] spliced(long[] sizes, int from, int to, long... others) {
    long[] all = Arrays.copyOf(sizes, sizes.length - (to - from) + others.length);
    System.arraycopy(others, 0, all, from, others.length);
    System.arraycopy(sizes, to, all, from + others.length, sizes.length - to);
    return all;
  }

  /** Replaces the last few axes. */
  static long[] endingIn(long[] sizes, int replaced, long... others) {
    return spliced(sizes, sizes.length - replaced, sizes.length, others);
  }

  /** Returns the strides with which the same elements have another shape, or null if none do. */
  static long[] stridesFor(long[] target, long[] shape, long[] strides) {
    long[] found = new long[target.length];
    int next = shape.length - 1;
    // What is left of a run of old axes that lie evenly in memory.
    long left = 1;
    long stride = 1;
    for (int axis = target.length - 1; axis >= 0; axis--) {
      while (left % target[axis] != 0) {
        if (left == 1) {
          stride = strides[next];
        } else if (shape[next] != 1 && strides[next] != stride * left) {
          return null;
        }
        left *= shape[next--];
      }
      found[axis] = stride;
      stride *= target[axis];
      left /= target[axis];
    }
    return found;
  }

  static long divideUp(long number, long step) {
    return (number + step - 1) / step;
  }

  /** The exponent of the largest power of two up to the number, or 0. */
  static int log2(long number) {
    return 63 - Long.numberOfLeadingZeros(Math.max(1, number));
  }

  /** The exponent of the smallest power of two from the number on. */
  static int log2Up(long number) {
    return number <= 1 ? 0 : log2(number - 1) + 1;
  }
}
