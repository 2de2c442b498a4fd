//! Kernel parameters. Values are copied at every launch, and nothing is pinned or written back.

mod arena;
mod bare;
mod extra;
mod java_walk;
mod records;
mod signature;
mod untouched;
mod value;

use std::fmt;

use self::arena::{Arena, Borrowed, CELL_BYTES, MAX_CELLS, MAX_PARAMETERS};
pub use self::extra::Extra;
use self::java_walk::FilledBlock;
pub use self::records::Records;
pub use self::signature::{
    ALL, Kernel, Signature, forget_signatures, kernel, name_of, signature_of, with_signature,
};
use self::value::Given;
use crate::args::Meaning;
use crate::args::pointer::Elements;
use crate::args::table::{MAX_DEPTH, too_deep};
use crate::args::{Failed, ObjectArg, Param, Pointer, Target};
use crate::cuda::Opaque;
use crate::error::{Failure, Result};
use crate::jvm::Obj;

const WORD: usize = size_of::<usize>();

/// What Java has behind one slot. Of a bare address nothing is known.
type Provided = Option<Given>;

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
            Target::Address(address) => return Ok((address, None)),
            Target::Memory(memory) => {
                if let Some(address) = memory.address().filter(|_| depth > 0) {
                    return Ok((address, None));
                }
                let cell = self.cell(memory.remaining())?;
                memory.bytes.read(self.at.jvm, memory.offset, self.arena.cell(cell))?;
                let start = self.arena.cell(cell);
                (cell, 0, Some(Given::new(memory.remaining(), memory.bytes.elements(), start)))
            }
            Target::Table(elements, offset) => {
                let count = elements.length();
                let cell = self.table(&elements, offset / WORD..count, depth)?;
                let start = &self.arena.cell(cell)[offset % WORD..];
                (
                    cell,
                    offset % WORD,
                    Some(Given::new(count * WORD - offset, Given::ADDRESSES, start)),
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

    /// Gives the address of the table for `kernelParams`, and the number of its entries if known.
    fn parameters(
        &mut self,
        list: &Obj<Pointer>,
        kernel: Kernel,
    ) -> Result<(usize, Option<usize>)> {
        let at = self.at;
        let list = Target::of(list, at, false)?;
        let entries = match &list {
            Target::Address(_) => None,
            Target::Table(elements, offset) => Some(elements.length() - offset / WORD),
            Target::Memory(memory) => Some(memory.remaining() / WORD),
        };
        let signature = signature_of(at.jvm, kernel, entries.unwrap_or(0))?;
        entries.map_or(Ok(()), |has| require_count(&signature, has, kernel, at))?;
        // Entries beyond the kernel's last parameter are never read, and may be anything.
        let bare = self.list(list, signature.count.unwrap_or(ALL), |arena, address, behind| {
            let index = arena.slots_in_use();
            let size = signature.sizes.get(index).map(|&size| size as usize);
            match (behind, size) {
                (None, _) => {
                    bare::check_entry(address, index, size.or(signature.count).is_some(), at)?
                }
                (Some(given), Some(size)) if !given.arrives_in(size) => {
                    return Err(at.refuse(format_args!(
                        "needs {size} bytes in entry {index} for kernel {}, but has {given}",
                        name_of(kernel.handle)
                    )));
                }
                _ => {}
            }
            arena.push_slot(address);
            Ok(())
        })?;
        Ok((bare.unwrap_or(self.arena.table()), entries))
    }

    /// Resolves the first slots of the outer list, unless that is a bare address, which is given back.
    fn list(
        &mut self,
        list: Target,
        most: usize,
        mut each: impl FnMut(&mut Arena, usize, Provided) -> Result,
    ) -> Result<Option<usize>> {
        let at = self.at;
        let limit = |count: usize| match count {
            ..=MAX_PARAMETERS => Ok(count),
            _ => Err(at.refuse(format_args!("may have {MAX_PARAMETERS} entries, but has {count}"))),
        };
        match list {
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
                for index in first..first + limit(most.min(elements.length() - first))? {
                    let (address, provided) = self.element(&elements, index, 0)?;
                    each(self.arena, address, provided)?;
                }
            }
            // An array or a buffer of raw addresses.
            Target::Memory(memory) => {
                for index in 0..(memory.remaining() / WORD).min(MAX_PARAMETERS).min(most) {
                    let mut word = [0; WORD];
                    memory.bytes.read(at.jvm, memory.offset + index * WORD, &mut word)?;
                    each(self.arena, usize::from_ne_bytes(word), None)?;
                }
            }
        }
        Ok(None)
    }
}

fn require_count(signature: &Signature, has: usize, kernel: Kernel, at: Param) -> Result {
    match signature.count {
        Some(count) if count > has => Err(at.refuse(format_args!(
            "needs {count} entries for kernel {}, but has {has}",
            name_of(kernel.handle)
        ))),
        _ => Ok(()),
    }
}

/// Tries once more after a refusal. Other code may have unloaded a kernel that had this handle.
fn with_fresh_facts<T>(at: Param, attempt: impl Fn() -> Result<T>) -> Result<T> {
    match attempt() {
        Err(Failure::Refused(_)) => forget_signatures(at.jvm).and_then(|()| attempt()),
        result => result,
    }
}

/// The `kernelParams` of a launch. Its rule is the kernel, which it must suit.
pub struct KernelArgs<'a> {
    values: Values,
    entries: Option<usize>,
    kernel: Kernel,
    at: Param<'a>,
}

enum Values {
    Common(FilledBlock),
    /// With the address of the table, which is the program's own if it gave a bare address.
    General(Borrowed, usize),
}

impl<'a> KernelArgs<'a> {
    #[inline(never)]
    fn walk(at: Param<'a>, list: &Obj<Pointer>, kernel: Kernel) -> Result<Self> {
        with_fresh_facts(at, || {
            let mut arena = Borrowed::take()?;
            let (table, entries) = Walk { arena: arena.arena(), at }.parameters(list, kernel)?;
            Ok(Self { values: Values::General(arena, table), entries, kernel, at })
        })
    }
}

impl<'a> ObjectArg<'a> for KernelArgs<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = Kernel;
    type C = Opaque;
    const MEANING: Meaning =
        Meaning::of("In: a table on the host, with a Pointer to each parameter's value.");

    #[inline(always)]
    fn take(at: Param<'a>, list: Obj<Pointer>, kernel: Kernel) -> Result<Self> {
        match java_walk::fill(&list, kernel)? {
            Some(block) => {
                Ok(Self { entries: Some(block.count), values: Values::Common(block), kernel, at })
            }
            None => Self::walk(at, &list, kernel),
        }
    }

    #[inline]
    fn to_c(&mut self) -> Result<Opaque> {
        Ok(Opaque(match &self.values {
            Values::Common(block) => block.table(),
            Values::General(_, table) => *table,
        }))
    }

    /// Where the count was not known, the driver has met the null that ends the table.
    #[cold]
    fn write_failure(&mut self, _: &Failed) -> Result {
        let Some(has) = self.entries else { return Ok(()) };
        require_count(&*signature_of(self.at.jvm, self.kernel, ALL)?, has, self.kernel, self.at)
    }
}

impl fmt::Debug for KernelArgs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.values {
            Values::Common(block) => block.fmt(f),
            Values::General(arena, _) => arena.fmt(f),
        }
    }
}
