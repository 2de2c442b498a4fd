//! The driver calls with which the copy path moves bytes on its own account.
#![allow(unsafe_code, non_snake_case)]

use super::driver::{CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST, attributes_of, output};
use super::{DRIVER, Opaque};
use crate::{constants, functions};
use jcuda_base::error::Result;

functions! { DRIVER;
    pub unsafe fn cuMemcpyHtoDAsync = cuMemcpyHtoDAsync_v2(
        to: u64, from: *mut u8, size: usize, stream: Opaque);
    pub unsafe fn cuMemcpyDtoHAsync = cuMemcpyDtoHAsync_v2(
        to: *mut u8, from: u64, size: usize, stream: Opaque);
    fn cuStreamCreate(stream: &mut Opaque, flags: u32);
    fn cuStreamDestroy = cuStreamDestroy_v2(stream: Opaque);
    fn cuStreamGetGreenCtx(stream: Opaque, context: &mut Opaque);
    fn cuDevicePrimaryCtxRetain(context: &mut Opaque, device: i32);
    fn cuDevicePrimaryCtxRelease = cuDevicePrimaryCtxRelease_v2(device: i32);
    unsafe fn cuArray3DGetDescriptor = cuArray3DGetDescriptor_v2(descriptor: Opaque, array: Opaque);
    fn cuGraphCreate(graph: &mut Opaque, flags: u32);
    fn cuGraphDestroy(graph: Opaque);
    unsafe fn cuGraphAddMemcpyNode(node: *mut Opaque, graph: Opaque, after: *mut Opaque,
        count: usize, copy: Opaque, context: Opaque);
    unsafe fn cuGraphAddBatchMemOpNode(node: *mut Opaque, graph: Opaque, after: *mut Opaque,
        count: usize, batch: Opaque);
    fn cuGraphInstantiateWithFlags(executable: &mut Opaque, graph: Opaque, flags: u64);
    fn cuGraphLaunch(executable: Opaque, stream: Opaque);
    fn cuGraphExecDestroy(executable: Opaque);
}

constants! { i32:
    CU_MEMORYTYPE_ARRAY = 3, CU_AD_FORMAT_FLOAT = 0x20, CU_STREAM_NON_BLOCKING = 1,
    CU_STREAM_MEM_OP_WAIT_VALUE_32 = 1, CU_STREAM_MEM_OP_WRITE_VALUE_32 = 2,
    CU_POINTER_ATTRIBUTE_CONTEXT = 1, CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_POINTER_ATTRIBUTE_DEVICE_POINTER = 3, CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
    CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
}

pub const PER_THREAD_STREAM: Opaque = Opaque(2);

pub fn is_of_green_context(stream: Opaque) -> bool {
    let _relaxed = crate::driver::RelaxedCapture::begin();
    output(|green| cuStreamGetGreenCtx(stream, green)).is_ok_and(|green| green.0 != 0)
}

/// If the thread's context is a green one, the primary context that it is a part of.
pub fn primary_behind_green_context(device: i32) -> Option<Opaque> {
    // A question about the legacy stream would spoil the captures of the blocking streams, and the
    // thread's own stream does not tell.
    let _relaxed = crate::driver::RelaxedCapture::begin();
    let stream = output(|stream| cuStreamCreate(stream, CU_STREAM_NON_BLOCKING as u32)).ok()?;
    let is_green = is_of_green_context(stream);
    cuStreamDestroy(stream).ok().filter(|()| is_green)?;
    let primary = output(|primary| cuDevicePrimaryCtxRetain(primary, device)).ok()?;
    // The green context has retained it too.
    cuDevicePrimaryCtxRelease(device).ok().map(|()| primary)
}

/// Whether each of the array's rows is one row of whole elements, unlike in compressed or video
/// formats.
pub fn has_plain_rows(array: Opaque) -> bool {
    /// `CUDA_ARRAY3D_DESCRIPTOR`.
    #[derive(Default)]
    #[repr(C)]
    struct Descriptor {
        size: [usize; 3],
        format: i32,
        channels_and_flags: [u32; 2],
    }
    let mut descriptor = Descriptor::default();
    // SAFETY: it points at a value of its C type.
    unsafe { cuArray3DGetDescriptor(Opaque(&raw mut descriptor as usize), array) }.is_ok()
        && descriptor.format <= CU_AD_FORMAT_FLOAT
}

/// The device memory or pinned memory that an address lies in.
pub struct Allocation {
    pub is_on_host: bool,
    /// Null for memory that belongs to the device alone, as that of a pool does.
    pub context: Opaque,
    pub device: i32,
    /// The address as the GPU knows it.
    pub on_device: usize,
    /// The bytes from the address on.
    pub remaining: usize,
}

impl Allocation {
    /// Nothing for managed memory, or memory that CUDA does not know.
    pub fn at(address: usize) -> Option<Self> {
        let attributes = [
            CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
            CU_POINTER_ATTRIBUTE_IS_MANAGED,
            CU_POINTER_ATTRIBUTE_CONTEXT,
            CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
            CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
            CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
            CU_POINTER_ATTRIBUTE_RANGE_SIZE,
        ];
        let [kind, managed, context, device, on_device, start, size] =
            attributes_of(address, attributes).ok()?;
        (kind != 0 && managed == 0).then_some(Self {
            is_on_host: kind as i32 == CU_MEMORYTYPE_HOST,
            context: Opaque(context),
            device: device as i32,
            on_device,
            remaining: size.checked_sub(address.checked_sub(start)?)?,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Host(usize),
    Device(usize),
    Array(Opaque),
}

/// One side of a copy. Its origin counts bytes, rows and slices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub storage: Storage,
    pub origin: [usize; 3],
    pub pitch: usize,
    pub rows_per_slice: usize,
}

/// Half of a `CUDA_MEMCPY3D`.
#[repr(C)]
struct RawSide {
    origin: [usize; 3],
    level: usize,
    memory_type: i32,
    host_device_and_array: [usize; 3],
    reserved: usize,
    pitch: usize,
    rows_per_slice: usize,
}

impl From<Side> for RawSide {
    fn from(Side { storage, origin, pitch, rows_per_slice }: Side) -> Self {
        let (memory_type, host_device_and_array) = match storage {
            Storage::Host(address) => (CU_MEMORYTYPE_HOST, [address, 0, 0]),
            Storage::Device(address) => (CU_MEMORYTYPE_DEVICE, [0, address, 0]),
            Storage::Array(array) => (CU_MEMORYTYPE_ARRAY, [0, 0, array.0]),
        };
        let (level, reserved) = (0, 0);
        Self { origin, level, memory_type, host_device_and_array, reserved, pitch, rows_per_slice }
    }
}

/// A `CUstreamBatchMemOpParams` on a 32-bit counter.
#[repr(C)]
pub struct Signal {
    operation: i32,
    counter: usize,
    value: u64,
    flags_and_padding: [u64; 3],
}

impl Signal {
    /// Waits until the counter has at least this value.
    pub fn wait(counter: usize, value: u32) -> Self {
        let operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
        Self { operation, counter, value: value.into(), flags_and_padding: [0; 3] }
    }

    pub fn write(counter: usize, value: u32) -> Self {
        Self { operation: CU_STREAM_MEM_OP_WRITE_VALUE_32, ..Self::wait(counter, value) }
    }
}

/// A graph in which each step follows the one before.
pub struct Chain {
    graph: Opaque,
    last: Opaque,
    context: Opaque,
}

impl Chain {
    pub fn new(context: Opaque) -> Result<Self> {
        Ok(Self { graph: output(|graph| cuGraphCreate(graph, 0))?, last: Opaque(0), context })
    }

    fn add(&mut self, node: impl FnOnce(*mut Opaque, *mut Opaque, usize) -> Result) -> Result {
        let mut last = self.last;
        let count = usize::from(last.0 != 0);
        node(&raw mut self.last, &raw mut last, count)
    }

    pub fn signal(&mut self, signals: &[Signal]) -> Result {
        /// `CUDA_BATCH_MEM_OP_NODE_PARAMS`.
        #[repr(C)]
        struct Batch(Opaque, u32, *const Signal, u32);
        if signals.is_empty() {
            return Ok(());
        }
        let batch = Batch(self.context, signals.len() as u32, signals.as_ptr(), 0);
        let (graph, batch) = (self.graph, Opaque(&raw const batch as usize));
        // SAFETY: each address is that of a value of its C type, which the driver copies.
        self.add(|node, after, count| unsafe {
            cuGraphAddBatchMemOpNode(node, graph, after, count, batch)
        })
    }

    /// The size counts bytes, rows and slices.
    pub fn copy(&mut self, to: Side, from: Side, size: [usize; 3]) -> Result {
        #[repr(C)]
        struct Copy3D([RawSide; 2], [usize; 3]);
        let copy = Copy3D([from.into(), to.into()], size);
        let (graph, context, copy) = (self.graph, self.context, Opaque(&raw const copy as usize));
        // SAFETY: as in `signal`.
        self.add(|node, after, count| unsafe {
            cuGraphAddMemcpyNode(node, graph, after, count, copy, context)
        })
    }

    pub fn instantiate(self) -> Result<Executable> {
        output(|executable| cuGraphInstantiateWithFlags(executable, self.graph, 0)).map(Executable)
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        // It fails only for a bad handle.
        let _ = cuGraphDestroy(self.graph);
    }
}

pub struct Executable(Opaque);

impl Executable {
    /// # Safety
    /// The host memory and the counters that the steps name are theirs until they have run.
    pub unsafe fn launch(&self, stream: Opaque) -> Result {
        cuGraphLaunch(self.0, stream)
    }
}

impl Drop for Executable {
    /// A launch that is under way goes on.
    fn drop(&mut self) {
        let _ = cuGraphExecDestroy(self.0);
    }
}
