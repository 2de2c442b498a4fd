//! `jcuda.runtime.JCuda`, by chapter of CUDA's manual. It gives the same answers on CUDA 12 and 13.

use jcuda_bind::cuda::RUNTIME;

jcuda_bind::library!(|_, code| device::error_name(code));

mod array;
mod copy;
mod device;
mod graph;
mod graph_node;
mod graphics;
mod launch;
mod launch_attributes;
mod memory;
mod pool;
mod properties;
mod stream;
mod texture;
mod unified;

/// What every chapter uses.
mod prelude {
    pub use jcuda_bind::cuda::RUNTIME;
    pub use jcuda_bind::prelude::*;

    handles! { "jcuda/runtime":
        cudaArray(usize), cudaEvent_t(usize), cudaGraphicsResource(usize),
        cudaMipmappedArray(usize), cudaSurfaceObject(u64), cudaTextureObject(u64),
        cudaGraph_t(usize), cudaGraphConditionalHandle(u64), cudaGraphDeviceNode_t(usize),
        cudaGraphExec_t(usize), cudaGraphNode_t(usize), cudaKernel_t(usize), cudaLibrary_t(usize),
        cudaMemPool(usize), cudaUserObject_t(usize),
    }
}
