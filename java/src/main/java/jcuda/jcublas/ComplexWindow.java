package jcuda.jcublas;

import java.util.Objects;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cuDoubleComplex;
import jcuda.rs.internal.calls.Support;

/**
 * Columns in an array of complex objects, and a packed copy of their numbers for cuBLAS. A vector
 * is a matrix of one row.
 */
final class ComplexWindow {
  final int elementBytes;

  /** The distance between the copy's columns, or the caller's if cuBLAS is to refuse that. */
  final int packedStep;

  private final Object[] objects;
  private final int offset;
  private final int rows;
  private final int step;
  private final int count;
  private final float[] floats;
  private final double[] doubles;

  ComplexWindow(
      String call, String name, Object[] objects, int offset, int rows, int cols, int step) {
    this.objects =
        Objects.requireNonNull(objects, () -> "Parameter '" + name + "' is null for " + call);
    this.offset = offset;
    this.rows = rows;
    this.step = step;
    boolean isValid = rows > 0 && cols > 0 && step > 0;
    long end = isValid ? offset + (cols - 1L) * step + rows : 0;
    if (isValid && offset < 0) {
      throw new IllegalArgumentException(
          "Parameter 'offset" + name + "' of " + call + " is negative: " + offset);
    }
    if (end > objects.length) {
      throw Support.tooShort(call, name, end, objects.length);
    }
    count = isValid ? Math.multiplyExact(rows, cols) : 0;
    packedStep = isValid ? rows : step;
    boolean isSingle = objects instanceof cuComplex[];
    elementBytes = 2 * (isSingle ? Float.BYTES : Double.BYTES);
    floats = isSingle ? new float[Math.multiplyExact(2, count)] : null;
    doubles = isSingle ? null : new double[Math.multiplyExact(2, count)];
  }

  Pointer pointer() {
    return floats != null ? Pointer.to(floats) : Pointer.to(doubles);
  }

  /** Copies the objects' numbers, and returns the copy. */
  Pointer gathered() {
    for (int i = 0; i < count; i++) {
      int index = indexOf(i);
      Object number = Objects.requireNonNull(objects[index], () -> "Element " + index + " is null");
      if (floats != null) {
        floats[2 * i] = ((cuComplex) number).x;
        floats[2 * i + 1] = ((cuComplex) number).y;
      } else {
        doubles[2 * i] = ((cuDoubleComplex) number).x;
        doubles[2 * i + 1] = ((cuDoubleComplex) number).y;
      }
    }
    return pointer();
  }

  /** After a download that has succeeded, writes the copy into the objects, or into new ones. */
  int scatter(int status) {
    for (int i = 0; status == 0 && i < count; i++) {
      int index = indexOf(i);
      if (objects[index] == null) {
        objects[index] = floats != null ? cuComplex.cuCmplx(0, 0) : cuDoubleComplex.cuCmplx(0, 0);
      }
      if (floats != null) {
        ((cuComplex) objects[index]).x = floats[2 * i];
        ((cuComplex) objects[index]).y = floats[2 * i + 1];
      } else {
        ((cuDoubleComplex) objects[index]).x = doubles[2 * i];
        ((cuDoubleComplex) objects[index]).y = doubles[2 * i + 1];
      }
    }
    return status;
  }

  private int indexOf(int packed) {
    return offset + packed / rows * step + packed % rows;
  }
}
