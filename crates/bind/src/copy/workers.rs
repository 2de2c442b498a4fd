//! The threads that help with staged copies. They never call CUDA.

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use once_cell::sync::Lazy;

use super::job::{Pieces, Role};
use super::plan::SMALLEST_SHARED;
use crate::jvm::Jvm;
use crate::jvm::thread::{Sleeper, attach_worker};
use crate::log::Level;
use crate::settings::Setting;
use crate::sync::lock;

/// With the calling thread, this many fill a PCIe 5 link.
const MOST_WORKERS: usize = 15;
/// How long a worker waits for the bus before it naps, as it must behind another thread's kernel.
const PATIENCE: Duration = Duration::from_micros(500);

/// Copies come in bursts, and a sleeping core takes about this long to be of use again.
const LINGER: Duration = Duration::from_micros(200);
/// A smaller copy is over before a worker that it wakes can help, so only a burst of them has any.
const WORTH_WAKING: usize = 1 << 20;
/// From the start of one such copy to that of the next, with the workers still lingering.
const BURST: Duration = LINGER.saturating_add(Duration::from_micros(100));
/// Each worker that starts rouses this many more, so the caller does not pay for them all.
const FAN_OUT: usize = 2;

struct Crew {
    /// One entry for each worker that a copy could still use.
    seats: VecDeque<Arc<Pieces>>,
    started: usize,
    asleep: Vec<Arc<Sleeper>>,
    /// Those that have just finished, and watch for another copy before they sleep.
    lingering: usize,
}

static CREW: Mutex<Crew> =
    Mutex::new(Crew { seats: VecDeque::new(), started: 0, asleep: Vec::new(), lingering: 0 });
static OFFERS: AtomicUsize = AtomicUsize::new(0);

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

/// How many workers a copy of this size may plan for.
pub fn on_call(size: usize) -> usize {
    static LAST_ASKED: Mutex<Option<Instant>> = Mutex::new(None);
    let is_in_burst = || {
        let now = Instant::now();
        lock(&LAST_ASKED).replace(now).is_some_and(|last| now - last < BURST)
    };
    if size >= WORTH_WAKING || (size >= SMALLEST_SHARED && is_in_burst()) { limit() } else { 0 }
}

/// Invites as many workers as the plan asks for. The copy is right however many come.
pub fn offer(pieces: &Arc<Pieces>, jvm: Jvm) {
    if pieces.plan.helpers > 0 {
        let mut crew = lock(&CREW);
        crew.seats.extend(std::iter::repeat_n(pieces, pieces.plan.helpers).cloned());
        OFFERS.fetch_add(1, Ordering::Release);
        rouse(crew, jvm);
    }
}

pub fn withdraw(pieces: &Arc<Pieces>) {
    if pieces.plan.helpers > 0 {
        lock(&CREW).seats.retain(|seat| !Arc::ptr_eq(seat, pieces));
    }
}

/// Wakes or starts workers for the seats that are free.
fn rouse(mut crew: MutexGuard<'_, Crew>, jvm: Jvm) {
    let wanted = crew.seats.len().saturating_sub(crew.lingering).min(FAN_OUT);
    let staying_asleep = crew.asleep.len().saturating_sub(wanted);
    let to_wake = crew.asleep.split_off(staying_asleep);
    let first = crew.started;
    crew.started = (first + wanted - to_wake.len()).min(limit());
    let to_start = first..crew.started;
    drop(crew);
    to_wake.iter().for_each(|sleeper| sleeper.wake(jvm));
    for number in to_start {
        let name = format!("jcuda-copy-{number}");
        // Without the thread the copy is only slower.
        let _ = std::thread::Builder::new().name(name.clone()).spawn(|| serve(name));
    }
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
    if crew.seats.is_empty() {
        let (start, offers) = (Instant::now(), OFFERS.load(Ordering::Acquire));
        crew.lingering += 1;
        drop(crew);
        while OFFERS.load(Ordering::Acquire) == offers && start.elapsed() < LINGER {
            std::thread::yield_now();
        }
        crew = lock(&CREW);
        crew.lingering -= 1;
    }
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
    let mut last_work = Instant::now();
    while pieces.has_unclaimed() {
        if pieces.work(jvm, Role::Worker) {
            last_work = Instant::now();
        } else if last_work.elapsed() < PATIENCE {
            std::thread::yield_now();
        } else {
            std::thread::sleep(PATIENCE);
        }
    }
}
