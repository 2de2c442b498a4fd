//! The processor's half of a staged copy: pieces that any thread can claim.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::{Arc, Mutex};

use super::manner::{JavaSide, Manner};
use super::plan::Plan;
use super::pool::Ring;
use crate::args::Memory;
use crate::error::{Exception, Failure, Result};
use crate::jvm::{Bytes, Global, Hint, Jvm, Object};
use crate::log::Level;
use crate::sync::lock;
use crate::{panics, planted};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Caller,
    Worker,
}

/// What `next` holds once no more pieces may be claimed.
const CLOSED: usize = usize::MAX;

pub struct Pieces {
    pub plan: Plan,
    manner: Manner,
    host: Bytes<Global<Object>>,
    offset: usize,
    hint: Option<Hint>,
    /// Chunk `n` uses buffer `n` modulo their number.
    buffers: Vec<usize>,
    next: AtomicUsize,
    /// Pieces below this have a buffer that the bus is not using.
    open: AtomicUsize,
    /// The finished pieces of each chunk.
    finished: Vec<AtomicUsize>,
    failure: Mutex<Option<Failure>>,
}

impl Pieces {
    pub fn buffers(&self) -> usize {
        self.buffers.len()
    }

    pub fn buffer_of(&self, chunk: usize) -> usize {
        self.buffers[chunk % self.buffers.len()]
    }

    /// Hands the buffers of the first `chunks` chunks to the threads.
    pub(super) fn open(&self, chunks: usize) {
        self.open.store(self.plan.pieces_in(chunks), Release);
    }

    /// Whether every piece of the chunk is done. A failed piece gives its failure instead.
    pub fn is_finished(&self, chunk: usize) -> Result<bool> {
        let pieces = self.plan.pieces_in(chunk + 1) - self.plan.pieces_in(chunk);
        if self.finished[chunk].load(Acquire) < pieces {
            return Ok(false);
        }
        lock(&self.failure).take().map_or(Ok(true), Err)
    }

    pub fn has_unclaimed(&self) -> bool {
        self.next.load(Acquire) < self.plan.pieces_in(self.plan.chunks())
    }

    /// Copies one piece, and gives false if none is open.
    pub fn work(&self, jvm: Jvm, role: Role) -> bool {
        let place = if role == Role::Worker { "copy-worker" } else { "a copy" };
        let claim = |next| (next < self.open.load(Acquire)).then(|| next + 1);
        let Ok(piece) = self.next.fetch_update(AcqRel, Acquire, claim) else { return false };
        let bytes = self.plan.piece_bytes(piece);
        let chunk = bytes.start / self.plan.chunk;
        let result = panics::contain(place, || {
            planted::panic_at(place);
            let start = self.buffer_of(chunk) + bytes.start % self.plan.chunk;
            // SAFETY: the claim makes this part of the buffer ours until the piece is counted as
            // finished, and `Job` keeps the ring borrowed until every claimed piece is.
            let buffer = unsafe { std::slice::from_raw_parts_mut(start as *mut u8, bytes.len()) };
            let java =
                JavaSide { bytes: &self.host, offset: self.offset + bytes.start, hint: self.hint };
            self.manner.transfer(self.plan.direction, java, buffer, jvm)
        });
        if let Err(failure) = result {
            // An exception that is pending on a worker would reach nobody.
            jvm.clear_exception::<()>(Err(Failure::JavaPending));
            lock(&self.failure).get_or_insert(match failure {
                Failure::JavaPending => {
                    Exception::IllegalState.with("The JVM failed to copy an array")
                }
                failure => failure,
            });
        }
        self.finished[chunk].fetch_add(1, Release);
        true
    }
}

/// The calling thread's hold on the pieces. Once it is dropped, no thread touches the ring or Java.
pub struct Job<'ring>(Arc<Pieces>, PhantomData<&'ring Ring>);

impl<'ring> Job<'ring> {
    pub fn new(
        memory: &Memory,
        plan: Plan,
        manner: Manner,
        ring: &'ring Ring,
        jvm: Jvm,
    ) -> Result<Self> {
        memory.bytes.prepare_for_workers(jvm)?;
        let plan = plan.staffed_for(manner);
        let hint = plan.reads_ahead().then(|| memory.bytes.hint()).flatten();
        if Level::DebugTrace.is_on() {
            let Plan { direction, size, helpers, .. } = plan;
            let place = hint.map(|hint| format!(", Java memory near {hint:?}")).unwrap_or_default();
            Level::DebugTrace.log(format_args!(
                "Staging: {direction:?} of {size} bytes, {manner:?}, {helpers} workers{place}"
            ));
        }
        let pieces = Pieces {
            plan,
            manner,
            host: memory.bytes.shared()?,
            offset: memory.offset,
            hint,
            buffers: ring.buffers(&plan),
            next: AtomicUsize::new(0),
            open: AtomicUsize::new(0),
            finished: (0..plan.chunks()).map(|_| AtomicUsize::new(0)).collect(),
            failure: Mutex::new(None),
        };
        Ok(Self(Arc::new(pieces), PhantomData))
    }
}

impl Deref for Job<'_> {
    type Target = Arc<Pieces>;
    fn deref(&self) -> &Arc<Pieces> {
        &self.0
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        let claimed = self.next.swap(CLOSED, AcqRel);
        super::workers::withdraw(self);
        while self.finished.iter().map(|count| count.load(Acquire)).sum::<usize>() < claimed {
            std::thread::yield_now();
        }
    }
}
