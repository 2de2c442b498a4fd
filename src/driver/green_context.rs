//! Green contexts, which have a share of a GPU's multiprocessors.

use super::prelude::*;

structs! { "jcuda/driver";
    CUdevSmResource { smCount: u32, minSmPartitionSize: u32, smCoscheduledAlignment: u32 }
    /// CUDA keeps facts of its own in it, so every byte passes through Java unchanged.
    CUdevResource {
        r#type: i32, _internal_padding: [u8; 92], sm: CUdevSmResource, _rest: [u8; 36],
    }
}

natives! {
    #[since(12.4)]
    cuDeviceGetDevResource(device: CUdevice, resource: Out<CUdevResource>, r#type: i32);
    #[since(12.4)]
    cuCtxGetDevResource(hCtx: CUcontext, resource: Out<CUdevResource>, r#type: i32);
    #[since(12.4)]
    cuGreenCtxGetDevResource(hCtx: CUgreenCtx, resource: Out<CUdevResource>, r#type: i32);
    /// `nbGroups` gives the room in `result`, and receives the count. A null `result` only counts.
    #[since(12.4)]
    cuDevSmResourceSplitByCount(result: Option<OutList<CUdevResource>>[nbGroups],
        nbGroups: InOutCount<u32>[nbGroups], input: In<CUdevResource>,
        remaining: Option<Out<CUdevResource>>, useFlags: u32, minCount: u32) => around(split);
    #[since(12.4)]
    cuDevResourceGenerateDesc(phDesc: Out<CUdevResourceDesc>,
        resources: List<CUdevResource>[nbResources], nbResources: u32);

    #[since(12.4)]
    cuGreenCtxCreate(phCtx: Out<CUgreenCtx>, desc: CUdevResourceDesc, dev: CUdevice, flags: u32);
    #[since(12.4)]
    #[ends(hCtx)]
    cuGreenCtxDestroy(hCtx: CUgreenCtx)
        => around(lifetimes::ending_context);
    #[since(12.4)]
    cuCtxFromGreenCtx(pContext: Out<CUcontext>, hCtx: CUgreenCtx);
    #[since(12.9)]
    cuGreenCtxGetId(greenCtx: Option<CUgreenCtx>, greenCtxId: Out<u64>);
    #[since(12.5)]
    cuGreenCtxStreamCreate(phStream: Out<CUstream>, greenCtx: CUgreenCtx, flags: u32, priority: i32);
    #[since(12.4)]
    cuStreamGetGreenCtx(hStream: Option<CUstream>, phCtx: Out<CUgreenCtx>);
    #[since(12.4)]
    cuGreenCtxRecordEvent(hCtx: CUgreenCtx, hEvent: CUevent);
    #[since(12.4)]
    cuGreenCtxWaitEvent(hCtx: CUgreenCtx, hEvent: CUevent);
}

type Split<'a, I, R> = (Option<OutList<'a, CUdevResource>>, InOutCount<'a, u32>, I, R, u32, u32);

fn split<'a, I, R>(args: &mut Split<'a, I, R>, split: Cuda<Split<'a, I, R>>) -> Result {
    args.0.iter().try_for_each(OutList::check_objects)?;
    split(args)?;
    args.0.iter_mut().for_each(|groups| groups.fill_in_place(args.1.count as usize));
    Ok(())
}
