//! The native table that stands for `Pointer.to(objects...)` during one call.

use super::handle::store_handle;
use super::pointer::{Elements, store_address};
use super::{Param, Pointer, Succeeded, Target};
use crate::error::Result;
use crate::jvm::{Bytes, Global, Obj, Object};
use crate::memory::{Scratch, push};

/// How deeply Pointer tables may nest. Real programs use two levels, or three.
pub(crate) const MAX_DEPTH: usize = 16;
/// How many tables and arrays one table may lead to, and how many bytes they may have together.
const MAX_NESTED: usize = 1 << 16;
const MAX_NESTED_BYTES: usize = 1 << 30;
/// A table that takes more than this share of a limit is measured before it is built.
const UNMEASURED_SHARE: usize = 256;
/// A slot costs far more time than a byte of an array.
const BYTES_PER_SLOT: usize = 256;

pub(crate) fn too_deep(at: Param) -> crate::error::Failure {
    at.refuse(format_args!("is cyclic, or has Pointer tables nested more than {MAX_DEPTH} deep"))
}

/// Memory of known size that a slot points at.
enum Child {
    Direct(usize),
    Array { bytes: Bytes<Global<Object>>, offset: usize, copy: Scratch, before: Scratch },
    Table(Table),
}

pub struct Table {
    elements: Global<Elements>,
    offset: usize,
    slots: Scratch<usize>,
    before: Scratch<usize>,
    /// By slot, in order.
    children: Vec<(usize, Child)>,
}

struct Builder<'a> {
    at: Param<'a>,
    written: bool,
    /// By how much the limits are divided.
    share: usize,
    nested: usize,
    nested_bytes: usize,
}

impl<'a> Builder<'a> {
    fn is_over_budget(&self) -> bool {
        self.nested > MAX_NESTED / self.share || self.nested_bytes > MAX_NESTED_BYTES / self.share
    }

    /// Tables can share their children, so a small Java structure can describe an enormous tree.
    fn spend(&mut self, bytes: usize) -> Result {
        self.nested += 1;
        self.nested_bytes += bytes;
        if self.is_over_budget() {
            return Err(self.at.refuse(format_args!(
                "leads to more than {MAX_NESTED} nested tables and arrays, or to more than \
                 {MAX_NESTED_BYTES} bytes in them"
            )));
        }
        Ok(())
    }

    /// Spends what `table` would, and takes no memory.
    fn measure(&mut self, elements: &Obj<'a, Elements>, depth: usize) -> Result {
        if depth == MAX_DEPTH {
            return Err(too_deep(self.at));
        }
        (0..elements.length()).try_for_each(|index| {
            match Target::of_element(elements.element(index)?, self.at, self.written)? {
                Target::Table(elements, _) => {
                    self.spend(elements.length() * BYTES_PER_SLOT)?;
                    self.measure(&elements, depth + 1)
                }
                Target::Memory(memory) if memory.address().is_none() => {
                    self.spend(memory.remaining())
                }
                _ => Ok(()),
            }
        })
    }

    fn table(
        &mut self,
        elements: &Obj<'a, Elements>,
        offset: usize,
        depth: usize,
    ) -> Result<Table> {
        if depth == MAX_DEPTH {
            return Err(too_deep(self.at));
        }
        let mut slots = Scratch::zeroed(elements.length())?;
        let mut children = Vec::new();
        for (index, slot) in slots.iter_mut().enumerate() {
            let child;
            (*slot, child) =
                match Target::of_element(elements.element(index)?, self.at, self.written)? {
                    Target::Address(address) => (address, None),
                    Target::Table(elements, offset) => {
                        self.spend(elements.length() * BYTES_PER_SLOT)?;
                        let table = self.table(&elements, offset, depth + 1)?;
                        (table.address(), Some(Child::Table(table)))
                    }
                    Target::Memory(memory) => match memory.address() {
                        Some(address) => (address, Some(Child::Direct(memory.remaining()))),
                        None => {
                            self.spend(memory.remaining())?;
                            let mut copy = Scratch::zeroed(memory.remaining())?;
                            memory.bytes.read(self.at.jvm, memory.offset, &mut copy)?;
                            let (bytes, before) =
                                (memory.bytes.shared()?, Scratch::copy_of(&copy)?);
                            (
                                copy.address(),
                                Some(Child::Array { bytes, offset: memory.offset, copy, before }),
                            )
                        }
                    },
                };
            child.map_or(Ok(()), |child| push(&mut children, (index, child)))?;
        }
        let before = Scratch::copy_of(&slots)?;
        Ok(Table { elements: elements.to_global()?, offset, slots, before, children })
    }
}

impl Table {
    pub(super) fn new(
        elements: Obj<Elements>,
        offset: usize,
        at: Param,
        written: bool,
    ) -> Result<Self> {
        let builder = |share| Builder { at, written, share, nested: 0, nested_bytes: 0 };
        let mut modest = builder(UNMEASURED_SHARE);
        let table = modest.table(&elements, offset, 0);
        if !modest.is_over_budget() {
            return table;
        }
        builder(1).measure(&elements, 0)?;
        builder(1).table(&elements, offset, 0)
    }

    pub(super) fn address(&self) -> usize {
        self.slots.address() + self.offset
    }

    /// What lies at `address`.
    pub(super) fn bytes(&self) -> Result<Scratch> {
        let mut copy = Scratch::zeroed(self.remaining())?;
        let bytes = self.slots.iter().flat_map(|slot| slot.to_ne_bytes()).skip(self.offset);
        copy.iter_mut().zip(bytes).for_each(|(to, byte)| *to = byte);
        Ok(copy)
    }

    pub(super) fn remaining(&self) -> usize {
        size_of_val(&*self.slots) - self.offset
    }

    /// The value of a slot, counted from the offset, and the size of what it points at, if known.
    pub(super) fn slot(&self, index: usize) -> (usize, Option<usize>) {
        let index = index + self.offset / size_of::<usize>();
        let child = self.children.binary_search_by_key(&index, |(slot, _)| *slot).ok();
        let size = child.map(|child| match &self.children[child].1 {
            Child::Direct(size) => *size,
            Child::Array { copy, .. } => copy.len(),
            Child::Table(table) => table.remaining(),
        });
        (self.slots[index], size)
    }

    fn changed(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.slots.iter().zip(self.before.iter()).enumerate();
        pairs.filter(|(_, (now, before))| now != before).map(|(index, (now, _))| (index, *now))
    }

    /// Refuses a result that has no place in Java, before any of it is written.
    pub(super) fn check_results(&self, at: Param) -> Result {
        let elements = self.elements.on(at.jvm);
        for (index, _) in self.changed() {
            let element = at.require(elements.element(index)?)?;
            if !matches!(Target::of_element(Some(element), at, false)?, Target::Address(_)) {
                return Err(at.refuse(format_args!(
                    "received an address for element {index}, which stands for Java memory"
                )));
            }
        }
        self.children.iter().try_for_each(|(_, child)| match child {
            Child::Table(table) => table.check_results(at),
            _ => Ok(()),
        })
    }

    /// Stores what CUDA changed, and only that.
    pub(super) fn write_back(&self, at: Param, done: &Succeeded) -> Result {
        let elements = self.elements.on(at.jvm);
        for (index, value) in self.changed() {
            let element = at.require(elements.element(index)?)?;
            match element.downcast::<Pointer>()? {
                Some(pointer) => store_address(pointer, value as i64, done)?,
                None => store_handle(&element, value as i64, done)?,
            }
        }
        self.children.iter().try_for_each(|(_, child)| match child {
            Child::Direct(_) => Ok(()),
            Child::Table(table) => table.write_back(at, done),
            Child::Array { bytes, offset, copy, before } => {
                let differs = |&index: &usize| copy[index] != before[index];
                let (first, last) = ((0..copy.len()).find(differs), (0..copy.len()).rfind(differs));
                let Some((first, last)) = first.zip(last) else { return Ok(()) };
                bytes.write(at.jvm, offset + first, &copy[first..=last])
            }
        })
    }
}
