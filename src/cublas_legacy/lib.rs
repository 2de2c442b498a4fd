//! `jcuda.jcublas.JCublas`, over cuBLAS's first API. Its calls have no handle, and take scalars by
//! value. Those that compute return no status, which `cublasGetError` gives afterwards.

mod blas;
mod copy;
mod print;
mod rotation;
mod status;
#[path = "../cublas/transfer.rs"]
mod transfer;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcublas/cublasStatus"));

static CUBLAS: jcuda_bind::cuda::Library = jcuda_bind::cuda::Library::new("cublas");
