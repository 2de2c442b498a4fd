//! The calling thread's part of a staged copy: it feeds the bus, and copies pieces in between.

use super::job::{Job, Role};
use super::plan::Direction;
use super::{LARGEST_INLINE, Transfer, workers};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, output};
use crate::error::{Failure, Result};
use crate::jvm::Jvm;

const NOT_READY: i32 = 600;
const DISABLE_TIMING: u32 = 2;

/// The chunks on the bus. Dropping it waits for them, so that their buffers can be reused.
struct Bus<'job> {
    job: &'job Job<'job>,
    transfer: &'job Transfer,
    /// One for each buffer. They are made for each copy, since they die with their context.
    events: Vec<Opaque>,
    issued: usize,
    landed: usize,
}

impl Bus<'_> {
    fn issue(&mut self) -> Result {
        let chunk = self.issued;
        let bytes = self.job.plan.chunk_bytes(chunk);
        let device = (self.transfer.device + bytes.start) as u64;
        let (buffer, stream) = (self.job.buffer_of(chunk) as *mut u8, self.transfer.queue());
        let (chunks, buffers) = (self.job.plan.chunks(), self.job.buffers());
        self.issued += 1;
        let ends_with_a_wait =
            self.issued == chunks && self.transfer.stream.is_none() && bytes.len() > LARGEST_INLINE;
        match self.job.plan.direction {
            Direction::Download => {
                unsafe { driver::cuMemcpyDtoHAsync(buffer, device, bytes.len(), stream) }?
            }
            // This waits for all the chunks, at less cost than an event.
            Direction::Upload if ends_with_a_wait => {
                return unsafe { driver::cuMemcpyHtoD(device, buffer, bytes.len()) }
                    .map(|()| self.landed = chunks);
            }
            Direction::Upload => {
                unsafe { driver::cuMemcpyHtoDAsync(device, buffer, bytes.len(), stream) }?;
                // News is needed only of a buffer that will be filled again, and of the last chunk.
                if (chunks - buffers..chunks - 1).contains(&chunk) {
                    return Ok(());
                }
            }
        }
        let event = &mut self.events[chunk % buffers];
        if event.0 == 0 {
            *event = output(|event| driver::cuEventCreate(event, DISABLE_TIMING))?;
        }
        driver::cuEventRecord(*event, stream)
    }

    fn event_of(&self, chunk: usize) -> Opaque {
        self.events[chunk % self.job.buffers()]
    }

    /// Gives true if the oldest chunk in flight has arrived.
    fn poll(&mut self) -> Result<bool> {
        if self.landed == self.issued {
            return Ok(false);
        }
        match driver::cuEventQuery(self.event_of(self.landed)) {
            Ok(()) => self.landed += 1,
            Err(Failure::Status(NOT_READY)) => return Ok(false),
            Err(failure) => return Err(failure),
        }
        Ok(true)
    }

    fn drain(&mut self) -> Result {
        driver::cuEventSynchronize(self.event_of(self.issued - 1))
            .map(|()| self.landed = self.issued)
    }
}

impl Drop for Bus<'_> {
    fn drop(&mut self) {
        // If these fail, the context is lost and has stopped all work.
        if self.landed < self.issued {
            let _ = driver::cuStreamSynchronize(self.transfer.queue());
        }
        for &event in self.events.iter().filter(|event| event.0 != 0) {
            let _ = driver::cuEventDestroy(event);
        }
    }
}

/// The threads and the bus are two stages, and the first may be a ring's length ahead.
pub fn run(job: &Job<'_>, transfer: &Transfer, jvm: Jvm) -> Result {
    let mut bus =
        Bus { job, transfer, events: vec![Opaque(0); job.buffers()], issued: 0, landed: 0 };
    let chunks = job.plan.chunks();
    let (threads_ahead, bus_ahead) = match job.plan.direction {
        Direction::Upload => (job.buffers(), 0),
        Direction::Download => (0, job.buffers()),
    };
    let mut copied = 0;
    job.open(threads_ahead);
    workers::offer(job, jvm);
    while copied < chunks || bus.issued < chunks {
        // An upload that fits the ring has no use for news from the bus.
        let needs_buffers = bus.landed + threads_ahead < chunks;
        if copied < chunks && job.is_finished(copied)? {
            copied += 1;
        } else if bus.issued < chunks.min(copied + bus_ahead) {
            bus.issue()?;
        } else if needs_buffers && bus.poll()? {
            job.open(bus.landed + threads_ahead);
        } else if !job.work(jvm, Role::Caller) {
            std::thread::yield_now();
        }
    }
    if bus.landed < chunks { bus.drain() } else { Ok(()) }
}
