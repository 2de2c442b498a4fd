//! The handle, and the descriptors of the calls that have a type letter.

use jcuda_bind::memory::CudaText;
use jcuda_bind::prelude::*;

use crate::handles::*;

natives! {
    #[makes(handle)]
    cusparseCreate(handle: Out<cusparseHandle>);
    #[ends(handle)]
    cusparseDestroy(handle: cusparseHandle);
    cusparseGetVersion(handle: cusparseHandle, version: Out<i32>);
    cusparseGetProperty(r#type: i32, value: Out<i32>);
    cusparseGetErrorName(status: i32) -> CudaText;
    cusparseGetErrorString(status: i32) -> CudaText;
    cusparseSetStream(handle: cusparseHandle, streamId: Option<cudaStream_t>);
    cusparseGetStream(handle: cusparseHandle, streamId: Out<cudaStream_t>);
    cusparseGetPointerMode(handle: cusparseHandle, mode: Out<i32>);
    cusparseSetPointerMode(handle: cusparseHandle, mode: i32);

    cusparseCreateMatDescr(descrA: Out<cusparseMatDescr>);
    #[ends(descrA)]
    cusparseDestroyMatDescr(descrA: cusparseMatDescr);
    cusparseSetMatType(descrA: cusparseMatDescr, r#type: i32);
    cusparseGetMatType(descrA: cusparseMatDescr) -> i32;
    cusparseSetMatFillMode(descrA: cusparseMatDescr, fillMode: i32);
    cusparseGetMatFillMode(descrA: cusparseMatDescr) -> i32;
    cusparseSetMatDiagType(descrA: cusparseMatDescr, diagType: i32);
    cusparseGetMatDiagType(descrA: cusparseMatDescr) -> i32;
    cusparseSetMatIndexBase(descrA: cusparseMatDescr, base: i32);
    cusparseGetMatIndexBase(descrA: cusparseMatDescr) -> i32;

    for (Name, Analysis) in [
        (Csric02, csric02Info), (Bsric02, bsric02Info), (Csrilu02, csrilu02Info),
        (Bsrilu02, bsrilu02Info), (Bsrsv2, bsrsv2Info), (Bsrsm2, bsrsm2Info),
        (Csru2csr, csru2csrInfo), (Color, cusparseColorInfo), (Prune, pruneInfo),
    ] {
        cusparseCreate{Name}Info(info: Out<Analysis>);
        #[ends(info)]
        cusparseDestroy{Name}Info(info: Analysis);
    }
}
