//! Numbers from NVIDIA's headers. The declaration tests compare each with its namesake there.

/// Declares constants under the names that the headers give them.
#[macro_export]
macro_rules! constants {
    ($ty:ty: $($vis:vis $name:ident = $value:literal),* $(,)?) => {$(
        #[allow(non_upper_case_globals)]
        $vis const $name: $ty = $value;
        $crate::base::declare!(CConstant { name: stringify!($name), value: $name as i64 });
    )*};
}

constants! { i32:
    pub CUDA_ERROR_INVALID_VALUE = 1, pub CUDA_ERROR_NOT_INITIALIZED = 3,
    pub CUDA_ERROR_DEINITIALIZED = 4, pub CUDA_ERROR_INVALID_CONTEXT = 201,
    pub CUDA_ERROR_ECC_UNCORRECTABLE = 214, pub CUDA_ERROR_NVLINK_UNCORRECTABLE = 220,
    pub CUDA_ERROR_INVALID_HANDLE = 400, pub CUDA_ERROR_NOT_READY = 600,
    pub CUDA_ERROR_ILLEGAL_ADDRESS = 700, pub CUDA_ERROR_LAUNCH_TIMEOUT = 702,
    pub CUDA_ERROR_CONTEXT_IS_DESTROYED = 709, pub CUDA_ERROR_ASSERT = 710,
    pub CUDA_ERROR_HARDWARE_STACK_ERROR = 714, pub CUDA_ERROR_LAUNCH_FAILED = 719,
    pub CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906,
}
