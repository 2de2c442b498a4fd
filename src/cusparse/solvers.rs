//! Solvers for triangular block matrices, and for banded ones.

use jcuda_bind::prelude::*;

use crate::handles::*;
use crate::pivot::PivotStatus;

natives! {
    let ALL = [(S, f32), (D, f64), (C, cuComplex), (Z, cuDoubleComplex)];

    for (L, T) in ALL {
        cusparse{L}bsrsv2_bufferSize(handle: cusparseHandle, dirA: i32, transA: i32, mb: i32,
            nnzb: i32, descrA: cusparseMatDescr, bsrSortedValA: Device, bsrSortedRowPtrA: Device,
            bsrSortedColIndA: Device, blockDim: i32, info: bsrsv2Info,
            pBufferSizeInBytes: Out<i32>);
        cusparse{L}bsrsv2_analysis(handle: cusparseHandle, dirA: i32, transA: i32, mb: i32,
            nnzb: i32, descrA: cusparseMatDescr, bsrSortedValA: Device, bsrSortedRowPtrA: Device,
            bsrSortedColIndA: Device, blockDim: i32, info: bsrsv2Info, policy: i32,
            pBuffer: Device);
        cusparse{L}bsrsv2_solve(handle: cusparseHandle, dirA: i32, transA: i32, mb: i32, nnzb: i32,
            alpha: ScalarIn<T>[handle], descrA: cusparseMatDescr, bsrSortedValA: Device,
            bsrSortedRowPtrA: Device, bsrSortedColIndA: Device, blockDim: i32, info: bsrsv2Info,
            f: Device, x: Device, policy: i32, pBuffer: Device);
    }
    cusparseXbsrsv2_zeroPivot(handle: cusparseHandle, info: bsrsv2Info,
        position: ScalarOut<i32>[handle]) -> PivotStatus;

    for (L, T) in ALL {
        cusparse{L}bsrsm2_bufferSize(handle: cusparseHandle, dirA: i32, transA: i32, transXY: i32,
            mb: i32, n: i32, nnzb: i32, descrA: cusparseMatDescr, bsrSortedVal: Device,
            bsrSortedRowPtr: Device, bsrSortedColInd: Device, blockSize: i32, info: bsrsm2Info,
            pBufferSizeInBytes: Out<i32>);
        cusparse{L}bsrsm2_analysis(handle: cusparseHandle, dirA: i32, transA: i32, transXY: i32,
            mb: i32, n: i32, nnzb: i32, descrA: cusparseMatDescr, bsrSortedVal: Device,
            bsrSortedRowPtr: Device, bsrSortedColInd: Device, blockSize: i32, info: bsrsm2Info,
            policy: i32, pBuffer: Device);
        cusparse{L}bsrsm2_solve(handle: cusparseHandle, dirA: i32, transA: i32, transXY: i32,
            mb: i32, n: i32, nnzb: i32, alpha: ScalarIn<T>[handle], descrA: cusparseMatDescr,
            bsrSortedVal: Device, bsrSortedRowPtr: Device, bsrSortedColInd: Device, blockSize: i32,
            info: bsrsm2Info, B: Device, ldb: i32, X: Device, ldx: i32, policy: i32,
            pBuffer: Device);
    }
    cusparseXbsrsm2_zeroPivot(handle: cusparseHandle, info: bsrsm2Info,
        position: ScalarOut<i32>[handle]) -> PivotStatus;

    for (L, T) in ALL {
        cusparse{L}gtsv2_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32, dl: Device,
            d: Device, du: Device, B: Device, ldb: i32, bufferSizeInBytes: Out<usize>);
        cusparse{L}gtsv2(handle: cusparseHandle, m: i32, n: i32, dl: Device, d: Device, du: Device,
            B: Device, ldb: i32, pBuffer: Device);
        cusparse{L}gtsv2_nopivot_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32, dl: Device,
            d: Device, du: Device, B: Device, ldb: i32, bufferSizeInBytes: Out<usize>);
        cusparse{L}gtsv2_nopivot(handle: cusparseHandle, m: i32, n: i32, dl: Device, d: Device,
            du: Device, B: Device, ldb: i32, pBuffer: Device);
        cusparse{L}gtsv2StridedBatch_bufferSizeExt(handle: cusparseHandle, m: i32, dl: Device,
            d: Device, du: Device, x: Device, batchCount: i32, batchStride: i32,
            bufferSizeInBytes: Out<usize>);
        cusparse{L}gtsv2StridedBatch(handle: cusparseHandle, m: i32, dl: Device, d: Device,
            du: Device, x: Device, batchCount: i32, batchStride: i32, pBuffer: Device);
        cusparse{L}gtsvInterleavedBatch_bufferSizeExt(handle: cusparseHandle, algo: i32, m: i32,
            dl: Device, d: Device, du: Device, x: Device, batchCount: i32,
            pBufferSizeInBytes: Out<usize>);
        cusparse{L}gtsvInterleavedBatch(handle: cusparseHandle, algo: i32, m: i32, dl: Device,
            d: Device, du: Device, x: Device, batchCount: i32, pBuffer: Device);
    }

    for (L, T) in ALL {
        cusparse{L}gpsvInterleavedBatch_bufferSizeExt(handle: cusparseHandle, algo: i32, m: i32,
            ds: Device, dl: Device, d: Device, du: Device, dw: Device, x: Device, batchCount: i32,
            pBufferSizeInBytes: Out<usize>);
        cusparse{L}gpsvInterleavedBatch(handle: cusparseHandle, algo: i32, m: i32, ds: Device,
            dl: Device, d: Device, du: Device, dw: Device, x: Device, batchCount: i32,
            pBuffer: Device);
    }
}
