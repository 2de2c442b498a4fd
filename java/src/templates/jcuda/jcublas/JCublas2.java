package jcuda.jcublas;

import jcuda.Pointer;
import jcuda.runtime.cudaStream_t;

/**
 * Calls of cuBLAS, which take what their namesakes in NVIDIA's manual take. An output is an object
 * that is filled, or element 0 of an array. A status is one of {@link cublasStatus}.
 */
@SuppressWarnings("deprecation")
public class JCublas2 {
  /**
   * Calls C's {@code cublasGemmEx}.
   *
   * @param alpha In: one value on the host, or on the device if the handle's pointer mode says so.
   * @param A In: device memory.
   * @param B In: device memory.
   * @param beta In: one value on the host, or on the device if the handle's pointer mode says so.
   * @param C Out, or in and out: device memory.
   * @param computeType A {@link cublasComputeType} or a {@link jcuda.cudaDataType}, as in C++.
   */
  public static int cublasGemmEx(
      cublasHandle handle,
      int transa,
      int transb,
      int m,
      int n,
      int k,
      Pointer alpha,
      Pointer A,
      int Atype,
      int lda,
      Pointer B,
      int Btype,
      int ldb,
      Pointer beta,
      Pointer C,
      int Ctype,
      int ldc,
      int computeType,
      int algo) {
    int[] type = {computeType};
    int status = toComputeType(handle, type);
    return status != 0
        ? status
        : cublasGemmEx_new(
            handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype,
            ldc, type[0], algo);
  }

  /**
   * Calls C's {@code cublasGemmBatchedEx}.
   *
   * @param alpha In: one value on the host, or on the device if the handle's pointer mode says so.
   * @param Aarray In: device memory.
   * @param Barray In: device memory.
   * @param beta In: one value on the host, or on the device if the handle's pointer mode says so.
   * @param Carray Out, or in and out: device memory.
   * @param computeType A {@link cublasComputeType} or a {@link jcuda.cudaDataType}, as in C++.
   */
  public static int cublasGemmBatchedEx(
      cublasHandle handle,
      int transa,
      int transb,
      int m,
      int n,
      int k,
      Pointer alpha,
      Pointer Aarray,
      int Atype,
      int lda,
      Pointer Barray,
      int Btype,
      int ldb,
      Pointer beta,
      Pointer Carray,
      int Ctype,
      int ldc,
      int batchCount,
      int computeType,
      int algo) {
    int[] type = {computeType};
    int status = toComputeType(handle, type);
    return status != 0
        ? status
        : cublasGemmBatchedEx_new(
            handle,
            transa,
            transb,
            m,
            n,
            k,
            alpha,
            Aarray,
            Atype,
            lda,
            Barray,
            Btype,
            ldb,
            beta,
            Carray,
            Ctype,
            ldc,
            batchCount,
            type[0],
            algo);
  }

  /**
   * Calls C's {@code cublasGemmStridedBatchedEx}.
   *
   * @param alpha In: one value on the host, or on the device if the handle's pointer mode says so.
   * @param A In: device memory.
   * @param B In: device memory.
   * @param beta In: one value on the host, or on the device if the handle's pointer mode says so.
   * @param C Out, or in and out: device memory.
   * @param computeType A {@link cublasComputeType} or a {@link jcuda.cudaDataType}, as in C++.
   */
  public static int cublasGemmStridedBatchedEx(
      cublasHandle handle,
      int transa,
      int transb,
      int m,
      int n,
      int k,
      Pointer alpha,
      Pointer A,
      int Atype,
      int lda,
      long strideA,
      Pointer B,
      int Btype,
      int ldb,
      long strideB,
      Pointer beta,
      Pointer C,
      int Ctype,
      int ldc,
      long strideC,
      int batchCount,
      int computeType,
      int algo) {
    int[] type = {computeType};
    int status = toComputeType(handle, type);
    return status != 0
        ? status
        : cublasGemmStridedBatchedEx_new(
            handle,
            transa,
            transb,
            m,
            n,
            k,
            alpha,
            A,
            Atype,
            lda,
            strideA,
            B,
            Btype,
            ldb,
            strideB,
            beta,
            C,
            Ctype,
            ldc,
            strideC,
            batchCount,
            type[0],
            algo);
  }

  /** Every data type has a lower number than the first compute type. */
  private static int toComputeType(cublasHandle handle, int[] type) {
    return type[0] >= cublasComputeType.CUBLAS_COMPUTE_16F
        ? 0
        : cublasMigrateComputeType_new(handle, type[0], type);
  }

  /**
   * Calls C's {@code cublasGetVectorAsync_64}.
   *
   * @param devicePtr In: device memory.
   * @param hostPtr Out: host memory.
   */
  public static int cublasGetVectorAsync_64(
      int n,
      int elemSize,
      Pointer devicePtr,
      int incx,
      Pointer hostPtr,
      int incy,
      cudaStream_t stream) {
    return cublasGetVectorAsync_64((long) n, elemSize, devicePtr, incx, hostPtr, incy, stream);
  }

  // The generator adds its members here.
}
