//! The threads that help with long copies. They never call CUDA.

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use once_cell::sync::Lazy;

use super::Direction;
use super::job::Pieces;
use crate::args::Span;
use crate::jvm::thread::{Sleeper, attach_worker};
use crate::jvm::{Jvm, pins_are_harmless};
use crate::log::Level;
use crate::settings::Setting;
use crate::sync::lock;

/// From each amount of work on, how many workers earn their processor time.
const CREWS: [(usize, usize); 5] = [(0, 3), (4 << 20, 4), (8 << 20, 5), (32 << 20, 7), (LONG, 10)];
const LONG: usize = 128 << 20;
/// For all copies together.
const MOST_WORKERS: usize = 15;
/// With less work a copy is over before they wake. An upload gains sooner, since shared stores
/// pass the caches by, and the bus then reads them faster.
const SMALLEST_SHARED_UPLOAD: usize = 640 << 10;
const SMALLEST_SHARED_DOWNLOAD: usize = 2 << 20;
/// A row costs a call into the JVM and a miss in the cache, which is like this many bytes.
const EFFORT_PER_ROW: usize = 512;
/// How long a worker waits for the first piece, and for a later one, before it goes back to sleep.
const FIRST_PATIENCE: Duration = Duration::from_micros(200);
const PATIENCE: Duration = Duration::from_micros(40);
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

impl Crew {
    fn is_resting(&self) -> bool {
        self.resting_until.is_some_and(|until| Instant::now() < until)
    }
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

pub fn wanted_for(span: &Span, direction: Direction) -> usize {
    let effort = effort(span);
    let smallest = match direction {
        Direction::Upload => SMALLEST_SHARED_UPLOAD,
        Direction::Download => SMALLEST_SHARED_DOWNLOAD,
    };
    if effort < smallest || lock(&CREW).is_resting() {
        return 0;
    }
    // The JVM writes an array at half the rate of a pin, so the longest downloads need everybody.
    if direction == Direction::Download && effort >= LONG && !pins_are_harmless() {
        return limit();
    }
    let crew = CREWS.into_iter().rfind(|&(least, _)| effort >= least);
    crew.map_or(0, |(_, workers)| workers.min(limit()))
}

/// Hears how long a copy has waited for pieces that workers had claimed.
pub fn held_up_for(time: Duration) {
    if time >= STALL {
        lock(&CREW).resting_until = Some(Instant::now() + LONGEST_REST.min(time * REST_PER_STALL));
    }
}

/// Calls for the workers that are missing. The copy is right however many come.
pub fn invite(pieces: &Arc<Pieces>, jvm: Jvm) {
    if pieces.vacancies.load(Acquire) == 0 || !pieces.has_unclaimed() {
        return;
    }
    let mut crew = lock(&CREW);
    if !crew.is_resting() {
        crew.seats.extend(std::iter::repeat_n(pieces, pieces.vacancies.swap(0, AcqRel)).cloned());
        rouse(crew, jvm);
    }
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

/// A worker that has waited for the bus or lost its core leaves, and is called again if need be.
fn help(pieces: &Pieces, jvm: Jvm) {
    let mut last_piece = Instant::now();
    while pieces.has_unclaimed() {
        let has_worked = pieces.work(jvm, "copy-worker");
        let (since, now) = (last_piece, Instant::now());
        let longest = match has_worked {
            true if pieces.are_brief() => STALL,
            true => Duration::MAX,
            false if pieces.has_begun() => PATIENCE,
            false => FIRST_PATIENCE,
        };
        if now - since >= longest {
            pieces.vacancies.fetch_add(1, Release);
            return;
        }
        if has_worked {
            last_piece = now;
        } else {
            std::hint::spin_loop();
        }
    }
}
