//! The threads that help with long copies. They never call CUDA.

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::atomic::Ordering::{AcqRel, Release};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use once_cell::sync::Lazy;

use super::job::Pieces;
use crate::args::Span;
use crate::jvm::Jvm;
use crate::jvm::thread::{Sleeper, attach_worker};
use crate::log::Level;
use crate::settings::Setting;
use crate::sync::lock;

/// With the calling thread, this many fill a PCIe 5 link.
const MOST_WORKERS: usize = 15;
/// Up to this much work, a copy is over before a worker that it wakes has earned its CPU time.
const LARGEST_ALONE: usize = 512 << 10;
const EFFORT_PER_WORKER: usize = 224 << 10;
/// A row costs a call into the JVM and a miss in the cache, which is like this many bytes.
const EFFORT_PER_ROW: usize = 512;
/// How long a worker waits for the bus before it goes back to sleep.
const PATIENCE: Duration = Duration::from_micros(500);
/// Each worker that wakes rouses this many more, so the caller does not pay for them all.
const FAN_OUT: usize = 3;
/// A worker that takes this long over a piece has lost its core.
const STALL: Duration = Duration::from_millis(1);
/// Copies then do without workers for so many times as long, which bounds what stalls can cost.
const REST_PER_STALL: u32 = 16;
const LONGEST_REST: Duration = Duration::from_millis(200);
/// After a thread could not be started, as when the heap is full.
const REST_AFTER_FAILURE: Duration = Duration::from_millis(50);

struct Crew {
    /// One entry for each worker that a copy has called for.
    seats: VecDeque<Arc<Pieces>>,
    /// For each number, whether a worker has it.
    started: [bool; MOST_WORKERS],
    asleep: Vec<Arc<Sleeper>>,
    resting_until: Option<Instant>,
}

static CREW: Mutex<Crew> = Mutex::new(Crew {
    seats: VecDeque::new(),
    started: [false; MOST_WORKERS],
    asleep: Vec::new(),
    resting_until: None,
});

/// How many workers there may be.
fn limit() -> usize {
    static LIMIT: Lazy<usize> = Lazy::new(|| {
        let spare_cores = std::thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
        let setting = Setting::CopyThreads.value().and_then(|value| {
            let number = value.to_str().and_then(|text| text.trim().parse().ok());
            if number.is_none() {
                let name = Setting::CopyThreads.variable();
                Level::Error
                    .log(format_args!("Ignoring {name}={value:?}: it must be a number, 0 or more"));
            }
            number
        });
        spare_cores.min(MOST_WORKERS).min(setting.unwrap_or(usize::MAX))
    });
    *LIMIT
}

/// The work of moving a span, in bytes.
pub fn effort(span: &Span) -> usize {
    span.bytes()
        .saturating_add((span.bytes() / span.run_length() - 1).saturating_mul(EFFORT_PER_ROW))
}

pub fn wanted_for(span: &Span) -> usize {
    let effort = effort(span);
    let is_resting = || lock(&CREW).resting_until.is_some_and(|until| Instant::now() < until);
    if effort <= LARGEST_ALONE || is_resting() {
        0
    } else {
        limit().min(effort / EFFORT_PER_WORKER)
    }
}

/// Hears how long a copy has waited for pieces that workers had claimed.
pub fn held_up_for(time: Duration) {
    if time >= STALL {
        lock(&CREW).resting_until = Some(Instant::now() + LONGEST_REST.min(time * REST_PER_STALL));
    }
}

pub fn invite(pieces: &Arc<Pieces>, jvm: Jvm) {
    let mut crew = lock(&CREW);
    crew.seats.extend(std::iter::repeat_n(pieces, pieces.vacancies.swap(0, AcqRel)).cloned());
    rouse(crew, jvm);
}

pub fn withdraw(pieces: &Arc<Pieces>) {
    lock(&CREW).seats.retain(|seat| !Arc::ptr_eq(seat, pieces));
}

/// Wakes or starts workers for the seats that are free.
fn rouse(mut crew: MutexGuard<'_, Crew>, jvm: Jvm) {
    let wanted = crew.seats.len().min(FAN_OUT);
    let staying_asleep = crew.asleep.len().saturating_sub(wanted);
    let to_wake = crew.asleep.split_off(staying_asleep);
    let to_start = (0..limit()).filter(|&number| !crew.started[number]);
    let to_start = Vec::from_iter(to_start.take(wanted - to_wake.len()));
    to_start.iter().for_each(|&number| crew.started[number] = true);
    drop(crew);
    to_wake.iter().for_each(|sleeper| sleeper.wake(jvm));
    for number in to_start {
        let name = format!("jcuda-copy-{number}");
        let life = move |name| {
            serve(name);
            give_up(number);
        };
        if std::thread::Builder::new().name(name.clone()).spawn(move || life(name)).is_err() {
            give_up(number);
        }
    }
}

/// Without the thread copies are only slower, and a later one tries again.
fn give_up(number: usize) {
    let mut crew = lock(&CREW);
    crew.started[number] = false;
    crew.resting_until = Some(Instant::now() + REST_AFTER_FAILURE);
}

/// A worker's life. It ends only if the JVM will not have the thread.
fn serve(name: String) -> Option<()> {
    let jvm = attach_worker(&CString::new(name).ok()?)?;
    let me = Arc::new(jvm.clear_exception(Sleeper::current(jvm))?);
    loop {
        help(&take_seat(&me, jvm), jvm);
    }
}

fn take_seat(me: &Arc<Sleeper>, jvm: Jvm) -> Arc<Pieces> {
    let mut crew = lock(&CREW);
    loop {
        if let Some(pieces) = crew.seats.pop_front() {
            rouse(crew, jvm);
            return pieces;
        }
        crew.asleep.push(me.clone());
        drop(crew);
        Sleeper::sleep(jvm);
        crew = lock(&CREW);
        crew.asleep.retain(|sleeper| !Arc::ptr_eq(sleeper, me));
    }
}

fn help(pieces: &Pieces, jvm: Jvm) {
    let mut idle_since = None;
    while pieces.has_unclaimed() {
        if pieces.work(jvm, "copy-worker") {
            idle_since = None;
        } else if idle_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
            std::hint::spin_loop();
        } else {
            // The copy calls again when it has pieces.
            pieces.vacancies.fetch_add(1, Release);
            return;
        }
    }
}
