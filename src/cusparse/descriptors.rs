//! The vectors and matrices of the generic calls.

use jcuda_bind::prelude::*;

use crate::handles::*;

natives! {
    let SPARSE_VECTORS = [("", cusparseSpVecDescr), (Const, cusparseConstSpVecDescr)];
    let DENSE_VECTORS = [("", cusparseDnVecDescr), (Const, cusparseConstDnVecDescr)];
    let SPARSE_MATRICES = [("", cusparseSpMatDescr), (Const, cusparseConstSpMatDescr)];
    let DENSE_MATRICES = [("", cusparseDnMatDescr), (Const, cusparseConstDnMatDescr)];

    for (Const, Descriptor) in SPARSE_VECTORS {
        cusparseCreate{Const}SpVec(spVecDescr: Out<Descriptor>, size: i64, nnz: i64, indices: Device,
            values: Device, idxType: i32, idxBase: i32, valueType: i32);
        cusparse{Const}SpVecGet(spVecDescr: Descriptor, size: Out<i64>, nnz: Out<i64>,
            indices: Out<Pointer>, values: Out<Pointer>, idxType: Out<i32>, idxBase: Out<i32>,
            valueType: Out<i32>);
        cusparse{Const}SpVecGetValues(spVecDescr: Descriptor, values: Out<Pointer>);
    }
    #[ends(spVecDescr)]
    cusparseDestroySpVec(spVecDescr: cusparseConstSpVecDescr);
    cusparseSpVecGetIndexBase(spVecDescr: cusparseConstSpVecDescr, idxBase: Out<i32>);
    cusparseSpVecSetValues(spVecDescr: cusparseSpVecDescr, values: Device);

    for (Const, Descriptor) in DENSE_VECTORS {
        cusparseCreate{Const}DnVec(dnVecDescr: Out<Descriptor>, size: i64, values: Device,
            valueType: i32);
        cusparse{Const}DnVecGet(dnVecDescr: Descriptor, size: Out<i64>, values: Out<Pointer>,
            valueType: Out<i32>);
        cusparse{Const}DnVecGetValues(dnVecDescr: Descriptor, values: Out<Pointer>);
    }
    #[ends(dnVecDescr)]
    cusparseDestroyDnVec(dnVecDescr: cusparseConstDnVecDescr);
    cusparseDnVecSetValues(dnVecDescr: cusparseDnVecDescr, values: Device);

    for (Const, Descriptor) in SPARSE_MATRICES {
        cusparse{Const}SpMatGetValues(spMatDescr: Descriptor, values: Out<Pointer>);
        cusparseCreate{Const}Csr(spMatDescr: Out<Descriptor>, rows: i64, cols: i64, nnz: i64,
            csrRowOffsets: Option<Device>, csrColInd: Option<Device>, csrValues: Option<Device>,
            csrRowOffsetsType: i32, csrColIndType: i32, idxBase: i32, valueType: i32);
        cusparseCreate{Const}Csc(spMatDescr: Out<Descriptor>, rows: i64, cols: i64, nnz: i64,
            cscColOffsets: Device, cscRowInd: Device, cscValues: Device, cscColOffsetsType: i32,
            cscRowIndType: i32, idxBase: i32, valueType: i32);
        cusparse{Const}CsrGet(spMatDescr: Descriptor, rows: Out<i64>, cols: Out<i64>, nnz: Out<i64>,
            csrRowOffsets: Out<Pointer>, csrColInd: Out<Pointer>, csrValues: Out<Pointer>,
            csrRowOffsetsType: Out<i32>, csrColIndType: Out<i32>, idxBase: Out<i32>,
            valueType: Out<i32>);
        cusparse{Const}CscGet(spMatDescr: Descriptor, rows: Out<i64>, cols: Out<i64>, nnz: Out<i64>,
            cscColOffsets: Out<Pointer>, cscRowInd: Out<Pointer>, cscValues: Out<Pointer>,
            cscColOffsetsType: Out<i32>, cscRowIndType: Out<i32>, idxBase: Out<i32>,
            valueType: Out<i32>);
        cusparseCreate{Const}Coo(spMatDescr: Out<Descriptor>, rows: i64, cols: i64, nnz: i64,
            cooRowInd: Device, cooColInd: Device, cooValues: Device, cooIdxType: i32, idxBase: i32,
            valueType: i32);
        cusparse{Const}CooGet(spMatDescr: Descriptor, rows: Out<i64>, cols: Out<i64>, nnz: Out<i64>,
            cooRowInd: Out<Pointer>, cooColInd: Out<Pointer>, cooValues: Out<Pointer>,
            idxType: Out<i32>, idxBase: Out<i32>, valueType: Out<i32>);
        cusparseCreate{Const}BlockedEll(spMatDescr: Out<Descriptor>, rows: i64, cols: i64,
            ellBlockSize: i64, ellCols: i64, ellColInd: Device, ellValue: Device, ellIdxType: i32,
            idxBase: i32, valueType: i32);
    }
    #[ends(spMatDescr)]
    cusparseDestroySpMat(spMatDescr: cusparseConstSpMatDescr);
    cusparseSpMatGetFormat(spMatDescr: cusparseConstSpMatDescr, format: Out<i32>);
    cusparseSpMatGetIndexBase(spMatDescr: cusparseConstSpMatDescr, idxBase: Out<i32>);
    cusparseSpMatSetValues(spMatDescr: cusparseSpMatDescr, values: Device);
    cusparseSpMatGetSize(spMatDescr: cusparseConstSpMatDescr, rows: Out<i64>, cols: Out<i64>,
        nnz: Out<i64>);
    cusparseSpMatGetStridedBatch(spMatDescr: cusparseConstSpMatDescr, batchCount: Out<i32>);
    cusparseCooSetStridedBatch(spMatDescr: cusparseSpMatDescr, batchCount: i32, batchStride: i64);
    cusparseCsrSetStridedBatch(spMatDescr: cusparseSpMatDescr, batchCount: i32,
        offsetsBatchStride: i64, columnsValuesBatchStride: i64);
    cusparseSpMatGetAttribute(spMatDescr: cusparseConstSpMatDescr, attribute: i32,
        data: ValueOut[dataSize], dataSize: usize);
    cusparseSpMatSetAttribute(spMatDescr: cusparseSpMatDescr, attribute: i32,
        data: ValueIn[dataSize], dataSize: usize);
    cusparseCsrSetPointers(spMatDescr: cusparseSpMatDescr, csrRowOffsets: Device, csrColInd: Device,
        csrValues: Device);
    cusparseCscSetPointers(spMatDescr: cusparseSpMatDescr, cscColOffsets: Device, cscRowInd: Device,
        cscValues: Device);
    cusparseCooSetPointers(spMatDescr: cusparseSpMatDescr, cooRows: Device, cooColumns: Device,
        cooValues: Device);
    cusparseConstBlockedEllGet(spMatDescr: cusparseConstSpMatDescr, rows: Out<i64>, cols: Out<i64>,
        ellBlockSize: Out<i64>, ellCols: Out<i64>, ellColInd: Out<Pointer>, ellValue: Out<Pointer>,
        ellIdxType: Out<i32>, idxBase: Out<i32>, valueType: Out<i32>);

    for (Const, Descriptor) in DENSE_MATRICES {
        cusparseCreate{Const}DnMat(dnMatDescr: Out<Descriptor>, rows: i64, cols: i64, ld: i64,
            values: Device, valueType: i32, order: i32);
        cusparse{Const}DnMatGet(dnMatDescr: Descriptor, rows: Out<i64>, cols: Out<i64>, ld: Out<i64>,
            values: Out<Pointer>, r#type: Out<i32>, order: Out<i32>);
        cusparse{Const}DnMatGetValues(dnMatDescr: Descriptor, values: Out<Pointer>);
    }
    #[ends(dnMatDescr)]
    cusparseDestroyDnMat(dnMatDescr: cusparseConstDnMatDescr);
    cusparseDnMatSetValues(dnMatDescr: cusparseDnMatDescr, values: Device);
    cusparseDnMatSetStridedBatch(dnMatDescr: cusparseDnMatDescr, batchCount: i32, batchStride: i64);
    cusparseDnMatGetStridedBatch(dnMatDescr: cusparseConstDnMatDescr, batchCount: Out<i32>,
        batchStride: Out<i64>);
}
