//! The fast path of a launch: `jcuda.LaunchWalk` reads the common shapes of parameter in Java.
//!
//! Through JNI each parameter costs several VM transitions. This way a launch costs one upcall,
//! which writes each value straight to where the driver reads it.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::fmt;
use std::mem::MaybeUninit;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32};

use super::arena::CELL_BYTES;
use super::{Records, with_signature};
use crate::args::Pointer;
use crate::base::pages::Pages;
use crate::cuda::Opaque;
use crate::error::Result;
use crate::java_class;
use crate::jvm::{ByteBuffer, Jvm, Obj, Object, Ref, StaticMethod, define_class, find_or_define};
use crate::launch::Kernel;
use crate::sync::lock;

java_class!(enum LaunchWalk = "jcuda/LaunchWalk");
java_class!(enum LaunchValues = "jcuda/LaunchValues");

/// Setting the class up takes some milliseconds, which a short program would never earn back.
const LAUNCHES_BEFORE_USE: u32 = 2000;
// `LaunchWalk` has the same figures.
const MOST_BLOCKS: i32 = 256;
const MOST_VALUES: usize = 64;
const RECORD_WORDS: usize = 2 * MOST_VALUES;

static LAUNCHES: AtomicU32 = AtomicU32::new(0);
/// It stays false if the class cannot be used.
static IS_DEFINED: AtomicBool = AtomicBool::new(false);
static BLOCKS_MADE: AtomicI32 = AtomicI32::new(0);
static VACANT: Mutex<Vec<&'static ParameterBlock>> = Mutex::new(Vec::new());

/// The memory that the class fills for one thread. Java has a view of it, so it is never freed.
struct ParameterBlock {
    number: i32,
    /// The table, the records, and room for a driver that reads more than we could check.
    memory: Pages,
    /// One call can hold several lists.
    is_taken: AtomicBool,
}

const FIRST_RECORD: usize = (MOST_VALUES + 1) * size_of::<usize>();

impl ParameterBlock {
    fn open(number: i32, jvm: Jvm) -> Result<&'static Self> {
        static OPEN: StaticMethod<LaunchWalk, (i32, Ref<ByteBuffer>), ()> =
            StaticMethod::new("open");
        let bytes = RECORD_WORDS * size_of::<u64>();
        let memory = Pages::zeroed(FIRST_RECORD + bytes + CELL_BYTES)?;
        let view = jvm.new_direct_buffer(memory.address() + FIRST_RECORD, bytes as i32)?;
        OPEN.call(jvm, (number, Some(&view)))?;
        Ok(Box::leak(Box::new(Self { number, memory, is_taken: AtomicBool::new(false) })))
    }

    #[inline]
    fn records(&self, count: usize) -> Records<'_> {
        let start = (self.memory.address() + FIRST_RECORD) as *const u64;
        // SAFETY: they lie within the memory, and Java writes them only during this thread's upcall.
        let words = unsafe { std::slice::from_raw_parts(start, RECORD_WORDS) };
        Records { words: &words[..2 * count], count }
    }

    /// A block for a thread that has none, once the program has launched often enough.
    #[cold]
    fn find(jvm: Jvm) -> Option<&'static Self> {
        if !IS_DEFINED.load(Acquire) {
            let counting = LAUNCHES.load(Relaxed) <= LAUNCHES_BEFORE_USE;
            if !counting || LAUNCHES.fetch_add(1, Relaxed) != LAUNCHES_BEFORE_USE {
                return None;
            }
            let values = include_bytes!(concat!(env!("OUT_DIR"), "/jcuda/LaunchValues.class"));
            jvm.clear_exception(find_or_define::<LaunchValues, Pointer>(jvm, values))?;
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
    pub count: usize,
}

impl FilledBlock {
    #[inline]
    pub fn table(&self) -> usize {
        self.block.memory.address()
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
        let words = self.block.records(self.count).iter();
        f.debug_list().entries(words.map(|(_, &word)| Opaque(word as usize))).finish()
    }
}

/// Gives nothing if the general walk is needed, which also does all the refusing.
#[inline]
pub fn fill(parameters: &Obj<Pointer>, kernel: Kernel) -> Result<Option<FilledBlock>> {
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
    let Ok(count) = usize::try_from(count) else { return Ok(None) };
    let records = block.records(count);
    if !with_signature(jvm, kernel, count, |signature| records.suit(signature))? {
        return Ok(None);
    }
    let table = block.memory.address() as *mut MaybeUninit<usize>;
    // SAFETY: the table starts the memory, and the block is this thread's and not taken.
    records.fill(unsafe { std::slice::from_raw_parts_mut(table, MOST_VALUES + 1) });
    block.is_taken.store(true, Relaxed);
    Ok(Some(FilledBlock { block, count }))
}
