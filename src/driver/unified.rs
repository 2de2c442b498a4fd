//! Unified addressing: pointer attributes, and advice on managed memory.

use super::prelude::*;

natives! {
    #[any_address]
    cuPointerGetAttribute(data: ValueInOut[size_of_attribute(attribute)], attribute: i32,
        ptr: CUdeviceptr);
    cuPointerSetAttribute(value: ValueIn[size_of_attribute(attribute)], attribute: i32,
        ptr: CUdeviceptr);
    // As in JCuda, a count above the length of `attributes` is lowered to it.
    #[any_address]
    cuPointerGetAttributes(numAttributes: i32,
        attributes: Numbers<i32>[numAttributes.min(attributes)],
        data: ValueInOut[numAttributes.clamp(0, attributes) as usize * size_of::<usize>()],
        ptr: CUdeviceptr)
        => around(get_attributes);

    cuMemPrefetchAsync(devPtr: CUdeviceptr, count: usize, dstDevice: CUdevice,
        hStream: Queue<CUstream>);
    cuMemAdvise(devPtr: CUdeviceptr, count: usize, advice: i32, device: Option<CUdevice>);
    cuMemRangeGetAttribute(data: ValueInOut[dataSize], dataSize: usize, attribute: i32,
        devPtr: CUdeviceptr, count: usize);
    cuMemRangeGetAttributes(data: PointerList[numAttributes],
        dataSizes: Numbers<usize>[numAttributes], attributes: Numbers<i32>[numAttributes],
        numAttributes: usize, devPtr: CUdeviceptr, count: usize)
        => around(PointerList::receive);
}

constants! { i32:
    CU_POINTER_ATTRIBUTE_CONTEXT = 1, CU_POINTER_ATTRIBUTE_DEVICE_POINTER = 3,
    CU_POINTER_ATTRIBUTE_HOST_POINTER = 4, CU_POINTER_ATTRIBUTE_P2P_TOKENS = 5,
    CU_POINTER_ATTRIBUTE_BUFFER_ID = 7, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
    CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12, CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES = 14,
    CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE = 17, CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID = 20,
}

/// The bytes that the driver reads or writes for a `CUpointer_attribute`.
fn size_of_attribute(attribute: i32) -> usize {
    match attribute {
        CU_POINTER_ATTRIBUTE_P2P_TOKENS => 12,
        CU_POINTER_ATTRIBUTE_CONTEXT
        | CU_POINTER_ATTRIBUTE_DEVICE_POINTER
        | CU_POINTER_ATTRIBUTE_HOST_POINTER
        | CU_POINTER_ATTRIBUTE_BUFFER_ID
        | CU_POINTER_ATTRIBUTE_RANGE_START_ADDR
        | CU_POINTER_ATTRIBUTE_RANGE_SIZE
        | CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES
        | CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE..=CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID => 8,
        _ => 4,
    }
}

type GetAttributes<'a> = (i32, Numbers<i32>, ValueInOut<'a>, CUdeviceptr);

fn get_attributes<'a>(args: &mut GetAttributes<'a>, get: Cuda<GetAttributes<'a>>) -> Result {
    let (count, Numbers(attributes), data, _) = args;
    *count = attributes.len() as i32;
    for (index, &attribute) in attributes.iter().enumerate() {
        data.0.require_behind_slot(index, size_of_attribute(attribute))?;
    }
    get(args)
}
