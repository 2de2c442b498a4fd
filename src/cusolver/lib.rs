//! `jcuda.jcusolver.JCusolver`.

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcusolver/cusolverStatus"));
