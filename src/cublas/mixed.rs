//! The `Ex` calls, whose types are arguments.

use jcuda_bind::error::Failure;
use jcuda_bind::prelude::*;

use crate::handle::cublasHandle;
use crate::level1::{WideIndex, dot_product};

constants! { i32:
    CUBLAS_STATUS_NOT_SUPPORTED = 15, CUBLAS_PEDANTIC_MATH = 2,
    CUDA_R_32F = 0, CUDA_R_64F = 1, CUDA_R_16F = 2, CUDA_C_32F = 4, CUDA_C_64F = 5, CUDA_R_32I = 10,
    CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70, CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
}

// CUDA 12.6's header does not have these two.
const COMPUTE_32F_EMULATED: i32 = 78;
const COMPUTE_64F_EMULATED: i32 = 79;

/// The bits of a math mode above these are flags.
const MATH_MODE_BITS: i32 = 0xf;

/// The factors of a product have the compute type's precision, and are complex if the result is.
fn factor(compute_type: i32, result_type: i32) -> Option<Width> {
    let part = match compute_type {
        CUBLAS_COMPUTE_16F | CUBLAS_COMPUTE_16F_PEDANTIC => 2,
        CUBLAS_COMPUTE_32F
        | CUBLAS_COMPUTE_32F_PEDANTIC
        | CUBLAS_COMPUTE_32F_FAST_16F
        | CUBLAS_COMPUTE_32F_FAST_16BF
        | CUBLAS_COMPUTE_32F_FAST_TF32
        | COMPUTE_32F_EMULATED
        | CUBLAS_COMPUTE_32I
        | CUBLAS_COMPUTE_32I_PEDANTIC => 4,
        CUBLAS_COMPUTE_64F | CUBLAS_COMPUTE_64F_PEDANTIC | COMPUTE_64F_EMULATED => 8,
        _ => return None,
    };
    Width::of_type(result_type).map(|result| Width::real(part).times(result.bytes / result.part))
}

/// A rotation's cosine is real, even if its sine is not.
fn cosine(data_type: i32) -> Option<Width> {
    Width::of_type(data_type).map(|width| Width::real(width.part))
}

/// The flag and the matrix of a modified rotation.
fn five(data_type: i32) -> Option<Width> {
    Width::of_type(data_type).map(|width| width.times(5))
}

functions! { crate::CUBLAS;
    fn cublasGetMathMode(handle: cublasHandle, mode: &mut i32);
}

/// The compute type that a data type stood for before CUDA 11. C has this in its header alone.
fn migrate((handle, data_type, compute_type): &mut (cublasHandle, i32, Out<i32>)) -> Result {
    let mode = output(|mode| cublasGetMathMode(*handle, mode))?;
    let (usual, pedantic) = match *data_type {
        CUDA_R_16F => (CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_16F_PEDANTIC),
        CUDA_R_32F | CUDA_C_32F => (CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_PEDANTIC),
        CUDA_R_64F | CUDA_C_64F => (CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC),
        CUDA_R_32I => (CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC),
        _ => return Err(Failure::Status(CUBLAS_STATUS_NOT_SUPPORTED)),
    };
    let is_pedantic = mode & MATH_MODE_BITS == CUBLAS_PEDANTIC_MATH;
    compute_type.value = if is_pedantic { pedantic } else { usual };
    Ok(())
}

families! {
    cublasMigrateComputeType_new(handle: cublasHandle, dataType: i32, computeType: Out<i32>)
        => instead(migrate);

    cublasRotgEx(handle: cublasHandle, a: ScalarOut<Untyped>[of_type(abType, handle)],
        b: ScalarOut<Untyped>[of_type(abType, handle)], abType: i32,
        c: ScalarOut<Untyped>[of_width(cosine(csType), handle)],
        s: ScalarOut<Untyped>[of_type(csType, handle)], csType: i32, executiontype: i32);
    cublasRotmgEx(handle: cublasHandle,
        d1: ScalarOut<Untyped>[of_type(d1Type, handle)], d1Type: i32,
        d2: ScalarOut<Untyped>[of_type(d2Type, handle)], d2Type: i32,
        x1: ScalarOut<Untyped>[of_type(x1Type, handle)], x1Type: i32,
        y1: ScalarIn<Untyped>[of_type(y1Type, handle)], y1Type: i32,
        param: ScalarOut<Untyped>[of_width(five(paramType), handle)], paramType: i32,
        executiontype: i32);

    for (W, Int, Index) in [("", i32, ScalarOut<i32>), (_64, i64, WideIndex)] {
        for Op in [Iamax, Iamin] {
            cublas{Op}Ex{W}(handle: cublasHandle, n: Int, x: Device, xType: i32, incx: Int,
                result: Index[handle]);
        }
    }

    for (W, Int) in PLAIN {
        for Op in [Nrm2, Asum] {
            cublas{Op}Ex{W}(handle: cublasHandle, n: Int, x: Device, xType: i32, incx: Int,
                result: ScalarOut<Untyped>[of_type(resultType, handle)], resultType: i32,
                executionType: i32);
        }
        for Op in [Dot, Dotc] {
            cublas{Op}Ex{W}(handle: cublasHandle, n: Int, x: Device, xType: i32, incx: Int,
                y: Device, yType: i32, incy: Int,
                result: ScalarOut<Untyped>[of_type(resultType, dot_product(handle, n))], resultType: i32,
                executionType: i32);
        }
        for Op in [Copy, Swap] {
            cublas{Op}Ex{W}(handle: cublasHandle, n: Int, x: Device, xType: i32, incx: Int,
                y: Device, yType: i32, incy: Int);
        }
        cublasScalEx{W}(handle: cublasHandle, n: Int,
            alpha: ScalarIn<Untyped>[of_type(alphaType, handle)], alphaType: i32,
            x: Device, xType: i32, incx: Int, executionType: i32);
        cublasAxpyEx{W}(handle: cublasHandle, n: Int,
            alpha: ScalarIn<Untyped>[of_type(alphaType, handle)], alphaType: i32,
            x: Device, xType: i32, incx: Int, y: Device, yType: i32, incy: Int, executiontype: i32);
        cublasRotEx{W}(handle: cublasHandle, n: Int, x: Device, xType: i32, incx: Int,
            y: Device, yType: i32, incy: Int, c: ScalarIn<Untyped>[of_width(cosine(csType), handle)],
            s: ScalarIn<Untyped>[of_type(csType, handle)], csType: i32, executiontype: i32);
        cublasRotmEx{W}(handle: cublasHandle, n: Int, x: Device, xType: i32, incx: Int,
            y: Device, yType: i32, incy: Int,
            param: ScalarIn<Untyped>[of_width(five(paramType), handle)], paramType: i32,
            executiontype: i32);

        for (Gemm, T) in [(Sgemm, f32), (Cgemm, cuComplex), (Cgemm3m, cuComplex)] {
            cublas{Gemm}Ex{W}(handle: cublasHandle, transa: i32, transb: i32,
                m: Int, n: Int, k: Int, alpha: ScalarIn<T>[handle],
                A: Device, Atype: i32, lda: Int, B: Device, Btype: i32, ldb: Int,
                beta: ScalarIn<T>[handle], C: Device, Ctype: i32, ldc: Int);
        }
        for (Op, T) in [(Csyrk, cuComplex), (Csyrk3m, cuComplex), (Cherk, f32), (Cherk3m, f32)] {
            cublas{Op}Ex{W}(handle: cublasHandle, uplo: i32, trans: i32, n: Int, k: Int,
                alpha: ScalarIn<T>[handle], A: Device, Atype: i32, lda: Int,
                beta: ScalarIn<T>[handle], C: Device, Ctype: i32, ldc: Int);
        }

        #[method(cublasGemmEx{W}_newNative)]
        cublasGemmEx{W}(handle: cublasHandle, transa: i32, transb: i32, m: Int, n: Int, k: Int,
            alpha: ScalarIn<Untyped>[of_width(factor(computeType, Ctype), handle)],
            A: Device, Atype: i32, lda: Int, B: Device, Btype: i32, ldb: Int,
            beta: ScalarIn<Untyped>[of_width(factor(computeType, Ctype), handle)],
            C: Device, Ctype: i32, ldc: Int, computeType: i32, algo: i32);
        #[method(cublasGemmBatchedEx{W}_newNative)]
        cublasGemmBatchedEx{W}(handle: cublasHandle, transa: i32, transb: i32,
            m: Int, n: Int, k: Int,
            alpha: ScalarIn<Untyped>[of_width(factor(computeType, Ctype), handle)],
            Aarray: Device, Atype: i32, lda: Int, Barray: Device, Btype: i32, ldb: Int,
            beta: ScalarIn<Untyped>[of_width(factor(computeType, Ctype), handle)],
            Carray: Device, Ctype: i32, ldc: Int, batchCount: Int, computeType: i32, algo: i32);
        #[method(cublasGemmStridedBatchedEx{W}_newNative)]
        cublasGemmStridedBatchedEx{W}(handle: cublasHandle, transa: i32, transb: i32,
            m: Int, n: Int, k: Int,
            alpha: ScalarIn<Untyped>[of_width(factor(computeType, Ctype), handle)],
            A: Device, Atype: i32, lda: Int, strideA: i64,
            B: Device, Btype: i32, ldb: Int, strideB: i64,
            beta: ScalarIn<Untyped>[of_width(factor(computeType, Ctype), handle)],
            C: Device, Ctype: i32, ldc: Int, strideC: i64,
            batchCount: Int, computeType: i32, algo: i32);
    }
}
