//! Copies from one layout or type into another.
#![allow(unsafe_code)]

use jcuda_bind::cuda::Held;
use jcuda_bind::cuda::driver::output;
use jcuda_bind::prelude::*;

use crate::CUDNN;
use crate::arguments::Data;
use crate::handles::*;
use crate::queries::{Described, Shape, reshapes};
use crate::scalars::{CHECKED_BY_CUDNN, Factor, has_doubles};
use crate::widening::Widening;

natives! {
    cudnnTransformTensor(handle: Context, alpha: Factor[factor_between(xDesc, yDesc)],
        xDesc: Tensor, x: Data, beta: Factor[factor_between(xDesc, yDesc)], yDesc: Tensor,
        y: Data) => around(transform);
    cudnnTransformTensorEx(handle: Context, transDesc: Transform,
        alpha: Factor[factor_between(srcDesc, destDesc)], srcDesc: Tensor, srcData: Data,
        beta: Factor[factor_between(srcDesc, destDesc)], destDesc: Tensor, destData: Data)
        => around(transform_tensor);
    cudnnTransformFilter(handle: cudnnHandle, transDesc: cudnnTensorTransformDescriptor,
        alpha: ScalarIn<Untyped>[factor_between(srcDesc, destDesc)],
        srcDesc: cudnnFilterDescriptor, srcData: Device,
        beta: ScalarIn<Untyped>[factor_between(srcDesc, destDesc)],
        destDesc: cudnnFilterDescriptor, destData: Device) => around(transform_filter);
}

functions! { CUDNN;
    fn cudnnCreateTensorDescriptor(tensor: &mut cudnnTensorDescriptor);
    fn cudnnDestroyTensorDescriptor(tensor: cudnnTensorDescriptor);
    unsafe fn cudnnSetTensorNdDescriptor(tensor: cudnnTensorDescriptor, data_type: i32, rank: i32,
        sizes: *mut i32, strides: *mut i32);
    fn cudnnTransformTensor(handle: cudnnHandle, alpha: Held<Opaque>, from: cudnnTensorDescriptor,
        x: Opaque, beta: Held<Opaque>, to: cudnnTensorDescriptor, y: Opaque);
}

impl Widening {
    fn run(
        &self,
        handle: cudnnHandle,
        [alpha, beta]: [&mut Any; 2],
        [x, y]: [Device; 2],
    ) -> Result {
        with_tensor(&self.from, |from| {
            with_tensor(&self.to, |to| {
                self.offsets().try_for_each(|[in_x, in_y]| {
                    let (x, y) = (Opaque(x.0.0 + in_x), Opaque(y.0.0 + in_y));
                    cudnnTransformTensor(handle, alpha.held()?, from, x, beta.held()?, to, y)
                })
            })
        })
    }
}

fn with_tensor(shape: &Shape, work: impl FnOnce(cudnnTensorDescriptor) -> Result) -> Result {
    let tensor = output(cudnnCreateTensorDescriptor)?;
    let (sizes, strides) = (shape.sizes.as_ptr().cast_mut(), shape.strides.as_ptr().cast_mut());
    // SAFETY: a rank is at most the length of these arrays, which cuDNN only reads.
    let set = unsafe {
        cudnnSetTensorNdDescriptor(tensor, shape.data_type, shape.rank as i32, sizes, strides)
    };
    let result = set.and_then(|()| work(tensor));
    result.and(cudnnDestroyTensorDescriptor(tensor))
}

/// Into doubles, the width is known only with the value of `beta`.
fn factor_between<D: Described>(source: D, target: D) -> Typed {
    let doubles =
        source.shape().zip(target.shape()).map(|(from, to)| (has_doubles(&from), has_doubles(&to)));
    let width = match doubles {
        Some((true, _)) => Some(f64::WIDTH),
        Some((false, false)) => Some(f32::WIDTH),
        _ => None,
    };
    of_width(width, CHECKED_BY_CUDNN)
}

type Any<'a> = ScalarIn<'a, Untyped>;
type Plain<'a> = (Context, Factor<'a>, Tensor, Data, Factor<'a>, Tensor, Data);
type OfTensors<'a> = (Context, Transform, Factor<'a>, Tensor, Data, Factor<'a>, Tensor, Data);
type OfFilters<'a> = (
    cudnnHandle,
    cudnnTensorTransformDescriptor,
    Any<'a>,
    cudnnFilterDescriptor,
    Device,
    Any<'a>,
    cudnnFilterDescriptor,
    Device,
);

/// Gives the factors of a transform into doubles their width. Returns the outcome, unless the call
/// that the program has named is still to be made.
fn widen<D: Described>(
    handle: Context,
    transform: Transform,
    [alpha, beta]: [Option<&mut Any>; 2],
    [from, to]: [Option<D>; 2],
    [x, y]: [Data; 2],
) -> Option<Result> {
    let (handle, alpha, beta, data) = (handle?, alpha?, beta?, [x?, y?]);
    let to = to?.shape().filter(has_doubles)?;
    let from = from?.shape().filter(|from| !has_doubles(from))?;
    // cuDNN tests the bits of `beta`, so a negative zero loses its sign.
    let (scale, blend) = (alpha.real()?, beta.real()? + 0.0);
    let widening =
        Widening::of(&from, &to).filter(|_| !transform.is_some_and(|it| reshapes(it, from.rank)));
    let as_doubles = widening.as_ref().is_none_or(|it| it.reads_doubles(blend != 0.0));
    if let Err(refusal) =
        alpha.replace(scale, as_doubles).and_then(|()| beta.replace(blend, as_doubles))
    {
        return Some(Err(refusal));
    }
    let is_given = data.iter().all(|address| address.0.0 != 0);
    widening.filter(|it| it.is_reshaped && is_given).map(|it| it.run(handle, [alpha, beta], data))
}

fn transform<'a>(args: &mut Plain<'a>, call: Cuda<Plain<'a>>) -> Result {
    let (handle, alpha, from, x, beta, to, y) = args;
    widen(*handle, None, [alpha.as_mut(), beta.as_mut()], [*from, *to], [*x, *y])
        .unwrap_or_else(|| call(args))
}

fn transform_tensor<'a>(args: &mut OfTensors<'a>, call: Cuda<OfTensors<'a>>) -> Result {
    let (handle, how, alpha, from, x, beta, to, y) = args;
    widen(*handle, *how, [alpha.as_mut(), beta.as_mut()], [*from, *to], [*x, *y])
        .unwrap_or_else(|| call(args))
}

fn transform_filter<'a>(args: &mut OfFilters<'a>, call: Cuda<OfFilters<'a>>) -> Result {
    let (handle, how, alpha, from, x, beta, to, y) = args;
    let (factors, data) = ([Some(alpha), Some(beta)], [Some(*x), Some(*y)]);
    widen(Some(*handle), Some(*how), factors, [Some(*from), Some(*to)], data)
        .unwrap_or_else(|| call(args))
}
