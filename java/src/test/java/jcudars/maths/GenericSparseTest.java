package jcudars.maths;

import static jcuda.jcusparse.JCusparse.cusparseCreateCsr;
import static jcuda.jcusparse.JCusparse.cusparseCreateDnMat;
import static jcuda.jcusparse.JCusparse.cusparseCreateDnVec;
import static jcuda.jcusparse.JCusparse.cusparseCreateSpVec;
import static jcuda.jcusparse.JCusparse.cusparseCsrSetPointers;
import static jcuda.jcusparse.JCusparse.cusparseDestroyDnMat;
import static jcuda.jcusparse.JCusparse.cusparseDestroyDnVec;
import static jcuda.jcusparse.JCusparse.cusparseDestroySpMat;
import static jcuda.jcusparse.JCusparse.cusparseSetPointerMode;
import static jcuda.jcusparse.JCusparse.cusparseSpGEMM_createDescr;
import static jcuda.jcusparse.JCusparse.cusparseSpGEMM_destroyDescr;
import static jcuda.jcusparse.JCusparse.cusparseSpMatGetSize;
import static jcuda.jcusparse.JCusparse.cusparseSpMatSetAttribute;
import static jcuda.jcusparse.JCusparse.cusparseSpSM_createDescr;
import static jcuda.jcusparse.JCusparse.cusparseSpSM_destroyDescr;
import static jcuda.jcusparse.JCusparse.cusparseSpSV_createDescr;
import static jcuda.jcusparse.JCusparse.cusparseSpSV_destroyDescr;
import static jcuda.jcusparse.cusparseFillMode.CUSPARSE_FILL_MODE_UPPER;
import static jcuda.jcusparse.cusparseIndexType.CUSPARSE_INDEX_32I;
import static jcuda.jcusparse.cusparseOrder.CUSPARSE_ORDER_COL;
import static jcuda.jcusparse.cusparsePointerMode.CUSPARSE_POINTER_MODE_DEVICE;
import static jcuda.jcusparse.cusparseSpMatAttribute.CUSPARSE_SPMAT_FILL_MODE;
import static jcudars.harness.Statuses.ok;
import static jcudars.maths.ByName.several;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Function;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcusparse.cusparseConstDnMatDescr;
import jcuda.jcusparse.cusparseConstDnVecDescr;
import jcuda.jcusparse.cusparseConstSpMatDescr;
import jcuda.jcusparse.cusparseDnMatDescr;
import jcuda.jcusparse.cusparseDnVecDescr;
import jcuda.jcusparse.cusparseSpGEMMDescr;
import jcuda.jcusparse.cusparseSpMatDescr;
import jcuda.jcusparse.cusparseSpSMDescr;
import jcuda.jcusparse.cusparseSpSVDescr;
import jcuda.jcusparse.cusparseSpVecDescr;

/** cuSPARSE's calls that take descriptors, against plain Java. */
class GenericSparseTest extends Sparse {
  private cusparseDnVecDescr vector(Pointer values) {
    cusparseDnVecDescr vector = new cusparseDnVecDescr();
    ok(cusparseCreateDnVec(vector, N, values, p.dataType));
    return vector;
  }

  private cusparseDnMatDescr dense(Pointer values) {
    cusparseDnMatDescr matrix = new cusparseDnMatDescr();
    ok(cusparseCreateDnMat(matrix, N, N, N, values, p.dataType, CUSPARSE_ORDER_COL));
    return matrix;
  }

  private void generic(String name, Object... arguments) {
    buffered(name + "_bufferSize", name, arguments);
  }

  @OnGpu
  void productsWithDenseFactorsInBothPointerModes() {
    in(
        Precision.ALL,
        () -> assertProducts(p::onHost),
        () -> {
          ok(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
          assertProducts(p::upload);
        });
  }

  private void assertProducts(Function<Matrix, Pointer> scalar) {
    int t = p.dataType;
    Pointer first = scalar.apply(alpha);
    Pointer second = scalar.apply(beta);
    cusparseConstSpMatDescr sparse = csr.describe().asConst();
    Pointer out = p.upload(y);
    generic("SpMV", PLAIN, first, sparse, vector(p.upload(x)).asConst(), second, vector(out), t, 0);
    p.assertHolds(update(a.times(x), y), out);
    Matrix b = p.random(N, N);
    cusparseConstDnMatDescr factor = dense(p.upload(b)).asConst();
    out = p.upload(b);
    generic("SpMM", PLAIN, PLAIN, first, sparse, factor, second, dense(out), t, 0);
    p.assertHolds(update(a.times(b), b), out);
    generic("SDDMM", PLAIN, PLAIN, first, factor, factor, second, csr.describe(), t, 0);
    p.assertClose(update(b.times(b), a).where((r, c) -> Math.abs(r - c) <= 1), csr.read());
    ok(cusparseDestroyDnMat(factor));
    ok(cusparseDestroySpMat(sparse));
  }

  @OnGpu
  void sparseVectors() {
    in(
        Precision.ALL,
        () -> {
          Pointer values = p.zeroes(2);
          cusparseSpVecDescr sparse = new cusparseSpVecDescr();
          ok(
              cusparseCreateSpVec(
                  sparse, N, 2, OnDevice.upload(1, 2), values, CUSPARSE_INDEX_32I, 0, p.dataType));
          cusparseConstDnVecDescr source = vector(p.upload(x)).asConst();
          call("Gather", source, sparse);
          p.assertHolds(x.block(1, 0, 2, 1), values);
          Matrix spread = x.where((row, column) -> row == 1 || row == 2);
          Pointer out = p.zeroes(N);
          call("Scatter", sparse.asConst(), vector(out));
          p.assertHolds(spread, out);
          out = p.upload(y);
          call("Axpby", p.onHost(alpha), sparse.asConst(), p.onHost(beta), vector(out));
          p.assertHolds(update(spread, y), out);
          Pointer dot = p.onHost(new Matrix(1, 1));
          generic("SpVV", PLAIN, sparse.asConst(), source, dot, p.dataType);
          p.assertHolds(spread.transposed().times(x), dot);
          ok(cusparseDestroyDnVec(source));
        });
  }

  @OnGpu
  void conversionsAndAProductOfTwoSparseMatrices() {
    in(
        Precision.ALL,
        () -> {
          Pointer out = p.zeroes(N * N);
          generic("SparseToDense", csr.describe().asConst(), dense(out), 0);
          p.assertHolds(a, out);
          Csr back = Csr.room(p, N);
          cusparseSpMatDescr target = emptyOver(back);
          Object[] conversion = {dense(out).asConst(), target, 0};
          buffered("DenseToSparse_bufferSize", "DenseToSparse_analysis", conversion);
          attach(target, back, csr.count());
          call("DenseToSparse_convert", conversion, buffer);
          p.assertClose(a, back.read());
        },
        () -> {
          Csr product = Csr.room(p, N);
          cusparseSpMatDescr target = emptyOver(product);
          cusparseSpGEMMDescr plan = new cusparseSpGEMMDescr();
          ok(cusparseSpGEMM_createDescr(plan));
          cusparseConstSpMatDescr factor = csr.describe().asConst();
          Pointer zero = p.onHost(new Matrix(1, 1));
          Object[] all = {
            PLAIN, PLAIN, p.onHost(alpha), factor, factor, zero, target, p.dataType, 0, plan
          };
          for (String step : List.of("SpGEMM_workEstimation", "SpGEMM_compute")) {
            call(step, all, bytes, null);
            call(step, all, bytes, OnDevice.allocate(bytes[0]));
          }
          attach(target, product, 5 * N - 6);
          call("SpGEMM_copy", all);
          p.assertClose(a.times(a).scaled(alpha), product.read());
          ok(cusparseSpGEMM_destroyDescr(plan));
        });
  }

  private cusparseSpMatDescr emptyOver(Csr room) {
    cusparseSpMatDescr matrix = new cusparseSpMatDescr();
    int index = CUSPARSE_INDEX_32I;
    ok(
        cusparseCreateCsr(
            matrix, N, N, 0, room.onDevice()[1], null, null, index, index, 0, p.dataType));
    return matrix;
  }

  private static void attach(cusparseSpMatDescr matrix, Csr room, int expectedCount) {
    long[] found = {-1};
    ok(cusparseSpMatGetSize(matrix.asConst(), new long[1], new long[1], found));
    assertEquals(expectedCount, found[0]);
    Pointer[] arrays = room.onDevice();
    ok(cusparseCsrSetPointers(matrix, arrays[1], arrays[2], arrays[0]));
  }

  @OnGpu
  void triangularSystems() {
    in(
        Precision.ALL,
        () -> {
          cusparseSpMatDescr upper = Csr.of(p, a.upper()).describe();
          Pointer mode = Pointer.to(new int[] {CUSPARSE_FILL_MODE_UPPER});
          ok(cusparseSpMatSetAttribute(upper, CUSPARSE_SPMAT_FILL_MODE, mode, Sizeof.INT));
          cusparseSpSVDescr one = new cusparseSpSVDescr();
          ok(cusparseSpSV_createDescr(one));
          Pointer out = p.zeroes(N);
          Object right = vector(p.upload(a.upper().times(x))).asConst();
          solve(
              "SpSV",
              several(
                  PLAIN, p.onHost(alpha), upper.asConst(), right, vector(out), p.dataType, 0, one));
          p.assertHolds(x.scaled(alpha), out);
          ok(cusparseSpSV_destroyDescr(one));

          cusparseSpSMDescr many = new cusparseSpSMDescr();
          ok(cusparseSpSM_createDescr(many));
          Matrix b = p.random(N, N);
          out = p.zeroes(N * N);
          right = dense(p.upload(a.upper().times(b))).asConst();
          solve(
              "SpSM",
              several(
                  PLAIN,
                  PLAIN,
                  p.onHost(alpha),
                  upper.asConst(),
                  right,
                  dense(out),
                  p.dataType,
                  0,
                  many));
          p.assertHolds(b.scaled(alpha), out);
          ok(cusparseSpSM_destroyDescr(many));
        });
  }

  private void solve(String name, Object[] arguments) {
    buffered(name + "_bufferSize", name + "_analysis", arguments);
    call(name + "_solve", arguments);
  }
}
