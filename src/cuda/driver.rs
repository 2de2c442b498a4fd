//! The driver calls that shared code makes on its own account.
//!
//! The runtime's natives use these too: unlike runtime calls, they leave the last error alone.

use super::{DRIVER, Opaque};
use crate::error::{Failure, Result};
use crate::functions;
use crate::memory::CudaText;

functions! { DRIVER;
    pub fn cuInit(flags: u32);
    pub fn cuGetErrorName(error: i32, name: &mut CudaText);
    pub fn cuDeviceGetCount(count: &mut i32);
    pub fn cuDeviceGetAttribute(value: &mut i32, attribute: i32, device: i32);
    pub fn cuCtxGetCurrent(context: &mut Opaque);
    pub fn cuCtxGetId(context: Opaque, id: &mut u64);
    pub fn cuCtxGetDevice(device: &mut i32);
    pub fn cuFuncGetName(name: &mut CudaText, function: Opaque);
    pub fn cuFuncGetParamInfo(function: Opaque, index: usize, offset: &mut usize, size: &mut usize);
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
    pub fn cuEventCreate(event: &mut Opaque, flags: u32);
    pub fn cuEventRecord(event: Opaque, stream: Opaque);
    pub fn cuEventQuery(event: Opaque);
    pub fn cuEventSynchronize(event: Opaque);
    pub fn cuEventDestroy = cuEventDestroy_v2(event: Opaque);
    pub fn cuMemHostRegister = cuMemHostRegister_v2(address: Opaque, size: usize, flags: u32);
    pub fn cuMemHostUnregister(address: Opaque);
    pub fn cuMemGetAddressRange = cuMemGetAddressRange_v2(
        base: &mut u64, size: &mut usize, address: u64);
    pub fn cuPointerGetAttributes(
        count: u32, attributes: &mut [i32], values: &mut [Opaque], address: u64);
    pub fn cuMemcpyHtoD = cuMemcpyHtoD_v2(to: u64, from: Opaque, size: usize);
    pub fn cuMemcpyDtoH = cuMemcpyDtoH_v2(to: Opaque, from: u64, size: usize);
    pub fn cuMemcpyHtoDAsync = cuMemcpyHtoDAsync_v2(
        to: u64, from: Opaque, size: usize, stream: Opaque);
    pub fn cuMemcpyDtoHAsync = cuMemcpyDtoHAsync_v2(
        to: Opaque, from: u64, size: usize, stream: Opaque);
}

/// Runs a call that has one output, and returns that.
pub fn output<T: crate::memory::Plain>(call: impl FnOnce(&mut T) -> Result) -> Result<T> {
    let mut value = T::zeroed();
    call(&mut value).map(|()| value)
}

pub fn error_name(code: i32) -> Option<String> {
    output(|name| cuGetErrorName(code, name)).ok()?.copy()
}

/// Takes a failed question about capture as a "no" where nothing can be captured. The call that it
/// was asked for then goes ahead, to give its own error or to initialise the runtime.
fn unless_unusable<T: Default>(answer: Result<T>) -> Result<T> {
    match answer {
        // Not initialised, deinitialised, no context, a bad handle, a destroyed context, and the
        // legacy stream while a blocking stream is captured.
        Err(Failure::Cuda(3 | 4 | 201 | 400 | 709 | 906)) => Ok(T::default()),
        // A fault on the GPU, after which the context takes no more work.
        Err(Failure::Cuda(214 | 220 | 700 | 702 | 710 | 714..=719)) => Ok(T::default()),
        Err(Failure::Cuda(_)) => answer,
        // With no driver there is no capture.
        answer => Ok(answer.unwrap_or_default()),
    }
}

/// Whether work sent to the stream is recorded in a graph instead of being run.
pub fn is_capturing(stream: Opaque) -> Result<bool> {
    unless_unusable(output(|status| cuStreamIsCapturing(stream, status)).map(|status| status != 0))
}

/// The graph that is being recorded from the stream.
pub fn capturing_graph(stream: Opaque) -> Result<Option<Opaque>> {
    const ACTIVE: i32 = 1;
    let mut graph = Opaque(0);
    let status =
        output(|status| cuStreamGetCaptureInfo(stream, status, None, &mut graph, None, None));
    unless_unusable(status.map(|status| (status == ACTIVE).then_some(graph)))
}

/// While it lives, this thread's waits cannot spoil a capture on some other stream.
pub struct RelaxedCapture(i32);

impl RelaxedCapture {
    pub fn begin() -> Result<Self> {
        const RELAXED: i32 = 2;
        let mut mode = RELAXED;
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

/// What the driver knows about an address.
#[derive(Default)]
pub struct Whereabouts {
    context: usize,
    memory_type: u32,
    managed: u32,
    device: i32,
}

impl Whereabouts {
    pub fn of(address: usize) -> Result<Self> {
        let mut found = Self::default();
        // CONTEXT, MEMORY_TYPE, IS_MANAGED and DEVICE_ORDINAL.
        let mut attributes = [1, 2, 8, 9];
        let mut values = [
            &raw mut found.context as usize,
            &raw mut found.memory_type as usize,
            &raw mut found.managed as usize,
            &raw mut found.device as usize,
        ]
        .map(Opaque);
        cuPointerGetAttributes(4, &mut attributes, &mut values, address as u64).map(|()| found)
    }

    pub fn is_unknown_to_cuda(&self) -> bool {
        self.memory_type == 0
    }

    /// Whether it is ordinary device memory of this context. Pools' memory has no context.
    pub fn is_device_memory_of(&self, context: Opaque, device: i32) -> bool {
        const DEVICE: u32 = 2;
        (self.memory_type, self.managed, self.device) == (DEVICE, 0, device)
            && [0, context.0].contains(&self.context)
    }
}
