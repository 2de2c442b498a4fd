//! Dropping the small elements of a matrix.

use jcuda_bind::prelude::*;

use crate::handles::*;
use crate::scalars::total;

natives! {
    let REAL = [(S, f32), (D, f64)];

    for (L, T) in REAL {
        cusparse{L}pruneDense2csr_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32, A: Device,
            lda: i32, threshold: ScalarIn<T>[handle], descrC: cusparseMatDescr,
            csrSortedValC: Device, csrSortedRowPtrC: Device, csrSortedColIndC: Device,
            pBufferSizeInBytes: Out<usize>);
        cusparse{L}pruneDense2csrNnz(handle: cusparseHandle, m: i32, n: i32, A: Device, lda: i32,
            threshold: ScalarIn<T>[handle], descrC: cusparseMatDescr, csrRowPtrC: Device,
            nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)], pBuffer: Device);
        cusparse{L}pruneDense2csr(handle: cusparseHandle, m: i32, n: i32, A: Device, lda: i32,
            threshold: ScalarIn<T>[handle], descrC: cusparseMatDescr, csrSortedValC: Device,
            csrSortedRowPtrC: Device, csrSortedColIndC: Device, pBuffer: Device);
        cusparse{L}pruneCsr2csr_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32, nnzA: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, threshold: ScalarIn<T>[handle], descrC: cusparseMatDescr,
            csrSortedValC: Device, csrSortedRowPtrC: Device, csrSortedColIndC: Device,
            pBufferSizeInBytes: Out<usize>);
        cusparse{L}pruneCsr2csrNnz(handle: cusparseHandle, m: i32, n: i32, nnzA: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, threshold: ScalarIn<T>[handle], descrC: cusparseMatDescr,
            csrSortedRowPtrC: Device, nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)], pBuffer: Device);
        cusparse{L}pruneCsr2csr(handle: cusparseHandle, m: i32, n: i32, nnzA: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, threshold: ScalarIn<T>[handle], descrC: cusparseMatDescr,
            csrSortedValC: Device, csrSortedRowPtrC: Device, csrSortedColIndC: Device,
            pBuffer: Device);
        cusparse{L}pruneDense2csrByPercentage_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32,
            A: Device, lda: i32, percentage: f32, descrC: cusparseMatDescr, csrSortedValC: Device,
            csrSortedRowPtrC: Device, csrSortedColIndC: Device, info: pruneInfo,
            pBufferSizeInBytes: Out<usize>);
        cusparse{L}pruneDense2csrNnzByPercentage(handle: cusparseHandle, m: i32, n: i32, A: Device,
            lda: i32, percentage: f32, descrC: cusparseMatDescr, csrRowPtrC: Device,
            nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)], info: pruneInfo, pBuffer: Device);
        cusparse{L}pruneDense2csrByPercentage(handle: cusparseHandle, m: i32, n: i32, A: Device,
            lda: i32, percentage: f32, descrC: cusparseMatDescr, csrSortedValC: Device,
            csrSortedRowPtrC: Device, csrSortedColIndC: Device, info: pruneInfo, pBuffer: Device);
        cusparse{L}pruneCsr2csrByPercentage_bufferSizeExt(handle: cusparseHandle, m: i32, n: i32,
            nnzA: i32, descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, percentage: f32, descrC: cusparseMatDescr,
            csrSortedValC: Device, csrSortedRowPtrC: Device, csrSortedColIndC: Device,
            info: pruneInfo, pBufferSizeInBytes: Out<usize>);
        cusparse{L}pruneCsr2csrNnzByPercentage(handle: cusparseHandle, m: i32, n: i32, nnzA: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, percentage: f32, descrC: cusparseMatDescr,
            csrSortedRowPtrC: Device, nnzTotalDevHostPtr: ScalarOut<i32>[total(handle)], info: pruneInfo,
            pBuffer: Device);
        cusparse{L}pruneCsr2csrByPercentage(handle: cusparseHandle, m: i32, n: i32, nnzA: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, percentage: f32, descrC: cusparseMatDescr,
            csrSortedValC: Device, csrSortedRowPtrC: Device, csrSortedColIndC: Device,
            info: pruneInfo, pBuffer: Device);
    }
}
