//! The driver calls that shared code makes on its own account.
//!
//! The runtime's natives use these too: unlike runtime calls, they leave the last error alone.

use super::constants::*;
use super::{DRIVER, Opaque};
use crate::{constants, functions};
use jcuda_base::error::{Failure, Result};
use jcuda_base::memory::CudaText;

functions! { DRIVER;
    pub fn cuInit(flags: u32);
    pub fn cuDriverGetVersion(version: &mut i32);
    pub fn cuGetErrorName(error: i32, name: &mut CudaText);
    pub fn cuDeviceGetCount(count: &mut i32);
    pub fn cuDeviceGetAttribute(value: &mut i32, attribute: i32, device: i32);
    pub fn cuCtxGetCurrent(context: &mut Opaque);
    pub fn cuCtxPushCurrent = cuCtxPushCurrent_v2(context: Opaque);
    pub fn cuCtxPopCurrent = cuCtxPopCurrent_v2(context: &mut Opaque);
    pub fn cuStreamGetCtx(stream: Opaque, context: &mut Opaque);
    pub fn cuCtxGetId(context: Opaque, id: &mut u64);
    pub fn cuCtxGetDevice(device: &mut i32);
    pub fn cuFuncGetName(name: &mut CudaText, function: Opaque);
    pub fn cuFuncGetParamInfo(function: Opaque, index: usize, offset: &mut usize, size: &mut usize);
    pub fn cuStreamQuery(stream: Opaque);
    pub fn cuKernelGetName(name: &mut CudaText, kernel: Opaque);
    pub fn cuKernelGetParamInfo(kernel: Opaque, index: usize, offset: &mut usize, size: &mut usize);
    pub fn cuStreamSynchronize(stream: Opaque);
    pub fn cuStreamIsCapturing(stream: Opaque, status: &mut i32);
    pub fn cuStreamGetCaptureInfo = cuStreamGetCaptureInfo_v2(
        stream: Opaque, status: &mut i32, id: Option<&mut u64>, graph: &mut Opaque,
        dependencies: Option<&mut Opaque>, count: Option<&mut usize>);
    pub fn cuThreadExchangeStreamCaptureMode(mode: &mut i32);
    pub fn cuLaunchHostFunc(stream: Opaque, function: extern "system" fn(Opaque), data: Opaque);
    pub fn cuUserObjectCreate(
        object: &mut Opaque, data: Opaque, destroy: extern "system" fn(Opaque),
        references: u32, flags: u32);
    pub fn cuUserObjectRelease(object: Opaque, count: u32);
    pub fn cuGraphRetainUserObject(graph: Opaque, object: Opaque, count: u32, flags: u32);
    pub fn cuGraphReleaseUserObject(graph: Opaque, object: Opaque, count: u32);
    fn cuEventCreate(event: &mut Opaque, flags: u32);
    pub fn cuEventRecord(event: Opaque, stream: Opaque);
    pub fn cuEventQuery(event: Opaque);
    pub fn cuEventSynchronize(event: Opaque);
    pub fn cuEventDestroy = cuEventDestroy_v2(event: Opaque);
    pub unsafe fn cuMemHostRegister = cuMemHostRegister_v2(
        address: *mut u8, size: usize, flags: u32);
    unsafe fn cuPointerGetAttributes(
        count: u32, attributes: *mut i32, values: *mut Opaque, address: u64);
}

constants! { i32:
    CU_STREAM_CAPTURE_STATUS_ACTIVE = 1, CU_STREAM_CAPTURE_MODE_RELAXED = 2, CU_EVENT_DISABLE_TIMING = 2,
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
    CU_POINTER_ATTRIBUTE_HOST_POINTER = 4, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
    CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
    pub CU_MEMORYTYPE_HOST = 1, pub CU_MEMORYTYPE_DEVICE = 2,
}

/// Runs a call that has one output, and returns that.
pub fn output<T: jcuda_base::memory::Plain>(call: impl FnOnce(&mut T) -> Result) -> Result<T> {
    let mut value = T::zeroed();
    call(&mut value).map(|()| value)
}

/// An event that only marks a place in a stream.
pub fn new_event() -> Result<Opaque> {
    output(|event| cuEventCreate(event, CU_EVENT_DISABLE_TIMING as u32))
}

pub fn error_name(code: i32) -> Option<String> {
    output(|name| cuGetErrorName(code, name)).ok()?.copy()
}

/// Takes a failed question about capture as a "no" where nothing can be captured. The call that it
/// was asked for then goes ahead, to give its own error or to initialise the runtime.
fn unless_unusable<T: Default>(answer: Result<T>) -> Result<T> {
    match answer {
        Err(Failure::Status(
            CUDA_ERROR_NOT_INITIALIZED
            | CUDA_ERROR_DEINITIALIZED
            | CUDA_ERROR_INVALID_CONTEXT
            | CUDA_ERROR_INVALID_HANDLE
            | CUDA_ERROR_CONTEXT_IS_DESTROYED
            | CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
        )) => Ok(T::default()),
        // A fault on the GPU, after which the context takes no more work.
        Err(Failure::Status(
            CUDA_ERROR_ECC_UNCORRECTABLE
            | CUDA_ERROR_NVLINK_UNCORRECTABLE
            | CUDA_ERROR_ILLEGAL_ADDRESS
            | CUDA_ERROR_LAUNCH_TIMEOUT
            | CUDA_ERROR_ASSERT
            | CUDA_ERROR_HARDWARE_STACK_ERROR..=CUDA_ERROR_LAUNCH_FAILED,
        )) => Ok(T::default()),
        Err(Failure::Status(_)) => answer,
        // With no driver there is no capture.
        answer => Ok(answer.unwrap_or_default()),
    }
}

/// Does something in a context that the thread has neither before nor afterwards.
#[inline]
pub fn within<T>(context: Opaque, task: impl FnOnce() -> Result<T>) -> Result<T> {
    if output(cuCtxGetCurrent)? == context {
        return task();
    }
    cuCtxPushCurrent(context)?;
    let result = task();
    // It fails only if the task has taken the context off by itself.
    let _ = cuCtxPopCurrent(&mut Opaque(0));
    result
}

/// Asks about a capture only where the question cannot fail, since tools report every failed call.
/// A thread has no context before its first call of the runtime.
fn about_capture<T: Default>(stream: Opaque, ask: impl FnOnce() -> Result<T>) -> Result<T> {
    const LEGACY: usize = 1;
    const PER_THREAD: usize = 2;
    if stream.0 <= LEGACY {
        return Ok(T::default());
    }
    unless_unusable(match output(cuCtxGetCurrent) {
        Ok(Opaque(0)) if stream.0 == PER_THREAD => Ok(T::default()),
        Ok(Opaque(0)) => output(|its| cuStreamGetCtx(stream, its)).and_then(|its| within(its, ask)),
        current => current.and_then(|_| ask()),
    })
}

/// Whether work sent to the stream is recorded in a graph instead of being run.
pub fn is_capturing(stream: Opaque) -> Result<bool> {
    about_capture(stream, || Ok(output(|status| cuStreamIsCapturing(stream, status))? != 0))
}

/// The graph that is being recorded from the stream.
pub fn capturing_graph(stream: Opaque) -> Result<Option<Opaque>> {
    about_capture(stream, || {
        let mut graph = Opaque(0);
        let status =
            output(|status| cuStreamGetCaptureInfo(stream, status, None, &mut graph, None, None))?;
        Ok((status == CU_STREAM_CAPTURE_STATUS_ACTIVE).then_some(graph))
    })
}

/// While it lives, this thread's waits cannot spoil a capture on some other stream.
pub struct RelaxedCapture(i32);

impl RelaxedCapture {
    pub fn begin() -> Result<Self> {
        let mut mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        cuThreadExchangeStreamCaptureMode(&mut mode).map(|()| Self(mode))
    }
}

impl Drop for RelaxedCapture {
    fn drop(&mut self) {
        // It fails only for an invalid mode, and this one came from the driver.
        let _ = cuThreadExchangeStreamCaptureMode(&mut self.0);
    }
}

/// Waits for the stream on our own account.
pub fn wait_for(stream: Opaque) -> Result {
    let _relaxed = RelaxedCapture::begin();
    cuStreamSynchronize(stream)
}

/// Asks for attributes of an address. Each answer fills the low bytes of a zeroed word.
pub(super) fn attributes_of<const N: usize>(
    address: usize,
    mut attributes: [i32; N],
) -> Result<[usize; N]> {
    let mut words = [0; N];
    let mut places = words.each_mut().map(|word| Opaque(&raw mut *word as usize));
    #[allow(unsafe_code)]
    // SAFETY: each attribute has a word, and none that this module names is larger.
    unsafe {
        cuPointerGetAttributes(
            N as u32,
            attributes.as_mut_ptr(),
            places.as_mut_ptr(),
            address as u64,
        )?;
    }
    Ok(words)
}

/// How many bytes the host can address from here to the end of an allocation of CUDA's.
pub fn host_bytes(address: usize) -> usize {
    let range = [
        CU_POINTER_ATTRIBUTE_HOST_POINTER,
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,
    ];
    match attributes_of(address, range) {
        Ok([on_host, start, size]) if on_host == address && start <= address => {
            (start + size).saturating_sub(address)
        }
        _ => 0,
    }
}

/// Whether a kernel can use this address of the host's.
pub fn gpu_reaches(address: usize) -> bool {
    constants!(i32: CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS = 88);
    let shares_all_memory = || {
        let device = output(cuCtxGetDevice)?;
        output(|it| cuDeviceGetAttribute(it, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, device))
    };
    PointerAttributes::of(address).is_ok_and(|it| !it.is_unknown_to_cuda())
        || shares_all_memory().is_ok_and(|it| it != 0)
}

/// What the driver knows about an address.
pub struct PointerAttributes {
    memory_type: i32,
    managed: u32,
}

impl PointerAttributes {
    pub fn of(address: usize) -> Result<Self> {
        let attributes = [CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED];
        let [memory_type, managed] = attributes_of(address, attributes)?;
        Ok(Self { memory_type: memory_type as i32, managed: managed as u32 })
    }

    pub fn is_unknown_to_cuda(&self) -> bool {
        self.memory_type == 0
    }

    /// Whether the host would fault on it.
    pub fn is_on_device_alone(&self) -> bool {
        self.memory_type == CU_MEMORYTYPE_DEVICE && self.managed == 0
    }
}
