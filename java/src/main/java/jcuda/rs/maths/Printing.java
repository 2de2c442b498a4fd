package jcuda.rs.maths;

import java.util.Arrays;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.rs.Type;

/** Writes a tensor as text, much as NumPy does. */
final class Printing {
  /** A longer tensor shows only so many indexes at each end of an axis. */
  private static final int MOST_IN_FULL = 1000;

  private static final int EDGE = 3;

  /** With many axes even the corners are too many. */
  private static final int MOST_SHOWN = 10_000;

  private final Tensor tensor;
  private final String[] numbers;
  private final int width;
  private final StringBuilder text = new StringBuilder();
  private int next;

  private Printing(Tensor tensor, String[] numbers) {
    this.tensor = tensor;
    this.numbers = numbers;
    width = tensor.rank() < 2 ? 0 : Arrays.stream(numbers).mapToInt(String::length).max().orElse(0);
  }

  static String of(Tensor tensor) {
    Tensor corners = corners(tensor);
    if (corners.length == 0 || corners.length > MOST_SHOWN) {
      return tensor.label();
    }
    Printing printing;
    try {
      printing = new Printing(tensor, numbersOf(corners));
    } catch (IllegalStateException | CudaException unreadable) {
      // Debuggers and logs print tensors that are closed, or are being captured.
      return tensor.label() + " (" + unreadable.getMessage() + ")";
    }
    printing.append(0);
    return tensor.label() + (tensor.rank() < 2 ? " " : "\n") + printing.text;
  }

  private static boolean isCut(Tensor tensor, int axis) {
    return tensor.length > MOST_IN_FULL && tensor.shape[axis] > 2 * EDGE;
  }

  /** Each long axis becomes two: which end, and which index there. */
  private static Tensor corners(Tensor tensor) {
    long[] shape = tensor.shape;
    long[] strides = tensor.strides;
    for (int axis = tensor.rank() - 1; axis >= 0 && shape.length < Shapes.MOST_AXES; axis--) {
      if (isCut(tensor, axis)) {
        long stride = strides[axis];
        strides = Shapes.spliced(strides, axis, axis + 1, (shape[axis] - EDGE) * stride, stride);
        shape = Shapes.spliced(shape, axis, axis + 1, 2, EDGE);
      }
    }
    return tensor.view(0, shape, strides);
  }

  private static String[] numbersOf(Tensor values) {
    Type type = values.type;
    if (!Types.isInexact(type)) {
      return Arrays.stream(values.toLongs())
          .mapToObj(each -> wholeNumber(type, each))
          .toArray(String[]::new);
    }
    double[] parts = values.toDoubles();
    return IntStream.range(0, (int) values.length)
        .mapToObj(
            i ->
                Types.isComplex(type)
                    ? complex(type, parts[2 * i], parts[2 * i + 1])
                    : real(type, parts[i]))
        .toArray(String[]::new);
  }

  private static String wholeNumber(Type type, long value) {
    if (type == Type.BOOL) {
      return Boolean.toString(value != 0);
    }
    return type == Type.U64 ? Long.toUnsignedString(value) : Long.toString(value);
  }

  private static String real(Type type, double value) {
    return Types.partOf(type) == Type.F64 ? Double.toString(value) : Float.toString((float) value);
  }

  private static String complex(Type type, double re, double im) {
    String imaginary = real(type, im);
    return real(type, re) + (imaginary.startsWith("-") ? "" : "+") + imaginary + "i";
  }

  private void append(int axis) {
    if (axis == tensor.rank()) {
      text.append(repeated(' ', width - numbers[next].length())).append(numbers[next++]);
      return;
    }
    int inner = tensor.rank() - 1 - axis;
    String separator = inner == 0 ? ", " : "," + repeated('\n', inner) + repeated(' ', axis + 1);
    long shown = isCut(tensor, axis) ? 2 * EDGE : tensor.shape[axis];
    text.append('[');
    for (int i = 0; i < shown; i++) {
      text.append(i == 0 ? "" : separator);
      text.append(i == EDGE && isCut(tensor, axis) ? "..." + separator : "");
      append(axis + 1);
    }
    text.append(']');
  }

  private static String repeated(char character, int times) {
    return new String(new char[Math.max(0, times)]).replace('\0', character);
  }
}
