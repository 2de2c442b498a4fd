//! `jcuda.jcudnn.JCudnn`.

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcudnn/cudnnStatus"));
