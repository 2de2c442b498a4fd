//! Solvers that factorise in a low precision, and refine the solution in a high one.

use jcuda_bind::prelude::*;

use super::cusolverDnHandle;
use crate::via_device::{PivotsIn, PivotsOut};

handles!("jcuda/jcusolver": cusolverDnIRSParams(usize), cusolverDnIRSInfos(usize));

natives! {
    #![class(JCusolverDn)]

    cusolverDnIRSParamsCreate(params_ptr: Out<cusolverDnIRSParams>);
    for Verb in [Destroy, EnableFallback, DisableFallback] {
        cusolverDnIRSParams{Verb}(params: cusolverDnIRSParams);
    }
    for (Name, value, T) in [
        (RefinementSolver, refinement_solver, i32),
        (SolverMainPrecision, solver_main_precision, i32),
        (SolverLowestPrecision, solver_lowest_precision, i32),
        (Tol, val, f64), (TolInner, val, f64),
        (MaxIters, maxiters, i32), (MaxItersInner, maxiters_inner, i32),
    ] {
        cusolverDnIRSParamsSet{Name}(params: cusolverDnIRSParams, value: T);
    }
    cusolverDnIRSParamsSetSolverPrecisions(params: cusolverDnIRSParams, solver_main_precision: i32,
        solver_lowest_precision: i32);
    cusolverDnIRSParamsGetMaxIters(params: cusolverDnIRSParams, maxiters: Out<i32>);

    cusolverDnIRSInfosCreate(infos_ptr: Out<cusolverDnIRSInfos>);
    #[ends(infos)]
    cusolverDnIRSInfosDestroy(infos: cusolverDnIRSInfos);
    cusolverDnIRSInfosRequestResidual(infos: cusolverDnIRSInfos);
    for (Name, value, T) in [
        (Niters, niters, i32), (OuterNiters, outer_niters, i32), (MaxIters, maxiters, i32),
        (ResidualHistory, residual_history, Pointer),
    ] {
        cusolverDnIRSInfosGet{Name}(infos: cusolverDnIRSInfos, value: Out<T>);
    }

    // A size query looks at no memory.
    for Precisions in [ZZ, ZC, ZK, ZE, ZY, CC, CK, CE, CY, DD, DS, DH, DB, DX, SS, SH, SB, SX] {
        cusolverDn{Precisions}gesv_bufferSize(handle: cusolverDnHandle, n: i32, nrhs: i32,
            dA: Option<Device>, ldda: i32, dipiv: Option<PivotsIn<i32>>[handle.pivots(0)],
            dB: Option<Device>, lddb: i32, dX: Option<Device>, lddx: i32,
            dWorkspace: Option<Device>, lwork_bytes: Out<usize>);
        cusolverDn{Precisions}gesv(handle: cusolverDnHandle, n: i32, nrhs: i32, dA: Device,
            ldda: i32, dipiv: PivotsOut<i32>[handle.pivots(n)], dB: Device, lddb: i32, dX: Device,
            lddx: i32, dWorkspace: Device, lwork_bytes: usize, iter: Out<i32>, d_info: Device);
        cusolverDn{Precisions}gels_bufferSize(handle: cusolverDnHandle, m: i32, n: i32, nrhs: i32,
            dA: Option<Device>, ldda: i32, dB: Option<Device>, lddb: i32, dX: Option<Device>,
            lddx: i32, dWorkspace: Option<Device>, lwork_bytes: Out<usize>);
        cusolverDn{Precisions}gels(handle: cusolverDnHandle, m: i32, n: i32, nrhs: i32, dA: Device,
            ldda: i32, dB: Device, lddb: i32, dX: Device, lddx: i32, dWorkspace: Device,
            lwork_bytes: usize, iter: Out<i32>, d_info: Device);
    }

    cusolverDnIRSXgesv_bufferSize(handle: cusolverDnHandle, params: cusolverDnIRSParams, n: i32,
        nrhs: i32, lwork_bytes: Out<usize>);
    cusolverDnIRSXgesv(handle: cusolverDnHandle, gesv_irs_params: cusolverDnIRSParams,
        gesv_irs_infos: cusolverDnIRSInfos, n: i32, nrhs: i32, dA: Device, ldda: i32,
        dB: Option<Device>, lddb: i32, dX: Device, lddx: i32, dWorkspace: Device,
        lwork_bytes: usize, niters: Out<i32>, d_info: Device);
    cusolverDnIRSXgels_bufferSize(handle: cusolverDnHandle, params: cusolverDnIRSParams, m: i32,
        n: i32, nrhs: i32, lwork_bytes: Out<usize>);
    cusolverDnIRSXgels(handle: cusolverDnHandle, gels_irs_params: cusolverDnIRSParams,
        gels_irs_infos: cusolverDnIRSInfos, m: i32, n: i32, nrhs: i32, dA: Device, ldda: i32,
        dB: Device, lddb: i32, dX: Device, lddx: i32, dWorkspace: Device, lwork_bytes: usize,
        niters: Out<i32>, d_info: Device);
}
