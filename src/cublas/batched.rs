//! Batches. Unless a call is strided, each of its matrices is a table of addresses on the device.

use jcuda_bind::prelude::*;

use crate::handle::cublasHandle;

/// A decomposition without pivoting has none.
type Pivots = Option<Device>;

families! {
    for (W, Int) in PLAIN {
        for (X, T, R) in ALL {
            cublas{X}gemvBatched{W}(handle: cublasHandle, trans: i32, m: Int, n: Int,
                alpha: ScalarIn<T>[handle], Aarray: Device, lda: Int, xarray: Device, incx: Int,
                beta: ScalarIn<T>[handle], yarray: Device, incy: Int, batchCount: Int);
            cublas{X}gemvStridedBatched{W}(handle: cublasHandle, trans: i32, m: Int, n: Int,
                alpha: ScalarIn<T>[handle], A: Device, lda: Int, strideA: i64,
                x: Device, incx: Int, stridex: i64,
                beta: ScalarIn<T>[handle], y: Device, incy: Int, stridey: i64, batchCount: Int);
            cublas{X}trsmBatched{W}(handle: cublasHandle, side: i32, uplo: i32, trans: i32,
                diag: i32, m: Int, n: Int, alpha: ScalarIn<T>[handle], A: Device, lda: Int,
                B: Device, ldb: Int, batchCount: Int);
        }
        for (Gemm, T) in [
            (Sgemm, f32), (Dgemm, f64), (Cgemm, cuComplex), (Cgemm3m, cuComplex),
            (Zgemm, cuDoubleComplex),
        ] {
            cublas{Gemm}Batched{W}(handle: cublasHandle, transa: i32, transb: i32,
                m: Int, n: Int, k: Int, alpha: ScalarIn<T>[handle], Aarray: Device, lda: Int,
                Barray: Device, ldb: Int, beta: ScalarIn<T>[handle], Carray: Device, ldc: Int,
                batchCount: Int);
            cublas{Gemm}StridedBatched{W}(handle: cublasHandle, transa: i32, transb: i32,
                m: Int, n: Int, k: Int, alpha: ScalarIn<T>[handle],
                A: Device, lda: Int, strideA: i64, B: Device, ldb: Int, strideB: i64,
                beta: ScalarIn<T>[handle], C: Device, ldc: Int, strideC: i64, batchCount: Int);
        }
    }

    // Where `info` is about the arguments it is one number on the host, whatever the pointer mode.
    for X in [S, D, C, Z] {
        cublas{X}getrfBatched(handle: cublasHandle, n: i32, A: Device, lda: i32, P: Pivots,
            info: Device, batchSize: i32);
        cublas{X}getriBatched(handle: cublasHandle, n: i32, A: Device, lda: i32, P: Pivots,
            C: Device, ldc: i32, info: Device, batchSize: i32);
        cublas{X}getrsBatched(handle: cublasHandle, trans: i32, n: i32, nrhs: i32,
            Aarray: Device, lda: i32, devIpiv: Pivots, Barray: Device, ldb: i32,
            info: Info, batchSize: i32);
        cublas{X}matinvBatched(handle: cublasHandle, n: i32, A: Device, lda: i32,
            Ainv: Device, lda_inv: i32, info: Device, batchSize: i32);
        cublas{X}geqrfBatched(handle: cublasHandle, m: i32, n: i32, Aarray: Device, lda: i32,
            TauArray: Device, info: Info, batchSize: i32);
        cublas{X}gelsBatched(handle: cublasHandle, trans: i32, m: i32, n: i32, nrhs: i32,
            Aarray: Device, lda: i32, Carray: Device, ldc: i32, info: Info,
            devInfoArray: Option<Device>, batchSize: i32);
    }
}
