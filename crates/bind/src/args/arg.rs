//! The life of an argument: inspected, read, lowered to C, and written back after the call.

use std::fmt::Debug;

use super::{Meaning, Param};
use crate::cuda::Held;
use crate::error::{Failure, Result};
use crate::jvm::{JniType, Obj, Passed, Reference};
use crate::memory::Plain;

/// Proof that the call succeeded. Writing an output takes one, and only this module makes one.
pub struct Succeeded(());

/// Proof that CUDA returned an error. It allows logs and JCuda's documented zeroes, nothing else.
pub struct Failed(Succeeded);

impl Failed {
    pub(crate) fn permit(&self) -> &Succeeded {
        &self.0
    }
}

/// The meaning of one parameter, in a call that lasts for `'a`.
pub trait Arg<'a>: Sized + Debug {
    type Java: JniType;
    /// What the rules of other parameters can see of this one.
    type Known;
    /// What the row must give in brackets, or `()`.
    type Rule;
    type C;
    const MEANING: Meaning = Meaning::PLAIN;

    /// Tests for null. This runs for all arguments before any is read, as in JCuda.
    fn inspect(at: Param<'a>, java: Self::Java) -> Result<Self::Known>;
    /// Refuses whatever could go wrong later, so that nothing fails after CUDA has acted.
    fn read(at: Param<'a>, java: Self::Java, rule: Self::Rule) -> Result<Self>;
    fn lower(&mut self) -> Result<Self::C>;
    /// Finishes a successful call. It can still fail it, and runs before any output is written.
    #[inline]
    fn settle(&mut self) -> Result {
        Ok(())
    }
    #[inline]
    fn commit(&mut self, _: &Succeeded) -> Result {
        Ok(())
    }
    #[inline]
    fn report(&mut self, _: &Failed) -> Result {
        Ok(())
    }

    /// The C form, for a function that `functions!` declares.
    #[allow(unsafe_code)]
    fn held(&mut self) -> Result<Held<'_, Self::C>> {
        // SAFETY: an argument owns what its C form points at, with the size that its rule gave.
        self.lower().map(|value| unsafe { Held::new(value) })
    }
}

/// An argument that is a Java object. Null is refused, unless the row says `Option`.
///
/// The methods are those of `Arg`.
pub trait ObjectArg<'a>: Sized + Debug {
    type Class: Reference;
    type Known: Default;
    type Rule;
    type C: Plain;
    const MEANING: Meaning = Meaning::PLAIN;

    #[inline]
    fn see(_: Param, _: &Obj<Self::Class>) -> Result<Self::Known> {
        Ok(Default::default())
    }
    fn take(at: Param<'a>, object: Obj<'a, Self::Class>, rule: Self::Rule) -> Result<Self>;
    fn to_c(&mut self) -> Result<Self::C>;
    #[inline]
    fn finish(&mut self) -> Result {
        Ok(())
    }
    #[inline]
    fn write(&mut self, _: &Succeeded) -> Result {
        Ok(())
    }
    #[inline]
    fn write_failure(&mut self, _: &Failed) -> Result {
        Ok(())
    }
}

impl<'a, A: ObjectArg<'a>> Arg<'a> for A {
    type Java = Passed<'a, A::Class>;
    type Known = A::Known;
    type Rule = A::Rule;
    type C = A::C;
    const MEANING: Meaning = A::MEANING;

    #[inline]
    fn inspect(at: Param<'a>, java: Self::Java) -> Result<A::Known> {
        A::see(at, &at.require(java.object(at.jvm))?)
    }
    #[inline]
    fn read(at: Param<'a>, java: Self::Java, rule: A::Rule) -> Result<Self> {
        A::take(at, at.require(java.object(at.jvm))?, rule)
    }
    #[inline]
    fn lower(&mut self) -> Result<A::C> {
        self.to_c()
    }
    #[inline]
    fn settle(&mut self) -> Result {
        self.finish()
    }
    #[inline]
    fn commit(&mut self, done: &Succeeded) -> Result {
        self.write(done)
    }
    fn report(&mut self, failed: &Failed) -> Result {
        self.write_failure(failed)
    }
}

/// Null reaches CUDA as zero.
impl<'a, A: ObjectArg<'a>> Arg<'a> for Option<A> {
    type Java = Passed<'a, A::Class>;
    type Known = A::Known;
    type Rule = A::Rule;
    type C = A::C;
    const MEANING: Meaning = A::MEANING.optional();

    #[inline]
    fn inspect(at: Param<'a>, java: Self::Java) -> Result<A::Known> {
        java.object(at.jvm).map_or(Ok(Default::default()), |object| A::see(at, &object))
    }
    #[inline(always)]
    fn read(at: Param<'a>, java: Self::Java, rule: A::Rule) -> Result<Self> {
        let Some(object) = java.object(at.jvm) else { return Ok(None) };
        A::take(at, object, rule).map(Some)
    }
    #[inline]
    fn lower(&mut self) -> Result<A::C> {
        self.as_mut().map_or(Ok(Plain::zeroed()), A::to_c)
    }
    #[inline]
    fn settle(&mut self) -> Result {
        self.as_mut().map_or(Ok(()), A::finish)
    }
    #[inline]
    fn commit(&mut self, done: &Succeeded) -> Result {
        self.as_mut().map_or(Ok(()), |arg| arg.write(done))
    }
    fn report(&mut self, failed: &Failed) -> Result {
        self.as_mut().map_or(Ok(()), |arg| arg.write_failure(failed))
    }
}

/// The C call that `around` hands to its function.
pub type Cuda<A, R = ()> = fn(&mut A) -> Result<R>;

/// Something that every argument of a call does after it.
pub enum Step<'s> {
    Settle,
    Commit(&'s Succeeded),
    Report(&'s Failed),
    /// Adds its value to the trace.
    Describe(&'s mut Vec<String>),
}

impl Step<'_> {
    /// Inlined, so that nothing is left of it for a number. `Describe` is left to `describe`.
    #[inline(always)]
    pub fn apply<'a>(&self, arg: &mut impl Arg<'a>) -> Result {
        match self {
            Self::Settle => arg.settle(),
            Self::Commit(done) => arg.commit(done),
            Self::Report(failed) => arg.report(failed),
            Self::Describe(_) => Ok(()),
        }
    }

    #[cold]
    pub fn describe(values: &mut Vec<String>, args: &[&dyn Debug]) {
        values.extend(args.iter().map(|arg| format!("{arg:?}")));
    }
}

/// Lets the arguments write what the outcome of the call allows.
#[inline(always)]
pub fn conclude<R>(result: Result<R>, each: &mut dyn FnMut(&mut Step) -> Result) -> Result<R> {
    #[cold]
    fn report(failure: Failure, each: &mut dyn FnMut(&mut Step) -> Result) -> Failure {
        match failure {
            Failure::Status(_) => {
                each(&mut Step::Report(&Failed(Succeeded(())))).err().unwrap_or(failure)
            }
            _ => failure,
        }
    }
    match result.and_then(|reply| each(&mut Step::Settle).map(|()| reply)) {
        Ok(reply) => each(&mut Step::Commit(&Succeeded(()))).map(|()| reply),
        Err(failure) => Err(report(failure, each)),
    }
}

/// Writes a native's result into an object of its own, which no failure can leave half filled.
pub(super) fn for_new_object() -> Succeeded {
    Succeeded(())
}
