//! `jcuda.jcusolver.JCusolverSp`. In a call whose name ends in `Host`, every array is the host's.

use std::fmt;

use jcuda_bind::jvm::Obj;
use jcuda_bind::prelude::*;

use crate::CUSOLVER;
use crate::host::{Filled, Given, with_end};

handles!("jcuda/jcusolver": cusolverSpHandle(usize), csrqrInfo(usize));
handles!("jcuda/jcusparse": cusparseMatDescr(usize));

/// METIS reads an array of this length, which cuSOLVER's headers do not name.
const METIS_OPTIONS: i32 = 40;

natives! {
    #![class(JCusolverSp)]

    #[makes(handle)]
    cusolverSpCreate(handle: Out<cusolverSpHandle>);
    #[ends(handle)]
    cusolverSpDestroy(handle: cusolverSpHandle);
    cusolverSpSetStream(handle: cusolverSpHandle, streamId: Option<cudaStream_t>);
    cusolverSpGetStream(handle: cusolverSpHandle, streamId: Out<cudaStream_t>);

    cusolverSpXcsrissymHost(handle: cusolverSpHandle, m: i32, nnzA: i32, descrA: cusparseMatDescr,
        csrRowPtrA: Given<i32>[m], csrEndPtrA: Given<i32>[m], csrColIndA: Given<i32>[nnzA],
        issym: Filled<i32>[1]);
    for Ordering in [symrcm, symmdq, symamd] {
        cusolverSpXcsr{Ordering}Host(handle: cusolverSpHandle, n: i32, nnzA: i32,
            descrA: cusparseMatDescr, csrRowPtrA: Given<i32>[with_end(n)],
            csrColIndA: Given<i32>[nnzA], p: Filled<i32>[n]);
    }
    cusolverSpXcsrmetisndHost(handle: cusolverSpHandle, n: i32, nnzA: i32, descrA: cusparseMatDescr,
        csrRowPtrA: Given<i32>[with_end(n)], csrColIndA: Given<i32>[nnzA],
        options: Option<Numbers<i64>>[METIS_OPTIONS], p: Filled<i32>[n]);
    cusolverSpXcsrperm_bufferSizeHost(handle: cusolverSpHandle, m: i32, n: i32, nnzA: i32,
        descrA: cusparseMatDescr, csrRowPtrA: Given<i32>[with_end(m)], csrColIndA: Given<i32>[nnzA],
        p: Given<i32>[m], q: Given<i32>[n], bufferSizeInBytes: Out<usize>);
    cusolverSpXcsrpermHost(handle: cusolverSpHandle, m: i32, n: i32, nnzA: i32,
        descrA: cusparseMatDescr, csrRowPtrA: Filled<i32>[with_end(m)],
        csrColIndA: Filled<i32>[nnzA], p: Given<i32>[m], q: Given<i32>[n], map: Filled<i32>[nnzA],
        pBuffer: Workspace) => around(size_the_workspace);

    cusolverSpCreateCsrqrInfo(info: Out<csrqrInfo>);
    #[ends(info)]
    cusolverSpDestroyCsrqrInfo(info: csrqrInfo);
    cusolverSpXcsrqrAnalysisBatched(handle: cusolverSpHandle, m: i32, n: i32, nnzA: i32,
        descrA: cusparseMatDescr, csrRowPtrA: Device, csrColIndA: Device, info: csrqrInfo);

    for (X, T, Real, ByValue, Corner) in [
        (S, f32, f32, f32, Copied<cuComplex>),
        (D, f64, f64, f64, Copied<cuDoubleComplex>),
        (C, cuComplex, f32, Copied<cuComplex>, Copied<cuComplex>),
        (Z, cuDoubleComplex, f64, Copied<cuDoubleComplex>, Copied<cuDoubleComplex>),
    ] {
        for (Method, m, nnz, values, rows, columns) in [
            (lu, n, nnzA, csrValA, csrRowPtrA, csrColIndA),
            (qr, m, nnz, csrValA, csrRowPtrA, csrColIndA),
            (chol, m, nnz, csrVal, csrRowPtr, csrColInd),
        ] {
            cusolverSp{X}csrlsv{Method}Host(handle: cusolverSpHandle, m: i32, nnz: i32,
                descrA: cusparseMatDescr, values: Given<T>[nnz], rows: Given<i32>[with_end(m)],
                columns: Given<i32>[nnz], b: Given<T>[m], tol: Real, reorder: i32, x: Filled<T>[m],
                singularity: Out<i32>);
        }
        for Method in [qr, chol] {
            cusolverSp{X}csrlsv{Method}(handle: cusolverSpHandle, m: i32, nnz: i32,
                descrA: cusparseMatDescr, csrVal: Device, csrRowPtr: Device, csrColInd: Device,
                b: Device, tol: Real, reorder: i32, x: Device, singularity: Out<i32>);
        }
        cusolverSp{X}csrlsqvqrHost(handle: cusolverSpHandle, m: i32, n: i32, nnz: i32,
            descrA: cusparseMatDescr, csrValA: Given<T>[nnz], csrRowPtrA: Given<i32>[with_end(m)],
            csrColIndA: Given<i32>[nnz], b: Given<T>[m], tol: Real, rankA: Filled<i32>[1],
            x: Filled<T>[n], p: Filled<i32>[n], min_norm: Filled<Real>[1]);

        cusolverSp{X}csreigvsiHost(handle: cusolverSpHandle, m: i32, nnz: i32,
            descrA: cusparseMatDescr, csrValA: Given<T>[nnz], csrRowPtrA: Given<i32>[with_end(m)],
            csrColIndA: Given<i32>[nnz], mu0: ByValue, x0: Given<T>[m], maxite: i32, tol: Real,
            mu: Filled<T>[1], x: Filled<T>[m]);
        cusolverSp{X}csreigvsi(handle: cusolverSpHandle, m: i32, nnz: i32, descrA: cusparseMatDescr,
            csrValA: Device, csrRowPtrA: Device, csrColIndA: Device, mu0: ByValue, x0: Device,
            maxite: i32, eps: Real, mu: Device, x: Device);
        cusolverSp{X}csreigsHost(handle: cusolverSpHandle, m: i32, nnz: i32,
            descrA: cusparseMatDescr, csrValA: Given<T>[nnz], csrRowPtrA: Given<i32>[with_end(m)],
            csrColIndA: Given<i32>[nnz], left_bottom_corner: Corner, right_upper_corner: Corner,
            num_eigs: Filled<i32>[1]);
        cusolverSp{X}csrzfdHost(handle: cusolverSpHandle, n: i32, nnz: i32,
            descrA: cusparseMatDescr, csrValA: Given<T>[nnz], csrRowPtrA: Given<i32>[with_end(n)],
            csrColIndA: Given<i32>[nnz], P: Filled<i32>[n], numnz: Filled<i32>[1]);

        cusolverSp{X}csrqrBufferInfoBatched(handle: cusolverSpHandle, m: i32, n: i32, nnz: i32,
            descrA: cusparseMatDescr, csrVal: Device, csrRowPtr: Device, csrColInd: Device,
            batchSize: i32, info: csrqrInfo, internalDataInBytes: Out<usize>,
            workspaceInBytes: Out<usize>);
        cusolverSp{X}csrqrsvBatched(handle: cusolverSpHandle, m: i32, n: i32, nnz: i32,
            descrA: cusparseMatDescr, csrValA: Device, csrRowPtrA: Device, csrColIndA: Device,
            b: Device, x: Device, batchSize: i32, info: csrqrInfo, pBuffer: Device);
    }
}

functions! { CUSOLVER;
    fn cusolverSpXcsrperm_bufferSizeHost(
        handle: cusolverSpHandle, m: i32, n: i32, nnz: i32, descriptor: cusparseMatDescr,
        rows: Opaque, columns: Opaque, p: Opaque, q: Opaque, size: &mut usize);
}

type Permute<'a> = (
    cusolverSpHandle,
    i32,
    i32,
    i32,
    cusparseMatDescr,
    Filled<'a, i32>,
    Filled<'a, i32>,
    Given<'a, i32>,
    Given<'a, i32>,
    Filled<'a, i32>,
    Workspace<'a>,
);

/// The call is not told its workspace's size, so cuSOLVER is asked what it will use.
fn size_the_workspace<'a>(args: &mut Permute<'a>, permute: Cuda<Permute<'a>>) -> Result {
    let (handle, m, n, nnz, descriptor, rows, columns, p, q, _, workspace) = args;
    let (rows, columns, p, q) = (rows.to_c()?, columns.to_c()?, p.to_c()?, q.to_c()?);
    let size = output(|size| {
        cusolverSpXcsrperm_bufferSizeHost(
            *handle,
            *m,
            *n,
            *nnz,
            *descriptor,
            rows,
            columns,
            p,
            q,
            size,
        )
    })?;
    if let Some(pointer) = workspace.pointer.take() {
        workspace.memory = Some(Filled::take(workspace.at, pointer, (size as u64).into())?);
    }
    permute(args)
}

/// Host memory whose size is known only once the other arguments have been read.
struct Workspace<'a> {
    pointer: Option<Obj<'a, Pointer>>,
    memory: Option<Filled<'a, u8>>,
    at: Param<'a>,
}

impl<'a> ObjectArg<'a> for Workspace<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = ();
    type C = Opaque;
    const MEANING: Meaning = Meaning::host(true, true);

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, (): ()) -> Result<Self> {
        Ok(Self { pointer: Some(pointer), memory: None, at })
    }
    fn to_c(&mut self) -> Result<Opaque> {
        self.memory.lower()
    }
    fn finish(&mut self) -> Result {
        self.memory.settle()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.memory.commit(done)
    }
}

impl fmt::Debug for Workspace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.memory.fmt(f)
    }
}
