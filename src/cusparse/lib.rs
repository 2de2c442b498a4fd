//! `jcuda.jcusparse.JCusparse`.

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcusparse/cusparseStatus"));
