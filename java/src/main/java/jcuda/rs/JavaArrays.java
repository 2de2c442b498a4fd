package jcuda.rs;

import java.lang.reflect.Array;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import jcuda.Pointer;

/** Java's arrays of the type {@code H}, as the other end of a copy. */
final class JavaArrays<H> {
  static final JavaArrays<byte[]> BYTES = new JavaArrays<>(1, byte[]::new, Pointer::to);
  static final JavaArrays<short[]> SHORTS = new JavaArrays<>(2, short[]::new, Pointer::to);
  static final JavaArrays<int[]> INTS = new JavaArrays<>(4, int[]::new, Pointer::to);
  static final JavaArrays<long[]> LONGS = new JavaArrays<>(8, long[]::new, Pointer::to);
  static final JavaArrays<float[]> FLOATS = new JavaArrays<>(4, float[]::new, Pointer::to);
  static final JavaArrays<double[]> DOUBLES = new JavaArrays<>(8, double[]::new, Pointer::to);

  private final int width;
  private final IntFunction<H> maker;
  private final Function<H, Pointer> pointer;

  private JavaArrays(int width, IntFunction<H> maker, Function<H, Pointer> pointer) {
    this.width = width;
    this.maker = maker;
    this.pointer = pointer;
  }

  /** Returns one that has just as many bytes. */
  H newFor(Span span) {
    if (span.bytes / width > Integer.MAX_VALUE - 8) {
      throw new IllegalArgumentException(span + " is too long for a Java array; take slices");
    }
    return maker.apply((int) (span.bytes / width));
  }

  /** Returns the place in one for the span's bytes. */
  Pointer within(H values, int offset, Span span) {
    int has = Array.getLength(Objects.requireNonNull(values, "values"));
    if (offset < 0 || span.bytes / width > has - offset) {
      throw new IndexOutOfBoundsException(
          span + " does not fit a Java array of " + has + " elements at offset " + offset);
    }
    return pointer.apply(values).withByteOffset((long) offset * width);
  }

  void requireSameSize(H values, Span span) {
    int has = Array.getLength(Objects.requireNonNull(values, "values"));
    if ((long) has * width != span.bytes) {
      throw new IllegalArgumentException(
          String.format(
              "A Java array of %d elements is not as long as %s; take a slice, or give an offset",
              has, span));
    }
  }
}
