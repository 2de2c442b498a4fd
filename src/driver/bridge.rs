//! `jcuda.rs.Bridge`: work in a context that the thread has neither before nor afterwards.

use super::launch_words::launch;
use super::prelude::*;
use jcuda_bind::callback::Retained;
use jcuda_bind::cuda::driver::cuCtxGetCurrent;
use jcuda_bind::jvm::Method;

java_class!(enum Runnable = "java/lang/Runnable");

static RUN: Method<Runnable, (), ()> = Method::new("run");

constants!(u64: CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION = 4);

natives! {
    #![class(Bridge)]
    within(context: usize, task: Retained<Runnable>)
        => instead(|(_, Retained(task))| within(context, || task.call(&RUN, ())));
    launch(context: usize, f: usize, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32,
        shared: u32, stream: usize, cx: u32, cy: u32, cz: u32, words: Numbers<u64>[words])
        => instead(|(.., Numbers(words))| {
            let head = u64::from(cz) << 32 | CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
            let cluster = [[head, u64::from(cy) << 32 | u64::from(cx)]];
            let (shape, attributes) = ([gx, gy, gz, bx, by, bz, shared], (cx > 0).then_some(&cluster[..]));
            within(context, || launch(CUfunction(f), shape, CUstream(stream), words, attributes))
        });
}

functions! { DRIVER;
    fn cuCtxPushCurrent = cuCtxPushCurrent_v2(context: Opaque);
    fn cuCtxPopCurrent = cuCtxPopCurrent_v2(context: &mut Opaque);
}

#[inline]
fn within(context: usize, task: impl FnOnce() -> Result) -> Result {
    if output(cuCtxGetCurrent)?.0 == context {
        return task();
    }
    cuCtxPushCurrent(Opaque(context))?;
    let result = task();
    // It fails only if the task has taken the context off by itself.
    let _ = cuCtxPopCurrent(&mut Opaque(0));
    result
}
