//! Sees to it that a launched pipeline ends, whatever becomes of its caller.
//!
//! Any CUDA call may wait for the pipeline's graph: the launch does when the queue is full or under
//! `CUDA_LAUNCH_BLOCKING`, and every call does while another thread frees memory. A thread that
//! never calls CUDA then moves the bytes in the caller's stead.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use once_cell::sync::OnceCell;

use super::job::Pieces;
use super::workers;
use crate::error::Exception;
use crate::jvm::Jvm;
use crate::jvm::thread::{Sleeper, attach_worker};
use crate::sync::lock;

/// How often the thread looks, and how long a CUDA call takes before it steps in.
const TICK: Duration = Duration::from_millis(1);
/// It goes on looking for so long after the last pipeline, so that few callers have to wake it.
const VIGIL: Duration = Duration::from_millis(20);

struct Entry {
    pieces: Arc<Pieces>,
    in_cuda_since: Option<Instant>,
}

struct Pipelines {
    running: Vec<Entry>,
    /// Absent while the thread sleeps until it is woken.
    last_begun: Option<Instant>,
    is_exiting: bool,
}

/// No thread calls the JVM under this lock, so an exiting process can always take it.
static PIPELINES: Mutex<Pipelines> =
    Mutex::new(Pipelines { running: Vec::new(), last_begun: None, is_exiting: false });

/// The stand-by thread, which is known to be running.
#[derive(Clone, Copy)]
pub struct Standby(&'static Sleeper);

impl Standby {
    /// Gives nothing if it cannot be started now, as when the heap is full.
    pub fn get() -> Option<Self> {
        static THREAD: OnceCell<Sleeper> = OnceCell::new();
        let start = || {
            let (sender, receiver) = sync_channel(1);
            let thread = std::thread::Builder::new().name("jcuda-standby".into());
            thread.spawn(move || stand_by(&sender)).map_err(drop)?;
            receiver
                .recv()
                .map_err(drop)
                .and_then(|me| (atexit(release_all) == 0).then_some(me).ok_or(()))
        };
        THREAD.get_or_try_init(start).ok().map(Self)
    }

    /// Gives nothing once the process is exiting.
    pub fn watch<'p>(self, pieces: &'p Arc<Pieces>, jvm: Jvm) -> Option<Watch<'p>> {
        let mut pipelines = Some(lock(&PIPELINES)).filter(|pipelines| !pipelines.is_exiting)?;
        pipelines.running.push(Entry { pieces: pieces.clone(), in_cuda_since: None });
        let is_asleep = pipelines.last_begun.replace(Instant::now()).is_none();
        drop(pipelines);
        if is_asleep {
            self.0.wake(jvm);
        }
        Some(Watch(pieces))
    }
}

/// While this lives, the stand-by thread knows of a pipeline.
pub struct Watch<'p>(&'p Arc<Pieces>);

impl Watch<'_> {
    /// Every CUDA call goes through this while the graph still needs the threads.
    pub fn cover<T>(&self, cuda_calls: impl FnOnce() -> T) -> T {
        self.mark(Some(Instant::now()));
        let result = cuda_calls();
        self.mark(None);
        result
    }

    fn mark(&self, in_cuda_since: Option<Instant>) {
        let mut pipelines = lock(&PIPELINES);
        let mine = pipelines.running.iter_mut().filter(|entry| Arc::ptr_eq(&entry.pieces, self.0));
        mine.for_each(|entry| entry.in_cuda_since = in_cuda_since);
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        lock(&PIPELINES).running.retain(|entry| !Arc::ptr_eq(&entry.pieces, self.0));
    }
}

/// The thread's life. It ends only if the JVM will not have the thread.
fn stand_by(started: &SyncSender<Sleeper>) -> Option<()> {
    let jvm = attach_worker(c"jcuda-standby")?;
    let me = jvm.clear_exception(Sleeper::current(jvm))?;
    // What waking and sleeping need is looked up now, since that can fail when the heap is full.
    jvm.clear_exception(Sleeper::prepare(jvm))?;
    started.send(me).ok()?;
    loop {
        let mut pipelines = lock(&PIPELINES);
        let Pipelines { running, last_begun, .. } = &mut *pipelines;
        last_begun.take_if(|begun| running.is_empty() && begun.elapsed() >= VIGIL);
        let is_needed = last_begun.is_some();
        let is_stuck = |entry: &&Entry| entry.in_cuda_since.is_some_and(|at| at.elapsed() >= TICK);
        let stuck = Vec::from_iter(running.iter().filter(is_stuck).map(|it| it.pieces.clone()));
        drop(pipelines);
        let fed = stuck.iter().filter(|pieces| pieces.work(jvm, "copy-worker"));
        let has_fed = fed.map(|pieces| workers::invite(pieces, jvm)).count() > 0;
        drop(stuck);
        match (has_fed, is_needed) {
            (true, _) => {}
            (false, true) => Sleeper::sleep_for(jvm, TICK),
            (false, false) => Sleeper::sleep(jvm),
        }
    }
}

#[allow(unsafe_code)]
// SAFETY: C's signature. The handler's library is never unloaded.
unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> i32;
}

/// A halted JVM has stopped all the threads, and a library's exit handler may wait for the GPU.
extern "C" fn release_all() {
    let mut pipelines = lock(&PIPELINES);
    pipelines.is_exiting = true;
    for Entry { pieces, .. } in &pipelines.running {
        pieces.fail(Exception::IllegalState.with("The process is exiting during a copy"));
        pieces.release_graph();
    }
}
