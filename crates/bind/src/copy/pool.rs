//! The pinned memory of each device.
//!
//! The memory is our own and only registered with CUDA, so it survives a context that is destroyed
//! behind our back, as by `cudaDeviceReset` in the other library.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::Context;
use super::plan::{Plan, SLOT_BYTES};
use crate::cuda::driver::{PointerAttributes, cuMemHostRegister, cuMemHostUnregister};
use crate::cuda::{Opaque, advise_huge_pages};
use crate::memory::Scratch;
use crate::sync::lock;

/// The driver and the runtime library each have a pool, which makes 64 MiB a device.
const SLOTS_PER_DEVICE: usize = 16;
/// A copy takes slots from another context until it has this many.
const ENOUGH: usize = 2;

struct Slot {
    /// Twice the size, to hold an aligned slot. The rest is never touched, so never resident.
    block: Scratch,
    /// The id of the context that it is registered in.
    context: Option<u64>,
}

impl Slot {
    fn new() -> Option<Self> {
        let mut slot = Self { block: Scratch::zeroed(2 * SLOT_BYTES).ok()?, context: None };
        advise_huge_pages(slot.bytes());
        Some(slot)
    }

    fn address(&self) -> usize {
        self.block.address().next_multiple_of(SLOT_BYTES)
    }

    fn bytes(&mut self) -> &mut [u8] {
        let skipped = self.address() - self.block.address();
        &mut self.block[skipped..][..SLOT_BYTES]
    }

    fn is_registered(&self) -> bool {
        self.context.is_some()
            && !PointerAttributes::of(self.address()).is_ok_and(|at| at.is_unknown_to_cuda())
    }

    fn register_in(&mut self, context: u64) -> bool {
        let address = Opaque(self.address());
        if self.context != Some(context)
            && (!self.is_registered() || cuMemHostUnregister(address).is_ok())
        {
            self.context =
                unsafe { cuMemHostRegister(address.0 as _, SLOT_BYTES, 0) }.ok().map(|()| context);
        }
        self.context == Some(context)
    }
}

#[derive(Default)]
struct Pool {
    /// The least recently used comes first.
    idle: Vec<Slot>,
    made: usize,
}

static POOLS: Mutex<BTreeMap<i32, Pool>> = Mutex::new(BTreeMap::new());

impl Pool {
    /// Prefers the context's own slots, then those of dead contexts, then new ones.
    fn take(&mut self, context: u64, may_evict: bool) -> Option<Slot> {
        let own = self.idle.iter().rposition(|slot| slot.context == Some(context));
        if let Some(index) = own.or_else(|| self.idle.iter().position(|slot| !slot.is_registered()))
        {
            return Some(self.idle.remove(index));
        }
        if self.made < SLOTS_PER_DEVICE {
            return Slot::new().inspect(|_| self.made += 1);
        }
        (may_evict && !self.idle.is_empty()).then(|| self.idle.remove(0))
    }
}

/// The buffers of one copy.
pub struct Ring {
    device: i32,
    slots: Vec<Slot>,
    /// Ordinary memory, when there is no pinned memory to be had. It spares an array a whole copy.
    pageable: Option<Scratch>,
}

impl Ring {
    /// Never waits for another copy, which might itself be waiting for this thread.
    pub(super) fn take(context: &Context, plan: &Plan, is_direct: bool) -> Option<Self> {
        let mut ring = Self { device: context.device, slots: Vec::new(), pageable: None };
        {
            let mut pools = lock(&POOLS);
            let pool = pools.entry(context.device).or_default();
            // A quarter of what is left stays for copies on other threads.
            let share = ((pool.idle.len() + SLOTS_PER_DEVICE - pool.made) * 3).div_ceil(4);
            for taken in 0..plan.slots().min(share) {
                ring.slots.extend(pool.take(context.id, taken < ENOUGH));
            }
        }
        let usable = ring
            .slots
            .iter_mut()
            .map(|slot| slot.register_in(context.id))
            .take_while(|&ok| ok)
            .count();
        give_back(ring.device, ring.slots.drain(usable..));
        if ring.slots.is_empty() {
            let is_large_array = !is_direct && plan.size > SLOT_BYTES;
            ring.pageable = Some(is_large_array.then(|| Scratch::zeroed(SLOT_BYTES))?.ok()?);
        }
        Some(ring)
    }

    pub fn first_slot(&mut self) -> Option<&mut [u8]> {
        self.slots.first_mut().map(Slot::bytes)
    }

    /// The addresses of the buffers, when each holds one chunk.
    pub fn buffers(&self, plan: &Plan) -> Vec<usize> {
        let slots =
            self.slots.iter().map(Slot::address).chain(self.pageable.iter().map(Scratch::address));
        slots
            .flat_map(|slot| (slot..slot + SLOT_BYTES).step_by(plan.chunk))
            .take(plan.chunks())
            .collect()
    }
}

fn give_back(device: i32, slots: impl ExactSizeIterator<Item = Slot>) {
    if slots.len() > 0 {
        lock(&POOLS).entry(device).or_default().idle.extend(slots);
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        give_back(self.device, self.slots.drain(..));
    }
}
