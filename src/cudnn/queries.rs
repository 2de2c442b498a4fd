//! What a descriptor says about the arguments that go with it.
//!
//! One that cannot tell is left to the call itself, which then gives its own status.
#![allow(unsafe_code)]

use std::ptr::null_mut;

use jcuda_bind::prelude::*;

use crate::CUDNN;
use crate::handles::*;

constants! { usize: CUDNN_DIM_MAX = 8, CUDNN_SEQDATA_DIM_COUNT = 4 }

functions! { CUDNN;
    unsafe fn cudnnGetTensorNdDescriptor(tensor: cudnnTensorDescriptor, capacity: i32,
        data_type: *mut i32, rank: *mut i32, sizes: *mut i32, strides: *mut i32);
    unsafe fn cudnnGetFilterNdDescriptor(filter: cudnnFilterDescriptor, capacity: i32,
        data_type: *mut i32, format: *mut i32, rank: *mut i32, sizes: *mut i32);
    unsafe fn cudnnGetRNNDataDescriptor(data: cudnnRNNDataDescriptor, data_type: *mut i32,
        layout: *mut i32, steps: *mut i32, batch: *mut i32, vector: *mut i32, capacity: i32,
        lengths: *mut i32, padding: Opaque);
    unsafe fn cudnnGetSeqDataDescriptor(data: cudnnSeqDataDescriptor, data_type: *mut i32,
        rank: *mut i32, capacity: i32, sizes: *mut i32, axes: *mut i32, sequences: *mut usize,
        sequence_capacity: usize, lengths: *mut i32, padding: Opaque);
}

#[derive(Default)]
pub struct Shape {
    pub data_type: i32,
    pub sizes: [i32; CUDNN_DIM_MAX],
    /// Zeroes for all but a tensor.
    pub strides: [i32; CUDNN_DIM_MAX],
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
    fn fill(self, Shape { data_type, sizes, strides }: &mut Shape) -> Result {
        let sizes = sizes.as_mut_ptr();
        // SAFETY: both arrays have the capacity.
        unsafe {
            cudnnGetTensorNdDescriptor(
                self,
                CAPACITY,
                data_type,
                &mut 0,
                sizes,
                strides.as_mut_ptr(),
            )
        }
    }
}

impl Described for cudnnFilterDescriptor {
    fn fill(self, Shape { data_type, sizes, .. }: &mut Shape) -> Result {
        let sizes = sizes.as_mut_ptr();
        // SAFETY: the array has the capacity.
        unsafe { cudnnGetFilterNdDescriptor(self, CAPACITY, data_type, &mut 0, &mut 0, sizes) }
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
