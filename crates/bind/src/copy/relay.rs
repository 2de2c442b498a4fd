//! Temporary device memory for a copy that is too long for pinned memory.
//!
//! Chunks move on a stream of our own, where nobody sees them. The user's stream gets one copy
//! between the relay and the user's memory.
#![allow(unsafe_code)]

use once_cell::sync::Lazy;

use super::job::{CHUNK, Job, Wait};
use super::mover::Buffer;
use super::pinned::Context;
use super::source::{Source, in_huge_pages};
use super::{Direction, JavaEnd, workers};
use crate::args::Span;
use crate::cuda::Opaque;
use crate::cuda::constants::CUDA_ERROR_NOT_READY;
use crate::cuda::driver::{self, RelaxedCapture, output};
use crate::cuda::transfers::{self, Rows};
use crate::error::{Failure, Result};
use crate::settings::Setting;

/// The ring of host memory that the chunks go through. Each direction is fastest at its own size.
const UPLOAD_RING: usize = 16 * CHUNK;
const DOWNLOAD_RING: usize = 32 * CHUNK;
/// For when pinned memory is short.
const SMALL_RING: usize = 2 * CHUNK;
/// The chunks of one transfer.
const BATCH: usize = 2;
/// A relay may take this part of the device's free memory.
const SHARE_OF_FREE: usize = 4;

pub struct Relay<'c> {
    context: &'c Context,
    stream: Opaque,
    /// Unlike the plain calls, a pool gives and takes memory without waiting for the device.
    pool: Opaque,
    memory: u64,
}

impl<'c> Relay<'c> {
    /// Gives nothing if relays are turned off, or the device has too little room.
    pub fn new(context: &'c Context, size: usize) -> Result<Option<Self>> {
        static IS_ALLOWED: Lazy<bool> =
            Lazy::new(|| Setting::CopyRelay.value().is_none() || Setting::CopyRelay.is_on());
        let _relaxed = RelaxedCapture::begin();
        if !*IS_ALLOWED
            || output(|free| transfers::cuMemGetInfo(free, &mut 0))? / SHARE_OF_FREE < size
        {
            return Ok(None);
        }
        let mut relay =
            Self { context, stream: transfers::new_stream()?, pool: Opaque(0), memory: 0 };
        relay.pool = transfers::new_pool(context.device)?;
        relay.memory =
            output(|at| transfers::cuMemAllocFromPoolAsync(at, size, relay.pool, relay.stream))?;
        driver::cuStreamSynchronize(relay.stream)?;
        Ok(Some(relay))
    }

    pub fn address(&self) -> usize {
        self.memory as usize
    }

    /// Queues the one copy between the relay and the user's rows, whose pitch is 0 if they are one.
    pub fn copy_on(
        &self,
        stream: Opaque,
        direction: Direction,
        address: usize,
        pitch: usize,
        span: &Span,
    ) -> Result {
        let width = if pitch == 0 { span.bytes() } else { span.width() };
        let ours = Rows { address: self.address(), pitch: width };
        let theirs = Rows { address, pitch: if pitch == 0 { width } else { pitch } };
        let (to, from) =
            if direction == Direction::Upload { (theirs, ours) } else { (ours, theirs) };
        transfers::copy_on_device(to, from, width, span.bytes() / width, stream)
    }

    /// Moves all the bytes between Java memory and the relay.
    pub fn carry(&mut self, java: JavaEnd, direction: Direction) -> Result {
        let _relaxed = RelaxedCapture::begin();
        let wanted = if direction == Direction::Upload { UPLOAD_RING } else { DOWNLOAD_RING };
        let mut ring =
            match [wanted, SMALL_RING].into_iter().find_map(|size| self.context.lease_now(size)) {
                Some(lease) => Source::Pinned(lease),
                None => Source::Ordinary(in_huge_pages(SMALL_RING)?),
            };
        let (slots, ring) = (ring.bytes().len() / CHUNK, Buffer::new(ring.bytes()));
        let job = ring.job(java, direction)?;
        let bus = Bus {
            relay: self,
            ring,
            direction,
            events: vec![Opaque(0); slots],
            issued: 0,
            landed: 0,
            batch: BATCH.min(slots / 2),
        };
        bus.run(&job, java)
    }
}

impl Drop for Relay<'_> {
    /// If these fail, the context is lost and has stopped all work.
    fn drop(&mut self) {
        let _relaxed = RelaxedCapture::begin();
        if self.memory != 0 {
            let _ = transfers::cuMemFreeAsync(self.memory, self.stream);
            let _ = driver::cuStreamSynchronize(self.stream);
        }
        if self.pool.0 != 0 {
            let _ = transfers::cuMemPoolDestroy(self.pool);
        }
        let _ = transfers::cuStreamDestroy(self.stream);
    }
}

/// The chunks on their way. Dropping it waits for them, so that the ring can be reused.
struct Bus<'r> {
    relay: &'r Relay<'r>,
    ring: Buffer<'r>,
    direction: Direction,
    /// One for each slot of the ring.
    events: Vec<Opaque>,
    issued: usize,
    landed: usize,
    batch: usize,
}

impl Bus<'_> {
    /// The threads and the bus are two stages, and the first may be a ring's length ahead.
    fn run(mut self, job: &Job, java: JavaEnd) -> Result {
        let (chunks, slots) = (job.chunks(), self.events.len());
        let (threads_ahead, bus_ahead) = match self.direction {
            Direction::Upload => (slots, 0),
            Direction::Download => (0, slots),
        };
        let (mut moved, mut opened, mut wait) = (0, usize::MAX, Wait::default());
        while moved < chunks || self.landed < chunks {
            let before = (moved, self.issued, self.landed);
            while moved < chunks && job.is_finished(moved)? {
                moved += 1;
            }
            while self.issued < chunks
                && (self.issued + self.batch).min(chunks) <= moved + bus_ahead
            {
                self.issue(job)?;
            }
            while self.landed < self.issued && self.poll()? {}
            if std::mem::replace(&mut opened, self.landed) != self.landed {
                job.open(self.landed + threads_ahead, java.jvm);
            }
            if job.work(java.jvm) || before != (moved, self.issued, self.landed) {
                // With the bus idle, only a worker can have been waited for.
                if before.1 == before.2 {
                    workers::held_up_for(wait.length());
                }
                wait = Wait::default();
            } else {
                wait.pause();
            }
        }
        Ok(())
    }

    fn issue(&mut self, job: &Job) -> Result {
        let end = (self.issued + self.batch).min(job.chunks());
        let (bytes, slot) = (
            job.bytes_of(self.issued).start..job.bytes_of(end - 1).end,
            self.issued % self.events.len(),
        );
        let (device, stream) = (self.relay.memory + bytes.start as u64, self.relay.stream);
        let host = self.ring.address_of(bytes.start) as *mut u8;
        self.issued = end;
        // SAFETY: the slot holds a chunk, no thread has it now, and `drop` waits for the stream.
        unsafe {
            match self.direction {
                Direction::Upload => {
                    transfers::cuMemcpyHtoDAsync(device, host, bytes.len(), stream)
                }
                Direction::Download => {
                    transfers::cuMemcpyDtoHAsync(host, device, bytes.len(), stream)
                }
            }?;
        }
        if self.events[slot].0 == 0 {
            self.events[slot] = driver::new_event()?;
        }
        driver::cuEventRecord(self.events[slot], stream)
    }

    /// Gives true if the oldest chunk on its way has arrived.
    fn poll(&mut self) -> Result<bool> {
        match driver::cuEventQuery(self.events[self.landed % self.events.len()]) {
            Err(Failure::Status(CUDA_ERROR_NOT_READY)) => Ok(false),
            result => result
                .map(|()| self.landed = (self.landed + self.batch).min(self.issued))
                .map(|()| true),
        }
    }
}

impl Drop for Bus<'_> {
    fn drop(&mut self) {
        if self.landed < self.issued {
            let _ = driver::cuStreamSynchronize(self.relay.stream);
        }
        for &event in self.events.iter().filter(|event| event.0 != 0) {
            let _ = driver::cuEventDestroy(event);
        }
    }
}
