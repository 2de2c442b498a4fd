//! Where a scalar is, and how wide, where the call's own arguments do not say.

use jcuda_bind::prelude::*;

use crate::CUSPARSE;
use crate::handles::{cusparseConstSpVecDescr, cusparseDnVecDescr, cusparseHandle};

constants! { i32: CUSPARSE_POINTER_MODE_DEVICE = 1 }

functions! { CUSPARSE;
    fn cusparseGetPointerMode(handle: Opaque, mode: &mut i32);
    fn cusparseDnVecGet(vector: cusparseDnVecDescr, size: &mut i64, values: &mut Opaque,
        value_type: &mut i32);
    fn cusparseConstSpVecGet(vector: cusparseConstSpVecDescr, size: &mut i64, nnz: &mut i64,
        indices: &mut Opaque, values: &mut Opaque, index_type: &mut i32, base: &mut i32,
        value_type: &mut i32);
}

impl PointerMode for cusparseHandle {
    fn is_device_mode(handle: Opaque) -> Result<bool> {
        Ok(output(|mode| cusparseGetPointerMode(handle, mode))? == CUSPARSE_POINTER_MODE_DEVICE)
    }
}

/// A factor for the elements of a vector. Half-precision ones are computed with as floats.
pub fn suiting(vector: cusparseDnVecDescr, handle: cusparseHandle) -> Typed {
    let value_type = output(|into| cusparseDnVecGet(vector, &mut 0, &mut Opaque(0), into));
    let width = value_type.ok().and_then(Width::of_type).map(|width| match width.part {
        2 => f32::WIDTH.times(width.bytes / width.part),
        _ => width,
    });
    of_width(width, handle)
}

/// A count of non-zero elements, which is optional, and is copied from the GPU.
pub fn total(handle: cusparseHandle) -> Placement {
    Placement::from(handle).or_device_if(true).or_null_if(true)
}

/// A value that is read only if the boost is on.
pub fn boost(handle: cusparseHandle, enabled: i32) -> Placement {
    Placement::from(handle).or_device_if(enabled == 0).or_null_if(enabled == 0)
}

/// It is copied from the GPU, unless the vector is empty and the processor stores a zero.
pub fn dot_product(handle: cusparseHandle, vector: cusparseConstSpVecDescr) -> Placement {
    let (indices, values) = (&mut Opaque(0), &mut Opaque(0));
    let nnz = output(|nnz| {
        cusparseConstSpVecGet(vector, &mut 0, nnz, indices, values, &mut 0, &mut 0, &mut 0)
    });
    Placement::from(handle).or_device_if(nnz.is_ok_and(|nnz| nnz > 0))
}
