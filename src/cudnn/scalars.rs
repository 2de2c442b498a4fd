//! Single values, which are always on the host, and as wide as a descriptor's type says.

use jcuda_bind::prelude::*;

use crate::queries::{Described, Shape};

constants! { i32:
    CUDNN_DATA_FLOAT = 0, CUDNN_DATA_DOUBLE = 1, CUDNN_DATA_HALF = 2, CUDNN_DATA_INT8 = 3,
    CUDNN_DATA_INT32 = 4, CUDNN_DATA_UINT8 = 6, CUDNN_DATA_BFLOAT16 = 9, CUDNN_DATA_INT64 = 10,
}

/// Such as `alpha`. Its rule is `factor`, or in a transform `factor_between`.
pub type Factor<'a> = Option<ScalarIn<'a, Untyped>>;
/// A value for the padding of sequences. Its rule is `element` or `element_of`.
pub type Element<'a> = Option<ScalarIn<'a, Untyped>>;
pub type OutElement<'a> = Option<ScalarOut<'a, Untyped>>;

/// cuDNN answers NULL with a status, or does without the value.
pub const CHECKED_BY_CUDNN: Placement = ON_HOST.or_null_if(true);

pub fn has_doubles(shape: &Shape) -> bool {
    shape.data_type == CUDNN_DATA_DOUBLE
}

fn factor_width(data: impl Described) -> Option<Width> {
    Some(if has_doubles(&data.shape()?) { f64::WIDTH } else { f32::WIDTH })
}

/// A double for a tensor of doubles, and else a float.
pub fn factor(data: impl Described) -> Typed {
    of_width(factor_width(data), CHECKED_BY_CUDNN)
}

pub fn element_width(data_type: i32) -> Option<Width> {
    match data_type {
        CUDNN_DATA_INT8 | CUDNN_DATA_UINT8 => Some(u8::WIDTH),
        CUDNN_DATA_HALF | CUDNN_DATA_BFLOAT16 => Some(u16::WIDTH),
        CUDNN_DATA_FLOAT | CUDNN_DATA_INT32 => Some(u32::WIDTH),
        CUDNN_DATA_DOUBLE | CUDNN_DATA_INT64 => Some(u64::WIDTH),
        _ => None,
    }
}

pub fn element(data_type: i32) -> Typed {
    of_width(element_width(data_type), CHECKED_BY_CUDNN)
}

pub fn element_of(data: impl Described) -> Typed {
    of_width(data.shape().and_then(|shape| element_width(shape.data_type)), CHECKED_BY_CUDNN)
}
