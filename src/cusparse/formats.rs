//! Conversions between formats, and sorting.

use jcuda_bind::prelude::*;

use crate::handles::*;
use crate::scalars::total;

natives! {
    let ALL = [(S, f32), (D, f64), (C, cuComplex), (Z, cuDoubleComplex)];
    let BY_VALUE = [(S, f32), (D, f64), (C, Copied<cuComplex>), (Z, Copied<cuDoubleComplex>)];

    for (L, T) in ALL {
        cusparse{L}nnz(handle: cusparseHandle, dirA: i32, m: i32, n: i32, descrA: cusparseMatDescr,
            A: Device, lda: i32, nnzPerRowCol: Device, nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)]);
    }
    cusparseXcoo2csr(handle: cusparseHandle, cooRowInd: Device, nnz: i32, m: i32,
        csrSortedRowPtr: Device, idxBase: i32);
    cusparseXcsr2coo(handle: cusparseHandle, csrSortedRowPtr: Device, nnz: i32, m: i32,
        cooRowInd: Device, idxBase: i32);

    for (L, ByValue) in BY_VALUE {
        cusparse{L}nnz_compress(handle: cusparseHandle, m: i32, descr: cusparseMatDescr,
            csrSortedValA: Device, csrSortedRowPtrA: Device, nnzPerRow: Device,
            nnzC: ScalarOut<i32>[total(handle)], tol: ByValue);
        cusparse{L}csr2csr_compress(handle: cusparseHandle, m: i32, n: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedColIndA: Device,
            csrSortedRowPtrA: Device, nnzA: i32, nnzPerRow: Device, csrSortedValC: Device,
            csrSortedColIndC: Device, csrSortedRowPtrC: Device, tol: ByValue);
    }

    for (L, T) in ALL {
        cusparse{L}csr2bsr(handle: cusparseHandle, dirA: i32, m: i32, n: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, blockDim: i32, descrC: cusparseMatDescr,
            bsrSortedValC: Device, bsrSortedRowPtrC: Device, bsrSortedColIndC: Device);
        cusparse{L}bsr2csr(handle: cusparseHandle, dirA: i32, mb: i32, nb: i32,
            descrA: cusparseMatDescr, bsrSortedValA: Device, bsrSortedRowPtrA: Device,
            bsrSortedColIndA: Device, blockDim: i32, descrC: cusparseMatDescr,
            csrSortedValC: Device, csrSortedRowPtrC: Device, csrSortedColIndC: Device);
    }
    cusparseXcsr2bsrNnz(handle: cusparseHandle, dirA: i32, m: i32, n: i32, descrA: cusparseMatDescr,
        csrSortedRowPtrA: Device, csrSortedColIndA: Device, blockDim: i32, descrC: cusparseMatDescr,
        bsrSortedRowPtrC: Device, nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)]);

    for (L, T) in ALL {
        cusparse{L}gebsr2gebsc_bufferSize(handle: cusparseHandle, mb: i32, nb: i32, nnzb: i32,
            bsrSortedVal: Device, bsrSortedRowPtr: Device, bsrSortedColInd: Device,
            rowBlockDim: i32, colBlockDim: i32, pBufferSizeInBytes: Out<i32>);
        cusparse{L}gebsr2gebsc(handle: cusparseHandle, mb: i32, nb: i32, nnzb: i32,
            bsrSortedVal: Device, bsrSortedRowPtr: Device, bsrSortedColInd: Device,
            rowBlockDim: i32, colBlockDim: i32, bscVal: Device, bscRowInd: Device,
            bscColPtr: Device, copyValues: i32, idxBase: i32, pBuffer: Device);
        cusparse{L}gebsr2csr(handle: cusparseHandle, dirA: i32, mb: i32, nb: i32,
            descrA: cusparseMatDescr, bsrSortedValA: Device, bsrSortedRowPtrA: Device,
            bsrSortedColIndA: Device, rowBlockDim: i32, colBlockDim: i32, descrC: cusparseMatDescr,
            csrSortedValC: Device, csrSortedRowPtrC: Device, csrSortedColIndC: Device);
        cusparse{L}csr2gebsr_bufferSize(handle: cusparseHandle, dirA: i32, m: i32, n: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, rowBlockDim: i32, colBlockDim: i32,
            pBufferSizeInBytes: Out<i32>);
        cusparse{L}csr2gebsr(handle: cusparseHandle, dirA: i32, m: i32, n: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, descrC: cusparseMatDescr, bsrSortedValC: Device,
            bsrSortedRowPtrC: Device, bsrSortedColIndC: Device, rowBlockDim: i32, colBlockDim: i32,
            pBuffer: Device);
        cusparse{L}gebsr2gebsr_bufferSize(handle: cusparseHandle, dirA: i32, mb: i32, nb: i32,
            nnzb: i32, descrA: cusparseMatDescr, bsrSortedValA: Device, bsrSortedRowPtrA: Device,
            bsrSortedColIndA: Device, rowBlockDimA: i32, colBlockDimA: i32, rowBlockDimC: i32,
            colBlockDimC: i32, pBufferSizeInBytes: Out<i32>);
        cusparse{L}gebsr2gebsr(handle: cusparseHandle, dirA: i32, mb: i32, nb: i32, nnzb: i32,
            descrA: cusparseMatDescr, bsrSortedValA: Device, bsrSortedRowPtrA: Device,
            bsrSortedColIndA: Device, rowBlockDimA: i32, colBlockDimA: i32,
            descrC: cusparseMatDescr, bsrSortedValC: Device, bsrSortedRowPtrC: Device,
            bsrSortedColIndC: Device, rowBlockDimC: i32, colBlockDimC: i32, pBuffer: Device);
    }
    cusparseXcsr2gebsrNnz(handle: cusparseHandle, dirA: i32, m: i32, n: i32,
        descrA: cusparseMatDescr, csrSortedRowPtrA: Device, csrSortedColIndA: Device,
        descrC: cusparseMatDescr, bsrSortedRowPtrC: Device, rowBlockDim: i32, colBlockDim: i32,
        nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)], pBuffer: Device);
    cusparseXgebsr2gebsrNnz(handle: cusparseHandle, dirA: i32, mb: i32, nb: i32, nnzb: i32,
        descrA: cusparseMatDescr, bsrSortedRowPtrA: Device, bsrSortedColIndA: Device,
        rowBlockDimA: i32, colBlockDimA: i32, descrC: cusparseMatDescr, bsrSortedRowPtrC: Device,
        rowBlockDimC: i32, colBlockDimC: i32, nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)],
        pBuffer: Device);

    cusparseCreateIdentityPermutation(handle: cusparseHandle, n: i32, p: Device);
    cusparseXcoosort_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32, nnz: i32,
        cooRowsA: Device, cooColsA: Device, pBufferSizeInBytes: Out<usize>);
    cusparseXcoosortByRow(handle: cusparseHandle, m: i32, n: i32, nnz: i32, cooRowsA: Device,
        cooColsA: Device, P: Device, pBuffer: Device);
    cusparseXcoosortByColumn(handle: cusparseHandle, m: i32, n: i32, nnz: i32, cooRowsA: Device,
        cooColsA: Device, P: Device, pBuffer: Device);
    cusparseXcsrsort_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32, nnz: i32,
        csrRowPtrA: Device, csrColIndA: Device, pBufferSizeInBytes: Out<usize>);
    cusparseXcsrsort(handle: cusparseHandle, m: i32, n: i32, nnz: i32, descrA: cusparseMatDescr,
        csrRowPtrA: Device, csrColIndA: Device, P: Device, pBuffer: Device);
    cusparseXcscsort_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32, nnz: i32,
        cscColPtrA: Device, cscRowIndA: Device, pBufferSizeInBytes: Out<usize>);
    cusparseXcscsort(handle: cusparseHandle, m: i32, n: i32, nnz: i32, descrA: cusparseMatDescr,
        cscColPtrA: Device, cscRowIndA: Device, P: Device, pBuffer: Device);

    for (L, T) in ALL {
        cusparse{L}csru2csr_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32, nnz: i32,
            csrVal: Device, csrRowPtr: Device, csrColInd: Device, info: csru2csrInfo,
            pBufferSizeInBytes: Out<usize>);
        cusparse{L}csru2csr(handle: cusparseHandle, m: i32, n: i32, nnz: i32,
            descrA: cusparseMatDescr, csrVal: Device, csrRowPtr: Device, csrColInd: Device,
            info: csru2csrInfo, pBuffer: Device);
        cusparse{L}csr2csru(handle: cusparseHandle, m: i32, n: i32, nnz: i32,
            descrA: cusparseMatDescr, csrVal: Device, csrRowPtr: Device, csrColInd: Device,
            info: csru2csrInfo, pBuffer: Device);
    }

    cusparseCsr2cscEx2(handle: cusparseHandle, m: i32, n: i32, nnz: i32, csrVal: Device,
        csrRowPtr: Device, csrColInd: Device, cscVal: Device, cscColPtr: Device, cscRowInd: Device,
        valType: i32, copyValues: i32, idxBase: i32, alg: i32, buffer: Device);
    cusparseCsr2cscEx2_bufferSize(handle: cusparseHandle, m: i32, n: i32, nnz: i32, csrVal: Device,
        csrRowPtr: Device, csrColInd: Device, cscVal: Device, cscColPtr: Device, cscRowInd: Device,
        valType: i32, copyValues: i32, idxBase: i32, alg: i32, bufferSize: Out<usize>);
}
