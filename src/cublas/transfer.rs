//! The host's side of a vector or matrix copy. JCublas, the first API, compiles this file too.

use jcuda_bind::copy::{Far, Location, Placed, Takes};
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

/// The device's side of a copy. Numbers that are wrong are for cuBLAS to judge, as they are.
pub fn beside<I: Into<i64>>(device: &Device, height: I, elem_size: I, ld: I) -> Takes {
    let (height, ld) = (size(height), size(ld));
    match ld.checked_mul(size(elem_size)) {
        Some(pitch) if ld >= height && pitch > 0 => {
            Takes::Beside(Far::new(Location::Device(device.0.0), Some(pitch)))
        }
        _ => Takes::OrdinaryMemory,
    }
}

/// Closes the gaps between the columns, if the copy path has left them out.
pub fn repack<I>(ld: &mut I, height: I, at: Placed) {
    if at.packing.is_some() {
        *ld = height;
    }
}

/// The shapes of the four copies, whose queued forms only add a stream.
macro_rules! shape {
    (SetVector) => {
        shape!((_, size, host, inc, device, step, ..), upload, 1, size, host, inc, device, step)
    };
    (GetVector) => {
        shape!((_, size, device, step, host, inc, ..), download, 1, size, host, inc, device, step)
    };
    (SetMatrix) => {
        shape!(
            (rows, _, size, host, ld, device, step, ..),
            upload,
            *rows,
            size,
            host,
            ld,
            device,
            step
        )
    };
    (GetMatrix) => {
        shape!(
            (rows, _, size, device, step, host, ld, ..),
            download,
            *rows,
            size,
            host,
            ld,
            device,
            step
        )
    };
    ($args:pat, $way:ident, $height:expr, $size:ident, $host:ident, $ld:ident, $device:ident,
     $step:ident) => {
        jcuda_bind::copy::pitched(
            |$args| {
                let takes = $crate::transfer::beside($device, $height, *$size, *$step);
                jcuda_bind::copy::Ends::$way($host, takes)
            },
            |$args, _, at| $crate::transfer::repack($ld, $height, at),
        )
    };
}
pub(crate) use shape;
