//! Chooses the place for a copy's bytes, and makes the user's call on it.

use super::Direction::{Download, Upload};
use super::job::Job;
use super::mover::{Buffer, Mover};
use super::pinned::{self, Context};
use super::relay::Relay;
use super::source::{Source, in_huge_pages};
use super::{Call, Direction, Ends, JavaEnd, Placed, Takes, workers};
use crate::cuda::driver::{self, PointerAttributes};
use crate::error::{Failure, Result};
use crate::log::Level;

/// The driver reads a synchronous source up to this size at once, without waiting for the stream.
const LARGEST_INLINE: usize = 64 << 10;
/// A shorter download is over before pinned memory has earned the calls that find it.
const SMALLEST_PINNED_DOWNLOAD: usize = 1 << 10;
/// The driver uses a direct buffer in place, which it takes this many workers to beat.
const WORKERS_FOR_DIRECT: usize = 6;

pub(super) fn run(call: &mut dyn Call) -> Result {
    let Ends { to, from, takes, enter } = call.ends();
    let (to, from) = (to.and_then(|to| to.java()), from.and_then(|from| from.java()));
    let (direction, java) = match (to, from) {
        (None, None) => return as_it_is(call),
        (Some(to), Some(from)) => {
            let is_plain = takes != Takes::OrdinaryMemory && is_pageable(to) && is_pageable(from);
            if is_plain && !from.overlaps(&to) && Context::current(enter).is_some() {
                // No stream can reach either end, so the wait is all that the plain call adds.
                if driver::wait_for(to.queue()).is_ok() {
                    return move_between(to, from);
                }
            }
            match (is_pageable(to), is_pageable(from)) {
                (true, false) => (Download, to),
                (false, true) => (Upload, from),
                _ => return as_it_is(call),
            }
        }
        (Some(to), None) => (Download, to),
        (None, Some(from)) => (Upload, from),
    };
    if !java.span.can_be_packed() || (java.is_direct() && !is_worth_staging(java, takes)) {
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
        call.repack(direction, Placed { address, packing: None, is_on_device: false });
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

/// Whether CUDA knows nothing of the memory, and will not keep its address.
fn is_pageable(java: JavaEnd) -> bool {
    let is_unknown = |at| PointerAttributes::of(at).is_ok_and(|at| at.is_unknown_to_cuda());
    java.span.can_be_packed()
        && java.memory.address().is_none_or(|start| {
            is_unknown(start)
                && is_unknown(start + java.span.end() - 1)
                && java.stream().is_none_or(|on| matches!(driver::is_capturing(on), Ok(false)))
        })
}

fn is_worth_staging(direct: JavaEnd, takes: Takes) -> bool {
    takes != Takes::OrdinaryMemory
        && workers::wanted_for(&direct.span) >= WORKERS_FOR_DIRECT
        && is_pageable(direct)
}

fn move_between(to: JavaEnd, from: JavaEnd) -> Result {
    let (target, source) = (Mover::shared(to)?, Mover::shared(from)?);
    let job = Job::new(&from.span, move |jvm, bytes| source.move_to(&target, jvm, bytes));
    job.finish(to.jvm)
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

    fn place(&mut self, address: usize, is_on_device: bool) -> Result {
        let packing = self.java().span.packing();
        let other = if self.direction == Upload { Download } else { Upload };
        place_ordinarily(self.call, other)?;
        self.call.ends().host(self.direction).expect("the copy has this end").redirect(address);
        self.call.repack(self.direction, Placed { address, packing, is_on_device });
        Ok(())
    }

    /// Gives the outcome of the user's call, or nothing if the copy is still to be made.
    fn quickly(&mut self, context: &Context) -> Result<Option<Result>> {
        if unless_cuda_fails(self.wait_as_the_driver_would())?.is_none() {
            return Ok(None);
        }
        if self.size > pinned::LARGEST {
            return Ok(unless_cuda_fails(self.relayed(context))?.flatten().map(Ok));
        }
        match context.lease(self.size) {
            Some(lease) => unless_cuda_fails(self.whole(Source::Pinned(lease), Some(context))),
            None => Ok(None),
        }
    }

    /// Earlier work may yet write to a synchronous source, so it is read after that work.
    fn wait_as_the_driver_would(&mut self) -> Result {
        let waits = self.direction == Upload && self.size > LARGEST_INLINE;
        let java = self.java();
        if waits && java.stream().is_none() { driver::wait_for(java.queue()) } else { Ok(()) }
    }

    fn ordinarily(&mut self) -> Result {
        let java = self.java();
        if java.is_direct() && java.span.packing().is_none() {
            let address = java.memory.address().unwrap_or_default();
            self.place(address, false)?;
            return self.call.make();
        }
        // If this fails, the call will too.
        let _ = self.wait_as_the_driver_would();
        self.whole(Source::Ordinary(in_huge_pages(self.size)?), None)?
    }

    /// The outer result is that of our own steps, and the inner one that of the user's call.
    fn whole(&mut self, mut place: Source, context: Option<&Context>) -> Result<Result> {
        self.trace(if context.is_some() { "pinned memory" } else { "ordinary memory" });
        self.place(place.bytes().as_ptr() as usize, false)?;
        let (direction, java) = (self.direction, self.java());
        let stream = java.stream();
        let buffer = Buffer::new(place.bytes());
        let job = (workers::wanted_for(&java.span) > 0).then(|| buffer.job(java, direction));
        let job = job.transpose()?;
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
        // The workers wake while the bytes are on the bus.
        job.iter().for_each(|job| job.invite(java.jvm));
        if let Err(failure) = self.call.make() {
            return Ok(Err(failure));
        }
        stream.map_or(Ok(()), driver::wait_for)?;
        move_all(self.java(), job).map(Ok)
    }

    /// Gives nothing if there can be no relay.
    fn relayed(&mut self, context: &Context) -> Result<Option<()>> {
        if !matches!(self.takes, Takes::PinnedBeside { .. } | Takes::AnyMemory) {
            return Ok(None);
        }
        let Some(mut relay) = Relay::new(context, self.size)? else { return Ok(None) };
        self.trace("a relay");
        let (direction, queue) = (self.direction, self.java().queue());
        if direction == Upload {
            relay.carry(self.java(), Upload)?;
        }
        if let Takes::PinnedBeside { address, pitch } = self.takes {
            relay.copy_on(queue, direction, address, pitch, &self.java().span)?;
        } else {
            self.place(relay.address(), true)?;
            self.call.make()?;
        }
        driver::wait_for(queue)?;
        if direction == Download {
            relay.carry(self.java(), Download)?;
        }
        // The arguments must not look for bytes of their own.
        self.call.ends().host(direction).expect("the copy has this end").redirect(0);
        Ok(Some(()))
    }
}
