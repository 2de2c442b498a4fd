//! The pinned memory of each context.
//!
//! The memory is our own and only registered with CUDA, so it survives a context that is destroyed
//! behind our back. It is never unregistered, since that waits for the context's kernels.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use super::source::{HUGE_PAGE, Unread, in_huge_pages};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, PointerAttributes, RelaxedCapture, output};
use crate::cuda::transfers::primary_behind_green_context;
use crate::error::Result;
use crate::memory::Scratch;
use crate::sync::lock;

const MIB: usize = 1 << 20;
/// A context gets each of these when it first needs it.
const BLOCKS: [usize; 4] = [2 * MIB, 8 * MIB, 16 * MIB, LARGEST];
pub const LARGEST: usize = 32 * MIB;
/// For all the contexts of a device together.
const BUDGET: usize = 128 * MIB;
const ALIGNMENT: usize = 256;
/// A copy waits for memory while other copies keep giving theirs back, but no longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// The copies that hold the memory may be waiting for anything, even for this thread.
const LONGEST_SILENCE: Duration = Duration::from_millis(5);
/// Nobody tells when the bus has read a queued upload, so a waiting copy asks this often.
const POLL: Duration = Duration::from_millis(1);

struct Block {
    /// Its slack, for the alignment, is never touched and so never resident.
    _memory: Scratch,
    addresses: Range<usize>,
    /// The ends of the leases, by their starts.
    leased: BTreeMap<usize, usize>,
}

impl Block {
    fn register(size: usize) -> Option<Self> {
        let memory = in_huge_pages(size + HUGE_PAGE).ok()?;
        let start = memory.address().next_multiple_of(HUGE_PAGE);
        let _relaxed = RelaxedCapture::begin();
        // SAFETY: the range lies in the memory, which is freed only once its context is gone.
        unsafe { driver::cuMemHostRegister(start as _, size, 0) }.ok()?;
        Some(Self { _memory: memory, addresses: start..start + size, leased: BTreeMap::new() })
    }

    fn lease(&mut self, size: usize) -> Option<usize> {
        let mut start = self.addresses.start;
        // Behind the last lease, if there is room, so that many short ones need no search.
        let last = self.leased.last_key_value().map_or(start, |(_, &end)| end);
        if self.addresses.end - last >= size {
            start = last;
        } else {
            let mut is_gap = |(&next, &end): (&usize, &usize)| {
                let fits = next - start >= size;
                start = if fits { start } else { end };
                fits
            };
            self.leased.iter().find(|&lease| is_gap(lease))?;
        }
        self.leased.insert(start, (start + size).next_multiple_of(ALIGNMENT));
        Some(start)
    }

    fn has_lost_its_context(&self) -> bool {
        PointerAttributes::of(self.addresses.start).is_ok_and(|at| at.is_unknown_to_cuda())
    }
}

#[derive(Default)]
struct Blocks {
    /// In the order of `BLOCKS`.
    made: [Option<Block>; BLOCKS.len()],
    /// Whether a block exists, or some thread is making it.
    claimed: [bool; BLOCKS.len()],
}

/// What the copies of one context share.
#[derive(Default)]
pub struct Store {
    blocks: Mutex<Blocks>,
    given_back: Condvar,
    progress: AtomicUsize,
}

struct Entry {
    device: i32,
    store: Arc<Store>,
    unread: Arc<Unread>,
}

/// By the context's id, which unlike its handle changes when a primary context is reset.
static CONTEXTS: Mutex<BTreeMap<u64, Entry>> = Mutex::new(BTreeMap::new());

/// The calling thread's context.
pub struct Context {
    pub current: Opaque,
    /// The context that memory belongs to: the same, or the primary one if that is a green context.
    pub owner: Opaque,
    pub device: i32,
    store: Arc<Store>,
    pub unread: Arc<Unread>,
}

impl Context {
    /// `enter` is called if the thread has none.
    pub fn current(enter: fn() -> Result) -> Option<Self> {
        // Until the driver is initialised any question fails, and tools report every failed call.
        static HAS_ENTERED: AtomicBool = AtomicBool::new(false);
        let handle = || output(driver::cuCtxGetCurrent).ok().filter(|handle| handle.0 != 0);
        let known = HAS_ENTERED.load(Relaxed).then(handle).flatten();
        let current = known.or_else(|| enter().ok().and_then(|()| handle()))?;
        if known.is_none() {
            HAS_ENTERED.store(true, Relaxed);
        }
        let id = |context| output(|id| driver::cuCtxGetId(context, id)).ok();
        let within = |owner, entry: &Entry| {
            let (store, unread) = (entry.store.clone(), entry.unread.clone());
            Self { current, owner, device: entry.device, store, unread }
        };
        let own_id = id(current)?;
        if let Some(entry) = lock(&CONTEXTS).get(&own_id) {
            return Some(within(current, entry));
        }
        let device = output(driver::cuCtxGetDevice).ok()?;
        // A green context has no entry, and asking takes microseconds.
        thread_local!(static LAST_GREEN: Cell<Option<(u64, Opaque)>> = const { Cell::new(None) });
        let remembered = LAST_GREEN.get().and_then(|(id, its)| (id == own_id).then_some(its));
        let primary = remembered.or_else(|| primary_behind_green_context(device));
        LAST_GREEN.set(primary.map(|primary| (own_id, primary)));
        let owner = primary.unwrap_or(current);
        let id = id(owner)?;
        let mut contexts = lock(&CONTEXTS);
        contexts.retain(|_, entry| entry.store.may_be_alive());
        let new = || Entry { device, store: Arc::default(), unread: Arc::default() };
        Some(within(owner, contexts.entry(id).or_insert_with(new)))
    }

    /// Tells copies that wait for memory that some of it will come back.
    pub fn note_progress(&self) {
        self.store.progress.fetch_add(1, Relaxed);
    }

    /// As much as is there. For the least, it waits as long as the pipelines that have it get on.
    pub fn lease_between(&self, least: usize, most: usize) -> Option<Lease> {
        let halves = || successors(Some(most), |size| Some(size / 2)).take_while(|&it| it > least);
        loop {
            let progress = self.store.progress.load(Relaxed);
            let lease =
                halves().find_map(|size| self.lease_now(size)).or_else(|| self.lease(least));
            if lease.is_some() || self.store.progress.load(Relaxed) == progress {
                return lease;
            }
        }
    }

    /// Memory that is there or can be made at once.
    fn lease_now(&self, size: usize) -> Option<Lease> {
        let existing = || self.store.lease(&mut lock(&self.store.blocks), size);
        existing()
            .or_else(|| self.unread.release().then(existing)?)
            .or_else(|| self.grow(size).then(existing)?)
    }

    /// Waits a little for other copies to finish, which is quicker than doing without.
    pub fn lease(&self, size: usize) -> Option<Lease> {
        self.lease_now(size).or_else(|| {
            let (start, mut blocks) = (Instant::now(), lock(&self.store.blocks));
            let could_fit = blocks.made.iter().flatten().any(|block| block.addresses.len() >= size);
            let mut last_given_back = start;
            while could_fit
                && start.elapsed() < LONGEST_WAIT
                && last_given_back.elapsed() < LONGEST_SILENCE
            {
                let waited;
                (blocks, waited) = self.store.given_back.wait_timeout(blocks, POLL).ok()?;
                if waited.timed_out() {
                    drop(blocks);
                    self.unread.release();
                    blocks = lock(&self.store.blocks);
                } else {
                    last_given_back = Instant::now();
                }
                if let Some(lease) = self.store.lease(&mut blocks, size) {
                    return Some(lease);
                }
            }
            None
        })
    }

    /// Adds the smallest missing block that holds `size`, if the budget allows.
    fn grow(&self, size: usize) -> bool {
        let index = {
            let mut contexts = lock(&CONTEXTS);
            contexts.retain(|_, entry| entry.store.may_be_alive());
            let of_device = contexts.values().filter(|entry| entry.device == self.device);
            let left = BUDGET - of_device.map(|entry| entry.store.claimed_bytes()).sum::<usize>();
            let mut blocks = lock(&self.store.blocks);
            let fits = |&index: &usize| (size..=left).contains(&BLOCKS[index]);
            let Some(index) = (0..BLOCKS.len()).filter(fits).find(|&index| !blocks.claimed[index])
            else {
                return false;
            };
            blocks.claimed[index] = true;
            index
        };
        let block = Block::register(BLOCKS[index]);
        let mut blocks = lock(&self.store.blocks);
        blocks.claimed[index] = block.is_some();
        blocks.made[index] = block;
        self.store.given_back.notify_all();
        blocks.claimed[index]
    }
}

impl Store {
    fn lease(self: &Arc<Self>, blocks: &mut Blocks, size: usize) -> Option<Lease> {
        let mut made = blocks.made.iter_mut().enumerate();
        let (block, start) =
            made.find_map(|(at, block)| Some((at, block.as_mut()?.lease(size)?)))?;
        Some(Lease { store: self.clone(), block, start, size })
    }

    fn claimed_bytes(&self) -> usize {
        BLOCKS.iter().zip(lock(&self.blocks).claimed).map(|(size, is)| size * usize::from(is)).sum()
    }

    fn may_be_alive(&self) -> bool {
        !lock(&self.blocks).made.iter().flatten().take(1).any(Block::has_lost_its_context)
    }
}

/// Pinned memory that one copy has to itself.
pub struct Lease {
    store: Arc<Store>,
    block: usize,
    start: usize,
    size: usize,
}

impl Lease {
    pub fn address(&self) -> usize {
        self.start
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the store keeps the block alive, and leases no byte twice.
        unsafe { std::slice::from_raw_parts_mut(self.start as *mut u8, self.size) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(block) = &mut lock(&self.store.blocks).made[self.block] {
            block.leased.remove(&self.start);
        }
        self.store.given_back.notify_one();
    }
}
