//! `jcuda.jcusolver.JCusolver`, and the four classes that share its natives.

mod dense;
mod host;
mod multi_gpu;
mod refactor;
mod sparse;
mod via_device;

use jcuda_bind::prelude::*;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcusolver/cusolverStatus"));

static CUSOLVER: jcuda_bind::cuda::Library = jcuda_bind::cuda::Library::new("cusolver");

natives! {
    cusolverGetVersion(version: Out<i32>);
    cusolverGetProperty(r#type: i32, value: Out<i32>);
}
