//! Copies from one layout or type into another.
//!
//! Into doubles, cuDNN reads `alpha` and `beta` in the width of whichever kernel it chooses, and its
//! manual does not say so. The rule here is that of cuDNN 9.19, which `TransformsTest` compares with
//! the installed library.
#![allow(unsafe_code)]

use jcuda_bind::cuda::Held;
use jcuda_bind::cuda::driver::output;
use jcuda_bind::prelude::*;

use crate::CUDNN;
use crate::arguments::Data;
use crate::handles::*;
use crate::queries::{Described, Shape, reshapes};
use crate::scalars::{CHECKED_BY_CUDNN, Factor, has_doubles};

natives! {
    cudnnTransformTensor(handle: Context, alpha: Factor[factor_between(None, xDesc, yDesc)],
        xDesc: Tensor, x: Data, beta: Factor[factor_between(None, xDesc, yDesc)], yDesc: Tensor,
        y: Data);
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

struct Widening {
    from: Shape,
    to: Shape,
}

impl Widening {
    /// Nothing unless it turns narrower values into doubles, and neither tensor has gaps.
    fn of(transform: Transform, from: Shape, to: Shape) -> Option<Self> {
        let widens = !has_doubles(&from) && has_doubles(&to);
        let is_plain = || !transform.is_some_and(|it| reshapes(it, from.rank));
        (widens && from.is_dense() && to.is_dense() && is_plain()).then_some(Self { from, to })
    }

    fn reads_doubles(&self) -> bool {
        let turns = |one: &Shape, other: &Shape| one.is_packed([3, 2, 1, 0]) && is_nhwc(other);
        self.from.rank == 4 && (turns(&self.from, &self.to) || turns(&self.to, &self.from))
    }

    /// At other ranks than 4, what the calls with a transform read even depends on what a descriptor
    /// has held before. So the plain call does their work.
    fn for_plain_call(
        transform: Transform,
        from: impl Described,
        to: impl Described,
    ) -> Option<Self> {
        Self::of(transform, from.shape()?, to.shape()?).filter(|it| it.from.rank != 4)
    }

    fn run(
        &self,
        handle: cudnnHandle,
        [alpha, beta]: [&mut Any; 2],
        [x, y]: [Device; 2],
    ) -> Result {
        with_tensor(&self.from, |from| {
            with_tensor(&self.to, |to| {
                cudnnTransformTensor(handle, alpha.held()?, from, x.0, beta.held()?, to, y.0)
            })
        })
    }
}

/// Here the strides of dimensions with one element count too.
fn is_nhwc(tensor: &Shape) -> bool {
    let ([_, c, h, w, ..], [n_step, c_step, h_step, w_step, ..]) = (tensor.sizes, tensor.strides);
    tensor.is_packed([1, 3, 2, 0])
        && c_step == 1
        && n_step >= h_step.max(w_step)
        && (w_step == c || [h, w] == [1, 1])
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
    let is_double = (reads || writes)
        && Widening::of(transform.into(), from, to).is_none_or(|it| it.reads_doubles());
    let rule = of_width(Some(if is_double { f64::WIDTH } else { f32::WIDTH }), CHECKED_BY_CUDNN);
    rule.converted_if(reads != writes)
}

type Any<'a> = ScalarIn<'a, Untyped>;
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

// Bare bytes have no type, and are meant for the call that the program has named.

fn transform_tensor<'a>(args: &mut OfTensors<'a>, call: Cuda<OfTensors<'a>>) -> Result {
    if let (Some(handle), how, Some(alpha), Some(from), Some(x), Some(beta), Some(to), Some(y)) =
        args
        && alpha.has_type()
        && beta.has_type()
        && let Some(widening) = Widening::for_plain_call(*how, *from, *to)
    {
        return widening.run(*handle, [alpha, beta], [*x, *y]);
    }
    call(args)
}

fn transform_filter<'a>(args: &mut OfFilters<'a>, call: Cuda<OfFilters<'a>>) -> Result {
    let (handle, how, alpha, from, x, beta, to, y) = args;
    match Widening::for_plain_call(Some(*how), *from, *to) {
        Some(widening) if alpha.has_type() && beta.has_type() => {
            widening.run(*handle, [alpha, beta], [*x, *y])
        }
        _ => call(args),
    }
}
