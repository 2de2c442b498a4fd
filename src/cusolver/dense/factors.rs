//! Cholesky, LU, QR and Bunch-Kaufman.

use jcuda_bind::prelude::*;

use super::cusolverDnHandle;

natives! {
    #![class(JCusolverDn)]

    for (X, Orthogonal) in [(S, or), (D, or), (C, un), (Z, un)] {
        cusolverDn{X}potrf_bufferSize(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device,
            lda: i32, Lwork: Out<i32>);
        cusolverDn{X}potrf(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device, lda: i32,
            Workspace: Device, Lwork: i32, devInfo: Device);
        cusolverDn{X}potrs(handle: cusolverDnHandle, uplo: i32, n: i32, nrhs: i32, A: Device,
            lda: i32, B: Device, ldb: i32, devInfo: Device);
        cusolverDn{X}potrfBatched(handle: cusolverDnHandle, uplo: i32, n: i32, Aarray: Device,
            lda: i32, infoArray: Device, batchSize: i32);
        cusolverDn{X}potrsBatched(handle: cusolverDnHandle, uplo: i32, n: i32, nrhs: i32, A: Device,
            lda: i32, B: Device, ldb: i32, d_info: Device, batchSize: i32);
        for Name in [potri, lauum] {
            cusolverDn{X}{Name}_bufferSize(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device,
                lda: i32, lwork: Out<i32>);
            cusolverDn{X}{Name}(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device, lda: i32,
                work: Device, lwork: i32, devInfo: Device);
        }

        // Without pivots, no rows are exchanged.
        cusolverDn{X}getrf_bufferSize(handle: cusolverDnHandle, m: i32, n: i32, A: Device, lda: i32,
            Lwork: Out<i32>);
        cusolverDn{X}getrf(handle: cusolverDnHandle, m: i32, n: i32, A: Device, lda: i32,
            Workspace: Device, devIpiv: Option<Device>, devInfo: Device);
        cusolverDn{X}getrs(handle: cusolverDnHandle, trans: i32, n: i32, nrhs: i32, A: Device,
            lda: i32, devIpiv: Option<Device>, B: Device, ldb: i32, devInfo: Device);
        cusolverDn{X}laswp(handle: cusolverDnHandle, n: i32, A: Device, lda: i32, k1: i32, k2: i32,
            devIpiv: Device, incx: i32);

        cusolverDn{X}geqrf_bufferSize(handle: cusolverDnHandle, m: i32, n: i32, A: Device, lda: i32,
            lwork: Out<i32>);
        cusolverDn{X}geqrf(handle: cusolverDnHandle, m: i32, n: i32, A: Device, lda: i32,
            TAU: Device, Workspace: Device, Lwork: i32, devInfo: Device);
        cusolverDn{X}{Orthogonal}gqr_bufferSize(handle: cusolverDnHandle, m: i32, n: i32, k: i32,
            A: Device, lda: i32, tau: Device, lwork: Out<i32>);
        cusolverDn{X}{Orthogonal}gqr(handle: cusolverDnHandle, m: i32, n: i32, k: i32, A: Device,
            lda: i32, tau: Device, work: Device, lwork: i32, info: Device);
        cusolverDn{X}{Orthogonal}mqr_bufferSize(handle: cusolverDnHandle, side: i32, trans: i32,
            m: i32, n: i32, k: i32, A: Device, lda: i32, tau: Device, C: Device, ldc: i32,
            lwork: Out<i32>);
        cusolverDn{X}{Orthogonal}mqr(handle: cusolverDnHandle, side: i32, trans: i32, m: i32,
            n: i32, k: i32, A: Device, lda: i32, tau: Device, C: Device, ldc: i32, work: Device,
            lwork: i32, devInfo: Device);

        cusolverDn{X}sytrf_bufferSize(handle: cusolverDnHandle, n: i32, A: Device, lda: i32,
            lwork: Out<i32>);
        cusolverDn{X}sytri_bufferSize(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device,
            lda: i32, ipiv: Device, lwork: Out<i32>);
        for Name in [sytrf, sytri] {
            cusolverDn{X}{Name}(handle: cusolverDnHandle, uplo: i32, n: i32, A: Device, lda: i32,
                ipiv: Device, work: Device, lwork: i32, info: Device);
        }
    }
}
