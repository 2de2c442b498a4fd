//! The handle and its modes, and what the library says of itself.

use jcuda_bind::memory::CudaText;
use jcuda_bind::prelude::*;

handles!("jcuda/jcublas": cublasHandle(usize));

constants! { i32: CUBLAS_POINTER_MODE_DEVICE = 1 }

functions! { crate::CUBLAS;
    fn cublasGetPointerMode = cublasGetPointerMode_v2(handle: cublasHandle, mode: &mut i32);
}

impl PointerMode for cublasHandle {
    fn is_device_mode(handle: Opaque) -> Result<bool> {
        let mode = output(|mode| cublasGetPointerMode(Self(handle.0), mode))?;
        Ok(mode == CUBLAS_POINTER_MODE_DEVICE)
    }
}

natives! {
    #[makes(handle)]
    cublasCreate = cublasCreate_v2(handle: Out<cublasHandle>);
    #[ends(handle)]
    cublasDestroy = cublasDestroy_v2(handle: cublasHandle);

    cublasGetVersion = cublasGetVersion_v2(handle: cublasHandle, version: Out<i32>);
    cublasGetProperty(r#type: i32, value: Out<i32>);
    cublasGetCudartVersion() -> usize;
    cublasGetStatusName(status: i32) -> CudaText;
    cublasGetStatusString(status: i32) -> CudaText;

    cublasSetWorkspace = cublasSetWorkspace_v2(handle: cublasHandle, workspace: Option<Device>,
        workspaceSizeInBytes: usize);
    cublasSetStream = cublasSetStream_v2(handle: cublasHandle, streamId: Option<cudaStream_t>);
    cublasGetStream = cublasGetStream_v2(handle: cublasHandle, streamId: Out<cudaStream_t>);
    for (Kind, V) in [(Pointer, _v2), (Atomics, ""), (Math, "")] {
        cublasSet{Kind}Mode = cublasSet{Kind}Mode{V}(handle: cublasHandle, mode: i32);
        cublasGet{Kind}Mode = cublasGet{Kind}Mode{V}(handle: cublasHandle, mode: Out<i32>);
    }
    cublasSetSmCountTarget(handle: cublasHandle, smCountTarget: i32);
    cublasGetSmCountTarget(handle: cublasHandle, smCountTarget: ScalarOut<i32>[ON_HOST]);
}
