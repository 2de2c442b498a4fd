//! The processors' half of a copy: pieces that any thread can claim.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::workers;
use crate::args::Span;
use crate::error::{Exception, Failure, Result};
use crate::jvm::Jvm;
use crate::sync::lock;
use crate::{panics, planted};

/// Progress is counted in chunks of this size, and a relay's bus carries one at a time.
pub const CHUNK: usize = 1 << 20;
/// A thread that has claimed a piece is waited for, so a piece is some microseconds of work.
const PIECE: usize = 32 << 10;
/// What `next` holds once no more pieces may be claimed.
const CLOSED: usize = usize::MAX;

type Move = dyn Fn(Jvm, Range<usize>) -> Result + Send + Sync;

pub struct Pieces {
    size: usize,
    piece: usize,
    move_bytes: Box<Move>,
    /// The first byte that nobody has claimed.
    next: AtomicUsize,
    /// The bytes below this may be claimed.
    open: AtomicUsize,
    /// The finished bytes of each chunk.
    finished: Vec<AtomicUsize>,
    failure: Mutex<Option<Failure>>,
    /// How many more workers could be of use.
    pub vacancies: AtomicUsize,
}

impl Pieces {
    pub fn has_unclaimed(&self) -> bool {
        self.next.load(Acquire) < self.size
    }

    /// Moves one piece, and gives false if none is open. `place` names the thread in a panic.
    pub fn work(&self, jvm: Jvm, place: &'static str) -> bool {
        let end_of = |start: usize| (start + self.piece).min(self.size);
        let claim = |next| (next < self.open.load(Acquire)).then(|| end_of(next));
        let Ok(start) = self.next.fetch_update(AcqRel, Acquire, claim) else { return false };
        let result = panics::contain(place, || {
            planted::panic_at(place);
            (self.move_bytes)(jvm, start..end_of(start))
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
        self.finished[start / CHUNK].fetch_add(end_of(start) - start, Release);
        true
    }
}

/// The calling thread's hold on the pieces. Once it is dropped, no thread touches their memory.
pub struct Job<'memory>(Arc<Pieces>, PhantomData<&'memory ()>);

impl Job<'_> {
    /// No piece is open yet.
    pub fn new(
        span: &Span,
        move_bytes: impl Fn(Jvm, Range<usize>) -> Result + Send + Sync + 'static,
    ) -> Self {
        let size = span.bytes();
        // Short rows are more work for each byte.
        let piece = PIECE / workers::effort(span).div_ceil(size).next_power_of_two().min(64);
        let pieces = Pieces {
            size,
            piece,
            move_bytes: Box::new(move_bytes),
            next: AtomicUsize::new(0),
            open: AtomicUsize::new(0),
            finished: (0..size.div_ceil(CHUNK)).map(|_| AtomicUsize::new(0)).collect(),
            failure: Mutex::new(None),
            vacancies: AtomicUsize::new(workers::wanted_for(span)),
        };
        Self(Arc::new(pieces), PhantomData)
    }

    pub fn chunks(&self) -> usize {
        self.0.finished.len()
    }

    pub fn bytes_of(&self, chunk: usize) -> Range<usize> {
        chunk * CHUNK..((chunk + 1) * CHUNK).min(self.0.size)
    }

    /// Calls for the workers that are missing. The copy is right however many come.
    pub fn invite(&self, jvm: Jvm) {
        if self.0.vacancies.load(Acquire) > 0 && self.0.has_unclaimed() {
            workers::invite(&self.0, jvm);
        }
    }

    /// Hands the first `chunks` chunks to the threads.
    pub fn open(&self, chunks: usize, jvm: Jvm) {
        self.0.open.store((chunks * CHUNK).min(self.0.size), Release);
        self.invite(jvm);
    }

    pub fn work(&self, jvm: Jvm) -> bool {
        self.0.work(jvm, "a copy")
    }

    /// Whether every piece of the chunk is done. A failed piece gives its failure instead.
    pub fn is_finished(&self, chunk: usize) -> Result<bool> {
        if self.0.finished[chunk].load(Acquire) < self.bytes_of(chunk).len() {
            return Ok(false);
        }
        lock(&self.0.failure).take().map_or(Ok(true), Err)
    }

    /// Moves everything.
    pub fn finish(self, jvm: Jvm) -> Result {
        self.open(self.chunks(), jvm);
        while self.work(jvm) {}
        let mut wait = Wait::default();
        for chunk in 0..self.chunks() {
            while !self.is_finished(chunk)? {
                wait.pause();
            }
        }
        workers::held_up_for(wait.length());
        Ok(())
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        let claimed = self.0.next.swap(CLOSED, AcqRel);
        workers::withdraw(&self.0);
        let mut wait = Wait::default();
        while self.0.finished.iter().map(|bytes| bytes.load(Acquire)).sum::<usize>() < claimed {
            wait.pause();
        }
    }
}

/// A wait that is mostly short. It never yields, which would give a whole time slice away.
#[derive(Default)]
pub struct Wait(Option<Instant>);

impl Wait {
    const SPINNING: Duration = Duration::from_micros(300);
    const NAP: Duration = Duration::from_micros(20);

    pub fn pause(&mut self) {
        if self.0.get_or_insert_with(Instant::now).elapsed() < Self::SPINNING {
            std::hint::spin_loop();
        } else {
            std::thread::sleep(Self::NAP);
        }
    }

    pub fn length(&self) -> Duration {
        self.0.map(|start| start.elapsed()).unwrap_or_default()
    }
}
