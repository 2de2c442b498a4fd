//! `jcuda.jcusolver.JCusolverMg`. Its library is opened at the first of these calls.

mod layout;
mod parts;

use jcuda_bind::cuda::Library;
use jcuda_bind::prelude::*;

use self::layout::{DESCRIPTORS, GRIDS, Layout};
use self::parts::{Parts, SpreadPivots};
use crate::host::Filled;

static CUSOLVER_MG: Library = Library::new("cusolvermg");

handles!("jcuda/jcusolver":
    cusolverMgHandle(usize), cudaLibMgGrid(usize), cudaLibMgMatrixDesc(usize));

type PivotsIn<'a> = SpreadPivots<'a, false>;
type PivotsOut<'a> = SpreadPivots<'a, true>;

natives! {
    #![class(JCusolverMg)]
    #![calls(CUSOLVER_MG)]

    cusolverMgCreate(handle: Out<cusolverMgHandle>);
    #[ends(handle)]
    cusolverMgDestroy(handle: cusolverMgHandle);
    cusolverMgDeviceSelect(handle: cusolverMgHandle, nbDevices: i32,
        deviceId: Numbers<i32>[nbDevices.max(0)]);

    cusolverMgCreateDeviceGrid(grid: Out<cudaLibMgGrid>, numRowDevices: i32, numColDevices: i32,
        deviceId: Numbers<i32>[i64::from(numRowDevices.max(0)) * i64::from(numColDevices.max(0))],
        mapping: i32) => around(|args, create| {
            create(args).map(|()| GRIDS.remember(args.0.value, args.3.0.to_vec()))
        });
    #[ends(grid)]
    cusolverMgDestroyGrid(grid: cudaLibMgGrid) => around(|args, destroy| {
        GRIDS.forget(args.0);
        destroy(args)
    });
    cusolverMgCreateMatrixDesc(desc: Out<cudaLibMgMatrixDesc>, numRows: i64, numCols: i64,
        rowBlockSize: i64, colBlockSize: i64, dataType: i32, grid: cudaLibMgGrid)
        => around(|args, create| {
            let layout = Layout { devices: GRIDS.of(args.6), columns: args.2, block: args.4 };
            create(args).map(|()| DESCRIPTORS.remember(args.0.value, layout))
        });
    #[ends(desc)]
    cusolverMgDestroyMatrixDesc(desc: cudaLibMgMatrixDesc) => around(|args, destroy| {
        DESCRIPTORS.forget(args.0);
        destroy(args)
    });

    // A size query looks at no memory. `W` and `info` are the host's.
    cusolverMgSyevd_bufferSize(handle: cusolverMgHandle, jobz: i32, uplo: i32, N: i32,
        array_d_A: Parts[descrA], IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc, W: Filled<u8>[0],
        dataTypeW: i32, computeType: i32, lwork: NarrowedSize);
    cusolverMgSyevd(handle: cusolverMgHandle, jobz: i32, uplo: i32, N: i32,
        array_d_A: Parts[descrA], IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc,
        W: Filled<u8>[eigenvalue_bytes(N, dataTypeW)], dataTypeW: i32, computeType: i32,
        array_d_work: Parts[descrA], lwork: i64, info: Info);

    cusolverMgGetrf_bufferSize(handle: cusolverMgHandle, M: i32, N: i32, array_d_A: Parts[descrA],
        IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc,
        array_d_IPIV: Option<PivotsIn>[(descrA, JA, 0)], computeType: i32, lwork: NarrowedSize);
    cusolverMgGetrf(handle: cusolverMgHandle, M: i32, N: i32, array_d_A: Parts[descrA], IA: i32,
        JA: i32, descrA: cudaLibMgMatrixDesc,
        array_d_IPIV: Option<PivotsOut>[(descrA, JA, M.min(N))], computeType: i32,
        array_d_work: Parts[descrA], lwork: i64, info: Info);
    cusolverMgGetrs_bufferSize(handle: cusolverMgHandle, TRANS: i32, N: i32, NRHS: i32,
        array_d_A: Parts[descrA], IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc,
        array_d_IPIV: Option<PivotsIn>[(descrA, JA, 0)], array_d_B: Parts[descrB], IB: i32, JB: i32,
        descrB: cudaLibMgMatrixDesc, computeType: i32, lwork: NarrowedSize);
    cusolverMgGetrs(handle: cusolverMgHandle, TRANS: i32, N: i32, NRHS: i32,
        array_d_A: Parts[descrA], IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc,
        array_d_IPIV: Option<PivotsIn>[(descrA, JA, N)], array_d_B: Parts[descrB], IB: i32, JB: i32,
        descrB: cudaLibMgMatrixDesc, computeType: i32, array_d_work: Parts[descrA], lwork: i64,
        info: Info);

    for Name in [Potrf, Potri] {
        cusolverMg{Name}_bufferSize(handle: cusolverMgHandle, uplo: i32, N: i32,
            array_d_A: Parts[descrA], IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc,
            computeType: i32, lwork: NarrowedSize);
        cusolverMg{Name}(handle: cusolverMgHandle, uplo: i32, N: i32, array_d_A: Parts[descrA],
            IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc, computeType: i32,
            array_d_work: Parts[descrA], lwork: i64, h_info: Info);
    }
    cusolverMgPotrs_bufferSize(handle: cusolverMgHandle, uplo: i32, n: i32, nrhs: i32,
        array_d_A: Parts[descrA], IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc,
        array_d_B: Parts[descrB], IB: i32, JB: i32, descrB: cudaLibMgMatrixDesc, computeType: i32,
        lwork: NarrowedSize);
    cusolverMgPotrs(handle: cusolverMgHandle, uplo: i32, n: i32, nrhs: i32,
        array_d_A: Parts[descrA], IA: i32, JA: i32, descrA: cudaLibMgMatrixDesc,
        array_d_B: Parts[descrB], IB: i32, JB: i32, descrB: cudaLibMgMatrixDesc, computeType: i32,
        array_d_work: Parts[descrA], lwork: i64, h_info: Info);
}

/// cuSOLVER refuses a type that is unknown, and then writes nothing.
fn eigenvalue_bytes(count: i32, data_type: i32) -> i64 {
    i64::from(count) * Width::of_type(data_type).map_or(0, |width| width.bytes as i64)
}

/// A 64-bit size, for which Java has an `int[]`.
#[derive(Debug)]
struct NarrowedSize<'a>(i64, Out<'a, i32>);

impl<'a> ObjectArg<'a> for NarrowedSize<'a> {
    type Class = jcuda_bind::jvm::Array<i32>;
    type Known = ();
    type Rule = ();
    type C = *mut i64;

    fn take(at: Param<'a>, array: jcuda_bind::jvm::Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        Ok(Self(0, Out::take(at, array, ())?))
    }
    fn to_c(&mut self) -> Result<*mut i64> {
        Ok(&raw mut self.0)
    }
    fn finish(&mut self) -> Result {
        let Self(size, narrow) = self;
        narrow.value = i32::try_from(*size)
            .map_err(|_| narrow.at.refuse(format_args!("is an int, and cannot hold {size}")))?;
        Ok(())
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.1.write(done)
    }
}
