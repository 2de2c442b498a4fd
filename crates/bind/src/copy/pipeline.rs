//! A long copy as one graph launch, during which the threads and the bus work side by side.
//!
//! The bytes go in chunks through a ring of pinned memory. For each chunk the graph waits at the
//! gate, copies, and reports. The threads touch only the ring and the gate, so they need no CUDA
//! call to get on, and nothing that CUDA waits for can hold them up.
#![allow(unsafe_code)]

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use once_cell::sync::Lazy;

use super::Direction::Upload;
use super::far::{Block, Far, Region};
use super::gate::Gate;
use super::job::{Division, Job, Wait};
use super::mover::Buffer;
use super::pinned::{self, Context, Lease};
use super::standby::{Standby, Watch};
use super::{Direction, JavaEnd, workers};
use crate::cuda::Opaque;
use crate::cuda::constants::CUDA_ERROR_NOT_READY;
use crate::cuda::driver::{self, RelaxedCapture, output};
use crate::cuda::transfers::{Chain, Executable, Side, Storage};
use crate::error::{Failure, Result};
use crate::jvm::Jvm;

const MIB: usize = 1 << 20;
/// A shorter copy gains less from the overlap than its graph costs.
const SHORTEST: usize = 2 * MIB;
const FEWEST_SLOTS: usize = 4;
/// The launch of a much longer graph waits for room in the driver's queue.
const FEW_CHUNKS: usize = 256;
/// While the bus stands still, the context is asked this often whether it is lost.
const QUERY_INTERVAL: Duration = Duration::from_millis(1);

/// Only where such graphs have run on a real GPU. WSL has Windows' driver beneath it.
static IS_PROVEN: Lazy<bool> = Lazy::new(|| {
    cfg!(all(target_os = "linux", target_arch = "x86_64")) && !Path::new("/dev/dxg").exists()
});

/// A copy that is ready to go.
pub struct Pipeline<'c> {
    java: JavaEnd<'c>,
    direction: Direction,
    region: Region,
    context: &'c Context,
    standby: Standby,
    ring: Lease,
    ring_len: usize,
    gate: Arc<Gate>,
    division: Division,
}

impl<'c> Pipeline<'c> {
    /// Gives nothing if a graph cannot serve.
    pub fn plan(
        java: JavaEnd<'c>,
        direction: Direction,
        far: Far,
        context: &'c Context,
    ) -> Option<Self> {
        let is_ours = |stream| {
            output(|its| driver::cuStreamGetCtx(stream, its))
                .is_ok_and(|its| its == context.current)
        };
        if java.span.bytes() < SHORTEST || !*IS_PROVEN || !java.stream().is_none_or(is_ours) {
            return None;
        }
        let region = far.region(java.span.size(), context)?;
        let standby = Standby::get()?;
        let division = Division::of(&java.span, direction);
        let size = division.size;
        let (chunk, wanted) = preferred_chunk_and_ring(java, direction, division.workers);
        // A copy that no one buffer holds rather takes a very short ring than memory of its size.
        let least = if size > pinned::LARGEST { size / 512 } else { wanted / 2 }.max(SHORTEST);
        let mut ring = context.lease_between(least.min(wanted), wanted)?;
        let room = ring.bytes().len();
        let goes_round = room < size;
        let chunk =
            region.chunk_within(chunk.min(if goes_round { room / FEWEST_SLOTS } else { size }));
        let ring_len = if goes_round { room / chunk * chunk } else { size };
        let gate = Arc::new(Gate::new(context, direction, ring_len.div_ceil(chunk))?);
        let division = Division { chunk, gate: Some(gate.clone()), ..division };
        Some(Self { java, direction, region, context, standby, ring, ring_len, gate, division })
    }

    /// Gives false if CUDA has failed in a step of ours, and the copy is still to be made.
    pub fn run(self) -> Result<bool> {
        let Self { java, direction, region, context, standby, mut ring, ring_len, gate, division } =
            self;
        let _relaxed = RelaxedCapture::begin();
        let Ok(event) = context.event() else { return Ok(false) };
        let buffer = Buffer::new(&mut ring.bytes()[..ring_len]);
        let job = buffer.job(java, direction, division)?;
        // An upload's workers fill the ring while the graph is built.
        if direction == Upload {
            workers::invite(&job, java.jvm);
        }
        let Ok(graph) = build(&job.division, &gate, buffer, &region, direction, context) else {
            return Ok(false);
        };
        let stream = java.queue();
        // While a launch waits for room, other threads' calls may wait too. So it must not wait for
        // earlier work, which might need those calls.
        if job.division.chunks() > FEW_CHUNKS && driver::cuStreamSynchronize(stream).is_err() {
            return Ok(false);
        }
        let Some(watch) = standby.watch(&job, java.jvm) else { return Ok(false) };
        let launched = watch.cover(|| {
            // SAFETY: the ring and the gate are kept until the graph has run. `Flight` sees to that.
            unsafe { graph.launch(stream) }
        });
        if launched.is_err() {
            return Ok(false);
        }
        let flight = Flight {
            job: &job,
            gate: &gate,
            watch,
            stream,
            event: event.handle,
            context,
            is_left: false,
        };
        workers::invite(&job, java.jvm);
        let is_recorded = flight.watch.cover(|| {
            drop(graph);
            event.record(stream).is_ok()
        });
        // CUDA finishes any copy between two places on the host before it returns.
        let may_return_early =
            direction == Upload && java.stream().is_some() && !region.is_on_host();
        let is_done = || job.is_finished() && (is_recorded || flight.has_landed());
        if flight.feed_until(java.jvm, is_done).is_err() {
            return Ok(false);
        }
        job.outcome()?;
        if !(may_return_early && is_recorded) {
            return Ok(driver::cuEventSynchronize(event.handle).is_ok());
        }
        flight.leave();
        drop(job);
        event.keep(Box::new((ring, gate)));
        Ok(true)
    }
}

/// Few threads are quickest with a ring that stays in the cache. More need one that evens them out.
fn preferred_chunk_and_ring(java: JavaEnd, direction: Direction, workers: usize) -> (usize, usize) {
    let size = java.span.bytes();
    let (largest, ring) = match size / MIB {
        _ if workers < 2 => (2 * MIB, 8 * MIB),
        ..=64 => (4 * MIB, 16 * MIB),
        _ => (8 * MIB, 32 * MIB),
    };
    let parts = if size < 16 * MIB { FEWEST_SLOTS } else { 2 * FEWEST_SLOTS };
    let chunk = size.div_ceil(parts).min(largest).max(size / FEW_CHUNKS);
    // A queued upload that the ring holds whole need not wait for its stream.
    let is_queued = direction == Upload && java.stream().is_some();
    let ring = if is_queued { size } else { ring.max(FEWEST_SLOTS * chunk) };
    (chunk, ring.min(size).min(pinned::LARGEST))
}

fn build(
    division: &Division,
    gate: &Gate,
    ring: Buffer,
    region: &Region,
    direction: Direction,
    context: &Context,
) -> Result<Executable> {
    let (mut chain, chunks) = (Chain::new(context.owner)?, division.chunks());
    for chunk in 0..chunks {
        chain.signal(&gate.signals_after(chunk, chunks))?;
        for Block { start, side: far, size } in region.blocks(division.bytes_of(chunk)) {
            let storage = Storage::Host(ring.address_of(start));
            let near = Side { storage, origin: [0; 3], pitch: size[0], rows_per_slice: size[1] };
            let (to, from) = if direction == Upload { (far, near) } else { (near, far) };
            chain.copy(to, from, size)?;
        }
    }
    chain.signal(&gate.signals_after(chunks, chunks))?;
    chain.instantiate()
}

/// A graph that has been launched. Dropping this lets it run to its end, and waits for that.
struct Flight<'f> {
    job: &'f Job<'f>,
    gate: &'f Gate,
    watch: Watch<'f>,
    stream: Opaque,
    event: Opaque,
    context: &'f Context,
    is_left: bool,
}

impl Flight<'_> {
    fn has_landed(&self) -> bool {
        self.gate.carried() == self.job.division.chunks()
    }

    /// It fails if the context is lost.
    fn feed_until(&self, jvm: Jvm, is_done: impl Fn() -> bool) -> Result {
        let (mut wait, mut stall, mut carried) = (Wait::default(), Wait::default(), 0);
        let mut next_query = QUERY_INTERVAL;
        while !is_done() {
            let has_worked = self.job.work(jvm, "a copy");
            if has_worked {
                workers::invite(self.job, jvm);
            }
            let has_carried = std::mem::replace(&mut carried, self.gate.carried()) != carried;
            if has_carried {
                self.context.note_progress();
            }
            if has_worked || has_carried {
                workers::held_up_for(std::mem::take(&mut stall).length());
                (wait, next_query) = (Wait::default(), QUERY_INTERVAL);
                continue;
            }
            // With the bus idle too, it is a worker that is waited for.
            if carried >= self.gate.open_to_bus().min(self.job.division.chunks()) {
                stall.begin();
            }
            wait.pause();
            if wait.length() >= next_query {
                next_query += QUERY_INTERVAL;
                self.check_context()?;
            }
        }
        workers::held_up_for(stall.length());
        Ok(())
    }

    fn check_context(&self) -> Result {
        match self.watch.cover(|| driver::cuEventQuery(self.event)) {
            Err(Failure::Status(CUDA_ERROR_NOT_READY)) => Ok(()),
            result => result,
        }
    }

    /// For a graph that has all its bytes, and whose memory somebody else will keep.
    fn leave(mut self) {
        self.is_left = true;
    }
}

impl Drop for Flight<'_> {
    fn drop(&mut self) {
        if !self.is_left && !self.has_landed() {
            self.job.release_graph();
            // If this fails the context is lost, and no later copy can succeed with its memory.
            let _ = driver::wait_for(self.stream);
        }
    }
}
