//! Operations on a matrix and vectors.

use jcuda_bind::prelude::*;

use crate::handle::cublasHandle;

families! {
    for (V, W, Int) in V2 {
        for (X, T, R) in ALL {
            cublas{X}gemv{V} = cublas{X}gemv_v2{W}(handle: cublasHandle, trans: i32, m: Int, n: Int,
                alpha: ScalarIn<T>[handle], A: Device, lda: Int, x: Device, incx: Int,
                beta: ScalarIn<T>[handle], y: Device, incy: Int);
            cublas{X}gbmv{V} = cublas{X}gbmv_v2{W}(handle: cublasHandle, trans: i32, m: Int, n: Int,
                kl: Int, ku: Int, alpha: ScalarIn<T>[handle], A: Device, lda: Int,
                x: Device, incx: Int, beta: ScalarIn<T>[handle], y: Device, incy: Int);
            for Op in [mv, sv] {
                cublas{X}tr{Op}{V} = cublas{X}tr{Op}_v2{W}(handle: cublasHandle, uplo: i32,
                    trans: i32, diag: i32, n: Int, A: Device, lda: Int, x: Device, incx: Int);
                cublas{X}tb{Op}{V} = cublas{X}tb{Op}_v2{W}(handle: cublasHandle, uplo: i32,
                    trans: i32, diag: i32, n: Int, k: Int, A: Device, lda: Int,
                    x: Device, incx: Int);
                cublas{X}tp{Op}{V} = cublas{X}tp{Op}_v2{W}(handle: cublasHandle, uplo: i32,
                    trans: i32, diag: i32, n: Int, AP: Device, x: Device, incx: Int);
            }
        }

        // Symmetric or Hermitian. `R` is the factor of an update that must keep it so.
        for (X, T, R) in [
            (Ssy, f32, f32), (Dsy, f64, f64), (Csy, cuComplex, cuComplex), (Che, cuComplex, f32),
            (Zsy, cuDoubleComplex, cuDoubleComplex), (Zhe, cuDoubleComplex, f64),
        ] {
            cublas{X}mv{V} = cublas{X}mv_v2{W}(handle: cublasHandle, uplo: i32, n: Int,
                alpha: ScalarIn<T>[handle], A: Device, lda: Int, x: Device, incx: Int,
                beta: ScalarIn<T>[handle], y: Device, incy: Int);
            cublas{X}r{V} = cublas{X}r_v2{W}(handle: cublasHandle, uplo: i32, n: Int,
                alpha: ScalarIn<R>[handle], x: Device, incx: Int, A: Device, lda: Int);
            cublas{X}r2{V} = cublas{X}r2_v2{W}(handle: cublasHandle, uplo: i32, n: Int,
                alpha: ScalarIn<T>[handle], x: Device, incx: Int, y: Device, incy: Int,
                A: Device, lda: Int);
        }
        // The same in a band, or packed.
        for (X, T, R) in [
            (Ss, f32, f32), (Ds, f64, f64), (Ch, cuComplex, f32), (Zh, cuDoubleComplex, f64),
        ] {
            cublas{X}bmv{V} = cublas{X}bmv_v2{W}(handle: cublasHandle, uplo: i32, n: Int, k: Int,
                alpha: ScalarIn<T>[handle], A: Device, lda: Int, x: Device, incx: Int,
                beta: ScalarIn<T>[handle], y: Device, incy: Int);
            cublas{X}pmv{V} = cublas{X}pmv_v2{W}(handle: cublasHandle, uplo: i32, n: Int,
                alpha: ScalarIn<T>[handle], AP: Device, x: Device, incx: Int,
                beta: ScalarIn<T>[handle], y: Device, incy: Int);
            cublas{X}pr{V} = cublas{X}pr_v2{W}(handle: cublasHandle, uplo: i32, n: Int,
                alpha: ScalarIn<R>[handle], x: Device, incx: Int, AP: Device);
            cublas{X}pr2{V} = cublas{X}pr2_v2{W}(handle: cublasHandle, uplo: i32, n: Int,
                alpha: ScalarIn<T>[handle], x: Device, incx: Int, y: Device, incy: Int, AP: Device);
        }

        for (Ger, T) in [
            (Sger, f32), (Dger, f64), (Cgeru, cuComplex), (Cgerc, cuComplex),
            (Zgeru, cuDoubleComplex), (Zgerc, cuDoubleComplex),
        ] {
            cublas{Ger}{V} = cublas{Ger}_v2{W}(handle: cublasHandle, m: Int, n: Int,
                alpha: ScalarIn<T>[handle], x: Device, incx: Int, y: Device, incy: Int,
                A: Device, lda: Int);
        }
    }
}
