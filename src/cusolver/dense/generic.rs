//! The calls with 64-bit sizes, whose types are arguments.

use jcuda_bind::prelude::*;

use super::cusolverDnHandle;
use crate::host::Filled;
use crate::via_device::{PivotsIn, PivotsOut};

handles!("jcuda/jcusolver": cusolverDnParams(usize));

/// Null chooses the default algorithms.
type Params = Option<cusolverDnParams>;
/// Most calls ask for none.
type HostWorkspace<'a> = Option<Filled<'a, u8>>;
/// An end of the range in which eigenvalues are wanted.
type Bound<'a> = ScalarIn<'a, Untyped>;

natives! {
    #![class(JCusolverDn)]

    cusolverDnCreateParams(params: Out<cusolverDnParams>);
    #[ends(params)]
    cusolverDnDestroyParams(params: cusolverDnParams);
    cusolverDnSetAdvOptions(params: cusolverDnParams, function: i32, algo: i32);

    cusolverDnXpotrf_bufferSize(handle: cusolverDnHandle, params: Params, uplo: i32, n: i64,
        dataTypeA: i32, A: Device, lda: i64, computeType: i32, workspaceInBytesOnDevice: Out<usize>,
        workspaceInBytesOnHost: Out<usize>);
    cusolverDnXpotrf(handle: cusolverDnHandle, params: Params, uplo: i32, n: i64, dataTypeA: i32,
        A: Device, lda: i64, computeType: i32, bufferOnDevice: Device,
        workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, info: Device);
    cusolverDnXpotrs(handle: cusolverDnHandle, params: Params, uplo: i32, n: i64, nrhs: i64,
        dataTypeA: i32, A: Device, lda: i64, dataTypeB: i32, B: Device, ldb: i64, info: Device);
    cusolverDnXtrtri_bufferSize(handle: cusolverDnHandle, uplo: i32, diag: i32, n: i64,
        dataTypeA: i32, A: Device, lda: i64, workspaceInBytesOnDevice: Out<usize>,
        workspaceInBytesOnHost: Out<usize>);
    cusolverDnXtrtri(handle: cusolverDnHandle, uplo: i32, diag: i32, n: i64, dataTypeA: i32,
        A: Device, lda: i64, bufferOnDevice: Device, workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, devInfo: Device);

    cusolverDnXgetrf_bufferSize(handle: cusolverDnHandle, params: Params, m: i64, n: i64,
        dataTypeA: i32, A: Device, lda: i64, computeType: i32, workspaceInBytesOnDevice: Out<usize>,
        workspaceInBytesOnHost: Out<usize>);
    cusolverDnXgetrf(handle: cusolverDnHandle, params: Params, m: i64, n: i64, dataTypeA: i32,
        A: Device, lda: i64, ipiv: Option<PivotsOut<i64>>[handle.pivots(m.min(n))],
        computeType: i32, bufferOnDevice: Device, workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, info: Device);
    cusolverDnXgetrs(handle: cusolverDnHandle, params: Params, trans: i32, n: i64, nrhs: i64,
        dataTypeA: i32, A: Device, lda: i64, ipiv: Option<PivotsIn<i64>>[handle.pivots(n)],
        dataTypeB: i32, B: Device, ldb: i64, info: Device);
    cusolverDnXsytrs_bufferSize(handle: cusolverDnHandle, uplo: i32, n: i64, nrhs: i64,
        dataTypeA: i32, A: Device, lda: i64, ipiv: PivotsIn<i64>[handle.pivots(n)], dataTypeB: i32,
        B: Device, ldb: i64, workspaceInBytesOnDevice: Out<usize>,
        workspaceInBytesOnHost: Out<usize>);
    cusolverDnXsytrs(handle: cusolverDnHandle, uplo: i32, n: i64, nrhs: i64, dataTypeA: i32,
        A: Device, lda: i64, ipiv: PivotsIn<i64>[handle.pivots(n)], dataTypeB: i32, B: Device,
        ldb: i64, bufferOnDevice: Device, workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, info: Device);

    cusolverDnXgeqrf_bufferSize(handle: cusolverDnHandle, params: Params, m: i64, n: i64,
        dataTypeA: i32, A: Device, lda: i64, dataTypeTau: i32, tau: Device, computeType: i32,
        workspaceInBytesOnDevice: Out<usize>, workspaceInBytesOnHost: Out<usize>);
    cusolverDnXgeqrf(handle: cusolverDnHandle, params: Params, m: i64, n: i64, dataTypeA: i32,
        A: Device, lda: i64, dataTypeTau: i32, tau: Device, computeType: i32,
        bufferOnDevice: Device, workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, info: Device);

    cusolverDnXsyevd_bufferSize(handle: cusolverDnHandle, params: Params, jobz: i32, uplo: i32,
        n: i64, dataTypeA: i32, A: Device, lda: i64, dataTypeW: i32, W: Device, computeType: i32,
        workspaceInBytesOnDevice: Out<usize>, workspaceInBytesOnHost: Out<usize>);
    cusolverDnXsyevd(handle: cusolverDnHandle, params: Params, jobz: i32, uplo: i32, n: i64,
        dataTypeA: i32, A: Device, lda: i64, dataTypeW: i32, W: Device, computeType: i32,
        bufferOnDevice: Device, workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, info: Device);
    cusolverDnXsyevdx_bufferSize(handle: cusolverDnHandle, params: Params, jobz: i32, range: i32,
        uplo: i32, n: i64, dataTypeA: i32, A: Device, lda: i64,
        vl: Bound[of_type(dataTypeW, ON_HOST)], vu: Bound[of_type(dataTypeW, ON_HOST)], il: i64,
        iu: i64, h_meig: Out<i64>, dataTypeW: i32, W: Device, computeType: i32,
        workspaceInBytesOnDevice: Out<usize>, workspaceInBytesOnHost: Out<usize>);
    cusolverDnXsyevdx(handle: cusolverDnHandle, params: Params, jobz: i32, range: i32, uplo: i32,
        n: i64, dataTypeA: i32, A: Device, lda: i64, vl: Bound[of_type(dataTypeW, ON_HOST)],
        vu: Bound[of_type(dataTypeW, ON_HOST)], il: i64, iu: i64, meig64: Out<i64>, dataTypeW: i32,
        W: Device, computeType: i32, bufferOnDevice: Device, workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, info: Device);

    cusolverDnXgesvd_bufferSize(handle: cusolverDnHandle, params: Params, jobu: char, jobvt: char,
        m: i64, n: i64, dataTypeA: i32, A: Device, lda: i64, dataTypeS: i32, S: Device,
        dataTypeU: i32, U: Device, ldu: i64, dataTypeVT: i32, VT: Device, ldvt: i64,
        computeType: i32, workspaceInBytesOnDevice: Out<usize>, workspaceInBytesOnHost: Out<usize>);
    cusolverDnXgesvd(handle: cusolverDnHandle, params: Params, jobu: char, jobvt: char, m: i64,
        n: i64, dataTypeA: i32, A: Device, lda: i64, dataTypeS: i32, S: Device, dataTypeU: i32,
        U: Device, ldu: i64, dataTypeVT: i32, VT: Device, ldvt: i64, computeType: i32,
        bufferOnDevice: Device, workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, info: Device);
    cusolverDnXgesvdp_bufferSize(handle: cusolverDnHandle, params: Params, jobz: i32, econ: i32,
        m: i64, n: i64, dataTypeA: i32, A: Device, lda: i64, dataTypeS: i32, S: Device,
        dataTypeU: i32, U: Device, ldu: i64, dataTypeV: i32, V: Device, ldv: i64, computeType: i32,
        workspaceInBytesOnDevice: Out<usize>, workspaceInBytesOnHost: Out<usize>);
    cusolverDnXgesvdp(handle: cusolverDnHandle, params: Params, jobz: i32, econ: i32, m: i64,
        n: i64, dataTypeA: i32, A: Device, lda: i64, dataTypeS: i32, S: Device, dataTypeU: i32,
        U: Device, ldu: i64, dataTypeV: i32, V: Device, ldv: i64, computeType: i32,
        bufferOnDevice: Device, workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, d_info: Device, h_err_sigma: Filled<f64>[handle.queued(1)]);
    cusolverDnXgesvdr_bufferSize(handle: cusolverDnHandle, params: Params, jobu: char, jobv: char,
        m: i64, n: i64, k: i64, p: i64, niters: i64, dataTypeA: i32, A: Device, lda: i64,
        dataTypeSrand: i32, Srand: Device, dataTypeUrand: i32, Urand: Device, ldUrand: i64,
        dataTypeVrand: i32, Vrand: Device, ldVrand: i64, computeType: i32,
        workspaceInBytesOnDevice: Out<usize>, workspaceInBytesOnHost: Out<usize>);
    cusolverDnXgesvdr(handle: cusolverDnHandle, params: Params, jobu: char, jobv: char, m: i64,
        n: i64, k: i64, p: i64, niters: i64, dataTypeA: i32, A: Device, lda: i64,
        dataTypeSrand: i32, Srand: Device, dataTypeUrand: i32, Urand: Device, ldUrand: i64,
        dataTypeVrand: i32, Vrand: Device, ldVrand: i64, computeType: i32, bufferOnDevice: Device,
        workspaceInBytesOnDevice: usize,
        bufferOnHost: HostWorkspace[handle.queued(workspaceInBytesOnHost as u64)],
        workspaceInBytesOnHost: usize, d_info: Device);

    #[until_13(cusolverDnXpotrf_bufferSize)]
    cusolverDnPotrf_bufferSize(handle: cusolverDnHandle, params: Params, uplo: i32, n: i64,
        dataTypeA: i32, A: Device, lda: i64, computeType: i32, workspaceInBytes: Out<usize>);
    #[until_13(cusolverDnXpotrf)]
    cusolverDnPotrf(handle: cusolverDnHandle, params: Params, uplo: i32, n: i64, dataTypeA: i32,
        A: Device, lda: i64, computeType: i32, pBuffer: Device, workspaceInBytes: usize,
        info: Device);
    #[until_13(cusolverDnXpotrs)]
    cusolverDnPotrs(handle: cusolverDnHandle, params: Params, uplo: i32, n: i64, nrhs: i64,
        dataTypeA: i32, A: Device, lda: i64, dataTypeB: i32, B: Device, ldb: i64, info: Device);
    #[until_13(cusolverDnXgeqrf_bufferSize)]
    cusolverDnGeqrf_bufferSize(handle: cusolverDnHandle, params: Params, m: i64, n: i64,
        dataTypeA: i32, A: Device, lda: i64, dataTypeTau: i32, tau: Device, computeType: i32,
        workspaceInBytes: Out<usize>);
    #[until_13(cusolverDnXgeqrf)]
    cusolverDnGeqrf(handle: cusolverDnHandle, params: Params, m: i64, n: i64, dataTypeA: i32,
        A: Device, lda: i64, dataTypeTau: i32, tau: Device, computeType: i32, pBuffer: Device,
        workspaceInBytes: usize, info: Device);
    #[until_13(cusolverDnXgetrf_bufferSize)]
    cusolverDnGetrf_bufferSize(handle: cusolverDnHandle, params: Params, m: i64, n: i64,
        dataTypeA: i32, A: Device, lda: i64, computeType: i32, workspaceInBytes: Out<usize>);
    #[until_13(cusolverDnXgetrf)]
    cusolverDnGetrf(handle: cusolverDnHandle, params: Params, m: i64, n: i64, dataTypeA: i32,
        A: Device, lda: i64, ipiv: Option<PivotsOut<i64>>[handle.pivots(m.min(n))],
        computeType: i32, pBuffer: Device, workspaceInBytes: usize, info: Device);
    #[until_13(cusolverDnXgetrs)]
    cusolverDnGetrs(handle: cusolverDnHandle, params: Params, trans: i32, n: i64, nrhs: i64,
        dataTypeA: i32, A: Device, lda: i64, ipiv: Option<PivotsIn<i64>>[handle.pivots(n)],
        dataTypeB: i32, B: Device, ldb: i64, info: Device);
    #[until_13(cusolverDnXsyevd_bufferSize)]
    cusolverDnSyevd_bufferSize(handle: cusolverDnHandle, params: Params, jobz: i32, uplo: i32,
        n: i64, dataTypeA: i32, A: Device, lda: i64, dataTypeW: i32, W: Device, computeType: i32,
        workspaceInBytes: Out<usize>);
    #[until_13(cusolverDnXsyevd)]
    cusolverDnSyevd(handle: cusolverDnHandle, params: Params, jobz: i32, uplo: i32, n: i64,
        dataTypeA: i32, A: Device, lda: i64, dataTypeW: i32, W: Device, computeType: i32,
        pBuffer: Device, workspaceInBytes: usize, info: Device);
    #[until_13(cusolverDnXsyevdx_bufferSize)]
    cusolverDnSyevdx_bufferSize(handle: cusolverDnHandle, params: Params, jobz: i32, range: i32,
        uplo: i32, n: i64, dataTypeA: i32, A: Device, lda: i64,
        vl: Bound[of_type(dataTypeW, ON_HOST)], vu: Bound[of_type(dataTypeW, ON_HOST)], il: i64,
        iu: i64, h_meig: Out<i64>, dataTypeW: i32, W: Device, computeType: i32,
        workspaceInBytes: Out<usize>);
    #[until_13(cusolverDnXsyevdx)]
    cusolverDnSyevdx(handle: cusolverDnHandle, params: Params, jobz: i32, range: i32, uplo: i32,
        n: i64, dataTypeA: i32, A: Device, lda: i64, vl: Bound[of_type(dataTypeW, ON_HOST)],
        vu: Bound[of_type(dataTypeW, ON_HOST)], il: i64, iu: i64, meig64: Out<i64>, dataTypeW: i32,
        W: Device, computeType: i32, pBuffer: Device, workspaceInBytes: usize, info: Device);
    #[until_13(cusolverDnXgesvd_bufferSize)]
    cusolverDnGesvd_bufferSize(handle: cusolverDnHandle, params: Params, jobu: char, jobvt: char,
        m: i64, n: i64, dataTypeA: i32, A: Device, lda: i64, dataTypeS: i32, S: Device,
        dataTypeU: i32, U: Device, ldu: i64, dataTypeVT: i32, VT: Device, ldvt: i64,
        computeType: i32, workspaceInBytes: Out<usize>);
    #[until_13(cusolverDnXgesvd)]
    cusolverDnGesvd(handle: cusolverDnHandle, params: Params, jobu: char, jobvt: char, m: i64,
        n: i64, dataTypeA: i32, A: Device, lda: i64, dataTypeS: i32, S: Device, dataTypeU: i32,
        U: Device, ldu: i64, dataTypeVT: i32, VT: Device, ldvt: i64, computeType: i32,
        pBuffer: Device, workspaceInBytes: usize, info: Device);
}
