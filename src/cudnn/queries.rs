//! What a descriptor says about the arguments that go with it.
//!
//! One that cannot tell is left to the call itself, which then gives its own status.
#![allow(unsafe_code)]

use std::ptr::null_mut;

use jcuda_bind::prelude::*;

use crate::CUDNN;
use crate::handles::*;

constants! { usize: CUDNN_DIM_MAX = 8, CUDNN_SEQDATA_DIM_COUNT = 4 }
constants! { i32: CUDNN_TENSOR_NHWC = 1 }

functions! { CUDNN;
    unsafe fn cudnnGetTensorNdDescriptor(tensor: cudnnTensorDescriptor, capacity: i32,
        data_type: *mut i32, rank: *mut i32, sizes: *mut i32, strides: *mut i32);
    unsafe fn cudnnGetFilterNdDescriptor(filter: cudnnFilterDescriptor, capacity: i32,
        data_type: *mut i32, format: *mut i32, rank: *mut i32, sizes: *mut i32);
    unsafe fn cudnnGetTensorTransformDescriptor(transform: cudnnTensorTransformDescriptor,
        rank: u32, format: *mut i32, before: *mut i32, after: *mut i32, folds: *mut i32,
        direction: *mut i32);
    unsafe fn cudnnGetRNNDataDescriptor(data: cudnnRNNDataDescriptor, data_type: *mut i32,
        layout: *mut i32, steps: *mut i32, batch: *mut i32, vector: *mut i32, capacity: i32,
        lengths: *mut i32, padding: Opaque);
    unsafe fn cudnnGetSeqDataDescriptor(data: cudnnSeqDataDescriptor, data_type: *mut i32,
        rank: *mut i32, capacity: i32, sizes: *mut i32, axes: *mut i32, sequences: *mut usize,
        sequence_capacity: usize, lengths: *mut i32, padding: Opaque);
}

#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub data_type: i32,
    pub sizes: [i32; CUDNN_DIM_MAX],
    /// Only tensors and filters have these two.
    pub rank: usize,
    pub strides: [i32; CUDNN_DIM_MAX],
}

impl Shape {
    /// Whether it has no gaps, with its dimensions in this order, the innermost first.
    pub fn is_packed(&self, order: impl IntoIterator<Item = usize>) -> bool {
        let mut next = 1_i64;
        order.into_iter().filter(|&axis| self.sizes[axis] > 1).all(|axis| {
            let fits = i64::from(self.strides[axis]) == next;
            next = next.saturating_mul(self.sizes[axis].into());
            fits
        })
    }

    /// The same, in any order.
    pub fn is_dense(&self) -> bool {
        let mut order: [usize; CUDNN_DIM_MAX] = std::array::from_fn(|axis| axis);
        order[..self.rank].sort_by_key(|&axis| self.strides[axis]);
        self.is_packed(order.into_iter().take(self.rank))
    }
}

/// Whether it pads or folds.
pub fn reshapes(transform: cudnnTensorTransformDescriptor, rank: usize) -> bool {
    let [mut before, mut after, mut folds] = [[0; CUDNN_DIM_MAX]; 3];
    let lists = [before.as_mut_ptr(), after.as_mut_ptr(), folds.as_mut_ptr()];
    // SAFETY: no rank is larger than the arrays are long.
    let ask = || unsafe {
        let [before, after, folds] = lists;
        cudnnGetTensorTransformDescriptor(
            transform,
            rank as u32,
            &mut 0,
            before,
            after,
            folds,
            &mut 0,
        )
    };
    transform.opaque().0 != 0
        && ask().is_ok()
        && (before.iter().chain(&after).any(|&pad| pad != 0) || folds.iter().any(|&fold| fold > 1))
}

pub trait Described: Handle {
    fn fill(self, shape: &mut Shape) -> Result;

    fn shape(self) -> Option<Shape> {
        let mut shape = Shape::default();
        // Asking about NULL would put a second error in cuDNN's log.
        (self.opaque().0 != 0 && self.fill(&mut shape).is_ok()).then_some(shape)
    }
}

const CAPACITY: i32 = CUDNN_DIM_MAX as i32;

impl Described for cudnnTensorDescriptor {
    fn fill(self, shape: &mut Shape) -> Result {
        let (sizes, strides, mut rank) = (shape.sizes.as_mut_ptr(), shape.strides.as_mut_ptr(), 0);
        let data_type = &raw mut shape.data_type;
        // SAFETY: both arrays have the capacity.
        unsafe {
            cudnnGetTensorNdDescriptor(self, CAPACITY, data_type, &mut rank, sizes, strides)
        }?;
        shape.rank = rank.clamp(0, CAPACITY) as usize;
        Ok(())
    }
}

impl Described for cudnnFilterDescriptor {
    fn fill(self, shape: &mut Shape) -> Result {
        let (sizes, mut format, mut rank) = (shape.sizes.as_mut_ptr(), 0, 0);
        let data_type = &raw mut shape.data_type;
        // SAFETY: the array has the capacity.
        unsafe {
            cudnnGetFilterNdDescriptor(self, CAPACITY, data_type, &mut format, &mut rank, sizes)
        }?;
        shape.rank = rank.clamp(0, CAPACITY) as usize;
        let channels = (format == CUDNN_TENSOR_NHWC).then_some(1);
        let others = (0..shape.rank).rev().filter(|&axis| Some(axis) != channels);
        let mut next = 1;
        for axis in channels.into_iter().chain(others) {
            shape.strides[axis] = next;
            next = next.saturating_mul(shape.sizes[axis]);
        }
        Ok(())
    }
}

impl Described for cudnnRNNDataDescriptor {
    fn fill(
        self,
        Shape { data_type, sizes: [steps, batch, vector, ..], .. }: &mut Shape,
    ) -> Result {
        let mut padding = 0_u64;
        let padding = Opaque(&raw mut padding as usize);
        // SAFETY: no lengths are asked for, and no element is wider than `padding`.
        unsafe {
            cudnnGetRNNDataDescriptor(
                self,
                data_type,
                &mut 0,
                steps,
                batch,
                vector,
                0,
                null_mut(),
                padding,
            )
        }
    }
}

impl Described for cudnnSeqDataDescriptor {
    fn fill(self, Shape { data_type, sizes, .. }: &mut Shape) -> Result {
        let (rank, sizes) = (CUDNN_SEQDATA_DIM_COUNT as i32, sizes.as_mut_ptr());
        // SAFETY: the array is longer than the rank, and each other output may be NULL.
        unsafe {
            cudnnGetSeqDataDescriptor(
                self,
                data_type,
                null_mut(),
                rank,
                sizes,
                null_mut(),
                null_mut(),
                0,
                null_mut(),
                Opaque(0),
            )
        }
    }
}
