//! Host memory that CUDA reads or writes. Arrays go through a native copy of the bytes in use.

use std::fmt;

use super::pointer::Memory;
use super::table::Table;
use super::{Access, ObjectArg, Param, Pointer, Succeeded, Target, Timing};
use crate::args::Meaning;
use crate::copy::{HostEnd, JavaEnd, LARGEST_KEPT, keep_until_read};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, PointerAttributes};
use crate::error::Result;
use crate::jvm::Obj;
use crate::lifetimes::Keeper;
use crate::memory::Scratch;

enum Backing<'a> {
    Address(usize),
    Memory(Memory<'a>),
    Table(Table),
}

/// A Pointer to host memory. Its rule says which bytes are touched, and when.
pub struct Host<'a, const READ: bool, const WRITTEN: bool> {
    backing: Backing<'a>,
    /// Made when the address of an array is asked for, or that of a table which is read later.
    copy: Option<Scratch>,
    /// Where the copy path has put the bytes.
    redirected: Option<usize>,
    access: Access,
    pub at: Param<'a>,
}

pub type HostIn<'a> = Host<'a, true, false>;
pub type HostOut<'a> = Host<'a, false, true>;
/// For a call that may fill only part of the span.
pub type HostInOut<'a> = Host<'a, true, true>;

impl<'a, const READ: bool, const WRITTEN: bool> Host<'a, READ, WRITTEN> {
    pub fn new(target: Target<'a>, access: Access, at: Param<'a>) -> Result<Self> {
        let backing = match target {
            Target::Address(address) => Backing::Address(address),
            Target::Memory(memory) => Backing::Memory(memory),
            Target::Table(elements, offset) => {
                Backing::Table(Table::new(elements, offset, at, WRITTEN)?)
            }
        };
        let host = Self { backing, copy: None, redirected: None, access, at };
        host.available().map_or(Ok(()), |size| access.span.require_within(size, at))?;
        let kept_by = match access.timing {
            Timing::Kept(_) if host.is_temporary() => "a graph node",
            Timing::Queued(stream) if host.is_temporary() && driver::is_capturing(stream)? => {
                "a stream that is being captured"
            }
            _ => return Ok(host),
        };
        Err(at.refuse(format_args!(
            "is on the Java heap and has no lasting address, but {kept_by} keeps the address for \
             later launches; use pinned memory or a direct buffer"
        )))
    }

    /// The address, if the Pointer holds nothing else.
    pub fn bare_address(&self) -> Option<usize> {
        if let Backing::Address(address) = self.backing { Some(address) } else { None }
    }

    /// Refuses device memory where the processor would read or write it, and end the JVM.
    pub fn on_host(self) -> Result<Self> {
        let is_on_device =
            |address| PointerAttributes::of(address).is_ok_and(|it| it.is_on_device_alone());
        match self.bare_address() {
            Some(address)
                if address != 0 && self.access.span.end() > 0 && is_on_device(address) =>
            {
                Err(self.at.refuse("must point to host memory, but points to device memory"))
            }
            _ => Ok(self),
        }
    }

    /// A registered buffer needs nothing: it lives until then, and no graph may use it afterwards.
    fn keep_for_graph(&self) -> Result {
        let Backing::Memory(memory @ Memory { direct_buffer: Some(buffer), .. }) = &self.backing
        else {
            return Ok(());
        };
        let keeper = match self.access.timing {
            Timing::Now => None,
            Timing::Queued(stream) => driver::capturing_graph(stream)?.map(Keeper::Graph),
            Timing::Kept(keeper) => Some(keeper),
        };
        let is_registered = |at| PointerAttributes::of(at).is_ok_and(|it| !it.is_unknown_to_cuda());
        let keeper = keeper.filter(|_| !memory.address().is_some_and(is_registered));
        keeper.map_or(Ok(()), |keeper| keeper.keep(buffer, WRITTEN))
    }

    fn available(&self) -> Option<usize> {
        match &self.backing {
            Backing::Address(_) => None,
            Backing::Memory(memory) => Some(memory.remaining()),
            Backing::Table(table) => Some(table.remaining()),
        }
    }

    /// Whether it is a pageable buffer on a stream. The collector may free it once the call has
    /// returned, so CUDA must be done with it by then, as with an array.
    fn may_be_freed_early(&self) -> bool {
        matches!(self.access.timing, Timing::Queued(_))
            && self.java().is_some_and(|java| java.memory.address().is_some() && java.is_pageable())
    }

    fn is_temporary(&self) -> bool {
        match &self.backing {
            Backing::Address(_) => false,
            Backing::Memory(memory) => memory.address().is_none(),
            Backing::Table(_) => true,
        }
    }

    /// In a table of addresses within the span: a slot's value, and the size behind it if known.
    pub(super) fn slot(&self, index: usize) -> Result<Option<(usize, Option<usize>)>> {
        match &self.backing {
            Backing::Address(_) => Ok(None),
            Backing::Table(table) if table.address().is_multiple_of(size_of::<usize>()) => {
                Ok(Some(table.slot(index)))
            }
            Backing::Table(_) => Err(self.at.refuse("needs a byte offset that is a multiple of 8")),
            Backing::Memory(memory) => {
                let mut word = [0; size_of::<usize>()];
                memory.bytes.read(self.at.jvm, memory.offset + index * word.len(), &mut word)?;
                Ok(Some((usize::from_ne_bytes(word), None)))
            }
        }
    }

    /// Refuses a table whose slot does not point at `needed` bytes.
    pub fn require_behind_slot(&self, index: usize, needed: usize) -> Result {
        let has = match self.slot(index)? {
            Some((0, None)) => 0,
            Some((_, Some(size))) => size,
            _ => return Ok(()),
        };
        if has < needed {
            let complaint =
                format_args!("needs {needed} bytes behind element {index}, but has {has}");
            return Err(self.at.refuse(complaint));
        }
        Ok(())
    }
}

impl<'a, const READ: bool, const WRITTEN: bool> ObjectArg<'a> for Host<'a, READ, WRITTEN> {
    type Class = Pointer;
    type Known = ();
    type Rule = Access;
    type C = Opaque;
    const MEANING: Meaning = Meaning::of(match WRITTEN {
        false => "In: host memory, or device memory where the call allows that.",
        true => "Out: host memory, or device memory where the call allows that.",
    });

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, access: Access) -> Result<Self> {
        Self::new(Target::of(&pointer, at, WRITTEN)?, access, at)
    }

    fn to_c(&mut self) -> Result<Opaque> {
        self.redirected.map_or_else(|| self.ordinary_address(), Ok).map(Opaque)
    }

    fn finish(&mut self) -> Result {
        self.keep_for_graph()?;
        let is_temporary = self.copy.is_some() || matches!(self.backing, Backing::Table(_));
        let is_in_place = self.copy.is_none() && self.redirected.is_none();
        let waits = (WRITTEN && is_temporary) || (is_in_place && self.may_be_freed_early());
        match self.access.timing {
            Timing::Queued(stream) if waits => driver::wait_for(stream)?,
            Timing::Queued(stream) => {
                self.copy.take().into_iter().for_each(|copy| keep_until_read(copy, stream));
            }
            Timing::Now | Timing::Kept(_) => {}
        }
        match &self.backing {
            Backing::Table(table) if WRITTEN => table.check_results(self.at),
            _ => Ok(()),
        }
    }

    fn write(&mut self, done: &Succeeded) -> Result {
        match (&self.backing, &self.copy) {
            (Backing::Table(table), _) if WRITTEN => table.write_back(self.at, done),
            (Backing::Memory(memory), Some(copy)) if WRITTEN => {
                self.access.span.runs().try_for_each(|run| {
                    memory.bytes.write(self.at.jvm, memory.offset + run.start, &copy[run])
                })
            }
            _ => Ok(()),
        }
    }
}

impl<const READ: bool, const WRITTEN: bool> HostEnd for Host<'_, READ, WRITTEN> {
    fn java(&self) -> Option<JavaEnd<'_>> {
        let Access { span, timing } = self.access;
        match &self.backing {
            Backing::Memory(memory) if !memory.from_cuda => {
                Some(JavaEnd { memory, span, timing, jvm: self.at.jvm })
            }
            _ => None,
        }
    }

    fn lasting_address(&self) -> Option<usize> {
        match &self.backing {
            Backing::Address(address) => Some(*address),
            Backing::Memory(memory) => memory.address(),
            Backing::Table(_) => None,
        }
    }

    fn ordinary_address(&mut self) -> Result<usize> {
        let Access { span, timing } = self.access;
        let copy = match (&self.backing, &self.copy) {
            (_, Some(copy)) => return Ok(copy.address()),
            (Backing::Address(address), _) => return Ok(*address),
            (Backing::Table(table), _) if !WRITTEN && matches!(timing, Timing::Queued(_)) => {
                table.bytes()?
            }
            (Backing::Table(table), _) => return Ok(table.address()),
            (Backing::Memory(memory), _) => {
                let is_copied = !WRITTEN && span.end() <= LARGEST_KEPT && self.may_be_freed_early();
                if let Some(address) = memory.address().filter(|_| !is_copied) {
                    return Ok(address);
                }
                let mut copy = Scratch::zeroed(span.end())?;
                for run in span.runs().filter(|_| READ || !span.is_exact()) {
                    memory.bytes.read(self.at.jvm, memory.offset + run.start, &mut copy[run])?;
                }
                copy
            }
        };
        Ok(self.copy.insert(copy).address())
    }

    fn redirect(&mut self, address: usize) {
        self.redirected = Some(address);
    }
}

impl<const READ: bool, const WRITTEN: bool> fmt::Debug for Host<'_, READ, WRITTEN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.backing {
            Backing::Address(address) => write!(f, "{address:#x}"),
            Backing::Table(table) => write!(f, "table of {} bytes", table.remaining()),
            Backing::Memory(memory) => match memory.address() {
                Some(address) => write!(f, "{address:#x}"),
                None => write!(f, "array of {} bytes", memory.remaining()),
            },
        }
    }
}

/// Host memory that the processor reads or writes, such as an attribute's value. A copy's ends may
/// be device memory too, so they are plain `Host`.
pub struct OnHost<H>(pub H);

pub type ValueIn<'a> = OnHost<HostIn<'a>>;
pub type ValueOut<'a> = OnHost<HostOut<'a>>;
/// For a call that may fill only part of the span.
pub type ValueInOut<'a> = OnHost<HostInOut<'a>>;

impl<'a, const READ: bool, const WRITTEN: bool> ObjectArg<'a> for OnHost<Host<'a, READ, WRITTEN>> {
    type Class = Pointer;
    type Known = ();
    type Rule = Access;
    type C = Opaque;
    const MEANING: Meaning = Meaning::host(READ && !WRITTEN, WRITTEN);

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, access: Access) -> Result<Self> {
        Host::take(at, pointer, access)?.on_host().map(Self)
    }
    fn to_c(&mut self) -> Result<Opaque> {
        self.0.to_c()
    }
    fn finish(&mut self) -> Result {
        self.0.finish()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.0.write(done)
    }
}

impl<H: fmt::Debug> fmt::Debug for OnHost<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
