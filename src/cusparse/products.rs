//! Products and sums that have a type letter.

use jcuda_bind::prelude::*;

use crate::handles::*;
use crate::scalars::total;

natives! {
    let ALL = [(S, f32), (D, f64), (C, cuComplex), (Z, cuDoubleComplex)];

    for (L, T) in ALL {
        cusparse{L}gemvi(handle: cusparseHandle, transA: i32, m: i32, n: i32,
            alpha: ScalarIn<T>[handle], A: Device, lda: i32, nnz: i32, xVal: Device, xInd: Device,
            beta: ScalarIn<T>[handle], y: Device, idxBase: i32, pBuffer: Device);
        cusparse{L}gemvi_bufferSize(handle: cusparseHandle, transA: i32, m: i32, n: i32, nnz: i32,
            pBufferSize: Out<i32>);
        cusparse{L}bsrmv(handle: cusparseHandle, dirA: i32, transA: i32, mb: i32, nb: i32,
            nnzb: i32, alpha: ScalarIn<T>[handle], descrA: cusparseMatDescr, bsrSortedValA: Device,
            bsrSortedRowPtrA: Device, bsrSortedColIndA: Device, blockDim: i32, x: Device,
            beta: ScalarIn<T>[handle], y: Device);
        cusparse{L}bsrxmv(handle: cusparseHandle, dirA: i32, transA: i32, sizeOfMask: i32, mb: i32,
            nb: i32, nnzb: i32, alpha: ScalarIn<T>[handle], descrA: cusparseMatDescr,
            bsrSortedValA: Device, bsrSortedMaskPtrA: Device, bsrSortedRowPtrA: Device,
            bsrSortedEndPtrA: Device, bsrSortedColIndA: Device, blockDim: i32, x: Device,
            beta: ScalarIn<T>[handle], y: Device);
        cusparse{L}bsrmm(handle: cusparseHandle, dirA: i32, transA: i32, transB: i32, mb: i32,
            n: i32, kb: i32, nnzb: i32, alpha: ScalarIn<T>[handle], descrA: cusparseMatDescr,
            bsrSortedValA: Device, bsrSortedRowPtrA: Device, bsrSortedColIndA: Device,
            blockSize: i32, B: Device, ldb: i32, beta: ScalarIn<T>[handle], C: Device, ldc: i32);
    }

    for (L, T) in ALL {
        cusparse{L}csrgeam2_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32,
            alpha: ScalarIn<T>[handle], descrA: cusparseMatDescr, nnzA: i32, csrSortedValA: Device,
            csrSortedRowPtrA: Device, csrSortedColIndA: Device, beta: ScalarIn<T>[handle],
            descrB: cusparseMatDescr, nnzB: i32, csrSortedValB: Device, csrSortedRowPtrB: Device,
            csrSortedColIndB: Device, descrC: cusparseMatDescr, csrSortedValC: Device,
            csrSortedRowPtrC: Device, csrSortedColIndC: Device, pBufferSizeInBytes: Out<usize>);
        cusparse{L}csrgeam2(handle: cusparseHandle, m: i32, n: i32, alpha: ScalarIn<T>[handle],
            descrA: cusparseMatDescr, nnzA: i32, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, beta: ScalarIn<T>[handle], descrB: cusparseMatDescr,
            nnzB: i32, csrSortedValB: Device, csrSortedRowPtrB: Device, csrSortedColIndB: Device,
            descrC: cusparseMatDescr, csrSortedValC: Device, csrSortedRowPtrC: Device,
            csrSortedColIndC: Device, pBuffer: Device);
    }
    cusparseXcsrgeam2Nnz(handle: cusparseHandle, m: i32, n: i32, descrA: cusparseMatDescr,
        nnzA: i32, csrSortedRowPtrA: Device, csrSortedColIndA: Device, descrB: cusparseMatDescr,
        nnzB: i32, csrSortedRowPtrB: Device, csrSortedColIndB: Device, descrC: cusparseMatDescr,
        csrSortedRowPtrC: Device, nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)], workspace: Device);
}
