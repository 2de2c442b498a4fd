//! The host's side of a vector or matrix copy. JCublas, the first API, compiles this file too.

use jcuda_bind::prelude::*;

/// cuBLAS refuses a negative size before it touches anything.
fn size(value: impl Into<i64>) -> usize {
    usize::try_from(value.into()).unwrap_or(0)
}

/// `cols` columns of `height` elements, which start `ld` elements apart.
pub fn matrix<I: Into<i64>>(height: I, cols: I, elem_size: I, ld: I) -> Span {
    let elem_size = size(elem_size);
    let bytes = |elements| size(elements).saturating_mul(elem_size);
    rows(bytes(ld), bytes(height), size(cols))
}

/// `n` elements, `inc` elements apart.
pub fn vector<I: Into<i64> + From<i32>>(n: I, elem_size: I, inc: I) -> Span {
    matrix(1.into(), n, elem_size, inc)
}
