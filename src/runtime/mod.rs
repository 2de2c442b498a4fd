//! `jcuda.runtime.JCuda`, by chapter of CUDA's manual. It gives the same answers on CUDA 12 and 13.

use crate::api;

api!($ "jcuda_runtime_JCuda", RUNTIME, crate::runtime::device::error_name);

mod array;
mod copy;
mod device;
mod graphics;
mod memory;
mod properties;
mod stream;
mod texture;
mod unified;

/// What every chapter uses.
mod prelude {
    pub use crate::args::*;
    pub use crate::cuda::RUNTIME;
    pub use crate::error::Result;
    pub use crate::native::Cuda;
    pub use crate::{functions, structs};

    crate::handles! { "jcuda/runtime":
        cudaArray(usize), cudaEvent_t(usize), cudaGraphicsResource(usize),
        cudaMipmappedArray(usize),
        cudaStream_t(usize), cudaSurfaceObject(u64), cudaTextureObject(u64),
    }
}
