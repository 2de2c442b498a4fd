//! The stream on which a call queues work.

use std::fmt;

use crate::args::Meaning;
use crate::args::{Arg, Handle, Param};
use crate::cuda::Opaque;
use crate::debug;
use crate::error::Result;
use crate::jvm::Passed;

/// The rule of a `Queue`: the kernel that is launched on it, if any.
pub struct Work(Option<Opaque>);

impl From<()> for Work {
    fn from((): ()) -> Self {
        Self(None)
    }
}

pub fn launching(kernel: impl Handle) -> Work {
    Work(Some(kernel.opaque()))
}

/// The stream on which work is queued. Null is stream 0. Debug mode waits for it.
pub struct Queue<'a, S> {
    pub stream: S,
    work: Work,
    at: Param<'a>,
}

impl<'a, S: Handle> Arg<'a> for Queue<'a, S> {
    type Java = Passed<'a, S::Class>;
    type Known = S;
    type Rule = Work;
    type C = S;
    const MEANING: Meaning = Meaning::of("The stream, or null for the default one.");

    #[inline]
    fn inspect(at: Param, java: Self::Java) -> Result<S> {
        java.object(at.jvm).map_or(Ok(S::default()), |object| S::of(&object))
    }
    #[inline]
    fn read(at: Param<'a>, java: Self::Java, work: Work) -> Result<Self> {
        Ok(Self { stream: Self::inspect(at, java)?, work, at })
    }
    #[inline]
    fn lower(&mut self) -> Result<S> {
        Ok(self.stream)
    }
    #[inline]
    fn settle(&mut self) -> Result {
        debug::wait(self.at.call(), self.stream.opaque(), self.work.0)
    }
}

impl<S: Handle> fmt::Debug for Queue<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stream.fmt(f)
    }
}
