//! Kernel parameters. Values are copied at every launch, and nothing is pinned or written back.

mod arena;
mod bare;
mod extra;
mod java_walk;

use std::fmt;

pub use self::arena::with_words;
use self::arena::{Arena, Borrowed, CELL_BYTES, MAX_CELLS, MAX_PARAMETERS};
pub use self::extra::Extra;
use self::java_walk::FilledBlock;
use crate::args::pointer::Elements;
use crate::args::table::{MAX_DEPTH, too_deep};
use crate::args::{ObjectArg, Param, Pointer, Target};
use crate::cuda::Opaque;
use crate::error::Result;
use crate::jvm::Obj;
use crate::{debug, settings};

const WORD: usize = size_of::<usize>();

/// What Java has behind one slot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Provided {
    /// Unknown for a bare address.
    pub bytes: Option<usize>,
    /// Whether it is one number or one handle, so that a parameter of another size is a mistake.
    pub is_single: bool,
}

/// The general walk, through JNI.
struct Walk<'arena> {
    arena: &'arena mut Arena,
    at: Param<'arena>,
}

impl Walk<'_> {
    fn cell(&mut self, len: usize) -> Result<usize> {
        if self.arena.cells_in_use() == MAX_CELLS {
            return Err(self.at.refuse(format_args!("leads to more than {MAX_CELLS} values")));
        }
        self.arena.take_cell(len.min(CELL_BYTES))
    }

    /// Gives the address of a target. At depth 0 CUDA reads a value there, so Java memory is
    /// copied. Deeper, the address is itself the value, so a direct buffer's must be the real one.
    fn place(&mut self, target: Target, depth: usize) -> Result<(usize, Provided)> {
        let (cell, skipped, provided) = match target {
            Target::Address(address) => return Ok((address, Provided::default())),
            Target::Memory(memory) => {
                if let Some(address) = memory.address().filter(|_| depth > 0) {
                    return Ok((address, Provided::default()));
                }
                let cell = self.cell(memory.remaining())?;
                memory.bytes.read(self.at.jvm, memory.offset, self.arena.cell(cell))?;
                let is_single = memory.bytes.element_size() == Some(memory.bytes.size());
                (cell, 0, Provided { bytes: Some(memory.remaining()), is_single })
            }
            Target::Table(elements, offset) => {
                let count = elements.length();
                let cell = self.table(&elements, offset / WORD..count, depth)?;
                (
                    cell,
                    offset % WORD,
                    Provided { bytes: Some(count * WORD - offset), is_single: count == 1 },
                )
            }
        };
        Ok((self.arena.cell(cell).as_ptr() as usize + skipped, provided))
    }

    fn table(
        &mut self,
        elements: &Obj<Elements>,
        slots: std::ops::Range<usize>,
        depth: usize,
    ) -> Result<usize> {
        if depth == MAX_DEPTH {
            return Err(too_deep(self.at));
        }
        let cell = self.cell(slots.len() * WORD)?;
        for (slot, index) in slots.take(CELL_BYTES / WORD).enumerate() {
            let (value, _) = self.element(elements, index, depth + 1)?;
            self.arena.cell(cell)[slot * WORD..][..WORD].copy_from_slice(&value.to_ne_bytes());
        }
        Ok(cell)
    }

    fn element(
        &mut self,
        elements: &Obj<Elements>,
        index: usize,
        depth: usize,
    ) -> Result<(usize, Provided)> {
        let target = Target::of_element(elements.element(index)?, self.at, false)?;
        self.place(target, depth)
    }

    /// Gives the address of the table for `kernelParams`.
    fn parameters(&mut self, list: &Obj<Pointer>, kernel: Opaque) -> Result<usize> {
        let mut provided = settings::debug().then(Vec::new);
        let at = self.at;
        let bare = self.list(list, |arena, address, behind| {
            if behind.bytes.is_none() {
                bare::check_entry(address, arena.slots_in_use(), kernel, at)?;
            }
            arena.push_slot(address);
            provided.iter_mut().for_each(|provided| provided.push(behind));
            Ok(())
        })?;
        if let (None, Some(provided)) = (bare, provided) {
            debug::check_parameters(kernel, &provided, self.at)?;
        }
        Ok(bare.unwrap_or(self.arena.table()))
    }

    /// Resolves each slot of the outer list, unless that is a bare address, which is given back.
    fn list(
        &mut self,
        list: &Obj<Pointer>,
        mut each: impl FnMut(&mut Arena, usize, Provided) -> Result,
    ) -> Result<Option<usize>> {
        let at = self.at;
        let limit = |count: usize| match count {
            ..=MAX_PARAMETERS => Ok(count),
            _ => Err(at.refuse(format_args!("may have {MAX_PARAMETERS} entries, but has {count}"))),
        };
        match Target::of(list, at, false)? {
            Target::Address(address) => {
                return bare::check_list(address, at).map(|()| Some(address));
            }
            Target::Table(_, offset) if offset % WORD != 0 => {
                return Err(at.refuse(format_args!(
                    "needs a byte offset that is a multiple of 8, but has {offset}"
                )));
            }
            Target::Table(elements, offset) => {
                let first = offset / WORD;
                for index in first..first + limit(elements.length() - first)? {
                    let (address, provided) = self.element(&elements, index, 0)?;
                    each(self.arena, address, provided)?;
                }
            }
            // An array or a buffer of raw addresses.
            Target::Memory(memory) => {
                for index in 0..(memory.remaining() / WORD).min(MAX_PARAMETERS) {
                    let mut word = [0; WORD];
                    memory.bytes.read(at.jvm, memory.offset + index * WORD, &mut word)?;
                    each(self.arena, usize::from_ne_bytes(word), Provided::default())?;
                }
            }
        }
        Ok(None)
    }
}

/// The `kernelParams` of a launch. Its rule is the kernel, which debug mode compares it with.
pub struct KernelArgs(Values);

enum Values {
    Common(FilledBlock),
    /// With the address of the table, which is the program's own if it gave a bare address.
    General(Borrowed, usize),
}

impl KernelArgs {
    #[inline(never)]
    fn walk(at: Param, list: &Obj<Pointer>, kernel: Opaque) -> Result<Self> {
        let mut arena = Borrowed::take()?;
        let table = Walk { arena: arena.arena(), at }.parameters(list, kernel)?;
        Ok(Self(Values::General(arena, table)))
    }
}

impl<'a> ObjectArg<'a> for KernelArgs {
    type Class = Pointer;
    type Known = ();
    type Rule = Opaque;
    type C = Opaque;

    #[inline(always)]
    fn take(at: Param, list: Obj<Pointer>, kernel: Opaque) -> Result<Self> {
        match if settings::debug() { None } else { java_walk::fill(&list)? } {
            Some(block) => Ok(Self(Values::Common(block))),
            None => Self::walk(at, &list, kernel),
        }
    }

    #[inline]
    fn to_c(&mut self) -> Result<Opaque> {
        Ok(Opaque(match &self.0 {
            Values::Common(block) => block.table(),
            Values::General(_, table) => *table,
        }))
    }
}

impl fmt::Debug for KernelArgs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Values::Common(block) => block.fmt(f),
            Values::General(arena, _) => arena.fmt(f),
        }
    }
}
