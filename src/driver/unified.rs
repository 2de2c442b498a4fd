//! Unified addressing: pointer attributes, and advice on managed memory.

use super::prelude::*;

natives! {
    cuPointerGetAttribute(data: HostInOut[size_of_attribute(attribute)], attribute: i32,
        ptr: CUdeviceptr);
    cuPointerSetAttribute(value: HostIn[size_of_attribute(attribute)], attribute: i32,
        ptr: CUdeviceptr);
    // As in JCuda, a count above the length of `attributes` is lowered to it.
    cuPointerGetAttributes(numAttributes: i32,
        attributes: Numbers<i32>[numAttributes.min(attributes)],
        data: HostInOut[numAttributes.clamp(0, attributes) as usize * size_of::<usize>()],
        ptr: CUdeviceptr)
        => around(get_attributes);

    cuMemPrefetchAsync(devPtr: CUdeviceptr, count: usize, dstDevice: CUdevice,
        hStream: Queue<CUstream>);
    cuMemAdvise(devPtr: CUdeviceptr, count: usize, advice: i32, device: Option<CUdevice>);
    cuMemRangeGetAttribute(data: HostInOut[dataSize], dataSize: usize, attribute: i32,
        devPtr: CUdeviceptr, count: usize);
    cuMemRangeGetAttributes(data: PointerList[numAttributes],
        dataSizes: Numbers<usize>[numAttributes], attributes: Numbers<i32>[numAttributes],
        numAttributes: usize, devPtr: CUdeviceptr, count: usize)
        => around(PointerList::receive);
}

/// The bytes that the driver reads or writes for a `CUpointer_attribute`.
fn size_of_attribute(attribute: i32) -> usize {
    match attribute {
        // The peer-to-peer tokens.
        5 => 12,
        // Handles, addresses, sizes, ids and the mask of handle types.
        1 | 3 | 4 | 7 | 11 | 12 | 14 | 17..=20 => 8,
        _ => 4,
    }
}

type GetAttributes = (i32, Numbers<i32>, HostInOut, CUdeviceptr);

fn get_attributes(args: &mut GetAttributes, get: Cuda<GetAttributes>) -> Result {
    let (count, Numbers(attributes), data, _) = args;
    *count = attributes.len() as i32;
    for (index, &attribute) in attributes.iter().enumerate() {
        data.require_behind_slot(index, size_of_attribute(attribute))?;
    }
    get(args)
}
