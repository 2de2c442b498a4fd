//! The versions, and the handle.

use jcuda_bind::memory::CudaText;
use jcuda_bind::prelude::*;

use crate::arguments::RuntimeTag;
use crate::handles::*;

natives! {
    cudnnGetVersion() -> usize;
    cudnnGetMaxDeviceVersion() -> usize;
    cudnnGetCudartVersion() -> usize;
    cudnnGetErrorString(status: i32) -> CudaText;
    cudnnQueryRuntimeError(handle: Context, rstatus: OptionalOut<i32>, mode: i32,
        tag: Option<RuntimeTag>);
    cudnnGetProperty(r#type: i32, value: OptionalOut<i32>);
    #[makes(handle)]
    cudnnCreate(handle: Out<cudnnHandle>);
    #[ends(handle)]
    cudnnDestroy(handle: Context);
    cudnnSetStream(handle: Context, streamId: Option<cudaStream_t>);
    cudnnGetStream(handle: Context, streamId: OptionalOut<cudaStream_t>);

    cudnnGraphVersionCheck();
    cudnnOpsVersionCheck();
    cudnnAdvVersionCheck();
    cudnnCnnVersionCheck();
}
