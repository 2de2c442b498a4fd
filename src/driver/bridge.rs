//! `jcuda.rs.Bridge`: work in a context that the thread has neither before nor afterwards.

use super::prelude::*;
use jcuda_bind::callback::Retained;
use jcuda_bind::cuda::driver::within;
use jcuda_bind::jvm::Method;

java_class!(enum Runnable = "java/lang/Runnable");

static RUN: Method<Runnable, (), ()> = Method::new("run");

natives! {
    #![class(Bridge)]
    within(context: usize, task: Retained<Runnable>)
        => instead(|(_, Retained(task))| within(Opaque(context), || task.call(&RUN, ())));
}
