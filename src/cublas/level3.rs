//! Operations on matrices.

use jcuda_bind::prelude::*;

use crate::handle::cublasHandle;

families! {
    for (V, W, Int) in V2 {
        for (X, T, R) in ALL {
            cublas{X}gemm{V} = cublas{X}gemm_v2{W}(handle: cublasHandle, transa: i32, transb: i32,
                m: Int, n: Int, k: Int, alpha: ScalarIn<T>[handle], A: Device, lda: Int,
                B: Device, ldb: Int, beta: ScalarIn<T>[handle], C: Device, ldc: Int);
            cublas{X}trsm{V} = cublas{X}trsm_v2{W}(handle: cublasHandle, side: i32, uplo: i32,
                trans: i32, diag: i32, m: Int, n: Int, alpha: ScalarIn<T>[handle],
                A: Device, lda: Int, B: Device, ldb: Int);
            cublas{X}trmm{V} = cublas{X}trmm_v2{W}(handle: cublasHandle, side: i32, uplo: i32,
                trans: i32, diag: i32, m: Int, n: Int, alpha: ScalarIn<T>[handle],
                A: Device, lda: Int, B: Device, ldb: Int, C: Device, ldc: Int);
            cublas{X}geam{W}(handle: cublasHandle, transa: i32, transb: i32, m: Int, n: Int,
                alpha: ScalarIn<T>[handle], A: Device, lda: Int,
                beta: ScalarIn<T>[handle], B: Device, ldb: Int, C: Device, ldc: Int);
            cublas{X}dgmm{W}(handle: cublasHandle, mode: i32, m: Int, n: Int, A: Device, lda: Int,
                x: Device, incx: Int, C: Device, ldc: Int);
        }
        for (X, T, R) in COMPLEX {
            cublas{X}gemm3m{W}(handle: cublasHandle, transa: i32, transb: i32,
                m: Int, n: Int, k: Int, alpha: ScalarIn<T>[handle], A: Device, lda: Int,
                B: Device, ldb: Int, beta: ScalarIn<T>[handle], C: Device, ldc: Int);
        }

        // Symmetric or Hermitian. `R` is a factor that must keep it so.
        for (X, T, R) in [
            (Ssy, f32, f32), (Dsy, f64, f64), (Csy, cuComplex, cuComplex), (Che, cuComplex, f32),
            (Zsy, cuDoubleComplex, cuDoubleComplex), (Zhe, cuDoubleComplex, f64),
        ] {
            cublas{X}mm{V} = cublas{X}mm_v2{W}(handle: cublasHandle, side: i32, uplo: i32,
                m: Int, n: Int, alpha: ScalarIn<T>[handle], A: Device, lda: Int,
                B: Device, ldb: Int, beta: ScalarIn<T>[handle], C: Device, ldc: Int);
            cublas{X}rk{V} = cublas{X}rk_v2{W}(handle: cublasHandle, uplo: i32, trans: i32,
                n: Int, k: Int, alpha: ScalarIn<R>[handle], A: Device, lda: Int,
                beta: ScalarIn<R>[handle], C: Device, ldc: Int);
            cublas{X}r2k{V} = cublas{X}r2k_v2{W}(handle: cublasHandle, uplo: i32, trans: i32,
                n: Int, k: Int, alpha: ScalarIn<T>[handle], A: Device, lda: Int,
                B: Device, ldb: Int, beta: ScalarIn<R>[handle], C: Device, ldc: Int);
            cublas{X}rkx{W}(handle: cublasHandle, uplo: i32, trans: i32,
                n: Int, k: Int, alpha: ScalarIn<T>[handle], A: Device, lda: Int,
                B: Device, ldb: Int, beta: ScalarIn<R>[handle], C: Device, ldc: Int);
        }
    }

    for X in [S, D, C, Z] {
        cublas{X}tpttr(handle: cublasHandle, uplo: i32, n: i32, AP: Device, A: Device, lda: i32);
        cublas{X}trttp(handle: cublasHandle, uplo: i32, n: i32, A: Device, lda: i32, AP: Device);
    }
}
