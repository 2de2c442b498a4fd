//! Incomplete factorizations, and colouring.

use jcuda_bind::prelude::*;

use crate::handles::*;
use crate::pivot::PivotStatus;
use crate::scalars::boost;

natives! {
    let ALL = [(S, f32), (D, f64), (C, cuComplex), (Z, cuDoubleComplex)];

    for (L, T) in ALL {
        cusparse{L}csrilu02_numericBoost(handle: cusparseHandle, info: csrilu02Info,
            enable_boost: i32, tol: ScalarIn<f64>[boost(handle, enable_boost)],
            boost_val: ScalarIn<T>[boost(handle, enable_boost)]);
        cusparse{L}csrilu02_bufferSize(handle: cusparseHandle, m: i32, nnz: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, info: csrilu02Info, pBufferSizeInBytes: Out<i32>);
        cusparse{L}csrilu02_analysis(handle: cusparseHandle, m: i32, nnz: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, info: csrilu02Info, policy: i32, pBuffer: Device);
        cusparse{L}csrilu02(handle: cusparseHandle, m: i32, nnz: i32, descrA: cusparseMatDescr,
            csrSortedValA_valM: Device, csrSortedRowPtrA: Device, csrSortedColIndA: Device,
            info: csrilu02Info, policy: i32, pBuffer: Device);
    }
    cusparseXcsrilu02_zeroPivot(handle: cusparseHandle, info: csrilu02Info,
        position: ScalarOut<i32>[handle]) -> PivotStatus;

    for (L, T) in ALL {
        cusparse{L}bsrilu02_numericBoost(handle: cusparseHandle, info: bsrilu02Info,
            enable_boost: i32, tol: ScalarIn<f64>[boost(handle, enable_boost)],
            boost_val: ScalarIn<T>[boost(handle, enable_boost)]);
        cusparse{L}bsrilu02_bufferSize(handle: cusparseHandle, dirA: i32, mb: i32, nnzb: i32,
            descrA: cusparseMatDescr, bsrSortedVal: Device, bsrSortedRowPtr: Device,
            bsrSortedColInd: Device, blockDim: i32, info: bsrilu02Info,
            pBufferSizeInBytes: Out<i32>);
        cusparse{L}bsrilu02_analysis(handle: cusparseHandle, dirA: i32, mb: i32, nnzb: i32,
            descrA: cusparseMatDescr, bsrSortedVal: Device, bsrSortedRowPtr: Device,
            bsrSortedColInd: Device, blockDim: i32, info: bsrilu02Info, policy: i32,
            pBuffer: Device);
        cusparse{L}bsrilu02(handle: cusparseHandle, dirA: i32, mb: i32, nnzb: i32,
            descrA: cusparseMatDescr, bsrSortedVal: Device, bsrSortedRowPtr: Device,
            bsrSortedColInd: Device, blockDim: i32, info: bsrilu02Info, policy: i32,
            pBuffer: Device);
    }
    cusparseXbsrilu02_zeroPivot(handle: cusparseHandle, info: bsrilu02Info,
        position: ScalarOut<i32>[handle]) -> PivotStatus;

    for (L, T) in ALL {
        cusparse{L}csric02_bufferSize(handle: cusparseHandle, m: i32, nnz: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, info: csric02Info, pBufferSizeInBytes: Out<i32>);
        cusparse{L}csric02_analysis(handle: cusparseHandle, m: i32, nnz: i32,
            descrA: cusparseMatDescr, csrSortedValA: Device, csrSortedRowPtrA: Device,
            csrSortedColIndA: Device, info: csric02Info, policy: i32, pBuffer: Device);
        cusparse{L}csric02(handle: cusparseHandle, m: i32, nnz: i32, descrA: cusparseMatDescr,
            csrSortedValA_valM: Device, csrSortedRowPtrA: Device, csrSortedColIndA: Device,
            info: csric02Info, policy: i32, pBuffer: Device);
    }
    cusparseXcsric02_zeroPivot(handle: cusparseHandle, info: csric02Info,
        position: ScalarOut<i32>[handle]) -> PivotStatus;

    for (L, T) in ALL {
        cusparse{L}bsric02_bufferSize(handle: cusparseHandle, dirA: i32, mb: i32, nnzb: i32,
            descrA: cusparseMatDescr, bsrSortedVal: Device, bsrSortedRowPtr: Device,
            bsrSortedColInd: Device, blockDim: i32, info: bsric02Info,
            pBufferSizeInBytes: Out<i32>);
        cusparse{L}bsric02_analysis(handle: cusparseHandle, dirA: i32, mb: i32, nnzb: i32,
            descrA: cusparseMatDescr, bsrSortedVal: Device, bsrSortedRowPtr: Device,
            bsrSortedColInd: Device, blockDim: i32, info: bsric02Info, policy: i32,
            pInputBuffer: Device);
        cusparse{L}bsric02(handle: cusparseHandle, dirA: i32, mb: i32, nnzb: i32,
            descrA: cusparseMatDescr, bsrSortedVal: Device, bsrSortedRowPtr: Device,
            bsrSortedColInd: Device, blockDim: i32, info: bsric02Info, policy: i32,
            pBuffer: Device);
    }
    cusparseXbsric02_zeroPivot(handle: cusparseHandle, info: bsric02Info,
        position: ScalarOut<i32>[handle]) -> PivotStatus;

    for (L, Real) in [(S, f32), (D, f64), (C, f32), (Z, f64)] {
        cusparse{L}csrcolor(handle: cusparseHandle, m: i32, nnz: i32, descrA: cusparseMatDescr,
            csrSortedValA: Device, csrSortedRowPtrA: Device, csrSortedColIndA: Device,
            fractionToColor: ScalarIn<Real>[handle], ncolors: ScalarOut<i32>[handle],
            coloring: Device, reordering: Device, info: cusparseColorInfo);
    }
}
