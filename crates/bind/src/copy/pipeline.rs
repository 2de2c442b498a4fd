//! A long copy as one graph launch, during which the threads and the bus work side by side.
//!
//! The bytes go in chunks through a ring of pinned memory. For each chunk the graph waits at the
//! gate, copies, and reports. The threads touch only the ring and the gate, so they need no CUDA
//! call to get on, and nothing that CUDA waits for can hold them up.
//!
//! If the other end is pinned memory, the threads move the bytes there by themselves, and the graph
//! only holds the stream meanwhile.
#![allow(unsafe_code)]

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use once_cell::sync::Lazy;

use super::Direction::Upload;
use super::far::{Block, Far, Region};
use super::gate::Gate;
use super::job::{Division, Job, Wait};
use super::mover::{Buffer, Mover};
use super::pinned::Context;
use super::ring::{FEW_CHUNKS, Ring};
use super::standby::{Standby, Watch};
use super::{Direction, JavaEnd, workers};
use crate::cuda::Opaque;
use crate::cuda::constants::CUDA_ERROR_NOT_READY;
use crate::cuda::driver::{self, RelaxedCapture, output};
use crate::cuda::transfers::{Chain, Executable, Side, Storage};
use crate::error::{Failure, Result};
use crate::jvm::Jvm;

/// A shorter copy gains less from the overlap than its graph costs.
const SHORTEST: usize = 2 << 20;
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
    /// Absent if the other end is on the host.
    ring: Option<Ring>,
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
        let (ring, gate, chunk) = if region.on_host().is_some() {
            (None, Gate::holding(context)?, division.size)
        } else {
            let ring = Ring::lease(java, direction, division.workers, &region, context)?;
            let (chunk, chunks) = (ring.chunk, division.size.div_ceil(ring.chunk));
            let gate = Gate::new(context, direction, ring.slots(), chunks)?;
            (Some(ring), gate, chunk)
        };
        let gate = Arc::new(gate);
        let division = Division { chunk, gate: Some(gate.clone()), ..division };
        Some(Self { java, direction, region, context, standby, ring, gate, division })
    }

    /// Gives false if CUDA has failed in a step of ours, and the copy is still to be made.
    pub fn run(self) -> Result<bool> {
        let Self { java, direction, region, context, standby, mut ring, gate, division } = self;
        let _relaxed = RelaxedCapture::begin();
        let Ok(event) = context.event() else { return Ok(false) };
        let buffer = ring.as_mut().map(Ring::buffer);
        let job = match buffer {
            Some(buffer) => buffer.job(java, direction, division)?,
            None => job_on_host(java, direction, &region, division)?,
        };
        let fills_ring = direction == Upload && buffer.is_some();
        if fills_ring {
            // They need not wait for the graph.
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
        let may_return_early = fills_ring && java.stream().is_some();
        let is_done = || job.is_finished() && (is_recorded || gate.is_passed());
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

fn job_on_host<'m>(
    java: JavaEnd,
    direction: Direction,
    region: &Region,
    division: Division,
) -> Result<Job<'m>> {
    let (address, span) = region.on_host().expect("a pipeline with no ring is on the host");
    // SAFETY: the region lies in pinned memory that the call names, and the job ends with the call.
    let (near, far) = (Mover::shared(java)?, unsafe { Mover::at(address, span) }?);
    let (to, from) = if direction == Upload { (far, near) } else { (near, far) };
    Ok(from.job_to(to, division))
}

fn build(
    division: &Division,
    gate: &Gate,
    ring: Option<Buffer>,
    region: &Region,
    direction: Direction,
    context: &Context,
) -> Result<Executable> {
    let mut chain = Chain::new(context.owner)?;
    for chunk in 0..gate.chunks() {
        chain.signal(&gate.signals_after(chunk))?;
        let Some(ring) = ring else { continue };
        for Block { start, side: far, size } in region.blocks(division.bytes_of(chunk)) {
            let storage = Storage::Host(ring.address_of(start));
            let near = Side { storage, origin: [0; 3], pitch: size[0], rows_per_slice: size[1] };
            let (to, from) = if direction == Upload { (far, near) } else { (near, far) };
            chain.copy(to, from, size)?;
        }
    }
    chain.signal(&gate.signals_after(gate.chunks()))?;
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
            if self.gate.waits_for_threads() {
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
        if !self.is_left && !self.gate.is_passed() {
            self.job.release_graph();
            // If this fails the context is lost, and no later copy can succeed with its memory.
            let _ = driver::wait_for(self.stream);
        }
    }
}
