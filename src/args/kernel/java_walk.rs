//! The fast path of a launch: `jcuda.LaunchWalk` reads the common shapes of parameter in Java.
//!
//! Through JNI each parameter costs several VM transitions. This way a launch costs one upcall.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use once_cell::sync::OnceCell;

use super::arena::Borrowed;
use crate::args::Pointer;
use crate::error::Result;
use crate::guard::lock;
use crate::java_class;
use crate::jvm::{Buffer, Bytes, Global, Jvm, Obj, Object, Ref, StaticMethod, define_class};

java_class!(enum LaunchWalk = "jcuda/LaunchWalk");

/// Setting the class up takes some milliseconds, which a short program would never earn back.
const LAUNCHES_BEFORE_USE: u32 = 2000;
/// The words of one lane, which is `LaunchWalk.MAX_PARAMETERS`.
const LANE_WORDS: usize = 64;
const WORD: usize = size_of::<u64>();

static LAUNCHES: AtomicU32 = AtomicU32::new(0);
/// The direct buffer that the class fills. It is never set if the class cannot be used.
static LANES: OnceCell<Bytes<Global<Object>>> = OnceCell::new();
static FREE_LANES: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// One arena's share of the buffer.
pub struct Lane(usize);

impl Drop for Lane {
    fn drop(&mut self) {
        lock(&FREE_LANES).push(self.0);
    }
}

#[cold]
fn install(jvm: Jvm) -> Result {
    static BUFFER: StaticMethod<LaunchWalk, (), Ref<Buffer>> = StaticMethod::new("lanes");
    define_class::<LaunchWalk, Pointer>(
        jvm,
        include_bytes!(concat!(env!("OUT_DIR"), "/jcuda/LaunchWalk.class")),
    )?;
    if let Some(buffer) = BUFFER.call(jvm, ())? {
        let lanes = buffer.bytes()?.shared()?;
        lock(&FREE_LANES).extend(0..lanes.size() / (LANE_WORDS * WORD));
        LANES.get_or_init(|| lanes);
    }
    Ok(())
}

/// Fills the arena and gives its table, or leaves it alone if the general walk is needed.
#[inline]
pub fn fill(arena: &mut Borrowed, parameters: &Obj<Pointer>) -> Result<Option<usize>> {
    static WALK: StaticMethod<LaunchWalk, (Ref<Object>, i32), i32> = StaticMethod::new("walk");
    let jvm = parameters.jvm();
    let Some(lanes) = LANES.get() else {
        let counting = LAUNCHES.load(Ordering::Relaxed) <= LAUNCHES_BEFORE_USE;
        if counting && LAUNCHES.fetch_add(1, Ordering::Relaxed) == LAUNCHES_BEFORE_USE {
            jvm.forgive(install(jvm));
        }
        return Ok(None);
    };
    let lane = arena.lane();
    if lane.is_none() {
        *lane = lock(&FREE_LANES).pop().map(Lane);
    }
    let Some(start) = lane.as_ref().map(|lane| lane.0 * LANE_WORDS) else { return Ok(None) };
    let count = WALK.call(jvm, (Some(parameters.as_object()), start as i32))?;
    let Ok(count) = usize::try_from(count) else { return Ok(None) };
    let words = &mut [[0; WORD]; LANE_WORDS][..count];
    lanes.read(jvm, start * WORD, words.as_flattened_mut())?;
    arena.set_words(words).map(Some)
}
