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
use crate::base::pages::Pages;
use crate::cuda::Opaque;
use crate::error::Result;
use crate::java_class;
use crate::jvm::{ByteBuffer, Jvm, Obj, Object, Ref, StaticMethod, define_class};
use crate::memory::Scratch;
use crate::sync::lock;

java_class!(enum LaunchWalk = "jcuda/LaunchWalk");

/// Setting the class up takes some milliseconds, which a short program would never earn back.
const LAUNCHES_BEFORE_USE: u32 = 2000;
// `LaunchWalk` has the same figures, and `STRIDE`.
const MOST_BLOCKS: i32 = 256;
const BLOCK_CELLS: usize = 64;
const FIRST_CELL: usize = 16;

static LAUNCHES: AtomicU32 = AtomicU32::new(0);
/// It stays false if the class cannot be used.
static IS_DEFINED: AtomicBool = AtomicBool::new(false);
static BLOCKS_MADE: AtomicI32 = AtomicI32::new(0);
static VACANT: Mutex<Vec<&'static ParameterBlock>> = Mutex::new(Vec::new());

/// The cells that the class fills for one thread. Java has a view of them, so they are never freed.
///
/// Slot `n` always points at cell `n`. The class zeroes those that a launch does not use.
struct ParameterBlock {
    number: i32,
    slots: Scratch<usize>,
    /// One more than the class fills, for all further slots to point at.
    cells: Pages,
    /// One call can hold several lists.
    is_taken: AtomicBool,
}

const fn start_of(cell: usize) -> usize {
    FIRST_CELL + cell * STRIDE
}

impl ParameterBlock {
    fn open(number: i32, jvm: Jvm) -> Result<&'static Self> {
        static OPEN: StaticMethod<LaunchWalk, (i32, Ref<ByteBuffer>), ()> =
            StaticMethod::new("open");
        let cells = Pages::zeroed(start_of(BLOCK_CELLS + 1))?;
        let mut slots = Scratch::zeroed(MAX_PARAMETERS)?;
        for (index, slot) in slots.iter_mut().enumerate() {
            *slot = cells.address() + start_of(index.min(BLOCK_CELLS));
        }
        let view = jvm.new_direct_buffer(cells.address(), start_of(BLOCK_CELLS) as i32)?;
        OPEN.call(jvm, (number, Some(&view)))?;
        Ok(Box::leak(Box::new(Self { number, slots, cells, is_taken: AtomicBool::new(false) })))
    }

    /// A block for a thread that has none, once the program has launched often enough.
    #[cold]
    fn find(jvm: Jvm) -> Option<&'static Self> {
        if !IS_DEFINED.load(Acquire) {
            let counting = LAUNCHES.load(Relaxed) <= LAUNCHES_BEFORE_USE;
            if !counting || LAUNCHES.fetch_add(1, Relaxed) != LAUNCHES_BEFORE_USE {
                return None;
            }
            let class_file = include_bytes!(concat!(env!("OUT_DIR"), "/jcuda/LaunchWalk.class"));
            jvm.clear_exception(define_class::<LaunchWalk, Pointer>(jvm, class_file))?;
            IS_DEFINED.store(true, Release);
        }
        let vacant = lock(&VACANT).pop();
        vacant.or_else(|| {
            let count = |made| (made < MOST_BLOCKS).then_some(made + 1);
            jvm.clear_exception(Self::open(
                BLOCKS_MADE.fetch_update(Relaxed, Relaxed, count).ok()?,
                jvm,
            ))
        })
    }
}

/// A thread's hold on its block, which passes to another thread when this one ends.
struct OwnBlock(Cell<Option<&'static ParameterBlock>>);

impl Drop for OwnBlock {
    fn drop(&mut self) {
        lock(&VACANT).extend(self.0.take());
    }
}

thread_local!(static OWN_BLOCK: OwnBlock = const { OwnBlock(Cell::new(None)) });

/// A block that holds the parameters of a launch.
pub struct FilledBlock {
    block: &'static ParameterBlock,
    count: usize,
}

impl FilledBlock {
    #[inline]
    pub fn table(&self) -> usize {
        self.block.slots.address()
    }
}

impl Drop for FilledBlock {
    #[inline]
    fn drop(&mut self) {
        self.block.is_taken.store(false, Relaxed);
    }
}

impl fmt::Debug for FilledBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words =
            (0..self.count).filter_map(|cell| self.block.cells[start_of(cell)..].first_chunk());
        f.debug_list().entries(words.map(|&word| Opaque(usize::from_ne_bytes(word)))).finish()
    }
}

/// Gives nothing if the general walk is needed.
#[inline]
pub fn fill(parameters: &Obj<Pointer>) -> Result<Option<FilledBlock>> {
    static WALK: StaticMethod<LaunchWalk, (Ref<Object>, i32), i32> = StaticMethod::new("walk");
    let jvm = parameters.jvm();
    let block = OWN_BLOCK.try_with(|OwnBlock(own)| {
        if own.get().is_none() {
            own.set(ParameterBlock::find(jvm));
        }
        own.get().filter(|block| !block.is_taken.load(Relaxed))
    });
    let Ok(Some(block)) = block else { return Ok(None) };
    let count = WALK.call(jvm, (Some(parameters.as_object()), block.number))?;
    Ok(usize::try_from(count).ok().map(|count| {
        block.is_taken.store(true, Relaxed);
        FilledBlock { block, count }
    }))
}
