//! `jcuda.jcudnn.JCudnn`.

mod arguments;
mod attention;
mod attributes;
mod context;
mod convolution;
mod graph;
mod handles;
mod layers;
mod lengths;
mod logger;
mod normalization;
mod queries;
mod ranking;
mod reason;
mod scalars;
mod sequences;
mod tensors;
mod transforms;
mod widening;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcudnn/cudnnStatus"), reason::of_last_failure);

static CUDNN: jcuda_bind::cuda::Library = jcuda_bind::cuda::Library::new("cudnn");
