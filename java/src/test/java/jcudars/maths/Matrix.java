package jcudars.maths;

import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.function.IntToDoubleFunction;

/** A small complex matrix in plain Java, by columns. A scalar and a vector are matrices too. */
final class Matrix {
  final int rows;
  final int columns;
  final double[] re;
  final double[] im;

  Matrix(int rows, int columns) {
    this.rows = rows;
    this.columns = columns;
    re = new double[rows * columns];
    im = new double[rows * columns];
  }

  static Matrix real(int rows, int columns, IntToDoubleFunction element) {
    Matrix matrix = new Matrix(rows, columns);
    Arrays.setAll(matrix.re, element);
    return matrix;
  }

  static Matrix vector(double... values) {
    return real(values.length, 1, i -> values[i]);
  }

  static Matrix identity(int size) {
    return real(size, size, i -> i / size == i % size ? 1 : 0);
  }

  int size() {
    return re.length;
  }

  double abs(int index) {
    return Math.hypot(re[index], im[index]);
  }

  double norm() {
    return Math.sqrt(reshaped(size(), 1).adjoint().times(reshaped(size(), 1)).re[0]);
  }

  /** Takes each element from the index that {@code source} gives, or makes it 0 for -1. */
  Matrix gather(int newRows, int newColumns, Source source) {
    Matrix result = new Matrix(newRows, newColumns);
    for (int i = 0; i < result.size(); i++) {
      int from = source.index(i % newRows, i / newRows);
      result.re[i] = from < 0 ? 0 : re[from];
      result.im[i] = from < 0 ? 0 : im[from];
    }
    return result;
  }

  interface Source {
    int index(int row, int column);
  }

  Matrix reshaped(int newRows, int newColumns) {
    return gather(newRows, newColumns, (row, column) -> row + column * newRows);
  }

  Matrix block(int firstRow, int firstColumn, int newRows, int newColumns) {
    return gather(newRows, newColumns, (r, c) -> firstRow + r + (firstColumn + c) * rows);
  }

  Matrix column(int column) {
    return block(0, column, rows, 1);
  }

  Matrix where(BiPredicate<Integer, Integer> kept) {
    return gather(
        rows, columns, (row, column) -> kept.test(row, column) ? row + column * rows : -1);
  }

  Matrix lower() {
    return where((row, column) -> row >= column);
  }

  Matrix upper() {
    return where((row, column) -> row <= column);
  }

  /** The factor L of a packed LU decomposition. */
  Matrix unitLower() {
    return where((row, column) -> row > column).plus(identity(rows));
  }

  Matrix asDiagonal() {
    return gather(size(), size(), (row, column) -> row == column ? row : -1);
  }

  Matrix transposed() {
    return gather(columns, rows, (row, column) -> column + row * rows);
  }

  Matrix adjoint() {
    Matrix result = transposed();
    Arrays.setAll(result.im, i -> -result.im[i]);
    return result;
  }

  Matrix realPart() {
    return real(rows, columns, i -> re[i]);
  }

  /** This matrix's columns, followed by the other's. */
  Matrix beside(Matrix other) {
    int all = columns + other.columns;
    return gather(rows, all, (row, column) -> column < columns ? row + column * rows : -1)
        .plus(other.gather(rows, all, (r, c) -> c < columns ? -1 : r + (c - columns) * rows));
  }

  Matrix plus(Matrix other) {
    Matrix sum = real(rows, columns, i -> re[i] + other.re[i]);
    Arrays.setAll(sum.im, i -> im[i] + other.im[i]);
    return sum;
  }

  Matrix scaled(double factor) {
    return scaled(vector(factor));
  }

  Matrix scaled(Matrix scalar) {
    return reshaped(size(), 1).times(scalar).reshaped(rows, columns);
  }

  Matrix times(Matrix other) {
    Matrix product = new Matrix(rows, other.columns);
    for (int i = 0; i < product.size(); i++) {
      for (int k = 0; k < columns; k++) {
        int a = i % rows + k * rows;
        int b = k + i / rows * other.rows;
        product.re[i] += re[a] * other.re[b] - im[a] * other.im[b];
        product.im[i] += re[a] * other.im[b] + im[a] * other.re[b];
      }
    }
    return product;
  }

  @Override
  public String toString() {
    return rows + "x" + columns + " " + Arrays.toString(re) + " + i" + Arrays.toString(im);
  }
}
