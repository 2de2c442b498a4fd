//! Singular values.

use jcuda_bind::prelude::*;

use super::cusolverDnHandle;
use crate::host::Filled;
use crate::via_device::DeviceOrJava;

handles!("jcuda/jcusolver": gesvdjInfo(usize));

natives! {
    #![class(JCusolverDn)]

    cusolverDnCreateGesvdjInfo(info: Out<gesvdjInfo>);
    #[ends(info)]
    cusolverDnDestroyGesvdjInfo(info: gesvdjInfo);
    cusolverDnXgesvdjSetTolerance(info: gesvdjInfo, tolerance: f64);
    cusolverDnXgesvdjSetMaxSweeps(info: gesvdjInfo, max_sweeps: i32);
    cusolverDnXgesvdjSetSortEig(info: gesvdjInfo, sort_svd: i32);
    cusolverDnXgesvdjGetResidual(handle: cusolverDnHandle, info: gesvdjInfo,
        residual: Filled<f64>[1]);
    cusolverDnXgesvdjGetSweeps(handle: cusolverDnHandle, info: gesvdjInfo,
        executed_sweeps: Filled<i32>[1]);

    for (X, Orthogonal, Real) in [(S, or, f32), (D, or, f64), (C, un, f32), (Z, un, f64)] {
        cusolverDn{X}gebrd_bufferSize(handle: cusolverDnHandle, m: i32, n: i32, Lwork: Out<i32>);
        cusolverDn{X}gebrd(handle: cusolverDnHandle, m: i32, n: i32, A: Device, lda: i32, D: Device,
            E: Device, TAUQ: Device, TAUP: Device, Work: Device, Lwork: i32, devInfo: Device);
        cusolverDn{X}{Orthogonal}gbr_bufferSize(handle: cusolverDnHandle, side: i32, m: i32, n: i32,
            k: i32, A: Device, lda: i32, tau: Device, lwork: Out<i32>);
        cusolverDn{X}{Orthogonal}gbr(handle: cusolverDnHandle, side: i32, m: i32, n: i32, k: i32,
            A: Device, lda: i32, tau: Device, work: Device, lwork: i32, info: Device);

        // `rwork` gets what is left above the diagonal if the iteration does not converge.
        cusolverDn{X}gesvd_bufferSize(handle: cusolverDnHandle, m: i32, n: i32, lwork: Out<i32>);
        cusolverDn{X}gesvd(handle: cusolverDnHandle, jobu: char, jobvt: char, m: i32, n: i32,
            A: Device, lda: i32, S: Device, U: Device, ldu: i32, VT: Device, ldvt: i32,
            work: Device, lwork: i32,
            rwork: Option<DeviceOrJava>[(handle.place(), bytes_of::<Real>(m.min(n).max(1) - 1))],
            info: Device);

        cusolverDn{X}gesvdj_bufferSize(handle: cusolverDnHandle, jobz: i32, econ: i32, m: i32,
            n: i32, A: Device, lda: i32, S: Device, U: Device, ldu: i32, V: Device, ldv: i32,
            lwork: Out<i32>, params: gesvdjInfo);
        cusolverDn{X}gesvdj(handle: cusolverDnHandle, jobz: i32, econ: i32, m: i32, n: i32,
            A: Device, lda: i32, S: Device, U: Device, ldu: i32, V: Device, ldv: i32, work: Device,
            lwork: i32, info: Device, params: gesvdjInfo);
        cusolverDn{X}gesvdjBatched_bufferSize(handle: cusolverDnHandle, jobz: i32, m: i32, n: i32,
            A: Device, lda: i32, S: Device, U: Device, ldu: i32, V: Device, ldv: i32,
            lwork: Out<i32>, params: gesvdjInfo, batchSize: i32);
        cusolverDn{X}gesvdjBatched(handle: cusolverDnHandle, jobz: i32, m: i32, n: i32, A: Device,
            lda: i32, S: Device, U: Device, ldu: i32, V: Device, ldv: i32, work: Device, lwork: i32,
            info: Device, params: gesvdjInfo, batchSize: i32);

        cusolverDn{X}gesvdaStridedBatched_bufferSize(handle: cusolverDnHandle, jobz: i32, rank: i32,
            m: i32, n: i32, d_A: Device, lda: i32, strideA: i64, d_S: Device, strideS: i64,
            d_U: Device, ldu: i32, strideU: i64, d_V: Device, ldv: i32, strideV: i64,
            lwork: Out<i32>, batchSize: i32);
        cusolverDn{X}gesvdaStridedBatched(handle: cusolverDnHandle, jobz: i32, rank: i32, m: i32,
            n: i32, d_A: Device, lda: i32, strideA: i64, d_S: Device, strideS: i64, d_U: Device,
            ldu: i32, strideU: i64, d_V: Device, ldv: i32, strideV: i64, d_work: Device, lwork: i32,
            d_info: Device, h_R_nrmF: Option<Filled<f64>>[handle.queued(batchSize)],
            batchSize: i32);
    }
}
