//! Where a scalar is, and how wide, where the call's own arguments do not say.

use jcuda_bind::prelude::*;

use crate::CUSPARSE;
use crate::handles::{cusparseDnVecDescr, cusparseHandle};

constants! { i32: CUSPARSE_POINTER_MODE_DEVICE = 1 }

functions! { CUSPARSE;
    fn cusparseGetPointerMode(handle: Opaque, mode: &mut i32);
    fn cusparseDnVecGet(vector: cusparseDnVecDescr, size: &mut i64, values: &mut Opaque,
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
