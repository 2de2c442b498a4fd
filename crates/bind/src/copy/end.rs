//! How a row describes its copy, and what it is told in return.

use super::Far;
use crate::args::{Memory, Packing, Span, Timing};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, PointerAttributes};
use crate::error::Result;
use crate::jvm::Jvm;

/// Seen from Java memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Upload,
    Download,
}

/// What a call takes in the place of Java memory, with the same result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    /// The call may be wrong in a way that only ordinary memory shows.
    OrdinaryMemory,
    PinnedMemory,
    /// Pinned memory, and a graph can do the same by copying to or from this.
    Beside(Far),
}

/// Where a call is to find or put the bytes of Java memory.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub address: usize,
    /// Absent if the layout is still the user's. Otherwise the bytes start at the address.
    pub packing: Option<Packing>,
}

/// The bytes of an array or of a direct buffer that a call names.
#[derive(Clone, Copy)]
pub struct JavaEnd<'r> {
    pub(crate) memory: &'r Memory<'r>,
    pub(crate) span: Span,
    pub(crate) timing: Timing,
    pub(crate) jvm: Jvm<'r>,
}

impl JavaEnd<'_> {
    /// The bytes of a row.
    pub fn width(&self) -> usize {
        self.span.size()[0]
    }

    /// Whether CUDA knows nothing of the memory, and no graph will keep its address.
    pub(crate) fn is_pageable(&self) -> bool {
        let is_unknown = |at| PointerAttributes::of(at).is_ok_and(|at| at.is_unknown_to_cuda());
        self.span.can_be_packed()
            && self.memory.address().is_none_or(|start| {
                is_unknown(start)
                    && is_unknown(start + self.span.end() - 1)
                    && self.stream().is_none_or(|on| matches!(driver::is_capturing(on), Ok(false)))
            })
    }

    pub(super) fn stream(&self) -> Option<Opaque> {
        match self.timing {
            Timing::Queued(stream) => Some(stream),
            Timing::Now | Timing::Kept(_) => None,
        }
    }

    /// Synchronous copies are ordered on the legacy stream.
    pub(super) fn queue(&self) -> Opaque {
        self.stream().unwrap_or(Opaque(0))
    }
}

/// A `HostIn` or a `HostOut`.
pub trait HostEnd {
    /// Nothing for a bare address, a table, or memory that CUDA allocated.
    fn java(&self) -> Option<JavaEnd<'_>>;
    /// Nothing for an array or a table.
    fn lasting_address(&self) -> Option<usize>;
    /// The address that CUDA is given when the copy path leaves this end alone.
    fn ordinary_address(&mut self) -> Result<usize>;
    /// From now on CUDA is given this address, and the copy path moves the bytes.
    fn redirect(&mut self, address: usize);
}

/// The ends of a copy that are on the host, or may be.
pub struct Ends<'r> {
    pub to: Option<&'r mut dyn HostEnd>,
    pub from: Option<&'r mut dyn HostEnd>,
    pub takes: Takes,
    /// Makes a context current, if the call would do that by itself.
    pub enter: fn() -> Result,
}

impl<'r> Ends<'r> {
    pub fn new(
        to: Option<&'r mut dyn HostEnd>,
        from: Option<&'r mut dyn HostEnd>,
        takes: Takes,
    ) -> Self {
        Self { to, from, takes, enter: || Ok(()) }
    }

    pub fn upload(from: &'r mut dyn HostEnd, takes: Takes) -> Self {
        Self::new(None, Some(from), takes)
    }

    pub fn download(to: &'r mut dyn HostEnd, takes: Takes) -> Self {
        Self::new(Some(to), None, takes)
    }

    /// Says what lies opposite the Java memory, if the call takes pinned memory. `far` is given the
    /// Java end, and the address of the other end if that is one of these two.
    pub fn beside(
        self,
        far: impl FnOnce(Direction, JavaEnd, Option<usize>) -> Option<Far>,
    ) -> Self {
        let (to, from) = (self.to.as_deref(), self.from.as_deref());
        let address = |end: Option<&dyn HostEnd>| end?.lasting_address();
        let far = match (to.and_then(HostEnd::java), from.and_then(HostEnd::java)) {
            _ if self.takes != Takes::PinnedMemory => None,
            // Opposite an array, a graph can reach a buffer that has been pinned.
            (Some(to), Some(from)) => match (to.memory.address(), from.memory.address()) {
                (None, other) => far(Direction::Download, to, other),
                (other, None) => far(Direction::Upload, from, other),
                (Some(_), Some(_)) => None,
            },
            (None, Some(java)) => far(Direction::Upload, java, address(to)),
            (Some(java), None) => far(Direction::Download, java, address(from)),
            (None, None) => None,
        };
        Self { takes: far.map_or(self.takes, Takes::Beside), ..self }
    }

    pub(super) fn host(self, direction: Direction) -> Option<&'r mut dyn HostEnd> {
        match direction {
            Direction::Upload => self.from,
            Direction::Download => self.to,
        }
    }

    pub(super) fn java(self, direction: Direction) -> Option<JavaEnd<'r>> {
        let host: &'r dyn HostEnd = self.host(direction)?;
        host.java()
    }
}
