//! The calls that take their types from descriptors.
//!
//! SpGEMM reports a buffer's size in one call, and reads it from the same place in the next.

use jcuda_bind::prelude::*;

use crate::handles::*;
use crate::scalars::{dot_product, suiting};

natives! {
    cusparseAxpby(handle: cusparseHandle, alpha: ScalarIn<Untyped>[suiting(vecY, handle)],
        vecX: cusparseConstSpVecDescr, beta: ScalarIn<Untyped>[suiting(vecY, handle)],
        vecY: cusparseDnVecDescr);
    cusparseGather(handle: cusparseHandle, vecY: cusparseConstDnVecDescr, vecX: cusparseSpVecDescr);
    cusparseScatter(handle: cusparseHandle, vecX: cusparseConstSpVecDescr,
        vecY: cusparseDnVecDescr);
    cusparseRot(handle: cusparseHandle, c_coeff: ScalarIn<Untyped>[suiting(vecY, handle)],
        s_coeff: ScalarIn<Untyped>[suiting(vecY, handle)], vecX: cusparseSpVecDescr,
        vecY: cusparseDnVecDescr);

    cusparseSpVV_bufferSize(handle: cusparseHandle, opX: i32, vecX: cusparseConstSpVecDescr,
        vecY: cusparseConstDnVecDescr, result: ScalarOut<Untyped>[of_type(computeType, handle)],
        computeType: i32, bufferSize: Out<usize>);
    cusparseSpVV(handle: cusparseHandle, opX: i32, vecX: cusparseConstSpVecDescr,
        vecY: cusparseConstDnVecDescr, result: ScalarOut<Untyped>[of_type(computeType, dot_product(handle, vecX))],
        computeType: i32, externalBuffer: Option<Device>);

    cusparseSparseToDense_bufferSize(handle: cusparseHandle, matA: cusparseConstSpMatDescr,
        matB: cusparseDnMatDescr, alg: i32, bufferSize: Out<usize>);
    cusparseSparseToDense(handle: cusparseHandle, matA: cusparseConstSpMatDescr,
        matB: cusparseDnMatDescr, alg: i32, externalBuffer: Option<Device>);
    cusparseDenseToSparse_bufferSize(handle: cusparseHandle, matA: cusparseConstDnMatDescr,
        matB: cusparseSpMatDescr, alg: i32, bufferSize: Out<usize>);
    cusparseDenseToSparse_analysis(handle: cusparseHandle, matA: cusparseConstDnMatDescr,
        matB: cusparseSpMatDescr, alg: i32, externalBuffer: Option<Device>);
    cusparseDenseToSparse_convert(handle: cusparseHandle, matA: cusparseConstDnMatDescr,
        matB: cusparseSpMatDescr, alg: i32, externalBuffer: Option<Device>);

    cusparseSpMV(handle: cusparseHandle, opA: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        vecX: cusparseConstDnVecDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        vecY: cusparseDnVecDescr, computeType: i32, alg: i32, externalBuffer: Option<Device>);
    cusparseSpMV_bufferSize(handle: cusparseHandle, opA: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        vecX: cusparseConstDnVecDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        vecY: cusparseDnVecDescr, computeType: i32, alg: i32, bufferSize: Out<usize>);

    cusparseSpSV_createDescr(descr: Out<cusparseSpSVDescr>);
    cusparseSpSV_destroyDescr(descr: cusparseSpSVDescr);
    cusparseSpSV_bufferSize(handle: cusparseHandle, opA: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        vecX: cusparseConstDnVecDescr, vecY: cusparseDnVecDescr, computeType: i32, alg: i32,
        spsvDescr: cusparseSpSVDescr, bufferSize: Out<usize>);
    cusparseSpSV_analysis(handle: cusparseHandle, opA: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        vecX: cusparseConstDnVecDescr, vecY: cusparseDnVecDescr, computeType: i32, alg: i32,
        spsvDescr: cusparseSpSVDescr, externalBuffer: Option<Device>);
    cusparseSpSV_solve(handle: cusparseHandle, opA: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        vecX: cusparseConstDnVecDescr, vecY: cusparseDnVecDescr, computeType: i32, alg: i32,
        spsvDescr: cusparseSpSVDescr);

    cusparseSpSM_createDescr(descr: Out<cusparseSpSMDescr>);
    cusparseSpSM_destroyDescr(descr: cusparseSpSMDescr);
    cusparseSpSM_bufferSize(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstDnMatDescr, matC: cusparseDnMatDescr, computeType: i32, alg: i32,
        spsmDescr: cusparseSpSMDescr, bufferSize: Out<usize>);
    cusparseSpSM_analysis(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstDnMatDescr, matC: cusparseDnMatDescr, computeType: i32, alg: i32,
        spsmDescr: cusparseSpSMDescr, externalBuffer: Option<Device>);
    cusparseSpSM_solve(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstDnMatDescr, matC: cusparseDnMatDescr, computeType: i32, alg: i32,
        spsmDescr: cusparseSpSMDescr);

    cusparseSpMM_bufferSize(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstDnMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseDnMatDescr, computeType: i32, alg: i32, bufferSize: Out<usize>);
    cusparseSpMM_preprocess(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstDnMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseDnMatDescr, computeType: i32, alg: i32, externalBuffer: Option<Device>);
    cusparseSpMM(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstDnMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseDnMatDescr, computeType: i32, alg: i32, externalBuffer: Option<Device>);

    cusparseSpGEMM_createDescr(descr: Out<cusparseSpGEMMDescr>);
    cusparseSpGEMM_destroyDescr(descr: cusparseSpGEMMDescr);
    cusparseSpGEMM_workEstimation(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstSpMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseSpMatDescr, computeType: i32, alg: i32, spgemmDescr: cusparseSpGEMMDescr,
        bufferSize1: InOut<usize>, externalBuffer1: Option<Device>);
    cusparseSpGEMM_getNumProducts(spgemmDescr: cusparseSpGEMMDescr, num_prods: Out<i64>);
    cusparseSpGEMM_estimateMemory(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstSpMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseSpMatDescr, computeType: i32, alg: i32, spgemmDescr: cusparseSpGEMMDescr,
        chunk_fraction: f32, bufferSize3: InOut<usize>, externalBuffer3: Option<Device>,
        bufferSize2: Option<Out<usize>>);
    cusparseSpGEMM_compute(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstSpMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseSpMatDescr, computeType: i32, alg: i32, spgemmDescr: cusparseSpGEMMDescr,
        bufferSize2: InOut<usize>, externalBuffer2: Option<Device>);
    cusparseSpGEMM_copy(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstSpMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseSpMatDescr, computeType: i32, alg: i32, spgemmDescr: cusparseSpGEMMDescr);

    cusparseSpGEMMreuse_workEstimation(handle: cusparseHandle, opA: i32, opB: i32,
        matA: cusparseConstSpMatDescr, matB: cusparseConstSpMatDescr, matC: cusparseSpMatDescr,
        alg: i32, spgemmDescr: cusparseSpGEMMDescr, bufferSize1: InOut<usize>,
        externalBuffer1: Option<Device>);
    cusparseSpGEMMreuse_nnz(handle: cusparseHandle, opA: i32, opB: i32,
        matA: cusparseConstSpMatDescr, matB: cusparseConstSpMatDescr, matC: cusparseSpMatDescr,
        alg: i32, spgemmDescr: cusparseSpGEMMDescr, bufferSize2: InOut<usize>,
        externalBuffer2: Option<Device>, bufferSize3: InOut<usize>, externalBuffer3: Option<Device>,
        bufferSize4: InOut<usize>, externalBuffer4: Option<Device>);
    cusparseSpGEMMreuse_copy(handle: cusparseHandle, opA: i32, opB: i32,
        matA: cusparseConstSpMatDescr, matB: cusparseConstSpMatDescr, matC: cusparseSpMatDescr,
        alg: i32, spgemmDescr: cusparseSpGEMMDescr, bufferSize5: InOut<usize>,
        externalBuffer5: Option<Device>);
    cusparseSpGEMMreuse_compute(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstSpMatDescr,
        matB: cusparseConstSpMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseSpMatDescr, computeType: i32, alg: i32, spgemmDescr: cusparseSpGEMMDescr);

    cusparseSDDMM_bufferSize(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstDnMatDescr,
        matB: cusparseConstDnMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseSpMatDescr, computeType: i32, alg: i32, bufferSize: Out<usize>);
    cusparseSDDMM_preprocess(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstDnMatDescr,
        matB: cusparseConstDnMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseSpMatDescr, computeType: i32, alg: i32, externalBuffer: Option<Device>);
    cusparseSDDMM(handle: cusparseHandle, opA: i32, opB: i32,
        alpha: ScalarIn<Untyped>[of_type(computeType, handle)], matA: cusparseConstDnMatDescr,
        matB: cusparseConstDnMatDescr, beta: ScalarIn<Untyped>[of_type(computeType, handle)],
        matC: cusparseSpMatDescr, computeType: i32, alg: i32, externalBuffer: Option<Device>);

    cusparseSpMMOp_createPlan(handle: cusparseHandle, plan: Out<cusparseSpMMOpPlan>, opA: i32,
        opB: i32, matA: cusparseConstSpMatDescr, matB: cusparseConstDnMatDescr,
        matC: cusparseDnMatDescr, computeType: i32, alg: i32,
        addOperationNvvmBuffer: ValueIn[addOperationBufferSize], addOperationBufferSize: usize,
        mulOperationNvvmBuffer: ValueIn[mulOperationBufferSize], mulOperationBufferSize: usize,
        epilogueNvvmBuffer: ValueIn[epilogueBufferSize], epilogueBufferSize: usize,
        SpMMWorkspaceSize: Out<usize>);
    cusparseSpMMOp(plan: cusparseSpMMOpPlan, externalBuffer: Option<Device>);
    cusparseSpMMOp_destroyPlan(plan: cusparseSpMMOpPlan);
}
