package jcuda.rs.maths;

import java.util.Arrays;
import jcuda.rs.Type;

/** Fourier transforms of the last one to three axes. The inverse ones divide by the length. */
final class Fourier {
  private final Scope scope;
  private final Tensor values;
  private final int axes;
  private final Type complex;
  private final Type real;

  Fourier(Scope scope, Tensor values, int axes) {
    if (values.rank() < axes
        || Shapes.product(values.shape, values.rank() - axes, values.rank()) == 0) {
      throw new IllegalArgumentException(
          "A Fourier transform needs elements along its last "
              + axes
              + " axes, which "
              + values.label()
              + " lacks");
    }
    this.scope = scope;
    this.values = values;
    this.axes = axes;
    complex = Types.complexOf(Types.inexactOrDouble(values.type));
    real = Types.partOf(complex);
  }

  /** The transformed axes of a shape. Those of size 1 change nothing. */
  private long[] sizesIn(long[] shape) {
    return Arrays.stream(shape, shape.length - axes, shape.length)
        .filter(size -> size > 1)
        .toArray();
  }

  Tensor complex(boolean isInverse) {
    long[] sizes = sizesIn(values.shape);
    if (sizes.length == 0 || values.length == 0) {
      return Maps.copyOf(scope, values, complex);
    }
    Tensor out = scope.allocate(complex, values.shape);
    FourierPlans.transform(scope, aligned(complex), out, sizes, isInverse);
    if (isInverse) {
      Maps.store(
          scope, Formula.of("a * b", out.parts(), 1.0 / Shapes.lengthOf(sizes)), out.parts());
    }
    return out;
  }

  /** cuFFT reads real numbers in pairs. */
  private Tensor aligned(Type type) {
    return values.alignment() < complex.bytes()
        ? Maps.copyOf(scope, values, type)
        : Maps.contiguous(scope, values, type);
  }

  Tensor fromReal() {
    if (Types.isComplex(values.type)) {
      throw new IllegalArgumentException("A real Fourier transform cannot take " + values.label());
    }
    if (values.size(-1) == 1) {
      return complex(false);
    }
    Tensor out = scope.allocate(complex, Shapes.endingIn(values.shape, 1, values.size(-1) / 2 + 1));
    if (out.length > 0) {
      FourierPlans.transform(scope, aligned(real), out, sizesIn(values.shape), false);
    }
    return out;
  }

  /** To a last axis of even length. */
  Tensor toReal() {
    return toReal(2 * (values.size(-1) - 1));
  }

  /** The spectrum is cut, or filled up with zeroes, to what the length needs. */
  Tensor toReal(long length) {
    if (length < 1) {
      throw new IllegalArgumentException(
          "The inverse Fourier transform of "
              + values.label()
              + " cannot have a last axis of "
              + length);
    }
    long half = length / 2 + 1;
    Tensor given = values.slice(-1, 0, Math.min(half, values.size(-1)));
    if (length == 1) {
      return Maps.copyOf(scope, new Fourier(scope, given, axes).complex(true), real);
    }
    Tensor out = scope.allocate(real, Shapes.endingIn(values.shape, 1, length));
    if (out.length == 0) {
      return out;
    }
    // cuFFT overwrites its input, and the copy that this calls for does the scaling too.
    long[] sizes = sizesIn(out.shape);
    Tensor spectrum = scope.allocate(complex, Shapes.endingIn(values.shape, 1, half));
    Tensor parts = (given.type == complex ? given : Maps.copyOf(scope, given, complex)).parts();
    Formula scaled = Formula.of("a * b", parts, 1.0 / Shapes.lengthOf(sizes));
    Maps.store(scope, scaled, spectrum.slice(-1, 0, given.size(-1)).parts());
    long lines = spectrum.length / half;
    new Call(scope, "fourier.cu", "makeHermitian")
        .writes(spectrum)
        .integers(lines, axes < 3 ? 1 : values.size(-3), axes < 2 ? 1 : values.size(-2), length)
        .runThreads(lines);
    FourierPlans.transform(scope, spectrum, out, sizes, true);
    return out;
  }
}
