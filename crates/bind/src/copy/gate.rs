//! The two counters in pinned memory by which a pipeline's threads and its graph keep in step.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::Direction;
use super::pinned::{Context, Lease};
use crate::cuda::transfers::{Allocation, Signal};

/// The offset of the count of chunks that the threads have moved.
const MOVED: usize = 0;
/// The offset of the count of chunks that the bus has carried, in a cache line of its own.
const CARRIED: usize = 128;

pub struct Gate {
    counters: Lease,
    on_device: usize,
    /// How many chunks the first of the two stages may be ahead of the second: a ring's length.
    threads_ahead: usize,
    bus_ahead: usize,
    chunks: usize,
}

impl Gate {
    pub fn new(
        context: &Context,
        direction: Direction,
        slots: usize,
        chunks: usize,
    ) -> Option<Self> {
        let mut counters = context.lease(CARRIED + size_of::<u32>())?;
        counters.bytes().fill(0);
        let on_device = Allocation::at(counters.address())?.on_device;
        let (threads_ahead, bus_ahead) = match direction {
            Direction::Upload => (slots, 0),
            Direction::Download => (0, slots),
        };
        Some(Self { counters, on_device, threads_ahead, bus_ahead, chunks })
    }

    /// For a graph that copies nothing. It reports that its turn has come, which opens the threads'
    /// one chunk, and holds the stream until they have moved that.
    pub fn holding(context: &Context) -> Option<Self> {
        Self::new(context, Direction::Download, 1, 2)
    }

    pub fn chunks(&self) -> usize {
        self.chunks
    }

    fn counter(&self, offset: usize) -> &AtomicU32 {
        // SAFETY: the word is aligned and lies in the lease, which only atomics touch from now on.
        unsafe { AtomicU32::from_ptr((self.counters.address() + offset) as _) }
    }

    pub fn carried(&self) -> usize {
        self.counter(CARRIED).load(Acquire) as usize
    }

    /// The threads may move the chunks below this.
    pub fn open_to_threads(&self) -> usize {
        self.carried() + self.threads_ahead
    }

    /// Whether the graph can do no more until the threads have.
    pub fn waits_for_threads(&self) -> bool {
        let open = self.counter(MOVED).load(Acquire) as usize + self.bus_ahead;
        self.carried() >= open.min(self.chunks)
    }

    /// Whether the graph has run to its end.
    pub fn is_passed(&self) -> bool {
        self.carried() == self.chunks
    }

    pub fn tell_moved(&self, chunks: usize) {
        self.counter(MOVED).fetch_max(chunks as u32, Release);
    }

    /// What the graph does once it has carried so many chunks.
    pub fn signals_after(&self, carried: usize) -> Vec<Signal> {
        let needed = (carried + 1).saturating_sub(self.bus_ahead);
        let report = (carried > 0).then(|| Signal::write(self.on_device + CARRIED, carried as u32));
        let wait = (carried < self.chunks && needed > 0)
            .then(|| Signal::wait(self.on_device + MOVED, needed as u32));
        report.into_iter().chain(wait).collect()
    }
}
