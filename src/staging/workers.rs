//! The threads that help with staged copies. They never call CUDA.

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use once_cell::sync::Lazy;

use super::job::Pieces;
use crate::guard::lock;
use crate::jvm::{self, Jvm};
use crate::log::Level;
use crate::settings::Setting;

/// With the calling thread, this many fill a PCIe 5 link.
const MOST_WORKERS: usize = 15;
/// How long a worker waits for the bus before it naps, as it must behind another thread's kernel.
const PATIENCE: Duration = Duration::from_micros(500);

struct Crew {
    /// One entry for each worker that a copy could still use.
    seats: VecDeque<Arc<Pieces>>,
    started: usize,
    asleep: usize,
}

static CREW: Mutex<Crew> = Mutex::new(Crew { seats: VecDeque::new(), started: 0, asleep: 0 });
static SEAT_FREE: Condvar = Condvar::new();

/// How many workers there may be.
pub fn limit() -> usize {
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

/// Invites as many workers as the plan asks for. The copy is right however many come.
pub fn offer(pieces: &Arc<Pieces>) {
    if pieces.plan.helpers > 0 {
        let mut crew = lock(&CREW);
        crew.seats.extend(std::iter::repeat_n(pieces, pieces.plan.helpers).cloned());
        rouse(crew);
    }
}

pub fn withdraw(pieces: &Arc<Pieces>) {
    if pieces.plan.helpers > 0 {
        lock(&CREW).seats.retain(|seat| !Arc::ptr_eq(seat, pieces));
    }
}

/// Wakes or starts two workers at most. Each does the same, so the caller pays for two only.
fn rouse(mut crew: MutexGuard<'_, Crew>) {
    let wanted = crew.seats.len().min(super::plan::knob("fan", 2));
    let to_wake = wanted.min(crew.asleep);
    let first = crew.started;
    crew.started = (first + wanted - to_wake).min(limit());
    let to_start = first..crew.started;
    drop(crew);
    (0..to_wake).for_each(|_| SEAT_FREE.notify_one());
    for number in to_start {
        let name = format!("jcuda-copy-{number}");
        // Without the thread the copy is only slower.
        let _ = std::thread::Builder::new().name(name.clone()).spawn(move || {
            if let Some(jvm) = jvm::thread::attach_worker(&CString::new(name).unwrap_or_default()) {
                loop {
                    help(&take_seat(), jvm);
                }
            }
        });
    }
}

fn take_seat() -> Arc<Pieces> {
    let mut crew = lock(&CREW);
    loop {
        if let Some(pieces) = crew.seats.pop_front() {
            rouse(crew);
            return pieces;
        }
        crew.asleep += 1;
        crew = SEAT_FREE.wait(crew).unwrap_or_else(PoisonError::into_inner);
        crew.asleep -= 1;
    }
}

fn help(pieces: &Pieces, jvm: Jvm) {
    let mut last_work = Instant::now();
    while pieces.has_unclaimed() {
        if pieces.work(jvm, "copy-worker") {
            last_work = Instant::now();
        } else if last_work.elapsed() < PATIENCE {
            std::thread::yield_now();
        } else {
            std::thread::sleep(PATIENCE);
        }
    }
}
