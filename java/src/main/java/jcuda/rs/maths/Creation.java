package jcuda.rs.maths;

import java.util.Arrays;
import jcuda.rs.GpuArray;
import jcuda.rs.Type;

/** Makes tensors from numbers, from Java arrays and from other tensors. */
final class Creation {
  /** As in the kernel. */
  private static final int PER_THREAD = 4;

  private Creation() {}

  static Formula number(String operation, Number value, Type type) {
    boolean isWhole = !(value instanceof Double || value instanceof Float);
    double whole = isWhole ? value.longValue() : value.doubleValue() - value.doubleValue() % 1;
    if (Types.isInteger(type) && !Types.holds(type, whole)) {
      throw new IllegalArgumentException(
          operation + ": the number " + value + " does not fit " + type);
    }
    return Formula.of("a", value);
  }

  static Tensor full(Scope scope, Type type, Number value, long... shape) {
    Formula number = number("full", value, type);
    Tensor result = scope.allocate(type, shape);
    Maps.store(scope, number, result);
    return result;
  }

  static Tensor identity(Scope scope, Type type, long size) {
    Tensor result = scope.allocate(type, size, size);
    Maps.store(scope, Formula.of("1"), result.diagonal());
    return result;
  }

  static Tensor range(Scope scope, Type type, long from, long to, long step) {
    if (step == 0) {
      throw new IllegalArgumentException("The step of a range cannot be 0");
    }
    long distance = Math.subtractExact(to, from);
    long count =
        Long.signum(distance) == Long.signum(step) ? (distance - Long.signum(step)) / step + 1 : 0;
    long last = from + (count - 1) * step;
    if (count > 0) {
      number("range", from, type);
      number("range", last, type);
    }
    Tensor result = scope.allocate(type, count);
    run(sequence(scope, result).integers(from, step, last), count);
    return result;
  }

  static Tensor linspace(Scope scope, Type type, double first, double last, long count) {
    Tensor result = scope.allocate(type, count);
    if (!Types.isInexact(type)) {
      Maps.store(
          scope, Formula.of("floor(a)", linspace(scope, Type.F64, first, last, count)), result);
      return result;
    }
    double step = (last - first) / Math.max(1, count - 1);
    run(sequence(scope, result).real(first).real(step).real(count == 1 ? first : last), count);
    return result;
  }

  private static Call sequence(Scope scope, Tensor out) {
    return new Call(scope, "map.cu", "sequence").sets(out).integer(out.length);
  }

  private static void run(Call sequence, long count) {
    sequence.runThreads(Shapes.divideUp(count, PER_THREAD));
  }

  /** Takes a Java array that suits the type. With no shape the tensor has one axis. */
  @SuppressWarnings("unchecked") // The callers pair the two.
  static <H> Tensor upload(Scope scope, Type type, H values, int length, long[] shape) {
    Tensor flat = scope.allocate(type, length);
    Tensor result = shape.length == 0 ? flat : flat.reshape(shape);
    GpuArray<?> array = type == Type.BOOL ? flat.region().asBytes() : flat.region();
    scope.stream.upload(values, (GpuArray<H>) array);
    return result;
  }

  static Tensor concatenate(Scope scope, String operation, int axis, Tensor... parts) {
    if (parts.length == 0) {
      throw new IllegalArgumentException(operation + " needs one tensor at least");
    }
    int at = parts[0].axis(axis);
    long[] others = Shapes.with(parts[0].shape, at, 0);
    Type type = parts[0].type;
    long size = 0;
    for (Tensor part : parts) {
      if (part.rank() != others.length || !Arrays.equals(Shapes.with(part.shape, at, 0), others)) {
        throw new IllegalArgumentException(
            operation
                + " cannot join "
                + parts[0].label()
                + " and "
                + part.label()
                + " along axis "
                + axis);
      }
      type = Types.common(type, part.type);
      size = Math.addExact(size, part.shape[at]);
    }
    Tensor result = scope.allocateUnset(type, Shapes.with(others, at, size));
    long start = 0;
    for (Tensor part : parts) {
      Maps.store(scope, part.asFormula(), result.slice(at, start, start + part.shape[at]));
      start += part.shape[at];
    }
    return result;
  }

  static Tensor stack(Scope scope, int axis, Tensor... parts) {
    for (Tensor part : parts) {
      if (!Arrays.equals(part.shape, parts[0].shape)) {
        throw new IllegalArgumentException(
            "stack needs one shape, not " + parts[0].label() + " and " + part.label());
      }
    }
    return concatenate(
        scope,
        "stack",
        axis,
        Arrays.stream(parts).map(part -> part.newAxis(axis)).toArray(Tensor[]::new));
  }

  /** Returns a copy of the matrices with zeroes on the other side of the diagonal. */
  static Tensor triangle(Scope scope, Tensor matrices, boolean isLower) {
    long rows = matrices.size(-2);
    Tensor result = Maps.copyOf(scope, matrices, matrices.type);
    new Call(scope, "map.cu", "keepTriangle")
        .writes(result)
        .integers(result.length, rows, result.size(-1), isLower ? 1 : 0)
        .runThreads(result.length);
    return result;
  }
}
