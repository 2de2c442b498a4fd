//! The memory that a launch's parameters are copied into. Each thread reuses its own.
//!
//! A driver before 12.4 does not tell how many bytes it will read, so each value has a cell as large as
//! the largest parameter. Unused slots are null, which the driver refuses if it needs one.

use std::cell::Cell;

use crate::base::pages::Pages;
use crate::cuda::Opaque;
use crate::error::Result;
use crate::memory::Scratch;

/// No kernel's parameters are larger than this together.
pub const CELL_BYTES: usize = 32 * 1024;
pub const MAX_PARAMETERS: usize = 4096;
pub const MAX_CELLS: usize = 2 * MAX_PARAMETERS;

/// The extra line keeps the cells from sharing one set of the processor's cache.
const STRIDE: usize = CELL_BYTES + 64;
/// Only the pages that are touched become resident: usually one for each cell.
const CELLS_PER_BLOCK: usize = 32;
const KEPT_BLOCKS: usize = 4;

/// Every slot that is not in use is null, and every byte that is not is zero.
pub struct Arena {
    slots: Scratch<usize>,
    blocks: Vec<Pages>,
    slots_in_use: usize,
    /// The bytes written to each cell that is in use.
    cells_in_use: Vec<usize>,
}

thread_local!(static IDLE: Cell<Option<Box<Arena>>> = const { Cell::new(None) });

impl Arena {
    #[cold]
    fn new() -> Result<Box<Self>> {
        let slots = Scratch::zeroed(MAX_PARAMETERS + 1)?;
        let cells_in_use = Vec::with_capacity(KEPT_BLOCKS * CELLS_PER_BLOCK);
        Ok(Box::new(Self { slots, blocks: Vec::new(), slots_in_use: 0, cells_in_use }))
    }

    pub fn table(&self) -> usize {
        self.slots.address()
    }

    #[inline]
    pub fn push_slot(&mut self, address: usize) {
        self.slots[self.slots_in_use] = address;
        self.slots_in_use += 1;
    }

    pub fn slots_in_use(&self) -> usize {
        self.slots_in_use
    }

    pub fn cells_in_use(&self) -> usize {
        self.cells_in_use.len()
    }

    /// Takes the next cell, of which `len` bytes will be written, and gives its number.
    #[inline]
    pub fn take_cell(&mut self, len: usize) -> Result<usize> {
        let number = self.cells_in_use.len();
        if number == self.blocks.len() * CELLS_PER_BLOCK {
            self.blocks.push(Pages::zeroed(CELLS_PER_BLOCK * STRIDE)?);
        }
        self.cells_in_use.push(len);
        Ok(number)
    }

    #[inline]
    pub fn cell(&mut self, number: usize) -> &mut [u8] {
        let start = number % CELLS_PER_BLOCK * STRIDE;
        &mut self.blocks[number / CELLS_PER_BLOCK][start..start + self.cells_in_use[number]]
    }

    /// The word at an address within a cell, or 0 for an address elsewhere.
    pub fn word_at(&self, address: usize) -> usize {
        let word = self.blocks.iter().find_map(|block| {
            block.get(address.checked_sub(block.address())?..)?.first_chunk().copied()
        });
        word.map_or(0, usize::from_ne_bytes)
    }

    fn wipe(&mut self) {
        self.slots[..self.slots_in_use].fill(0);
        self.slots_in_use = 0;
        for number in 0..self.cells_in_use.len() {
            self.cell(number).fill(0);
        }
        self.cells_in_use.clear();
        self.blocks.truncate(KEPT_BLOCKS);
    }
}

/// An arena in use. Dropping it leaves it for the thread's next launch.
pub struct Borrowed(Option<Box<Arena>>);

impl Borrowed {
    #[inline]
    pub fn take() -> Result<Self> {
        IDLE.take().map_or_else(Arena::new, Ok).map(|arena| Self(Some(arena)))
    }

    #[inline]
    pub fn arena(&mut self) -> &mut Arena {
        self.0.as_mut().expect("present until dropped")
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        self.arena().wipe();
        IDLE.set(self.0.take());
    }
}

/// Shows the first word of each parameter.
impl std::fmt::Debug for Borrowed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = self.0.iter().flat_map(|arena| {
            arena.slots[..arena.slots_in_use].iter().map(|&slot| Opaque(arena.word_at(slot)))
        });
        f.debug_list().entries(words).finish()
    }
}

#[cfg(test)]
mod tests;
