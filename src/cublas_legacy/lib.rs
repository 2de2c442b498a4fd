//! `jcuda.jcublas.JCublas`.

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcublas/cublasStatus"));
