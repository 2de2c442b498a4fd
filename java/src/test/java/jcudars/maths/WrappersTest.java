package jcudars.maths;

import static jcuda.cudaDataType.CUDA_R_32F;
import static jcuda.cudaDataType.CUDA_R_8I;
import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasGemmEx;
import static jcuda.jcublas.JCublas2.cublasSaxpy;
import static jcuda.jcublas.JCublas2.cublasSetPointerMode;
import static jcuda.jcufft.JCufft.CUFFT_FORWARD;
import static jcuda.jcufft.JCufft.cufftExecC2C;
import static jcuda.jcufft.JCufft.cufftExecR2C;
import static jcuda.jcufft.JCufft.cufftPlan1d;
import static jcuda.jcufft.JCufft.cufftPlan2d;
import static jcuda.jcufft.JCufft.cufftPlanMany;
import static jcuda.jcufft.JCufft.cufftSetStream;
import static jcuda.jcufft.cufftType.CUFFT_C2C;
import static jcuda.jcufft.cufftType.CUFFT_R2C;
import static jcuda.jcusparse.JCusparse.cusparseCreateMatDescr;
import static jcuda.jcusparse.JCusparse.cusparseDestroyMatDescr;
import static jcuda.jcusparse.JCusparse.cusparseGetMatIndexBase;
import static jcuda.jcusparse.JCusparse.cusparseSetMatIndexBase;
import static jcuda.runtime.JCuda.cudaDeviceReset;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaStreamCreateWithFlags;
import static jcuda.runtime.JCuda.cudaStreamNonBlocking;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cuDoubleComplex;
import jcuda.jcublas.JCublas;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasComputeType;
import jcuda.jcublas.cublasHandle;
import jcuda.jcublas.cublasPointerMode;
import jcuda.jcublas.cublasStatus;
import jcuda.jcufft.JCufft;
import jcuda.jcufft.cufftHandle;
import jcuda.jcufft.cufftResult;
import jcuda.jcusparse.JCusparse;
import jcuda.jcusparse.cusparseMatDescr;
import jcuda.runtime.cudaMemcpyKind;
import jcuda.runtime.cudaStream_t;
import jcudars.differential.Recorder;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;
import org.junit.jupiter.api.Test;

/** What our Java classes do between a program and a maths library. */
class WrappersTest {
  private final Pointer one = Pointer.to(new float[] {1});
  private final Pointer zero = Pointer.to(new float[] {0});

  @OnGpu
  void aWindowOfComplexObjectsGoesUpAndComesBack() {
    ok(JCublas.cublasInit());
    cuComplex[] matrix =
        IntStream.range(0, 9).mapToObj(i -> cuComplex.cuCmplx(i, -i)).toArray(cuComplex[]::new);
    Pointer memory = OnDevice.allocate(48);
    ok(JCublas.cublasSetMatrix(2, 2, matrix, 1, 4, memory, 2));
    assertArrayEquals(new float[] {1, -1, 2, -2, 5, -5, 6, -6}, floats(memory, 8));

    ok(
        JCublas.cublasSetMatrix(
            2, 2, 4, Pointer.to(new float[] {1, 2, 3, 4, 5, 6}), 4, memory.withByteOffset(32), 2));
    assertArrayEquals(new float[] {1, 2, 5, 6}, floats(memory.withByteOffset(32), 4));

    cuComplex[] back = new cuComplex[6];
    ok(JCublas.cublasGetMatrix(2, 2, memory, 2, back, 1, 3));
    assertEquals(
        "[null, (1.0,-1.0), (2.0,-2.0), null, (5.0,-5.0), (6.0,-6.0)]", Arrays.toString(back));
    cuDoubleComplex[] wide = {cuDoubleComplex.cuCmplx(1, 2), null, cuDoubleComplex.cuCmplx(3, 4)};
    ok(JCublas.cublasSetVector(2, wide, 0, 2, memory, 1));
    ok(JCublas.cublasGetVector(2, memory, 1, wide, 1, 1));
    assertEquals("[(1.0,2.0), (1.0,2.0), (3.0,4.0)]", Arrays.toString(wide));
    assertRefused(() -> JCublas.cublasSetMatrix(2, 2, matrix, 4, 4, memory, 2), "'A'", "10");
  }

  @OnGpu
  void gemmExTakesEitherKindOfTypeAndThrowsForNeither() {
    cublasHandle handle = newHandle();
    Pointer a = OnDevice.upload(Pointer.to(new float[] {3}), 4);
    for (int type : new int[] {CUDA_R_32F, cublasComputeType.CUBLAS_COMPUTE_32F}) {
      Pointer c = OnDevice.allocate(4);
      ok(square(handle, a, c, type));
      assertArrayEquals(new float[] {9}, floats(c, 1));
    }
    JCublas2.setExceptionsEnabled(true);
    assertThrowsSaying(CudaException.class, () -> square(handle, a, a, CUDA_R_8I), "NOT_SUPPORTED");
  }

  /** The first call has a native of its own, which must leave all the others to the general one. */
  @OnGpu
  void aScalarArrivesAlikeByEveryWay() {
    cublasHandle handle = newHandle();
    Pointer x = OnDevice.upload(Pointer.to(new float[] {0, 1}), 8).withByteOffset(4);
    Pointer y = OnDevice.allocate(4);
    ok(cublasSaxpy(handle, 1, Pointer.to(new float[] {2}), x, 1, y, 1));
    ok(cublasSaxpy(handle, 1, Pointer.to(new float[] {0, 30}).withByteOffset(4), x, 1, y, 1));
    assertRefused(
        () -> cublasSaxpy(handle, 1, Pointer.to(new double[] {2}), x, 1, y, 1), "'alpha'");
    ok(cublasSetPointerMode(handle, cublasPointerMode.CUBLAS_POINTER_MODE_DEVICE));
    assertRefused(() -> cublasSaxpy(handle, 1, one, x, 1, y, 1), "'alpha'");
    ok(cublasSaxpy(handle, 1, x, x, 1, y, 1));
    assertArrayEquals(new float[] {33}, floats(y, 1));
  }

  @OnGpu
  void aHandleIsRefusedAfterItsEndAndDestroyedOnceAfterItsContexts() {
    cublasHandle handle = newHandle();
    ok(cublasDestroy(handle));
    assertEquals(cublasStatus.CUBLAS_STATUS_NOT_INITIALIZED, cublasDestroy(handle));
    ok(cublasCreate(handle));
    Pointer x = OnDevice.allocate(4);
    ok(cudaDeviceReset());
    assertEquals(
        cublasStatus.CUBLAS_STATUS_NOT_INITIALIZED, cublasSaxpy(handle, 1, one, x, 1, x, 1));
    ok(cublasDestroy(handle));
    assertEquals(cublasStatus.CUBLAS_STATUS_NOT_INITIALIZED, cublasDestroy(handle));
  }

  @ChildTest(on = Backend.NONE, maths = 12)
  void aSparseGetterReturnsItsValueThoughExceptionsAreOn() {
    JCusparse.setExceptionsEnabled(true);
    cusparseMatDescr matrix = new cusparseMatDescr();
    cusparseCreateMatDescr(matrix);
    cusparseSetMatIndexBase(matrix, 1);
    assertEquals(1, cusparseGetMatIndexBase(matrix));
    cusparseDestroyMatDescr(matrix);
    assertThrowsSaying(CudaException.class, () -> cusparseGetMatIndexBase(matrix), "'descrA'");
  }

  @OnGpu
  void aTransformOfArraysTakesExactlyWhatItsPlanNeeds() {
    cufftHandle plan = new cufftHandle();
    ok(cufftPlan2d(plan, 2, 4, CUFFT_R2C));
    cudaStream_t stream = new cudaStream_t();
    ok(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    ok(cufftSetStream(plan, stream));
    float[] ones = {1, 1, 1, 1, 1, 1, 1, 1};
    float[] spectrum = new float[13];
    Arrays.fill(spectrum, 5);
    ok(cufftExecR2C(plan, ones, spectrum));
    assertArrayEquals(new float[] {8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5}, spectrum, 0);
    assertRefused(() -> cufftExecR2C(plan, new float[7], spectrum), "'input'", "8");
    assertRefused(() -> cufftExecR2C(plan, ones, new float[11]), "'output'", "12");
    assertRefused(() -> cufftExecR2C(plan, ones, ones), "12");

    int[] n = {2};
    ok(cufftPlanMany(plan, 1, n, n, 1, 2, n, 2, 4, CUFFT_C2C, 1));
    float[] gaps = {7, 7, 7, 7, 7, 7};
    ok(cufftExecC2C(plan, new float[] {1, 0, 2, 0}, gaps, CUFFT_FORWARD));
    assertArrayEquals(new float[] {3, 0, 7, 7, -1, 0}, gaps, 0);
  }

  @Test
  void aTransformOfArraysThatFailsKeepsNoMemory() {
    Child child = Child.method(WrappersTest.class, "failToTransform").checksValues(false);
    Recorder.under(child, 12).run().assertPassed();
  }

  void failToTransform() {
    Recorder recorder = new Recorder();
    recorder.start(List.of("cufftExecC2C return> 06000000"));
    cufftHandle plan = new cufftHandle();
    ok(cufftPlan1d(plan, 4, CUFFT_C2C, 1));
    assertEquals(cufftResult.CUFFT_EXEC_FAILED, cufftExecC2C(plan, new float[8], new float[8], -1));
    JCufft.setExceptionsEnabled(true);
    assertThrows(CudaException.class, () -> cufftExecC2C(plan, new float[8], new float[8], -1));
    List<String> calls = recorder.entries().stream().map(Recorder.Entry::symbol).toList();
    assertEquals(
        List.of(4, 4),
        List.of(
            Collections.frequency(calls, "cudaMalloc"), Collections.frequency(calls, "cudaFree")));
  }

  private int square(cublasHandle handle, Pointer a, Pointer c, int type) {
    return cublasGemmEx(
        handle,
        0,
        0,
        1,
        1,
        1,
        one,
        a,
        CUDA_R_32F,
        1,
        a,
        CUDA_R_32F,
        1,
        zero,
        c,
        CUDA_R_32F,
        1,
        type,
        -1);
  }

  private static cublasHandle newHandle() {
    cublasHandle handle = new cublasHandle();
    ok(cublasCreate(handle));
    return handle;
  }

  private static float[] floats(Pointer memory, int count) {
    float[] values = new float[count];
    ok(cudaMemcpy(Pointer.to(values), memory, 4L * count, cudaMemcpyKind.cudaMemcpyDeviceToHost));
    return values;
  }
}
