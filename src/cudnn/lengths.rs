//! Arrays that come without a count.

use std::fmt;

use jcuda_bind::error::Exception;
use jcuda_bind::jvm::{Array, Obj};
use jcuda_bind::prelude::*;

use crate::handles::{cudnnSeqDataDescriptor, cudnnTensorDescriptor};
use crate::queries::Described;

constants! { usize: CUDNN_SEQDATA_TIME_DIM = 0 }

/// Of the CTC loss's probabilities, whose dimensions are time, batch and alphabet.
pub fn batch_size(probabilities: cudnnTensorDescriptor) -> i32 {
    probabilities.shape().map_or(0, |shape| shape.sizes[1])
}

pub fn time_steps(queries: cudnnSeqDataDescriptor) -> i32 {
    queries.shape().map_or(0, |shape| shape.sizes[CUDNN_SEQDATA_TIME_DIM])
}

/// How many attention windows a forward pass reads. A negative step stands for all.
pub fn windows(queries: cudnnSeqDataDescriptor, step: i32) -> i32 {
    if step < 0 { time_steps(queries) } else { time_steps(queries).min(step.saturating_add(1)) }
}

/// The labels of a whole batch, one sequence after the other. Its rule is its own length.
pub struct Labels<'a>(Numbers<i32>, Param<'a>);

impl Labels<'_> {
    /// Takes the copy that cuDNN gets, so another thread cannot change the lengths in between.
    pub fn require(&self, Numbers(lengths): &Numbers<i32>) -> Result {
        let needed = lengths.iter().map(|&length| length.max(0) as usize).sum();
        self.1.require_length(Exception::IllegalArgument, needed, self.0.0.len())
    }
}

impl<'a> ObjectArg<'a> for Labels<'a> {
    type Class = Array<i32>;
    type Known = i32;
    type Rule = Count;
    type C = *mut i32;

    fn see(at: Param, array: &Obj<Array<i32>>) -> Result<i32> {
        Numbers::see(at, array)
    }
    fn take(at: Param<'a>, array: Obj<'a, Array<i32>>, count: Count) -> Result<Self> {
        Numbers::take(at, array, count).map(|labels| Self(labels, at))
    }
    fn to_c(&mut self) -> Result<*mut i32> {
        self.0.to_c()
    }
}

impl fmt::Debug for Labels<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
