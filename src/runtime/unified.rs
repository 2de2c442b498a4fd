//! Unified addressing: pointer attributes, and advice on managed memory.

use super::prelude::*;

structs! { "jcuda/runtime";
    cudaMemLocation { r#type: i32, id: i32 }
    /// This is CUDA 13's size, which also serves 12.
    cudaPointerAttributes {
        r#type: i32, device: i32, devicePointer: Required<Pointer>, hostPointer: Required<Pointer>,
        reserved: Reserved<[i64; 8]>,
    }
}

natives! {
    #[any_address]
    cudaPointerGetAttributes(attributes: Out<cudaPointerAttributes>, ptr: HostIn[0_usize]);
    cudaMemPrefetchAsync(devPtr: Pointer, count: usize, dstDevice: i32, stream: Queue<cudaStream_t>)
        => instead(prefetch);
    cudaMemAdvise(devPtr: Pointer, count: usize, advice: i32, device: i32) => instead(advise);
    cudaMemRangeGetAttribute(data: ValueInOut[dataSize], dataSize: usize, attribute: i32,
        devPtr: Pointer, count: usize);
    cudaMemRangeGetAttributes(data: PointerList[numAttributes],
        dataSizes: Numbers<usize>[numAttributes], attributes: Numbers<i32>[numAttributes],
        numAttributes: usize, devPtr: Pointer, count: usize)
        => around(PointerList::receive);
}

/// What CUDA 13 takes, under the same symbols, where 12 takes a device.
fn location_of(device: i32) -> cudaMemLocation {
    constants! { i32:
        cudaCpuDeviceId = -1, cudaMemLocationTypeDevice = 1, cudaMemLocationTypeHost = 2,
    }
    if device == cudaCpuDeviceId {
        cudaMemLocation { r#type: cudaMemLocationTypeHost, id: 0 }
    } else {
        cudaMemLocation { r#type: cudaMemLocationTypeDevice, id: device }
    }
}

mod v12 {
    use super::*;
    functions! { RUNTIME;
        pub fn cudaMemPrefetchAsync(
            address: Pointer, count: usize, device: i32, stream: cudaStream_t);
        pub fn cudaMemAdvise(address: Pointer, count: usize, advice: i32, device: i32);
    }
}

mod v13 {
    use super::*;
    functions! { RUNTIME;
        pub fn cudaMemPrefetchAsync(address: Pointer, count: usize, location: cudaMemLocation,
            flags: u32, stream: cudaStream_t);
        pub fn cudaMemAdvise(
            address: Pointer, count: usize, advice: i32, location: cudaMemLocation);
    }
}

fn prefetch(
    (address, count, device, queue): &mut (Pointer, usize, i32, Queue<cudaStream_t>),
) -> Result {
    if RUNTIME.is_13()? {
        v13::cudaMemPrefetchAsync(*address, *count, location_of(*device), 0, queue.stream)
    } else {
        v12::cudaMemPrefetchAsync(*address, *count, *device, queue.stream)
    }
}

fn advise(&mut (address, count, advice, device): &mut (Pointer, usize, i32, i32)) -> Result {
    if RUNTIME.is_13()? {
        v13::cudaMemAdvise(address, count, advice, location_of(device))
    } else {
        v12::cudaMemAdvise(address, count, advice, device)
    }
}
