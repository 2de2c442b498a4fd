//! The steps of a call as functions that are compiled once for each type, and not for each row.
//!
//! The siblings have 1,800 rows, whose calls take microseconds. Inlining everything there would save
//! nanoseconds, and take most of the build's time.

use crate::args::{Arg, Param, Step};
use crate::error::Result;
use crate::native::Call;

#[inline(never)]
pub fn inspect<'a, A: Arg<'a>>(at: Param<'a>, java: A::Java) -> Result<A::Known> {
    A::inspect(at, java)
}

#[inline(never)]
pub fn read<'a, A: Arg<'a>>(at: Param<'a>, java: A::Java, rule: A::Rule) -> Result<A> {
    A::read(at, java, rule)
}

#[inline(never)]
pub fn lower<'a, A: Arg<'a>>(arg: &mut A) -> Result<A::C> {
    arg.lower()
}

/// An argument of any type, after its call.
pub trait Finished<'a> {
    fn take_step(&mut self, step: &mut Step) -> Result;
}

impl<'a, A: Arg<'a>> Finished<'a> for A {
    fn take_step(&mut self, step: &mut Step) -> Result {
        if let Step::Describe(values) = step {
            Step::describe(values, &[self]);
        }
        step.apply(self)
    }
}

#[inline(never)]
pub fn end<'a, R>(
    call: &mut Call<'a>,
    result: Result<R>,
    args: &mut [&mut dyn Finished<'a>],
) -> Result<R> {
    call.end(result, &mut |step| args.iter_mut().try_for_each(|arg| arg.take_step(step)))
}
