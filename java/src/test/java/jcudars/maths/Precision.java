package jcudars.maths;

import static jcudars.maths.OnDevice.allocate;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cuDoubleComplex;
import jcuda.cudaDataType;

/** The letter in a call's name, and the way between a {@link Matrix} and numbers of that type. */
enum Precision {
  S(Float.BYTES, 1, cudaDataType.CUDA_R_32F),
  D(Double.BYTES, 1, cudaDataType.CUDA_R_64F),
  C(Float.BYTES, 2, cudaDataType.CUDA_C_32F),
  Z(Double.BYTES, 2, cudaDataType.CUDA_C_64F);

  static final List<Precision> ALL = List.of(values());
  static final List<Precision> REAL = List.of(S, D);
  static final List<Precision> COMPLEX = List.of(C, Z);
  private static final Random RANDOM = new Random(1);

  final int bytes;
  final int dataType;
  private final int partBytes;
  private final int parts;

  Precision(int partBytes, int parts, int dataType) {
    this.partBytes = partBytes;
    this.parts = parts;
    this.dataType = dataType;
    bytes = partBytes * parts;
  }

  boolean isComplex() {
    return parts == 2;
  }

  Precision real() {
    return partBytes == Float.BYTES ? S : D;
  }

  /** Of two spellings, the one for this type. */
  String pick(String ifReal, String ifComplex) {
    return isComplex() ? ifComplex : ifReal;
  }

  /** Numbers that a float holds exactly, none of them zero. */
  Matrix random(int rows, int columns) {
    Matrix matrix = Matrix.real(rows, columns, i -> (RANDOM.nextInt(128) - 63.5) / 64);
    Arrays.setAll(matrix.im, i -> isComplex() ? (RANDOM.nextInt(128) - 63.5) / 64 : 0);
    return matrix;
  }

  /** Its diagonal dominates, so it and its triangles are well conditioned. */
  Matrix regular(int size) {
    return random(size, size).plus(Matrix.identity(size).scaled(2 * size));
  }

  /** Hermitian and positive definite. */
  Matrix positive(int size) {
    Matrix half = regular(size);
    return half.plus(half.adjoint()).scaled(0.5);
  }

  /** A Java array of this type's parts. */
  Object array(Matrix matrix) {
    double[] numbers = new double[matrix.size() * parts];
    Arrays.setAll(numbers, i -> (i % parts == 0 ? matrix.re : matrix.im)[i / parts]);
    if (partBytes == Double.BYTES) {
      return numbers;
    }
    float[] narrow = new float[numbers.length];
    for (int i = 0; i < narrow.length; i++) {
      narrow[i] = (float) numbers[i];
    }
    return narrow;
  }

  static Pointer pointerTo(Object array) {
    return array instanceof float[] floats ? Pointer.to(floats) : Pointer.to((double[]) array);
  }

  Pointer onHost(Matrix matrix) {
    return pointerTo(array(matrix));
  }

  /** A scalar as the calls take it that have no Pointer for it. */
  Object byValue(Matrix scalar) {
    return switch (this) {
      case S -> Float.valueOf((float) scalar.re[0]);
      case D -> Double.valueOf(scalar.re[0]);
      case C -> cuComplex.cuCmplx((float) scalar.re[0], (float) scalar.im[0]);
      case Z -> cuDoubleComplex.cuCmplx(scalar.re[0], scalar.im[0]);
    };
  }

  Pointer upload(Matrix matrix) {
    return OnDevice.upload(onHost(matrix), (long) matrix.size() * bytes);
  }

  Pointer zeroes(int count) {
    return allocate((long) count * bytes);
  }

  /** From the device, or from Java memory. */
  Matrix read(Pointer from, int rows, int columns) {
    Matrix matrix = new Matrix(rows, columns);
    ByteBuffer numbers = ByteBuffer.wrap(OnDevice.bytes(from, matrix.size() * bytes));
    numbers.order(ByteOrder.nativeOrder());
    for (int i = 0; i < matrix.size() * parts; i++) {
      double number = partBytes == Float.BYTES ? numbers.getFloat() : numbers.getDouble();
      (i % parts == 0 ? matrix.re : matrix.im)[i / parts] = number;
    }
    return matrix;
  }

  void assertHolds(Matrix expected, Pointer actual) {
    assertClose(expected, read(actual, expected.rows, expected.columns));
  }

  void assertClose(Matrix expected, Matrix actual) {
    assertEquals(expected.size(), actual.size());
    double tolerance = (partBytes == Float.BYTES ? 1e-4 : 1e-10) * Math.max(1, expected.norm());
    double error = expected.plus(actual.scaled(-1)).norm();
    assertTrue(error <= tolerance, () -> "Expected " + expected + "\n but got " + actual);
  }
}
