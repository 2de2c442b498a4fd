package jcudars.maths;

import static jcuda.jcusparse.JCusparse.cusparseCreateCsr;
import static jcuda.jcusparse.JCusparse.cusparseCreateMatDescr;
import static jcuda.jcusparse.cusparseIndexType.CUSPARSE_INDEX_32I;
import static jcudars.harness.Statuses.ok;

import java.util.Arrays;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.jcusparse.cusparseMatDescr;
import jcuda.jcusparse.cusparseSpMatDescr;

/** A square sparse matrix by rows, counted from 0, in Java and on the device. */
record Csr(Precision p, Matrix values, int[] starts, int[] columns, Pointer[] onDevice) {
  static Csr of(Precision p, Matrix dense) {
    int size = dense.rows;
    Matrix byRows = dense.transposed();
    int[] kept = IntStream.range(0, dense.size()).filter(i -> byRows.abs(i) != 0).toArray();
    Matrix values = byRows.gather(kept.length, 1, (row, column) -> kept[row]);
    int[] starts = new int[size + 1];
    Arrays.setAll(starts, row -> (int) IntStream.of(kept).filter(i -> i < row * size).count());
    int[] columns = IntStream.of(kept).map(i -> i % size).toArray();
    Pointer[] arrays = {p.upload(values), OnDevice.upload(starts), OnDevice.upload(columns)};
    return new Csr(p, values, starts, columns, arrays);
  }

  /** Room for any matrix of this size. */
  static Csr room(Precision p, int size) {
    return of(p, Matrix.real(size, size, i -> 99));
  }

  /** Hermitian, positive definite and tridiagonal, so its factors have no further elements. */
  static Matrix banded(Precision p, int size) {
    return p.positive(size).where((row, column) -> Math.abs(row - column) <= 1);
  }

  static cusparseMatDescr general() {
    cusparseMatDescr descriptor = new cusparseMatDescr();
    ok(cusparseCreateMatDescr(descriptor));
    return descriptor;
  }

  int count() {
    return columns.length;
  }

  /** The values, the rows' starts and the columns, as three arguments. */
  Object[] arrays() {
    return ByName.several(onDevice[0], onDevice[1], onDevice[2]);
  }

  Object[] pattern() {
    return ByName.several(onDevice[1], onDevice[2]);
  }

  Object[] javaArrays() {
    return ByName.several(p.onHost(values), Pointer.to(starts), Pointer.to(columns));
  }

  cusparseSpMatDescr describe() {
    cusparseSpMatDescr matrix = new cusparseSpMatDescr();
    int size = starts.length - 1;
    int index = CUSPARSE_INDEX_32I;
    ok(
        cusparseCreateCsr(
            matrix,
            size,
            size,
            count(),
            onDevice[1],
            onDevice[2],
            onDevice[0],
            index,
            index,
            0,
            p.dataType));
    return matrix;
  }

  /** What the device holds now. */
  Matrix read() {
    int size = starts.length - 1;
    int[] rows = OnDevice.ints(onDevice[1], size + 1);
    int[] found = OnDevice.ints(onDevice[2], rows[size]);
    return p.read(onDevice[0], rows[size], 1)
        .gather(
            size,
            size,
            (row, column) ->
                IntStream.range(rows[row], rows[row + 1])
                    .filter(i -> found[i] == column)
                    .findAny()
                    .orElse(-1));
  }
}
