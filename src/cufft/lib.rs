//! `jcuda.jcufft.JCufft`.

use jcuda_bind::error::Exception;
use jcuda_bind::jvm::{Field, Obj};
use jcuda_bind::prelude::*;
use jcuda_bind::{library, word};

library!(jcuda_bind::string_for!("jcuda/jcufft/cufftResult"));

static CUFFT: jcuda_bind::cuda::Library = jcuda_bind::cuda::Library::new("cufft");

// Alone among the handles, this is no NativePointerObject.
word!(cufftHandle(i32), "jcuda/jcufft/cufftHandle", [], load_plan, store_plan);

static PLAN: Field<cufftHandle, i32> = Field::new("plan");

fn load_plan(from: &Obj<cufftHandle>) -> Result<i64> {
    from.get(&PLAN).map(i64::from)
}

fn store_plan(into: &Obj<cufftHandle>, plan: i64, _: &Succeeded) -> Result {
    into.set(&PLAN, plan as i32)
}

/// One number for each dimension. Null means that the data is packed.
type Embedding<Int> = Option<Numbers<Int>>;

natives! {
    cufftGetVersion(version: Out<i32>);
    cufftGetProperty(r#type: i32, value: Out<i32>);

    #[makes(handle)]
    #[by_hand]
    cufftCreate(handle: Out<cufftHandle>);
    #[ends(handle)]
    cufftDestroy(handle: cufftHandle);
    #[by_hand]
    cufftSetStream(handle: cufftHandle, stream: Option<cudaStream_t>);
    cufftSetAutoAllocation(plan: cufftHandle, autoAllocate: i32);
    cufftSetWorkArea(plan: cufftHandle, workArea: Device);
    cufftGetSize(plan: cufftHandle, workSize: Out<usize>);
    cufftSetCompatibilityMode(plan: Unused<cufftHandle>, mode: i32)
        => instead(|_| Err(Exception::UnsupportedOperation.with(NO_COMPATIBILITY_MODE)));

    #[makes(handle)]
    #[by_hand]
    cufftPlan1d(handle: Out<cufftHandle>, nx: i32, r#type: i32, batch: i32);
    #[makes(handle)]
    #[by_hand]
    cufftPlan2d(handle: Out<cufftHandle>, nx: i32, ny: i32, r#type: i32);
    #[makes(handle)]
    #[by_hand]
    cufftPlan3d(handle: Out<cufftHandle>, nx: i32, ny: i32, nz: i32, r#type: i32);
    #[makes(handle)]
    #[by_hand]
    cufftPlanMany(handle: Out<cufftHandle>, rank: i32, n: Numbers<i32>[rank.max(0)],
        inembed: Embedding<i32>[rank.max(0)], istride: i32, idist: i32,
        onembed: Embedding<i32>[rank.max(0)], ostride: i32, odist: i32, r#type: i32, batch: i32);

    cufftEstimate1d(nx: i32, r#type: i32, batch: i32, workSize: Out<usize>);
    cufftEstimate2d(nx: i32, ny: i32, r#type: i32, workSize: Out<usize>);
    cufftEstimate3d(nx: i32, ny: i32, nz: i32, r#type: i32, workSize: Out<usize>);
    cufftEstimateMany(rank: i32, n: Numbers<i32>[rank.max(0)],
        inembed: Embedding<i32>[rank.max(0)], istride: i32, idist: i32,
        onembed: Embedding<i32>[rank.max(0)], ostride: i32, odist: i32, r#type: i32, batch: i32,
        workSize: Out<usize>);

    #[by_hand]
    cufftMakePlan1d(plan: cufftHandle, nx: i32, r#type: i32, batch: i32, workSize: Out<usize>);
    #[by_hand]
    cufftMakePlan2d(plan: cufftHandle, nx: i32, ny: i32, r#type: i32, workSize: Out<usize>);
    #[by_hand]
    cufftMakePlan3d(plan: cufftHandle, nx: i32, ny: i32, nz: i32, r#type: i32, workSize: Out<usize>);
    cufftGetSize1d(handle: cufftHandle, nx: i32, r#type: i32, batch: i32, workSize: Out<usize>);
    cufftGetSize2d(handle: cufftHandle, nx: i32, ny: i32, r#type: i32, workSize: Out<usize>);
    cufftGetSize3d(handle: cufftHandle, nx: i32, ny: i32, nz: i32, r#type: i32, workSize: Out<usize>);
    for (Wide, Int) in [("", i32), (64, i64)] {
        #[by_hand]
        #[method(cufftMakePlanManyNative{Wide})]
        cufftMakePlanMany{Wide}(plan: cufftHandle, rank: i32, n: Numbers<Int>[rank.max(0)],
            inembed: Embedding<Int>[rank.max(0)], istride: Int, idist: Int,
            onembed: Embedding<Int>[rank.max(0)], ostride: Int, odist: Int, r#type: i32, batch: Int,
            workSize: Out<usize>);
        cufftGetSizeMany{Wide}(plan: cufftHandle, rank: i32, n: Numbers<Int>[rank.max(0)],
            inembed: Embedding<Int>[rank.max(0)], istride: Int, idist: Int,
            onembed: Embedding<Int>[rank.max(0)], ostride: Int, odist: Int, r#type: i32, batch: Int,
            workSize: Out<usize>);
    }

    for Kind in [C2C, Z2Z] {
        cufftExec{Kind}(handle: cufftHandle, cIdata: Device, cOdata: Device, direction: i32);
    }
    for (Kind, input, output) in [
        (R2C, rIdata, cOdata), (D2Z, rIdata, cOdata), (C2R, cIdata, rOdata), (Z2D, cIdata, rOdata),
    ] {
        cufftExec{Kind}(handle: cufftHandle, input: Device, output: Device);
    }
}

const NO_COMPATIBILITY_MODE: &str = "cufftSetCompatibilityMode is not supported: cuFFT has dropped \
    it, and always uses FFTW's padding; describe another layout with cufftPlanMany";
