//! Eigenvalues of symmetric and Hermitian matrices.

use jcuda_bind::prelude::*;

use super::cusolverDnHandle;
use crate::host::Filled;

handles!("jcuda/jcusolver": syevjInfo(usize));

natives! {
    #![class(JCusolverDn)]

    cusolverDnCreateSyevjInfo(info: Out<syevjInfo>);
    #[ends(info)]
    cusolverDnDestroySyevjInfo(info: syevjInfo);
    cusolverDnXsyevjSetTolerance(info: syevjInfo, tolerance: f64);
    cusolverDnXsyevjSetMaxSweeps(info: syevjInfo, max_sweeps: i32);
    cusolverDnXsyevjSetSortEig(info: syevjInfo, sort_eig: i32);
    cusolverDnXsyevjGetResidual(handle: cusolverDnHandle, info: syevjInfo, residual: Filled<f64>[1]);
    cusolverDnXsyevjGetSweeps(handle: cusolverDnHandle, info: syevjInfo,
        executed_sweeps: Filled<i32>[1]);

    for (Symmetric, Orthogonal, Real) in
        [(Ssy, Sor, f32), (Dsy, Dor, f64), (Che, Cun, f32), (Zhe, Zun, f64)]
    {
        cusolverDn{Symmetric}trd_bufferSize(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device,
            lda: i32, d: Device, e: Device, tau: Device, lwork: Out<i32>);
        cusolverDn{Symmetric}trd(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device, lda: i32,
            d: Device, e: Device, tau: Device, work: Device, lwork: i32, info: Device);
        cusolverDn{Orthogonal}gtr_bufferSize(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device,
            lda: i32, tau: Device, lwork: Out<i32>);
        cusolverDn{Orthogonal}gtr(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device, lda: i32,
            tau: Device, work: Device, lwork: i32, info: Device);
        cusolverDn{Orthogonal}mtr_bufferSize(handle: cusolverDnHandle, side: i32, uplo: i32,
            trans: i32, m: i32, n: i32, A: Device, lda: i32, tau: Device, C: Device, ldc: i32,
            lwork: Out<i32>);
        cusolverDn{Orthogonal}mtr(handle: cusolverDnHandle, side: i32, uplo: i32, trans: i32,
            m: i32, n: i32, A: Device, lda: i32, tau: Device, C: Device, ldc: i32, work: Device,
            lwork: i32, info: Device);

        cusolverDn{Symmetric}evd_bufferSize(handle: cusolverDnHandle, jobz: i32, uplo: i32, n: i32,
            A: Device, lda: i32, W: Device, lwork: Out<i32>);
        cusolverDn{Symmetric}evd(handle: cusolverDnHandle, jobz: i32, uplo: i32, n: i32, A: Device,
            lda: i32, W: Device, work: Device, lwork: i32, info: Device);
        cusolverDn{Symmetric}evdx_bufferSize(handle: cusolverDnHandle, jobz: i32, range: i32,
            uplo: i32, n: i32, A: Device, lda: i32, vl: Real, vu: Real, il: i32, iu: i32,
            meig: Filled<i32>[1], W: Device, lwork: Out<i32>);
        cusolverDn{Symmetric}evdx(handle: cusolverDnHandle, jobz: i32, range: i32, uplo: i32,
            n: i32, A: Device, lda: i32, vl: Real, vu: Real, il: i32, iu: i32, meig: Filled<i32>[1],
            W: Device, work: Device, lwork: i32, info: Device);
        cusolverDn{Symmetric}evj_bufferSize(handle: cusolverDnHandle, jobz: i32, uplo: i32, n: i32,
            A: Device, lda: i32, W: Device, lwork: Out<i32>, params: syevjInfo);
        cusolverDn{Symmetric}evj(handle: cusolverDnHandle, jobz: i32, uplo: i32, n: i32, A: Device,
            lda: i32, W: Device, work: Device, lwork: i32, info: Device, params: syevjInfo);
        cusolverDn{Symmetric}evjBatched_bufferSize(handle: cusolverDnHandle, jobz: i32, uplo: i32,
            n: i32, A: Device, lda: i32, W: Device, lwork: Out<i32>, params: syevjInfo,
            batchSize: i32);
        cusolverDn{Symmetric}evjBatched(handle: cusolverDnHandle, jobz: i32, uplo: i32, n: i32,
            A: Device, lda: i32, W: Device, work: Device, lwork: i32, info: Device,
            params: syevjInfo, batchSize: i32);

        cusolverDn{Symmetric}gvd_bufferSize(handle: cusolverDnHandle, itype: i32, jobz: i32,
            uplo: i32, n: i32, A: Device, lda: i32, B: Device, ldb: i32, W: Device,
            lwork: Out<i32>);
        cusolverDn{Symmetric}gvd(handle: cusolverDnHandle, itype: i32, jobz: i32, uplo: i32, n: i32,
            A: Device, lda: i32, B: Device, ldb: i32, W: Device, work: Device, lwork: i32,
            info: Device);
        cusolverDn{Symmetric}gvdx_bufferSize(handle: cusolverDnHandle, itype: i32, jobz: i32,
            range: i32, uplo: i32, n: i32, A: Device, lda: i32, B: Device, ldb: i32, vl: Real,
            vu: Real, il: i32, iu: i32, meig: Filled<i32>[1], W: Device, lwork: Out<i32>);
        cusolverDn{Symmetric}gvdx(handle: cusolverDnHandle, itype: i32, jobz: i32, range: i32,
            uplo: i32, n: i32, A: Device, lda: i32, B: Device, ldb: i32, vl: Real, vu: Real,
            il: i32, iu: i32, meig: Filled<i32>[1], W: Device, work: Device, lwork: i32,
            info: Device);
        cusolverDn{Symmetric}gvj_bufferSize(handle: cusolverDnHandle, itype: i32, jobz: i32,
            uplo: i32, n: i32, A: Device, lda: i32, B: Device, ldb: i32, W: Device, lwork: Out<i32>,
            params: syevjInfo);
        cusolverDn{Symmetric}gvj(handle: cusolverDnHandle, itype: i32, jobz: i32, uplo: i32, n: i32,
            A: Device, lda: i32, B: Device, ldb: i32, W: Device, work: Device, lwork: i32,
            info: Device, params: syevjInfo);
    }
}
