//! The driver calls with which the copy path moves bytes on its own account.
#![allow(unsafe_code, non_snake_case)]

use super::driver::{CU_MEMORYTYPE_DEVICE, output};
use super::{DRIVER, Opaque};
use crate::{constants, functions};
use jcuda_base::error::Result;

functions! { DRIVER;
    pub fn cuMemGetInfo = cuMemGetInfo_v2(free: &mut usize, total: &mut usize);
    fn cuStreamCreate(stream: &mut Opaque, flags: u32);
    pub fn cuStreamDestroy = cuStreamDestroy_v2(stream: Opaque);
    unsafe fn cuMemPoolCreate(pool: *mut Opaque, properties: Opaque);
    pub fn cuMemPoolDestroy(pool: Opaque);
    pub fn cuMemAllocFromPoolAsync(address: &mut u64, size: usize, pool: Opaque, stream: Opaque);
    pub fn cuMemFreeAsync(address: u64, stream: Opaque);
    pub unsafe fn cuMemcpyHtoDAsync = cuMemcpyHtoDAsync_v2(
        to: u64, from: *mut u8, size: usize, stream: Opaque);
    pub unsafe fn cuMemcpyDtoHAsync = cuMemcpyDtoHAsync_v2(
        to: *mut u8, from: u64, size: usize, stream: Opaque);
    fn cuMemcpyDtoDAsync = cuMemcpyDtoDAsync_v2(to: u64, from: u64, size: usize, stream: Opaque);
    unsafe fn cuMemcpy2DAsync = cuMemcpy2DAsync_v2(copy: Opaque, stream: Opaque);
}

constants! { i32:
    CU_STREAM_NON_BLOCKING = 1, CU_MEM_ALLOCATION_TYPE_PINNED = 1, CU_MEM_LOCATION_TYPE_DEVICE = 1,
}

/// One that is not ordered with the legacy stream.
pub fn new_stream() -> Result<Opaque> {
    output(|stream| cuStreamCreate(stream, CU_STREAM_NON_BLOCKING as u32))
}

/// A pool of the device's memory, which keeps nothing that has been freed.
pub fn new_pool(device: i32) -> Result<Opaque> {
    /// `CUmemPoolProps`, whose later members mean nothing special when they are zero.
    #[repr(C)]
    struct Properties {
        kind: i32,
        handle_types: i32,
        location: [i32; 2],
        rest: [u64; 9],
    }
    let properties = Properties {
        kind: CU_MEM_ALLOCATION_TYPE_PINNED,
        handle_types: 0,
        location: [CU_MEM_LOCATION_TYPE_DEVICE, device],
        rest: [0; 9],
    };
    // SAFETY: both point at values of their C types.
    output(|pool| unsafe { cuMemPoolCreate(pool, Opaque(&raw const properties as usize)) })
}

/// Rows of device memory.
#[derive(Clone, Copy)]
pub struct Rows {
    pub address: usize,
    pub pitch: usize,
}

pub fn copy_on_device(to: Rows, from: Rows, width: usize, height: usize, on: Opaque) -> Result {
    /// Half of a `CUDA_MEMCPY2D`.
    #[repr(C)]
    struct Side {
        origin: [usize; 2],
        memory_type: i32,
        host: usize,
        device: usize,
        array: usize,
        pitch: usize,
    }
    #[repr(C)]
    struct Copy2D([Side; 2], [usize; 2]);

    if to.pitch == width && from.pitch == width {
        return cuMemcpyDtoDAsync(to.address as u64, from.address as u64, width * height, on);
    }
    let side = |Rows { address: device, pitch }| Side {
        origin: [0; 2],
        memory_type: CU_MEMORYTYPE_DEVICE,
        host: 0,
        device,
        array: 0,
        pitch,
    };
    let copy = Copy2D([from, to].map(side), [width, height]);
    // SAFETY: it is a `CUDA_MEMCPY2D` that names no host memory.
    unsafe { cuMemcpy2DAsync(Opaque(&raw const copy as usize), on) }
}
