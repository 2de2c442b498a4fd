//! The life of an argument: inspected, read, lowered to C, and written back after the call.

use std::fmt::Debug;

use super::{Param, Site};
use crate::cuda::Held;
use crate::error::{Failure, Result};
use crate::jvm::{JniType, Jvm, Obj, Passed, Reference};
use crate::memory::Plain;

/// Proof that the call succeeded. Writing an output takes one, and only this module makes one.
pub struct Succeeded(());

/// Proof that CUDA returned an error. It allows logs and JCuda's documented zeroes, nothing else.
pub struct Failed(Succeeded);

impl Failed {
    pub(super) fn permit(&self) -> &Succeeded {
        &self.0
    }
}

/// The meaning of one parameter.
pub trait Arg: Sized + Debug {
    type Java: JniType;
    /// What the rules of other parameters can see of this one.
    type Known;
    /// What the row must give in brackets, or `()`.
    type Rule;
    type C;

    /// Tests for null. This runs for all arguments before any is read, as in JCuda.
    fn inspect(at: Param, java: Self::Java) -> Result<Self::Known>;
    /// Refuses whatever could go wrong later, so that nothing fails after CUDA has acted.
    fn read(at: Param, java: Self::Java, rule: Self::Rule) -> Result<Self>;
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
    fn held(&mut self) -> Result<Held<'_, Self::C>> {
        self.lower().map(Held::new)
    }
}

/// An argument that is a Java object. Null is refused, unless the row says `Option`.
///
/// The methods are those of `Arg`.
pub trait ObjectArg: Sized + Debug {
    type Class: Reference;
    type Known: Default;
    type Rule;
    type C: Plain;

    #[inline]
    fn see(_: Param, _: &Obj<Self::Class>) -> Result<Self::Known> {
        Ok(Default::default())
    }
    fn take(at: Param, object: Obj<Self::Class>, rule: Self::Rule) -> Result<Self>;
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

impl<A: ObjectArg> Arg for A {
    type Java = Passed<A::Class>;
    type Known = A::Known;
    type Rule = A::Rule;
    type C = A::C;

    #[inline]
    fn inspect(at: Param, java: Self::Java) -> Result<A::Known> {
        A::see(at, &at.require(java.object(at.jvm))?)
    }
    #[inline]
    fn read(at: Param, java: Self::Java, rule: A::Rule) -> Result<Self> {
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
impl<A: ObjectArg> Arg for Option<A> {
    type Java = Passed<A::Class>;
    type Known = A::Known;
    type Rule = A::Rule;
    type C = A::C;

    #[inline]
    fn inspect(at: Param, java: Self::Java) -> Result<A::Known> {
        java.object(at.jvm).map_or(Ok(Default::default()), |object| A::see(at, &object))
    }
    #[inline(always)]
    fn read(at: Param, java: Self::Java, rule: A::Rule) -> Result<Self> {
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

/// All arguments of one call, as a tuple.
pub trait Args: Sized {
    type Java;
    type Known;
    type Rules;

    fn read(
        jvm: Jvm,
        sites: &'static [Site],
        java: Self::Java,
        rules: impl FnOnce(Self::Known) -> Self::Rules,
    ) -> Result<Self>;
    fn settle(&mut self) -> Result;
    fn commit(&mut self, done: &Succeeded) -> Result;
    fn report(&mut self, failed: &Failed) -> Result;
    fn values(&self) -> Vec<&dyn Debug>;
}

macro_rules! tuples {
    ([$($ty:ident $index:tt)*] $($rest:tt)*) => {
        #[allow(unused_variables, clippy::let_unit_value)]
        impl<$($ty: Arg),*> Args for ($($ty,)*) {
            type Java = ($($ty::Java,)*);
            type Known = ($($ty::Known,)*);
            type Rules = ($($ty::Rule,)*);

            #[inline]
            fn read(
                jvm: Jvm,
                sites: &'static [Site],
                java: Self::Java,
                rules: impl FnOnce(Self::Known) -> Self::Rules,
            ) -> Result<Self> {
                let at = |index: usize| Param::new(jvm, &sites[index]);
                let rules = rules(($($ty::inspect(at($index), java.$index)?,)*));
                Ok(($($ty::read(at($index), java.$index, rules.$index)?,)*))
            }
            #[inline]
            fn settle(&mut self) -> Result {
                $(self.$index.settle()?;)*
                Ok(())
            }
            #[inline]
            fn commit(&mut self, done: &Succeeded) -> Result {
                $(self.$index.commit(done)?;)*
                Ok(())
            }
            fn report(&mut self, failed: &Failed) -> Result {
                $(self.$index.report(failed)?;)*
                Ok(())
            }
            fn values(&self) -> Vec<&dyn Debug> {
                vec![$(&self.$index),*]
            }
        }
        tuples!(@next [$($ty $index)*] $($rest)*);
    };
    (@next [$($done:tt)*]) => {};
    (@next [$($done:tt)*] $ty:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)* $ty $index] $($rest)*);
    };
}
tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10);

/// Runs the call, and then lets the arguments write what its outcome allows.
#[inline]
pub fn call_and_commit<A: Args, R>(
    args: &mut A,
    call: impl FnOnce(&mut A) -> Result<R>,
) -> Result<R> {
    let result = call(args).and_then(|reply| args.settle().map(|()| reply));
    match result {
        Ok(_) => args.commit(&Succeeded(()))?,
        Err(Failure::Cuda(_)) => args.report(&Failed(Succeeded(())))?,
        Err(_) => {}
    }
    result
}

/// Writes a native's result into an object of its own, which no failure can leave half filled.
pub(super) fn for_new_object() -> Succeeded {
    Succeeded(())
}
