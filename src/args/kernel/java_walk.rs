//! The fast path of a launch: `jcuda.LaunchWalk` reads the common shapes of parameter in Java.
//!
//! Through JNI each parameter costs several VM transitions. This way a launch costs one upcall,
//! which writes each value straight to where the driver reads it.

use std::cell::Cell;
use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32};

use super::arena::{MAX_PARAMETERS, STRIDE};
use crate::args::Pointer;
use crate::cuda::Opaque;
use crate::error::Result;
use crate::guard::lock;
use crate::java_class;
use crate::jvm::{ByteBuffer, Jvm, Obj, Object, Ref, StaticMethod, define_class};
use crate::memory::Scratch;

java_class!(enum LaunchWalk = "jcuda/LaunchWalk");

/// Setting the class up takes some milliseconds, which a short program would never earn back.
const LAUNCHES_BEFORE_USE: u32 = 2000;
// `LaunchWalk` has the same figures, and `STRIDE`.
const MOST_LANES: i32 = 256;
const LANE_CELLS: usize = 64;
const FIRST_CELL: usize = 16;

static LAUNCHES: AtomicU32 = AtomicU32::new(0);
/// It stays false if the class cannot be used.
static IS_DEFINED: AtomicBool = AtomicBool::new(false);
static LANES_MADE: AtomicI32 = AtomicI32::new(0);
static VACANT: Mutex<Vec<&'static Lane>> = Mutex::new(Vec::new());

/// The cells that the class fills for one thread. Java has a view of them, so they are never freed.
///
/// Slot `n` always points at cell `n`. The class zeroes those that a launch does not use.
struct Lane {
    number: i32,
    slots: Scratch<usize>,
    /// One more than the class fills, for all further slots to point at.
    cells: Scratch,
    /// One call can hold several lists.
    is_taken: AtomicBool,
}

const fn start_of(cell: usize) -> usize {
    FIRST_CELL + cell * STRIDE
}

impl Lane {
    fn open(number: i32, jvm: Jvm) -> Result<&'static Self> {
        static OPEN: StaticMethod<LaunchWalk, (i32, Ref<ByteBuffer>), ()> =
            StaticMethod::new("open");
        let cells = Scratch::zeroed(start_of(LANE_CELLS + 1))?;
        let mut slots = Scratch::zeroed(MAX_PARAMETERS)?;
        for (index, slot) in slots.iter_mut().enumerate() {
            *slot = cells.address() + start_of(index.min(LANE_CELLS));
        }
        let view = jvm.new_direct_buffer(cells.address(), start_of(LANE_CELLS) as i32)?;
        OPEN.call(jvm, (number, Some(&view)))?;
        Ok(Box::leak(Box::new(Self { number, slots, cells, is_taken: AtomicBool::new(false) })))
    }

    /// A lane for a thread that has none, once the program has launched often enough.
    #[cold]
    fn find(jvm: Jvm) -> Option<&'static Self> {
        if !IS_DEFINED.load(Acquire) {
            let counting = LAUNCHES.load(Relaxed) <= LAUNCHES_BEFORE_USE;
            if !counting || LAUNCHES.fetch_add(1, Relaxed) != LAUNCHES_BEFORE_USE {
                return None;
            }
            let class_file = include_bytes!(concat!(env!("OUT_DIR"), "/jcuda/LaunchWalk.class"));
            jvm.forgive(define_class::<LaunchWalk, Pointer>(jvm, class_file))?;
            IS_DEFINED.store(true, Release);
        }
        let vacant = lock(&VACANT).pop();
        vacant.or_else(|| {
            let count = |made| (made < MOST_LANES).then_some(made + 1);
            jvm.forgive(Self::open(LANES_MADE.fetch_update(Relaxed, Relaxed, count).ok()?, jvm))
        })
    }
}

/// A thread's hold on its lane, which passes to another thread when this one ends.
struct Tenancy(Cell<Option<&'static Lane>>);

impl Drop for Tenancy {
    fn drop(&mut self) {
        lock(&VACANT).extend(self.0.take());
    }
}

thread_local!(static TENANCY: Tenancy = const { Tenancy(Cell::new(None)) });

/// A lane that holds the parameters of a launch.
pub struct Filled {
    lane: &'static Lane,
    count: usize,
}

impl Filled {
    #[inline]
    pub fn table(&self) -> usize {
        self.lane.slots.address()
    }
}

impl Drop for Filled {
    #[inline]
    fn drop(&mut self) {
        self.lane.is_taken.store(false, Relaxed);
    }
}

impl fmt::Debug for Filled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words =
            (0..self.count).filter_map(|cell| self.lane.cells[start_of(cell)..].first_chunk());
        f.debug_list().entries(words.map(|&word| Opaque(usize::from_ne_bytes(word)))).finish()
    }
}

/// Gives nothing if the general walk is needed.
#[inline]
pub fn fill(parameters: &Obj<Pointer>) -> Result<Option<Filled>> {
    static WALK: StaticMethod<LaunchWalk, (Ref<Object>, i32), i32> = StaticMethod::new("walk");
    let jvm = parameters.jvm();
    let lane = TENANCY.try_with(|Tenancy(own)| {
        if own.get().is_none() {
            own.set(Lane::find(jvm));
        }
        own.get().filter(|lane| !lane.is_taken.load(Relaxed))
    });
    let Ok(Some(lane)) = lane else { return Ok(None) };
    let count = WALK.call(jvm, (Some(parameters.as_object()), lane.number))?;
    Ok(usize::try_from(count).ok().map(|count| {
        lane.is_taken.store(true, Relaxed);
        Filled { lane, count }
    }))
}
