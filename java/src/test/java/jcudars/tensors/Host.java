package jcudars.tensors;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import jcuda.rs.Type;
import jcuda.rs.maths.Tensor;

/** A tensor of real or whole numbers in plain Java, in row-major order. */
record Host(Type type, long[] shape, double[] values) {
  /** Computes each element from its indexes, and rounds it to the type. */
  static Host of(Type type, long[] shape, ToDoubleFunction<int[]> element) {
    double[] values = new double[lengthOf(shape)];
    Arrays.setAll(values, i -> rounded(type, element.applyAsDouble(indexesOf(i, shape))));
    return new Host(type, shape, values);
  }

  /** Reads a contiguous tensor with no kernel. Complex numbers get a last axis of two. */
  static Host of(Tensor tensor) {
    if (tensor.type().kind() == Type.Kind.COMPLEX) {
      return of(tensor.parts());
    }
    ByteBuffer bytes = buffer(tensor.type(), tensor.length());
    tensor.array().copyTo(bytes);
    bytes.flip();
    return of(tensor.type(), tensor.shape(), at -> Encoding.read(tensor.type(), bytes));
  }

  static ByteBuffer buffer(Type type, long length) {
    return ByteBuffer.allocate((int) length * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
  }

  static int lengthOf(long[] shape) {
    return (int) Arrays.stream(shape).reduce(1, (a, b) -> a * b);
  }

  static int[] indexesOf(int flat, long[] shape) {
    int[] at = new int[shape.length];
    for (int axis = at.length - 1; axis >= 0; flat /= (int) shape[axis--]) {
      at[axis] = flat % (int) shape[axis];
    }
    return at;
  }

  static int[] with(int[] at, int axis, int index) {
    int[] changed = at.clone();
    changed[axis] = index;
    return changed;
  }

  static long[] with(long[] shape, int axis, long size) {
    long[] changed = shape.clone();
    changed[axis] = size;
    return changed;
  }

  static double rounded(Type type, double value) {
    ByteBuffer one = buffer(type, 1);
    Encoding.write(type, one, value);
    return Encoding.read(type, one.flip());
  }

  /** It is broadcast to the indexes. */
  double at(int... indexes) {
    return values[flat(indexes)];
  }

  int flat(int... indexes) {
    int flat = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      int index = shape[axis] == 1 ? 0 : indexes[axis + indexes.length - shape.length];
      flat = flat * (int) shape[axis] + index;
    }
    return flat;
  }

  /** The elements along one axis, through the place. */
  double[] line(int[] at, int axis) {
    return IntStream.range(0, (int) shape[axis]).mapToDouble(i -> at(with(at, axis, i))).toArray();
  }

  Host reshaped(long... other) {
    return new Host(type, other, values);
  }

  void assertIs(Tensor actual) {
    assertNear(actual, 0);
  }

  /** The tolerance is relative to the element, or to 1 if that is larger. */
  void assertNear(Tensor actual, double tolerance) {
    Host found = of(actual);
    assertEquals(type, found.type);
    assertArrayEquals(shape, found.shape, "the shape");
    for (int i = 0; i < values.length; i++) {
      double expected = values[i];
      double value = found.values[i];
      boolean isSame = expected == value || (Double.isNaN(expected) && Double.isNaN(value));
      double allowed = Double.isFinite(expected) ? tolerance * Math.max(1, Math.abs(expected)) : 0;
      if (!isSame && !(Math.abs(expected - value) <= allowed)) {
        fail(Arrays.toString(indexesOf(i, shape)) + " is " + value + ", not " + expected);
      }
    }
  }
}
