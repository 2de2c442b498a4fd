package jcuda.jcublas;

import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cuDoubleComplex;
import jcuda.rs.internal.calls.CublasLegacy;

/**
 * Calls of cuBLAS's first API, which has no handles. They take what their namesakes in NVIDIA's
 * manual take. An output is an object that is filled, or element 0 of an array. A status is one of
 * {@link cublasStatus}. Most calls leave theirs for {@link #cublasGetError}.
 */
@SuppressWarnings("deprecation")
public class JCublas {
  /** While exceptions are on, every call fetches the library's error, so it is kept here. */
  private static int lastError;

  private static void checkLastError() {
    if (exceptionsEnabled) {
      int status = CublasLegacy.cublasGetError();
      lastError = status;
      checkResult(status);
    }
  }

  /** Returns the status of the last call that returns none itself, and resets it. */
  public static int cublasGetError() {
    if (!exceptionsEnabled) {
      return CublasLegacy.cublasGetError();
    }
    int status = lastError;
    lastError = 0;
    return status;
  }

  /**
   * Uploads a vector that starts at {@code x[offsetx]}.
   *
   * @param y Out: device memory.
   */
  public static int cublasSetVector(
      int n, cuComplex[] x, int offsetx, int incx, Pointer y, int incy) {
    return upload(n, new ComplexWindow("cublasSetVector", "x", x, offsetx, 1, n, incx), y, incy);
  }

  /**
   * Downloads a vector to {@code y[offsety]} and on.
   *
   * @param x In: device memory.
   */
  public static int cublasGetVector(
      int n, Pointer x, int incx, cuComplex[] y, int offsety, int incy) {
    return download(n, x, incx, new ComplexWindow("cublasGetVector", "y", y, offsety, 1, n, incy));
  }

  /**
   * Uploads a matrix that starts at {@code A[offsetA]}.
   *
   * @param B Out: device memory.
   */
  public static int cublasSetMatrix(
      int rows, int cols, cuComplex[] A, int offsetA, int lda, Pointer B, int ldb) {
    return upload(
        rows, cols, new ComplexWindow("cublasSetMatrix", "A", A, offsetA, rows, cols, lda), B, ldb);
  }

  /**
   * Downloads a matrix to {@code B[offsetB]} and on.
   *
   * @param A In: device memory.
   */
  public static int cublasGetMatrix(
      int rows, int cols, Pointer A, int lda, cuComplex[] B, int offsetB, int ldb) {
    return download(
        rows, cols, A, lda, new ComplexWindow("cublasGetMatrix", "B", B, offsetB, rows, cols, ldb));
  }

  /**
   * Uploads a vector that starts at {@code x[offsetx]}.
   *
   * @param y Out: device memory.
   */
  public static int cublasSetVector(
      int n, cuDoubleComplex[] x, int offsetx, int incx, Pointer y, int incy) {
    return upload(n, new ComplexWindow("cublasSetVector", "x", x, offsetx, 1, n, incx), y, incy);
  }

  /**
   * Downloads a vector to {@code y[offsety]} and on.
   *
   * @param x In: device memory.
   */
  public static int cublasGetVector(
      int n, Pointer x, int incx, cuDoubleComplex[] y, int offsety, int incy) {
    return download(n, x, incx, new ComplexWindow("cublasGetVector", "y", y, offsety, 1, n, incy));
  }

  /**
   * Uploads a matrix that starts at {@code A[offsetA]}.
   *
   * @param B Out: device memory.
   */
  public static int cublasSetMatrix(
      int rows, int cols, cuDoubleComplex[] A, int offsetA, int lda, Pointer B, int ldb) {
    return upload(
        rows, cols, new ComplexWindow("cublasSetMatrix", "A", A, offsetA, rows, cols, lda), B, ldb);
  }

  /**
   * Downloads a matrix to {@code B[offsetB]} and on.
   *
   * @param A In: device memory.
   */
  public static int cublasGetMatrix(
      int rows, int cols, Pointer A, int lda, cuDoubleComplex[] B, int offsetB, int ldb) {
    return download(
        rows, cols, A, lda, new ComplexWindow("cublasGetMatrix", "B", B, offsetB, rows, cols, ldb));
  }

  private static int upload(int n, ComplexWindow x, Pointer y, int incy) {
    return cublasSetVector(n, x.elementBytes, x.gathered(), x.packedStep, y, incy);
  }

  private static int download(int n, Pointer x, int incx, ComplexWindow y) {
    return y.scatter(cublasGetVector(n, y.elementBytes, x, incx, y.pointer(), y.packedStep));
  }

  private static int upload(int rows, int cols, ComplexWindow a, Pointer b, int ldb) {
    return cublasSetMatrix(rows, cols, a.elementBytes, a.gathered(), a.packedStep, b, ldb);
  }

  private static int download(int rows, int cols, Pointer a, int lda, ComplexWindow b) {
    return b.scatter(
        cublasGetMatrix(rows, cols, b.elementBytes, a, lda, b.pointer(), b.packedStep));
  }

  // The generator adds its members here.
}
