//! The one path of every copy that names Java memory. docs/copies.md gives the reasons.
//!
//! A long copy is a pipeline: one launch of a graph that carries the bytes while threads move them.
//! Otherwise the bytes are packed into one buffer, and the user's own call is made on that. Either
//! way the stream sees one operation. Only the calling thread talks to CUDA. If a step of ours
//! fails, the user's call is made after all, so errors are those of the plain call.

#[cfg_attr(not(target_arch = "x86_64"), path = "cache/elsewhere.rs")]
mod cache;
mod end;
mod far;
mod gate;
mod job;
mod mover;
mod pinned;
mod pipeline;
mod ring;
mod source;
mod staged;
mod standby;
mod workers;

pub use self::end::{Direction, Ends, HostEnd, JavaEnd, Placed, Takes};
pub use self::far::{Far, Location};
pub(crate) use self::source::{LARGEST_KEPT, keep_until_read};
use crate::args::Cuda;
use crate::error::Result;

/// Finds the ends of a copy among a row's arguments.
pub type FindEnds<A> = for<'r> fn(&'r mut A) -> Ends<'r>;
/// Tells the arguments where the host's end now is. A `HostIn` or `HostOut` has its address already.
pub type Repack<A> = fn(&mut A, Direction, Placed);

/// What a row says in `=> copy(...)`.
pub struct Shape<A> {
    ends: FindEnds<A>,
    repack: Repack<A>,
}

/// A copy whose host memory has no gaps.
pub fn linear<A>(ends: FindEnds<A>) -> Shape<A> {
    pitched(ends, |_, _, _| {})
}

/// A copy with a pitch, or with anything else that follows from the place.
pub fn pitched<A>(ends: FindEnds<A>, repack: Repack<A>) -> Shape<A> {
    Shape { ends, repack }
}

#[doc(hidden)]
pub fn run<A>(args: &mut A, Shape { ends, repack }: Shape<A>, plain: Cuda<A>) -> Result {
    staged::run(&mut Row { args, ends, repack, plain })
}

/// A copy call, with its types erased so that the path is compiled once.
trait Call {
    fn ends(&mut self) -> Ends<'_>;
    fn repack(&mut self, direction: Direction, placed: Placed);
    fn make(&mut self) -> Result;
}

struct Row<'r, A> {
    args: &'r mut A,
    ends: FindEnds<A>,
    repack: Repack<A>,
    plain: Cuda<A>,
}

impl<A> Call for Row<'_, A> {
    fn ends(&mut self) -> Ends<'_> {
        (self.ends)(self.args)
    }
    fn repack(&mut self, direction: Direction, placed: Placed) {
        (self.repack)(self.args, direction, placed);
    }
    fn make(&mut self) -> Result {
        (self.plain)(self.args)
    }
}
