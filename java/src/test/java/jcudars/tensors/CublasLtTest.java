package jcudars.tensors;

import static jcuda.cudaDataType.CUDA_R_32F;
import static jcuda.jcublas.JCublasLt.*;
import static jcuda.jcublas.cublasComputeType.CUBLAS_COMPUTE_32F;
import static jcuda.jcublas.cublasLtMatmulAlgoCapAttributes.CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT;
import static jcuda.jcublas.cublasLtMatmulAlgoConfigAttributes.CUBLASLT_ALGO_CONFIG_ID;
import static jcuda.jcublas.cublasLtMatmulAlgoConfigAttributes.CUBLASLT_ALGO_CONFIG_SPLITK_NUM;
import static jcuda.jcublas.cublasLtMatmulDescAttributes.CUBLASLT_MATMUL_DESC_POINTER_MODE;
import static jcuda.jcublas.cublasLtMatmulPreferenceAttributes.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES;
import static jcuda.jcublas.cublasLtMatrixLayoutAttribute.CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT;
import static jcuda.jcublas.cublasLtMatrixTransformDescAttributes.CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA;
import static jcuda.jcublas.cublasLtPointerMode.CUBLASLT_POINTER_MODE_DEVICE;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_T;
import static jcuda.libraryPropertyType.MAJOR_VERSION;
import static jcuda.rs.Type.F32;
import static jcudars.harness.Statuses.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.jcublas.cublasLtHandle;
import jcuda.jcublas.cublasLtMatmulAlgo;
import jcuda.jcublas.cublasLtMatmulDesc;
import jcuda.jcublas.cublasLtMatmulHeuristicResult;
import jcuda.jcublas.cublasLtMatmulPreference;
import jcuda.jcublas.cublasLtMatrixLayout;
import jcuda.jcublas.cublasLtMatrixTransformDesc;
import jcuda.rs.FloatArray;
import jcuda.rs.Gpu;
import jcuda.rs.maths.Activation;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;
import jcudars.harness.Backend;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every call of JCublasLt, and the layouts that reach it from {@link Ops} without a copy. */
class CublasLtTest {
  private static final int REAL = CUDA_R_32F;

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void itsCallsComputeAndAnswer(Backend backend) {
    Models.child(backend, CublasLtTest.class, "all").run().assertPassed();
  }

  static void all() {
    try (Gpu gpu = Gpu.open();
        Ops o = Ops.on(gpu)) {
      setExceptionsEnabled(true);
      facts();
      gpu.withContext(() -> compute(gpu));
      layouts(new Trial(o, "layouts", 0));
    }
  }

  private static Pointer of(int value) {
    return Pointer.to(new int[] {value});
  }

  private static int answer(Consumer<Pointer> query) {
    int[] value = {-1};
    query.accept(Pointer.to(value));
    return value[0];
  }

  private static void facts() {
    int[] major = {0};
    cublasLtGetProperty(MAJOR_VERSION, major);
    assertEquals(major[0], cublasLtGetVersion() / 10_000);
    assertEquals(major[0], cublasLtGetCudartVersion() / 1000);
    assertEquals("CUBLAS_STATUS_SUCCESS", cublasLtGetStatusName(0));
    assertEquals("success", cublasLtGetStatusString(0));
    long[] capacity = {0};
    cublasLtHeuristicsCacheSetCapacity(512);
    cublasLtHeuristicsCacheGetCapacity(capacity);
    assertEquals(512, capacity[0]);
    assertEquals(0, cublasLtLoggerSetLevel(0) | cublasLtLoggerSetMask(0));
  }

  private static void compute(Gpu gpu) {
    cublasLtHandle handle = new cublasLtHandle();
    cublasLtMatrixLayout square = new cublasLtMatrixLayout();
    cublasLtMatmulDesc product = new cublasLtMatmulDesc();
    cublasLtMatrixTransformDesc turn = new cublasLtMatrixTransformDesc();
    cublasLtCreate(handle);
    cublasLtMatrixLayoutCreate(square, REAL, 2, 2, 2);
    cublasLtMatmulDescCreate(product, CUBLAS_COMPUTE_32F, REAL);
    cublasLtMatrixTransformDescCreate(turn, REAL);
    long[] size = {0};
    cublasLtMatrixLayoutSetAttribute(square, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, of(1), 4);
    assertEquals(
        1,
        answer(
            to ->
                cublasLtMatrixLayoutGetAttribute(
                    square, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, to, 4, size)));
    assertEquals(4, size[0]);
    assertRefused(() -> cublasLtMatrixLayoutSetAttribute(square, 0, of(1), 8), "buf");
    cublasLtMatmulAlgo algo = choose(handle, product, square);

    try (FloatArray a = gpu.upload(new float[] {1, 2, 3, 4});
        FloatArray d = gpu.upload(new float[] {1, 1, 1, 1});
        FloatArray b = gpu.upload(new float[] {1, 2, 3, 4})) {
      Pointer two = Pointer.to(new float[] {2});
      Consumer<Pointer> multiply =
          scale ->
              cublasLtMatmul(
                  handle,
                  product,
                  scale,
                  a.pointer(),
                  square,
                  a.pointer(),
                  square,
                  scale,
                  d.pointer(),
                  square,
                  d.pointer(),
                  square,
                  algo,
                  null,
                  0,
                  null);
      multiply.accept(two);
      assertArrayEquals(new float[] {16, 22, 32, 46}, d.toArray());
      assertRefused(() -> multiply.accept(Pointer.to(new double[] {2})), "alpha", "4 bytes");
      assertRefused(() -> multiply.accept(b.pointer()), "alpha", "host memory");
      cublasLtMatmulDescSetAttribute(
          product, CUBLASLT_MATMUL_DESC_POINTER_MODE, of(CUBLASLT_POINTER_MODE_DEVICE), 4);
      assertEquals(
          CUBLASLT_POINTER_MODE_DEVICE,
          answer(
              to ->
                  cublasLtMatmulDescGetAttribute(
                      product, CUBLASLT_MATMUL_DESC_POINTER_MODE, to, 4, size)));
      assertRefused(() -> multiply.accept(two), "alpha", "pointer mode");

      cublasLtMatrixTransformDescSetAttribute(
          turn, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, of(CUBLAS_OP_T), 4);
      assertEquals(
          CUBLAS_OP_T,
          answer(
              to ->
                  cublasLtMatrixTransformDescGetAttribute(
                      turn, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, to, 4, size)));
      cublasLtMatrixTransform(
          handle,
          turn,
          two,
          a.pointer(),
          square,
          two,
          b.pointer(),
          square,
          d.pointer(),
          square,
          null);
      assertArrayEquals(new float[] {4, 10, 10, 16}, d.toArray());
    }
    cublasLtMatrixTransformDescDestroy(turn);
    cublasLtMatmulDescDestroy(product);
    cublasLtMatrixLayoutDestroy(square);
    cublasLtDestroy(handle);
  }

  private static cublasLtMatmulAlgo choose(
      cublasLtHandle handle, cublasLtMatmulDesc product, cublasLtMatrixLayout square) {
    cublasLtMatmulPreference wishes = new cublasLtMatmulPreference();
    long[] size = {0};
    cublasLtMatmulPreferenceCreate(wishes);
    cublasLtMatmulPreferenceSetAttribute(
        wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, of(16), 4);
    assertEquals(
        16,
        answer(
            to ->
                cublasLtMatmulPreferenceGetAttribute(
                    wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, to, 4, size)));
    cublasLtMatmulHeuristicResult[] found = new cublasLtMatmulHeuristicResult[1];
    int[] count = {0};
    cublasLtMatmulAlgoGetHeuristic(
        handle, product, square, square, square, square, wishes, 1, found, count);
    cublasLtMatmulPreferenceDestroy(wishes);
    assertEquals(1, count[0]);
    cublasLtMatmulHeuristicResult checked = new cublasLtMatmulHeuristicResult();
    cublasLtMatmulAlgoCheck(
        handle, product, square, square, square, square, found[0].algo, checked);
    assertTrue(checked.wavesCount > 0);

    int[] ids = new int[4];
    cublasLtMatmulAlgo first = new cublasLtMatmulAlgo();
    cublasLtMatmulAlgoGetIds(
        handle, CUBLAS_COMPUTE_32F, REAL, REAL, REAL, REAL, REAL, ids.length, ids, count);
    cublasLtMatmulAlgoInit(handle, CUBLAS_COMPUTE_32F, REAL, REAL, REAL, REAL, REAL, ids[0], first);
    assertEquals(
        ids[0],
        answer(
            to ->
                cublasLtMatmulAlgoConfigGetAttribute(first, CUBLASLT_ALGO_CONFIG_ID, to, 4, size)));
    cublasLtMatmulAlgoConfigSetAttribute(first, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, of(3), 4);
    assertEquals(
        3,
        answer(
            to ->
                cublasLtMatmulAlgoConfigGetAttribute(
                    first, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, to, 4, size)));
    assertEquals(
        1,
        answer(
            to ->
                cublasLtMatmulAlgoCapGetAttribute(
                    first, CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT, to, 4, size)));
    return found[0].algo;
  }

  /** The test driver runs no kernel, so a needless copy would lose the values. */
  private static void layouts(Trial t) {
    for (int variant = 0; variant < 16; variant++) {
      Host a = t.small(F32, 1 + variant % 2, 23, 21);
      Host b = t.small(F32, 1 + variant / 2 % 2, 21, 19);
      Tensor left = (variant & 4) == 0 ? t.plain(a) : inColumnsWithGaps(t, a);
      Tensor right = (variant & 8) == 0 ? t.plain(b) : inColumnsWithGaps(t, b);
      AlgebraProperties.product(F32, a, b).assertIs(t.o.matmul(left, right));
    }
    Tensor weights = t.o.upload(new float[] {1, 2, -3, -4}, 2, 2);
    Tensor output =
        t.o.linear(t.o.upload(new float[] {1, 10}), weights, weights.select(0, 0), Activation.RELU);
    assertArrayEquals(new float[] {22, 0}, output.toFloats());
  }

  private static Tensor inColumnsWithGaps(Trial t, Host matrices) {
    long[] shape = matrices.shape();
    long[] stored = {shape[0], shape[2], shape[1] + 1};
    Host turned =
        Host.of(F32, stored, at -> at[2] == 0 ? 99 : matrices.at(at[0], at[2] - 1, at[1]));
    return t.plain(turned).slice(2, 1, stored[2]).t();
  }
}
