//! Structs that are inputs, and in which CUDA also leaves results.

use std::fmt::{self, Debug};

use super::{CudaItems, HasPointers, WithPointers};
use crate::args::{Create, Cuda, Failed, ObjectArg, OptionalOut, Param, Succeeded, Timing, Value};
use crate::error::{Exception, Result};
use crate::jvm::{Class, Obj, Objects};
use crate::memory::Plain;

/// After the call, its `Filled` and `CudaItems` members go to Java.
pub struct Exchanged<'a, S: Value, const ON_FAILURE: bool> {
    pub input: WithPointers<'a, S>,
    pub object: Obj<'a, S::Class>,
    at: Param<'a>,
}

pub type Answered<'a, S> = Exchanged<'a, S, false>;
/// Its results say why a call has failed, so they are written then too.
pub type Explained<'a, S> = Exchanged<'a, S, true>;

impl<'a, S: HasPointers, const ON_FAILURE: bool> Exchanged<'a, S, ON_FAILURE> {
    pub(crate) fn new(at: Param<'a>, object: Obj<'a, S::Class>, timing: Timing) -> Result<Self> {
        Ok(Self { input: WithPointers::of(at, &object, timing)?, object, at })
    }
}

impl<'a, S: HasPointers, const ON_FAILURE: bool> ObjectArg<'a> for Exchanged<'a, S, ON_FAILURE> {
    type Class = S::Class;
    type Known = ();
    type Rule = ();
    type C = *mut S;

    fn take(at: Param<'a>, object: Obj<'a, S::Class>, (): ()) -> Result<Self> {
        Self::new(at, object, Timing::Now)
    }
    fn to_c(&mut self) -> Result<*mut S> {
        self.input.to_c()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.input.value.answer(&self.object, self.at, done)
    }
    fn write_failure(&mut self, failed: &Failed) -> Result {
        if ON_FAILURE { self.write(failed.permit()) } else { Ok(()) }
    }
}

impl<S: Value, const ON_FAILURE: bool> Debug for Exchanged<'_, S, ON_FAILURE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input.fmt(f)
    }
}

/// Element 0 receives a copy of a list that CUDA owns. The row's body is `capture_info`.
pub struct OutCudaList<'a, T: Value> {
    items: CudaItems<T>,
    count: usize,
    array: Obj<'a, Objects<Objects<T::Class>>>,
    at: Param<'a>,
}

impl<'a, T: Create<Class: Class>> ObjectArg<'a> for OutCudaList<'a, T> {
    type Class = Objects<Objects<T::Class>>;
    type Known = ();
    type Rule = ();
    type C = *mut CudaItems<T>;

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        at.require_length(Exception::ArrayIndexOutOfBounds, 1, array.length())?;
        Ok(Self { items: Plain::zeroed(), count: 0, array, at })
    }
    fn to_c(&mut self) -> Result<Self::C> {
        Ok(&raw mut self.items)
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.array.set_element(0, Some(&self.items.to_java(self.count, self.at, done)?))
    }
}

impl<T: Value> Debug for OutCudaList<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

type CaptureInfo<'a, A, B, C, D, N, E> =
    (A, B, C, D, Option<OutCudaList<'a, N>>, Option<OutCudaList<'a, E>>, OptionalOut<'a, usize>);

/// The body of both APIs' query about a capture, whose last output counts its two lists.
pub fn capture_info<'a, A, B, C, D, N: Value, E: Value>(
    args: &mut CaptureInfo<'a, A, B, C, D, N, E>,
    query: Cuda<CaptureInfo<'a, A, B, C, D, N, E>>,
) -> Result {
    query(args)?;
    let (.., nodes, edges, count) = args;
    nodes.iter_mut().for_each(|list| list.count = *count.value());
    edges.iter_mut().for_each(|list| list.count = *count.value());
    Ok(())
}
