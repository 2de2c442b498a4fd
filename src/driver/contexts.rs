//! `Contexts`: a thread's context as a number, for virtual threads and for the Java API.

use super::prelude::*;
use jcuda_bind::callback::Retained;
use jcuda_bind::cuda::driver::{cuEventRecord, within};
use jcuda_bind::jvm::Method;

java_class!(enum Runnable = "java/lang/Runnable");

static RUN: Method<Runnable, (), ()> = Method::new("run");

natives! {
    #![class(Contexts)]
    within(context: usize, task: Retained<Runnable>)
        => instead(|(_, Retained(task))| within(Opaque(context), || task.call(&RUN, ())));
    record(context: usize, event: usize, stream: usize)
        => instead(|_| within(Opaque(context), || cuEventRecord(Opaque(event), Opaque(stream))));
    current() -> usize => instead(|_| Ok(lifetimes::current_context()));
    set(context: usize) => instead(|_| cuCtxSetCurrent(Opaque(context)));
}

functions! { DRIVER; fn cuCtxSetCurrent(context: Opaque); }
