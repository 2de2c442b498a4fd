//! Kernel parameters given as one buffer, through a launch's `extra`.

use std::fmt;

use super::arena::{Arena, Borrowed, CELL_BYTES};
use super::value::lacks_only_padding;
use super::{ALL, Provided, WORD, Walk, bare, name_of, signature_of, with_fresh_facts};
use crate::args::Meaning;
use crate::args::{ObjectArg, Param, Pointer, Span, Target};
use crate::constants;
use crate::cuda::Opaque;
use crate::error::Result;
use crate::jvm::Obj;
use crate::launch::Kernel;

constants! { usize:
    CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT = 1, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT = 2,
}

/// The `extra` of a launch: pairs of a key and a value. The zeroes after it read as its end. Its
/// rule is the kernel, whose parameters the buffer must hold.
pub struct Extra {
    table: Opaque,
    _arena: Borrowed,
}

impl<'a> ObjectArg<'a> for Extra {
    type Class = Pointer;
    type Known = ();
    type Rule = Kernel;
    type C = Opaque;
    const MEANING: Meaning = Meaning::of("In: a table on the host, of keys and values.");

    fn take(at: Param, list: Obj<Pointer>, kernel: Kernel) -> Result<Self> {
        let mut borrowed = Borrowed::take()?;
        let arena = borrowed.arena();
        let cell = arena.take_cell(ExtraPairs::MAX * WORD)?;
        let mut pairs = ExtraPairs::default();
        let bare = Walk { arena, at }.list(
            Target::of(&list, at, false)?,
            ALL,
            |arena, value, behind| {
                if pairs.wants_memory() && behind.is_none() {
                    bare::check_entry(value, pairs.count, false, at)?;
                }
                pairs.push(arena, cell, value, behind);
                Ok(())
            },
        )?;
        pairs.check(at)?;
        if pairs.claimed > 0 {
            with_fresh_facts(at, || require_all_parameters(pairs.claimed, kernel, at))?;
        }
        let table = bare.unwrap_or(arena.cell(cell).as_ptr() as usize);
        Ok(Self { table: Opaque(table), _arena: borrowed })
    }

    fn to_c(&mut self) -> Result<Opaque> {
        Ok(self.table)
    }
}

/// The driver takes a buffer that is too short in silence.
fn require_all_parameters(has: usize, kernel: Kernel, at: Param) -> Result {
    let signature = signature_of(at.jvm, kernel, ALL)?;
    let (start, last) = (signature.last_offset, *signature.sizes.last().unwrap_or(&0) as usize);
    if has >= start + last || lacks_only_padding(has.saturating_sub(start), last) {
        return Ok(());
    }
    let (needed, name) = (start + last, name_of(kernel.handle));
    Err(at
        .refuse(format_args!("needs a buffer of {needed} bytes for kernel {name}, but has {has}")))
}

/// Follows the pairs of `extra`, to compare its buffer with the size that it claims for it.
#[derive(Default)]
struct ExtraPairs {
    count: usize,
    key: usize,
    buffer: Option<usize>,
    claimed: usize,
    /// The driver follows the address of the size without testing it.
    size_is_null: bool,
}

impl ExtraPairs {
    const MAX: usize = 64;

    /// Whether the driver follows the next entry.
    fn wants_memory(&self) -> bool {
        let keys = [CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT];
        self.count % 2 == 1 && keys.contains(&self.key)
    }

    fn push(&mut self, arena: &mut Arena, table: usize, value: usize, behind: Provided) {
        if let Some(slot) = arena.cell(table).get_mut(self.count * WORD..(self.count + 1) * WORD) {
            slot.copy_from_slice(&value.to_ne_bytes());
        }
        match (self.count % 2, self.key, behind.map(|given| given.bytes)) {
            (0, ..) => self.key = value,
            (_, CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, bytes) => self.buffer = bytes,
            (_, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, Some(_)) => self.claimed = arena.word_at(value),
            (_, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, None) => self.size_is_null |= value == 0,
            _ => {}
        }
        self.count += 1;
    }

    fn check(&self, at: Param) -> Result {
        if self.count > Self::MAX {
            return Err(at.refuse(format_args!(
                "may have {} entries, but has {}",
                Self::MAX,
                self.count
            )));
        }
        if self.size_is_null
            || (self.count % 2 == 1 && self.key == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT)
        {
            return Err(at.refuse("needs a Pointer to the size after CU_LAUNCH_PARAM_BUFFER_SIZE"));
        }
        let claimed = Span::from(self.claimed);
        self.buffer.map_or(Ok(()), |bytes| claimed.require_within(bytes.min(CELL_BYTES), at))
    }
}

impl fmt::Debug for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)
    }
}
