package jcuda.rs.maths;

import java.util.Arrays;
import jcuda.rs.Type;

/** Elements with a type and a shape: a {@link Tensor} stores them, a {@link Formula} does not. */
public abstract class TensorLike {
  final Type type;
  final long[] shape;
  final long length;

  TensorLike(Type type, long[] shape) {
    this.type = type;
    this.shape = shape;
    length = Shapes.lengthOf(shape);
  }

  /** Returns the type of its elements. */
  public final Type type() {
    return type;
  }

  /** Returns the size of each axis. A single number has no axes. */
  public final long[] shape() {
    return shape.clone();
  }

  /** Returns the number of its axes. */
  public final int rank() {
    return shape.length;
  }

  /** Returns the size of one axis. As everywhere, -1 is the last axis, -2 the one before it. */
  public final long size(int axis) {
    return shape[axis(axis)];
  }

  /** Returns the number of its elements. */
  public final long length() {
    return length;
  }

  abstract Formula asFormula();

  /** Returns the axis as counted from the first. */
  final int axis(int axis) {
    return axis(axis, shape.length);
  }

  final int axis(int axis, int rank) {
    if (axis < -rank || axis >= rank) {
      throw new IllegalArgumentException("There is no axis " + axis + " in " + label());
    }
    return axis < 0 ? axis + rank : axis;
  }

  /** Returns a bit for each axis, and refuses one that is named twice. */
  final long axisBits(int[] axes) {
    long bits = 0;
    for (int axis : axes) {
      bits |= 1L << axis(axis);
    }
    if (Long.bitCount(bits) < axes.length) {
      throw new IllegalArgumentException(
          "The axes " + Arrays.toString(axes) + " name one of " + label() + " twice");
    }
    return bits;
  }

  /** As messages name it, such as {@code F32[2, 3]}. */
  final String label() {
    return type + Arrays.toString(shape);
  }
}
