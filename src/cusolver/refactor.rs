//! `jcuda.jcusolver.JCusolverRf`, which factorises again when only a matrix's values have changed.

use std::collections::BTreeMap;
use std::sync::Mutex;

use jcuda_bind::error::Failure;
use jcuda_bind::jvm::Obj;
use jcuda_bind::prelude::*;
use jcuda_bind::sync::lock;

use crate::host::{Filled, Given, with_end};

handles!("jcuda/jcusolver": cusolverRfHandle(usize));
constants! { i32: CUSOLVER_STATUS_ZERO_PIVOT = 10 }

natives! {
    #![class(JCusolverRf)]

    cusolverRfCreate(handle: Out<cusolverRfHandle>);
    #[ends(handle)]
    cusolverRfDestroy(handle: cusolverRfHandle) => around(|args, destroy| {
        lock(&BATCH_SIZES).remove(&args.0.0);
        destroy(args)
    });
    for Step in [Analyze, Refactor, BatchAnalyze, BatchRefactor] {
        cusolverRf{Step}(handle: cusolverRfHandle);
    }

    for (Setting, first, second, T) in [
        (MatrixFormat, format, diag, i32), (NumericProperties, zero, boost, f64),
        (Algs, factAlg, solveAlg, i32),
    ] {
        cusolverRfSet{Setting}(handle: cusolverRfHandle, first: T, second: T);
        cusolverRfGet{Setting}(handle: cusolverRfHandle, first: Out<T>, second: Out<T>);
    }
    cusolverRfSetResetValuesFastMode(handle: cusolverRfHandle, fastMode: i32);
    cusolverRfGetResetValuesFastMode(handle: cusolverRfHandle, fastMode: Out<i32>);
    cusolverRfGetNumericBoostReport(handle: cusolverRfHandle, report: Out<i32>);

    cusolverRfSetupHost(n: i32, nnzA: i32, h_csrRowPtrA: Given<i32>[with_end(n)],
        h_csrColIndA: Given<i32>[nnzA], h_csrValA: Given<f64>[nnzA],
        nnzL: i32, h_csrRowPtrL: Given<i32>[with_end(n)], h_csrColIndL: Given<i32>[nnzL],
        h_csrValL: Given<f64>[nnzL],
        nnzU: i32, h_csrRowPtrU: Given<i32>[with_end(n)], h_csrColIndU: Given<i32>[nnzU],
        h_csrValU: Given<f64>[nnzU], h_P: Given<i32>[n], h_Q: Given<i32>[n],
        handle: cusolverRfHandle);
    cusolverRfSetupDevice(n: i32, nnzA: i32, csrRowPtrA: Device, csrColIndA: Device,
        csrValA: Device, nnzL: i32, csrRowPtrL: Device, csrColIndL: Device, csrValL: Device,
        nnzU: i32, csrRowPtrU: Device, csrColIndU: Device, csrValU: Device, P: Device, Q: Device,
        handle: cusolverRfHandle);
    cusolverRfResetValues(n: i32, nnzA: i32, csrRowPtrA: Device, csrColIndA: Device,
        csrValA: Device, P: Device, Q: Device, handle: cusolverRfHandle);
    for (Batch, XF) in [("", XF), (Batch, XF_array)] {
        cusolverRf{Batch}Solve(handle: cusolverRfHandle, P: Device, Q: Device, nrhs: i32,
            Temp: Device, ldt: i32, XF: Device, ldxf: i32);
    }

    // The arrays that come out are cuSOLVER's own.
    cusolverRfAccessBundledFactorsDevice(handle: cusolverRfHandle, nnzM: Filled<i32>[1],
        Mp: Out<Pointer>, Mi: Out<Pointer>, Mx: Out<Pointer>);
    cusolverRfExtractBundledFactorsHost(handle: cusolverRfHandle, h_nnzM: Filled<i32>[1],
        h_Mp: Out<Pointer>, h_Mi: Out<Pointer>, h_Mx: Out<Pointer>);
    cusolverRfExtractSplitFactorsHost(handle: cusolverRfHandle, h_nnzL: Filled<i32>[1],
        h_csrRowPtrL: Out<Pointer>, h_csrColIndL: Out<Pointer>, h_csrValL: Out<Pointer>,
        h_nnzU: Filled<i32>[1], h_csrRowPtrU: Out<Pointer>, h_csrColIndU: Out<Pointer>,
        h_csrValU: Out<Pointer>);

    cusolverRfBatchSetupHost(batchSize: i32, n: i32, nnzA: i32,
        h_csrRowPtrA: Given<i32>[with_end(n)], h_csrColIndA: Given<i32>[nnzA],
        h_csrValA_array: ValuesOfEach[(batchSize, nnzA)],
        nnzL: i32, h_csrRowPtrL: Given<i32>[with_end(n)], h_csrColIndL: Given<i32>[nnzL],
        h_csrValL: Given<f64>[nnzL],
        nnzU: i32, h_csrRowPtrU: Given<i32>[with_end(n)], h_csrColIndU: Given<i32>[nnzU],
        h_csrValU: Given<f64>[nnzU], h_P: Given<i32>[n], h_Q: Given<i32>[n],
        handle: cusolverRfHandle) => around(|args, set_up| {
            set_up(args).map(|()| _ = lock(&BATCH_SIZES).insert(args.16.0, args.0))
        });
    cusolverRfBatchResetValues(batchSize: i32, n: i32, nnzA: i32, csrRowPtrA: Device,
        csrColIndA: Device, csrValA_array: Device, P: Device, Q: Device, handle: cusolverRfHandle);
    cusolverRfBatchZeroPivot(handle: cusolverRfHandle, position: Filled<i32>[batch_size(handle)])
        -> PivotSearch;
}

/// By handle. cuSOLVER has no call that tells.
static BATCH_SIZES: Mutex<BTreeMap<usize, i32>> = Mutex::new(BTreeMap::new());

fn batch_size(handle: cusolverRfHandle) -> i32 {
    lock(&BATCH_SIZES).get(&handle.0).copied().unwrap_or(1)
}

/// A status in which finding a zero pivot is no failure, so that its position reaches Java.
#[derive(Debug)]
struct PivotSearch(i32);

impl Returned for PivotSearch {
    type C = i32;
    fn from_c(status: i32) -> Result<Self> {
        match status {
            0 | CUSOLVER_STATUS_ZERO_PIVOT => Ok(Self(status)),
            _ => Err(Failure::Status(status)),
        }
    }
}

impl Reply<'_> for PivotSearch {
    type Java = i32;
    const IS_STATUS: bool = true;
    fn success(self, _: Param) -> Result<i32> {
        Ok(self.0)
    }
    fn failure(status: i32) -> i32 {
        status
    }
}

/// A host's table of the values of each matrix. Its rule is how many there are of both.
#[derive(Debug)]
struct ValuesOfEach<'a>(Given<'a, usize>);

impl<'a> ObjectArg<'a> for ValuesOfEach<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = (i32, i32);
    type C = Opaque;
    const MEANING: Meaning = Meaning::of("In: a table on the host, of host memory.");

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, rule: Self::Rule) -> Result<Self> {
        let (matrices, values) = rule;
        let table = Given::take(at, pointer, matrices.into())?;
        if table.0.bare_address().is_none() {
            for index in 0..matrices.max(0) as usize {
                table.0.require_behind_slot(index, bytes_of::<f64>(values))?;
            }
        }
        Ok(Self(table))
    }
    fn to_c(&mut self) -> Result<Opaque> {
        self.0.to_c()
    }
}
