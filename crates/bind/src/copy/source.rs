//! Keeps the temporary source of a queued copy until CUDA has read it.

use std::mem::ManuallyDrop;
use std::sync::Mutex;

use super::pinned::{Context, Lease};
use crate::cuda::driver::{self, RelaxedCapture};
use crate::cuda::transfers::{PER_THREAD_STREAM, is_of_green_context};
use crate::cuda::{Opaque, advise_huge_pages};
use crate::error::Result;
use crate::memory::Scratch;
use crate::sync::lock;

/// The driver makes a longer copy from ordinary memory wait for its stream, and so may we.
pub const LARGEST_KEPT: usize = 1 << 20;
/// Sources are looked over when this many more have come than twice those left the last time.
const BATCH: usize = 32;

pub const HUGE_PAGE: usize = 2 << 20;

/// Memory that is quick to touch for the first time, and to pin.
pub fn in_huge_pages(size: usize) -> Result<Scratch> {
    let mut memory = Scratch::zeroed(size)?;
    let skipped = memory.address().next_multiple_of(HUGE_PAGE) - memory.address();
    if let Some(pages) = memory.get_mut(skipped..).filter(|pages| pages.len() >= HUGE_PAGE) {
        advise_huge_pages(pages);
    }
    Ok(memory)
}

/// Host memory that stands in for Java's.
pub enum Source {
    Pinned(Lease),
    Ordinary(Scratch),
}

/// Whatever CUDA has still to read.
type Kept = Box<dyn Send>;

impl Source {
    pub fn bytes(&mut self) -> &mut [u8] {
        match self {
            Self::Pinned(lease) => lease.bytes(),
            Self::Ordinary(memory) => memory,
        }
    }

    /// The copy that reads this has just been queued on the stream.
    pub fn keep_until_read(self, stream: Opaque, context: Option<&Context>) {
        let found;
        let context = match &self {
            Self::Ordinary(memory) if memory.len() > LARGEST_KEPT => None,
            _ if context.is_some() => context,
            _ => {
                found = Context::current(|| Ok(()));
                found.as_ref()
            }
        };
        let event = context
            .filter(|context| context.can_mark(stream))
            .and_then(|context| context.event().ok());
        match event.filter(|event| event.record(stream).is_ok()) {
            Some(event) => event.keep(Box::new(self)),
            // If this fails, the context is lost and has stopped all work.
            None => drop(driver::wait_for(stream)),
        }
    }
}

/// For a source that the copy path did not place.
pub fn keep_until_read(source: Scratch, stream: Opaque) {
    Source::Ordinary(source).keep_until_read(stream, None);
}

#[derive(Default)]
struct Lists {
    /// Each with the event that follows its copy.
    sources: Vec<(Opaque, Kept)>,
    idle_events: Vec<Opaque>,
    left_last_time: usize,
}

/// The sources of one context. Its events end with it.
#[derive(Default)]
pub struct Unread(Mutex<Lists>);

/// One of a context's events, on loan.
pub struct Event<'c> {
    pub handle: Opaque,
    unread: &'c Unread,
}

impl Context {
    /// A stream of another context refuses our events, and tools report every failed call.
    fn can_mark(&self, stream: Opaque) -> bool {
        let is_ours = |its| its == self.current || its == self.owner;
        stream.0 <= PER_THREAD_STREAM.0
            || driver::output(|its| driver::cuStreamGetCtx(stream, its)).is_ok_and(is_ours)
            || is_of_green_context(stream)
    }

    /// A green context's own events would end before the memory that they guard.
    pub fn event(&self) -> Result<Event<'_>> {
        let idle = lock(&self.unread.0).idle_events.pop();
        let handle = idle.map_or_else(|| driver::within(self.owner, driver::new_event), Ok)?;
        Ok(Event { handle, unread: &self.unread })
    }
}

impl Event<'_> {
    pub fn record(&self, stream: Opaque) -> Result {
        driver::cuEventRecord(self.handle, stream)
    }

    /// Keeps the source until the event has happened.
    pub fn keep(self, source: Kept) {
        let Self { handle, unread } = *ManuallyDrop::new(self);
        let mut lists = lock(&unread.0);
        lists.sources.push((handle, source));
        let is_due = lists.sources.len() >= 2 * lists.left_last_time + BATCH;
        drop(lists);
        if is_due {
            unread.release();
        }
    }
}

impl Drop for Event<'_> {
    fn drop(&mut self) {
        lock(&self.unread.0).idle_events.push(self.handle);
    }
}

impl Unread {
    /// Releases the sources that have been read, and gives whether there were any.
    pub fn release(&self) -> bool {
        let mut unread = std::mem::take(&mut lock(&self.0).sources);
        if unread.is_empty() {
            return false;
        }
        let _relaxed = RelaxedCapture::begin();
        let is_read = |(event, _): &mut (Opaque, Kept)| driver::cuEventQuery(*event).is_ok();
        let events = Vec::from_iter(unread.extract_if(.., is_read).map(|(event, _)| event));
        let mut lists = lock(&self.0);
        lists.left_last_time = unread.len();
        lists.sources.append(&mut unread);
        lists.idle_events.extend(&events);
        !events.is_empty()
    }
}
