//! `jcuda.jcusparse.JCusparse`.

mod context;
mod descriptors;
mod formats;
mod generic;
mod handles;
mod pivot;
mod preconditioners;
mod products;
mod pruning;
mod scalars;
mod solvers;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcusparse/cusparseStatus"));

static CUSPARSE: jcuda_bind::cuda::Library = jcuda_bind::cuda::Library::new("cusparse");
