package jcudars.maths;

import static jcuda.cudaDataType.CUDA_C_32F;
import static jcuda.cudaDataType.CUDA_C_64F;
import static jcuda.cudaDataType.CUDA_R_32F;
import static jcuda.cudaDataType.CUDA_R_64F;
import static jcuda.jcusparse.JCusparse.cusparseCreateCsr;
import static jcuda.jcusparse.JCusparse.cusparseCsrSetStridedBatch;
import static jcuda.jcusparse.JCusparse.cusparseDestroyMatDescr;
import static jcuda.jcusparse.JCusparse.cusparseDestroySpMat;
import static jcuda.jcusparse.JCusparse.cusparseGetMatIndexBase;
import static jcuda.jcusparse.JCusparse.cusparseGetMatType;
import static jcuda.jcusparse.JCusparse.cusparseSetMatIndexBase;
import static jcuda.jcusparse.JCusparse.cusparseSetMatType;
import static jcuda.jcusparse.JCusparse.cusparseSpMatGetAttribute;
import static jcuda.jcusparse.JCusparse.cusparseSpMatGetFormat;
import static jcuda.jcusparse.JCusparse.cusparseSpMatGetStridedBatch;
import static jcuda.jcusparse.JCusparse.cusparseSpMatGetValues;
import static jcuda.jcusparse.JCusparse.cusparseSpMatSetAttribute;
import static jcuda.jcusparse.JCusparse.cusparseSpMatSetValues;
import static jcuda.jcusparse.cusparseFillMode.CUSPARSE_FILL_MODE_UPPER;
import static jcuda.jcusparse.cusparseFormat.CUSPARSE_FORMAT_CSR;
import static jcuda.jcusparse.cusparseIndexType.CUSPARSE_INDEX_32I;
import static jcuda.jcusparse.cusparseIndexType.CUSPARSE_INDEX_64I;
import static jcuda.jcusparse.cusparseMatrixType.CUSPARSE_MATRIX_TYPE_TRIANGULAR;
import static jcuda.jcusparse.cusparseOrder.CUSPARSE_ORDER_COL;
import static jcuda.jcusparse.cusparseSpMatAttribute.CUSPARSE_SPMAT_FILL_MODE;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcusparse.JCusparse;
import jcuda.jcusparse.cusparseMatDescr;
import jcuda.jcusparse.cusparseSpMatDescr;
import jcudars.harness.MathsTest;

/** The real cuSPARSE keeps descriptors without a GPU, and gives back what it was told. */
class SparseDescriptorsTest {
  private static final int INT = CUSPARSE_INDEX_32I;
  private static final int LONG = CUSPARSE_INDEX_64I;

  private final Pointer first = madeUp(1);
  private final Pointer second = madeUp(2);
  private final Pointer third = madeUp(3);

  private static Pointer madeUp(long number) {
    return new Pointer().withByteOffset(number << 32);
  }

  @MathsTest
  void everyFormatIsReadBack() {
    for (String kind : List.of("", "Const")) {
      assertReadsBack(kind, "DnVec", "DnVec", 7L, first, CUDA_R_64F);
      assertReadsBack(kind, "DnMat", "DnMat", 3L, 4L, 5L, first, CUDA_C_32F, CUSPARSE_ORDER_COL);
      assertReadsBack(kind, "SpVec", "SpVec", 9L, 2L, first, second, LONG, 1, CUDA_R_32F);
      assertReadsBack(kind, "Coo", "SpMat", 3L, 4L, 5L, first, second, third, INT, 1, CUDA_C_64F);
      for (String format : List.of("Csr", "Csc")) {
        assertReadsBack(
            kind,
            format,
            "SpMat",
            1L << 33,
            4L,
            5L,
            first,
            second,
            third,
            LONG,
            LONG,
            1,
            CUDA_R_64F);
      }
    }
  }

  @MathsTest
  void singlePropertiesAreReadBack() {
    cusparseSpMatDescr matrix = new cusparseSpMatDescr();
    ok(cusparseCreateCsr(matrix, 3, 3, 4, first, second, third, INT, INT, 1, CUDA_R_32F));
    int[] value = {-1};
    ok(cusparseSpMatGetFormat(matrix.asConst(), value));
    assertEquals(CUSPARSE_FORMAT_CSR, value[0]);
    ok(cusparseCsrSetStridedBatch(matrix, 5, 0, 4));
    ok(cusparseSpMatGetStridedBatch(matrix.asConst(), value));
    assertEquals(5, value[0]);
    Pointer upper = Pointer.to(new int[] {CUSPARSE_FILL_MODE_UPPER});
    ok(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, upper, Sizeof.INT));
    ok(
        cusparseSpMatGetAttribute(
            matrix.asConst(), CUSPARSE_SPMAT_FILL_MODE, Pointer.to(value), Sizeof.INT));
    assertEquals(CUSPARSE_FILL_MODE_UPPER, value[0]);
    Pointer values = madeUp(9);
    ok(cusparseSpMatSetValues(matrix, first));
    ok(cusparseSpMatGetValues(matrix, values));
    assertEquals(addressOf(first), addressOf(values));
    assertRefused(() -> cusparseSpMatSetValues(matrix, upper), "cusparseSpMatSetValues", "values");
    ok(cusparseDestroySpMat(matrix.asConst()));

    cusparseMatDescr older = Csr.general();
    ok(cusparseSetMatType(older, CUSPARSE_MATRIX_TYPE_TRIANGULAR));
    ok(cusparseSetMatIndexBase(older, 1));
    assertEquals(CUSPARSE_MATRIX_TYPE_TRIANGULAR, cusparseGetMatType(older));
    assertEquals(1, cusparseGetMatIndexBase(older));
    ok(cusparseDestroyMatDescr(older));
  }

  @OnGpu
  void theSameHoldsBesideAGpu() {
    everyFormatIsReadBack();
    singlePropertiesAreReadBack();
  }

  private static void assertReadsBack(String kind, String format, String type, Object... given) {
    Object descriptor;
    try {
      descriptor =
          Class.forName("jcuda.jcusparse.cusparse" + kind + type + "Descr")
              .getConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
    ByName.call(JCusparse.class, "cusparseCreate" + kind + format, descriptor, given);
    Object[] outputs = Stream.of(given).map(SparseDescriptorsTest::outputFor).toArray();
    ByName.call(JCusparse.class, "cusparse" + kind + format + "Get", descriptor, outputs);
    assertEquals(numbers(given), numbers(outputs), kind + format);
  }

  /** A Pointer starts with an offset, which must go. */
  private static Object outputFor(Object value) {
    return value instanceof Pointer ? madeUp(9) : value instanceof Long ? new long[1] : new int[1];
  }

  private static List<Long> numbers(Object[] values) {
    return Stream.of(values)
        .map(value -> value.getClass().isArray() ? Array.get(value, 0) : value)
        .map(value -> value instanceof Pointer it ? addressOf(it) : ((Number) value).longValue())
        .toList();
  }

  private static long addressOf(Pointer pointer) {
    return new Pointer(pointer) {
      final long address = getNativePointer() + getByteOffset();
    }.address;
  }
}
