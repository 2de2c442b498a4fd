//! What a search for a convolution's algorithm finds.

use std::fmt;

use jcuda_bind::error::Exception;
use jcuda_bind::jvm::{Obj, Objects};
use jcuda_bind::memory::Scratch;
use jcuda_bind::prelude::*;

macro_rules! results {
    ($($name:ident),*) => {
        structs! { "jcuda/jcudnn"; $(
            $name {
                algo: i32, status: i32, time: f32, memory: usize, determinism: i32, mathType: i32,
                reserved: Reserved<[i32; 3]>,
            }
        )*}
    };
}
results!(
    cudnnConvolutionFwdAlgoPerf,
    cudnnConvolutionBwdDataAlgoPerf,
    cudnnConvolutionBwdFilterAlgoPerf
);

/// The results, best first. Its rule is how many are asked for.
///
/// Each goes into the object that is there, or into a new one. The other elements are left alone.
pub struct Ranking<'a, T: Create> {
    results: Scratch<T>,
    found: usize,
    array: Obj<'a, Objects<T::Class>>,
    at: Param<'a>,
}

impl<T: Create> Ranking<'_, T> {
    pub fn keep(&mut self, found: &mut OptionalOut<i32>) {
        self.found = self.results.len().min((*found.value()).max(0) as usize);
    }
}

impl<'a, T: Create> ObjectArg<'a> for Ranking<'a, T> {
    type Class = Objects<T::Class>;
    type Known = ();
    type Rule = i32;
    type C = *mut T;

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, requested: i32) -> Result<Self> {
        let requested = requested.max(0) as usize;
        at.require_length(Exception::ArrayIndexOutOfBounds, requested, array.length())?;
        Ok(Self { results: Scratch::zeroed(requested)?, found: 0, array, at })
    }
    fn to_c(&mut self) -> Result<*mut T> {
        Ok(self.results.start())
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        for (index, result) in self.results[..self.found].iter().enumerate() {
            let object = self.array.element(index)?.map_or_else(|| T::create(self.at.jvm), Ok)?;
            result.store(&object, self.at, done)?;
            self.array.set_element(index, Some(&object))?;
        }
        Ok(())
    }
}

impl<T: Create> fmt::Debug for Ranking<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.results[..self.found].fmt(f)
    }
}
