//! The processors' half of a copy: pieces that any thread can claim.

use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::gate::Gate;
use super::{Direction, workers};
use crate::args::Span;
use crate::error::{Exception, Failure, Result};
use crate::jvm::Jvm;
use crate::sync::lock;
use crate::{panics, planted};

/// A thread that has claimed a piece is waited for, so a piece is some microseconds of work.
const PIECE: usize = 32 << 10;
/// What `next` holds once no more pieces may be claimed.
const CLOSED: usize = usize::MAX;

type Move = dyn Fn(Jvm, Range<usize>) -> Result + Send + Sync;

/// How the bytes are shared out.
pub struct Division {
    pub size: usize,
    pub piece: usize,
    /// Progress is counted in chunks, and no piece crosses the end of one.
    pub chunk: usize,
    pub workers: usize,
    /// In a pipeline, it says which chunks may be moved.
    pub gate: Option<Arc<Gate>>,
}

impl Division {
    /// All in one chunk.
    pub fn of(span: &Span, direction: Direction) -> Self {
        let size = span.bytes();
        // Short rows are more work for each byte.
        let piece = PIECE / workers::effort(span).div_ceil(size).next_power_of_two().min(64);
        Self { size, piece, chunk: size, workers: workers::wanted_for(span, direction), gate: None }
    }

    pub fn chunks(&self) -> usize {
        self.size.div_ceil(self.chunk)
    }

    pub fn bytes_of(&self, chunk: usize) -> Range<usize> {
        chunk * self.chunk..((chunk + 1) * self.chunk).min(self.size)
    }
}

pub struct Pieces {
    pub division: Division,
    move_bytes: Box<Move>,
    /// The first byte that nobody has claimed.
    next: AtomicUsize,
    /// With no gate, whether pieces may be claimed.
    is_open: AtomicBool,
    /// The finished bytes of each chunk.
    finished: Vec<AtomicUsize>,
    /// The chunks below this are finished.
    moved: AtomicUsize,
    failure: Mutex<Option<Failure>>,
    /// How many more workers could be of use.
    pub vacancies: AtomicUsize,
}

impl Pieces {
    pub fn has_unclaimed(&self) -> bool {
        self.next.load(Acquire) < self.division.size
    }

    pub fn has_begun(&self) -> bool {
        self.next.load(Acquire) > 0
    }

    pub fn is_finished(&self) -> bool {
        self.moved.load(Acquire) == self.finished.len()
    }

    /// Whether a thread that takes long over a piece must have lost its core.
    pub fn are_brief(&self) -> bool {
        self.division.piece <= PIECE
    }

    /// The bytes below this may be claimed.
    fn open(&self) -> usize {
        let Division { size, chunk, gate, .. } = &self.division;
        let chunks =
            gate.as_ref().map_or(self.is_open.load(Acquire).into(), |gate| gate.open_to_threads());
        (chunks * chunk).min(*size)
    }

    /// Moves one piece, and gives false if none is open. `place` names the thread in a panic.
    ///
    /// A piece that fails counts as finished, so that a graph never waits for it.
    pub fn work(&self, jvm: Jvm, place: &'static str) -> bool {
        let Division { piece, chunk, .. } = self.division;
        let end_of = |start: usize| (start + piece).min(self.division.bytes_of(start / chunk).end);
        let claim = |next| (next < self.open()).then(|| end_of(next));
        let Ok(start) = self.next.fetch_update(AcqRel, Acquire, claim) else { return false };
        let result = panics::contain(place, || {
            planted::panic_at(place);
            (self.move_bytes)(jvm, start..end_of(start))
        });
        if let Err(failure) = result {
            // An exception that is pending on a worker would reach nobody.
            jvm.clear_exception::<()>(Err(Failure::JavaPending));
            self.fail(match failure {
                Failure::JavaPending => {
                    Exception::IllegalState.with("The JVM failed to copy an array")
                }
                failure => failure,
            });
        }
        self.finished[start / chunk].fetch_add(end_of(start) - start, SeqCst);
        self.count_moved();
        true
    }

    /// Of two threads that finish neighbouring chunks at once, one sees what the other has done.
    fn count_moved(&self) {
        let is_finished = |chunk: usize| {
            let finished = self.finished.get(chunk);
            finished.is_some_and(|bytes| bytes.load(SeqCst) == self.division.bytes_of(chunk).len())
        };
        let mut moved = self.moved.load(SeqCst);
        while is_finished(moved) {
            self.division.gate.iter().for_each(|gate| gate.tell_moved(moved + 1));
            moved = self.moved.fetch_max(moved + 1, SeqCst).max(moved + 1);
        }
    }

    pub fn fail(&self, failure: Failure) {
        lock(&self.failure).get_or_insert(failure);
    }

    /// Lets the graph run to its end, whatever the ring holds.
    pub fn release_graph(&self) {
        self.division.gate.iter().for_each(|gate| gate.tell_moved(self.finished.len()));
    }
}

/// The calling thread's hold on the pieces. Once it is dropped, no thread touches their memory.
pub struct Job<'memory>(Arc<Pieces>, PhantomData<&'memory ()>);

impl Deref for Job<'_> {
    type Target = Arc<Pieces>;
    fn deref(&self) -> &Arc<Pieces> {
        &self.0
    }
}

impl Job<'_> {
    pub fn new(
        division: Division,
        move_bytes: impl Fn(Jvm, Range<usize>) -> Result + Send + Sync + 'static,
    ) -> Self {
        let pieces = Pieces {
            move_bytes: Box::new(move_bytes),
            next: AtomicUsize::new(0),
            is_open: AtomicBool::new(false),
            finished: (0..division.chunks()).map(|_| AtomicUsize::new(0)).collect(),
            moved: AtomicUsize::new(0),
            failure: Mutex::new(None),
            vacancies: AtomicUsize::new(division.workers),
            division,
        };
        Self(Arc::new(pieces), PhantomData)
    }

    /// Hands a job that has no gate to the workers.
    pub fn start(&self, jvm: Jvm) {
        self.is_open.store(true, Release);
        workers::invite(self, jvm);
    }

    /// Moves everything, in a job that has no gate.
    pub fn finish(self, jvm: Jvm) -> Result {
        self.start(jvm);
        while self.work(jvm, "a copy") {}
        let mut wait = Wait::default();
        while !self.is_finished() {
            wait.pause();
        }
        if self.are_brief() {
            workers::held_up_for(wait.length());
        }
        self.outcome()
    }

    /// The failure of a piece, if there was one.
    pub fn outcome(&self) -> Result {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        let claimed = self.next.swap(CLOSED, AcqRel);
        workers::withdraw(self);
        let mut wait = Wait::default();
        while self.finished.iter().map(|bytes| bytes.load(Acquire)).sum::<usize>() < claimed {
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

    pub fn begin(&mut self) -> Instant {
        *self.0.get_or_insert_with(Instant::now)
    }

    pub fn pause(&mut self) {
        if self.begin().elapsed() < Self::SPINNING {
            std::hint::spin_loop();
        } else {
            std::thread::sleep(Self::NAP);
        }
    }

    pub fn length(&self) -> Duration {
        self.0.map(|start| start.elapsed()).unwrap_or_default()
    }
}
