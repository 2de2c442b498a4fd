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
    cudnnTransformTensor(handle: Context, alpha: Factor[factor_between(None, xDesc, yDesc)],
        xDesc: Tensor, x: Data, beta: Factor[factor_between(None, xDesc, yDesc)], yDesc: Tensor,
        y: Data) => around(transform);
    cudnnTransformTensorEx(handle: Context, transDesc: Transform,
        alpha: Factor[factor_between(transDesc, srcDesc, destDesc)], srcDesc: Tensor, srcData: Data,
        beta: Factor[factor_between(transDesc, srcDesc, destDesc)], destDesc: Tensor, destData: Data)
        => around(transform_tensor);
    cudnnTransformFilter(handle: cudnnHandle, transDesc: cudnnTensorTransformDescriptor,
        alpha: ScalarIn<Untyped>[factor_between(transDesc, srcDesc, destDesc)],
        srcDesc: cudnnFilterDescriptor, srcData: Device,
        beta: ScalarIn<Untyped>[factor_between(transDesc, srcDesc, destDesc)],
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
    fn between(transform: Transform, from: impl Described, to: impl Described) -> Option<Self> {
        let (from, to) = (from.shape()?, to.shape()?);
        Self::of(&from, &to).filter(|_| !transform.is_some_and(|it| reshapes(it, from.rank)))
    }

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

fn factor_between<D: Described>(transform: impl Into<Transform>, source: D, target: D) -> Typed {
    let Some((from, to)) = source.shape().zip(target.shape()) else {
        return of_width(None, CHECKED_BY_CUDNN);
    };
    let (reads, writes) = (has_doubles(&from), has_doubles(&to));
    let widening = || Widening::between(transform.into(), source, target);
    let is_double = reads || (writes && widening().is_none_or(|it| it.reads_doubles()));
    let rule = of_width(Some(if is_double { f64::WIDTH } else { f32::WIDTH }), CHECKED_BY_CUDNN);
    rule.converted_if(reads != writes)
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

/// Bare bytes have no type, and are meant for the call that the program has named.
fn in_four_dimensions<D: Described>(
    handle: Context,
    transform: Transform,
    [alpha, beta]: [Option<&mut Any>; 2],
    [from, to]: [Option<D>; 2],
    [x, y]: [Data; 2],
) -> Option<Result> {
    let (handle, factors, data) = (handle?, [alpha?, beta?], [x?, y?]);
    let is_typed = factors.iter().all(|factor| factor.has_type());
    let is_given = data.iter().all(|address| address.0.0 != 0);
    let widening = Widening::between(transform, from?, to?).filter(|it| it.is_reshaped);
    widening.filter(|_| is_typed && is_given).map(|it| it.run(handle, factors, data))
}

fn transform<'a>(args: &mut Plain<'a>, call: Cuda<Plain<'a>>) -> Result {
    let (handle, alpha, from, x, beta, to, y) = args;
    in_four_dimensions(*handle, None, [alpha.as_mut(), beta.as_mut()], [*from, *to], [*x, *y])
        .unwrap_or_else(|| call(args))
}

fn transform_tensor<'a>(args: &mut OfTensors<'a>, call: Cuda<OfTensors<'a>>) -> Result {
    let (handle, how, alpha, from, x, beta, to, y) = args;
    in_four_dimensions(*handle, *how, [alpha.as_mut(), beta.as_mut()], [*from, *to], [*x, *y])
        .unwrap_or_else(|| call(args))
}

fn transform_filter<'a>(args: &mut OfFilters<'a>, call: Cuda<OfFilters<'a>>) -> Result {
    let (handle, how, alpha, from, x, beta, to, y) = args;
    let (factors, data) = ([Some(alpha), Some(beta)], [Some(*x), Some(*y)]);
    in_four_dimensions(Some(*handle), Some(*how), factors, [Some(*from), Some(*to)], data)
        .unwrap_or_else(|| call(args))
}
