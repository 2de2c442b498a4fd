//! Keeps the temporary source of a queued copy until CUDA has read it.

use std::sync::Mutex;

use super::pinned::{Context, Lease};
use crate::cuda::driver::{self, RelaxedCapture};
use crate::cuda::{Opaque, advise_huge_pages};
use crate::error::Result;
use crate::memory::Scratch;
use crate::sync::lock;

/// The driver makes a longer copy from ordinary memory wait for its stream, and so may we.
const LARGEST_KEPT: usize = 1 << 20;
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
        match context.and_then(|context| Some((context, context.unread.mark(stream).ok()?))) {
            Some((context, event)) => context.unread.keep(event, self),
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
    sources: Vec<(Opaque, Source)>,
    idle_events: Vec<Opaque>,
    left_last_time: usize,
}

/// The sources of one context. Its events end with it, and are used only while it is current.
#[derive(Default)]
pub struct Unread(Mutex<Lists>);

impl Unread {
    fn mark(&self, stream: Opaque) -> Result<Opaque> {
        let idle = lock(&self.0).idle_events.pop();
        let event = idle.map_or_else(driver::new_event, Ok)?;
        let recorded = driver::cuEventRecord(event, stream);
        recorded.map(|()| event).inspect_err(|_| lock(&self.0).idle_events.push(event))
    }

    fn keep(&self, event: Opaque, source: Source) {
        let mut lists = lock(&self.0);
        lists.sources.push((event, source));
        let is_due = lists.sources.len() >= 2 * lists.left_last_time + BATCH;
        drop(lists);
        if is_due {
            self.release();
        }
    }

    /// Releases the sources that have been read, and gives whether there were any.
    pub fn release(&self) -> bool {
        let mut unread = std::mem::take(&mut lock(&self.0).sources);
        if unread.is_empty() {
            return false;
        }
        let _relaxed = RelaxedCapture::begin();
        let is_read = |(event, _): &mut (Opaque, Source)| driver::cuEventQuery(*event).is_ok();
        let events = Vec::from_iter(unread.extract_if(.., is_read).map(|(event, _)| event));
        let mut lists = lock(&self.0);
        lists.left_last_time = unread.len();
        lists.sources.append(&mut unread);
        lists.idle_events.extend(&events);
        !events.is_empty()
    }
}
