//! Chooses the place for a copy's bytes, and makes the user's call on it.

use super::Direction::{Download, Upload};
use super::job::{Division, Job};
use super::mover::{Buffer, Mover};
use super::pinned::{self, Context};
use super::pipeline::Pipeline;
use super::source::{HUGE_PAGE, LARGEST_KEPT, Source, in_huge_pages};
use super::{Call, Direction, Ends, JavaEnd, Placed, Takes, workers};
use crate::cuda::driver;
use crate::error::{Failure, Result};
use crate::log::Level;

/// The driver reads a synchronous source up to this size at once, without waiting for the stream.
const LARGEST_INLINE: usize = 64 << 10;
/// A shorter download is over before pinned memory has earned the calls that find it.
const SMALLEST_PINNED_DOWNLOAD: usize = 1 << 10;
/// The driver uses a direct buffer in place, which it takes this many workers to beat.
const WORKERS_FOR_DIRECT: usize = 3;

pub(super) fn run(call: &mut dyn Call) -> Result {
    let Ends { to, from, takes, enter } = call.ends();
    let (to, from) = (to.and_then(|to| to.java()), from.and_then(|from| from.java()));
    let (direction, java) = match (to, from) {
        (None, None) => return as_it_is(call),
        (Some(to), Some(from)) => {
            let is_plain = takes != Takes::OrdinaryMemory
                && Context::current(enter).is_some()
                && to.is_pageable()
                && from.is_pageable();
            // No stream can reach either end, so the wait is all that the plain call adds.
            if is_plain && !from.overlaps(&to) && driver::wait_for(to.queue()).is_ok() {
                return move_between(to, from);
            }
            match (to.is_pageable(), from.is_pageable()) {
                (true, false) => (Download, to),
                (false, true) => (Upload, from),
                _ => return as_it_is(call),
            }
        }
        (Some(to), None) => (Download, to),
        (None, Some(from)) => (Upload, from),
    };
    let is_worth_staging = || {
        // The program may drop a queued source as soon as the call returns.
        let is_left_behind = direction == Upload && java.stream().is_some();
        takes != Takes::OrdinaryMemory
            && (is_left_behind || workers::wanted_for(&java.span, direction) >= WORKERS_FOR_DIRECT)
            && Context::current(enter).is_some()
            && java.is_pageable()
    };
    if !java.span.can_be_packed() || (java.is_direct() && !is_worth_staging()) {
        return as_it_is(call);
    }
    let size = java.span.bytes();
    let is_long_enough = match direction {
        Upload => size > LARGEST_INLINE || java.stream().is_some(),
        Download => size >= SMALLEST_PINNED_DOWNLOAD,
    };
    let context =
        (is_long_enough && takes != Takes::OrdinaryMemory).then(|| Context::current(enter));
    let mut copy = Staged { call, direction, size, takes };
    if let Some(context) = context.flatten()
        && let Some(outcome) = copy.quickly(&context)?
    {
        return outcome;
    }
    copy.ordinarily()
}

/// The call on the memory that its arguments have by themselves.
fn as_it_is(call: &mut dyn Call) -> Result {
    for direction in [Upload, Download] {
        place_ordinarily(call, direction)?;
    }
    call.make()
}

fn place_ordinarily(call: &mut dyn Call, direction: Direction) -> Result {
    if let Some(host) = call.ends().host(direction) {
        let address = host.ordinary_address()?;
        call.repack(direction, Placed { address, packing: None });
    }
    Ok(())
}

impl JavaEnd<'_> {
    fn is_direct(&self) -> bool {
        self.memory.address().is_some()
    }

    fn overlaps(&self, other: &JavaEnd) -> bool {
        let range = |end: &JavaEnd| {
            let start = end.memory.address().unwrap_or(end.memory.offset);
            start..start + end.span.end()
        };
        let (mine, theirs) = (range(self), range(other));
        mine.start < theirs.end
            && theirs.start < mine.end
            && self.memory.bytes.may_share_with(&other.memory.bytes)
    }
}

fn move_between(to: JavaEnd, from: JavaEnd) -> Result {
    let division = Division::of(&from.span, Download);
    Mover::shared(from)?.job_to(Mover::shared(to)?, division).finish(to.jvm)
}

/// A copy with one end in Java memory.
struct Staged<'c> {
    call: &'c mut dyn Call,
    direction: Direction,
    size: usize,
    takes: Takes,
}

/// Takes an error of CUDA's in a step of ours as a reason to go the ordinary way.
fn unless_cuda_fails<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Failure::Status(_)) => Ok(None),
        result => result.map(Some),
    }
}

impl Staged<'_> {
    fn java(&mut self) -> JavaEnd<'_> {
        self.call.ends().java(self.direction).expect("the copy has this end")
    }

    fn trace(&self, way: &str) {
        let Self { direction, size, .. } = self;
        Level::DebugTrace.log(format_args!("{direction:?} of {size} bytes through {way}"));
    }

    fn place(&mut self, address: usize) -> Result {
        let packing = self.java().span.packing();
        let other = if self.direction == Upload { Download } else { Upload };
        place_ordinarily(self.call, other)?;
        self.call.ends().host(self.direction).expect("the copy has this end").redirect(address);
        self.call.repack(self.direction, Placed { address, packing });
        Ok(())
    }

    /// Gives the outcome of the user's call, or nothing if the copy is still to be made.
    fn quickly(&mut self, context: &Context) -> Result<Option<Result>> {
        if unless_cuda_fails(self.wait_as_the_driver_would())?.is_none() {
            return Ok(None);
        }
        if self.piped(context)? {
            return Ok(Some(Ok(())));
        }
        match (self.size <= pinned::LARGEST).then(|| context.lease(self.size)).flatten() {
            Some(lease) => unless_cuda_fails(self.whole(Source::Pinned(lease), Some(context))),
            None => Ok(None),
        }
    }

    /// Gives false if the copy is still to be made.
    fn piped(&mut self, context: &Context) -> Result<bool> {
        let (Takes::Beside(far), direction) = (self.takes, self.direction) else {
            return Ok(false);
        };
        if !Pipeline::plan(self.java(), direction, far, context).map_or(Ok(false), Pipeline::run)? {
            return Ok(false);
        }
        self.trace("a pipeline");
        // The arguments must not look for bytes of their own.
        self.call.ends().host(direction).expect("the copy has this end").redirect(0);
        Ok(true)
    }

    /// Earlier work may yet write to a source, so it is read when the driver would read it.
    fn wait_as_the_driver_would(&mut self) -> Result {
        let (direction, size, java) = (self.direction, self.size, self.java());
        let largest_read_at_once = match java.stream() {
            None => LARGEST_INLINE,
            Some(_) if java.is_direct() => LARGEST_KEPT,
            Some(_) => usize::MAX,
        };
        let waits = direction == Upload && size > largest_read_at_once;
        if waits { driver::wait_for(java.queue()) } else { Ok(()) }
    }

    fn ordinarily(&mut self) -> Result {
        let java = self.java();
        if java.is_direct() && java.span.packing().is_none() {
            return as_it_is(self.call);
        }
        // If this fails, the call will too.
        let _ = self.wait_as_the_driver_would();
        self.whole(Source::Ordinary(in_huge_pages(self.size)?), None)?
    }

    /// The outer result is that of our own steps, and the inner one that of the user's call.
    fn whole(&mut self, mut place: Source, context: Option<&Context>) -> Result<Result> {
        self.trace(if context.is_some() { "pinned memory" } else { "ordinary memory" });
        self.place(place.bytes().as_ptr() as usize)?;
        let (direction, java) = (self.direction, self.java());
        let stream = java.stream();
        let is_new_and_large = context.is_none() && java.span.bytes() > pinned::LARGEST;
        let buffer = Buffer::new(place.bytes());
        let division = || Division::of(&java.span, direction);
        // Threads that meet in a new page would each have the system clear one.
        let piece = if is_new_and_large { HUGE_PAGE } else { division().piece };
        let job = (workers::wanted_for(&java.span, direction) > 0)
            .then(|| buffer.job(java, direction, Division { piece, ..division() }))
            .transpose()?;
        let move_all = |java: JavaEnd, job: Option<Job>| match job {
            Some(job) => job.finish(java.jvm),
            None => buffer.move_alone(java, direction),
        };
        if direction == Upload {
            move_all(java, job)?;
            let outcome = self.call.make();
            if let (Ok(()), Some(stream)) = (&outcome, stream) {
                place.keep_until_read(stream, context);
            }
            return Ok(outcome);
        }
        // The workers wake, or get the pages ready, while the bytes are on the bus.
        let touching = is_new_and_large.then(|| buffer.first_touch(division()));
        match (&touching, &job) {
            (Some(touching), _) => touching.start(java.jvm),
            (None, Some(job)) => workers::invite(job, java.jvm),
            (None, None) => {}
        }
        if let Err(failure) = self.call.make() {
            return Ok(Err(failure));
        }
        stream.map_or(Ok(()), driver::wait_for)?;
        drop(touching);
        move_all(self.java(), job).map(Ok)
    }
}
