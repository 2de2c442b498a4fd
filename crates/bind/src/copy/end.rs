//! How a row describes its copy, and what it is told in return.

use crate::args::{Memory, Packing, Span, Timing};
use crate::cuda::Opaque;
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
    /// Pinned memory, and the other end is these rows of device memory, which a relay can reach.
    PinnedBeside {
        address: usize,
        pitch: usize,
    },
    /// Device memory too, once it has been told.
    AnyMemory,
}

impl Takes {
    /// For device memory with no gaps.
    pub fn pinned_beside(address: usize) -> Self {
        Self::PinnedBeside { address, pitch: 0 }
    }
}

/// Where a call is to find or put the bytes of Java memory.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub address: usize,
    /// Absent if the layout is still the user's. Otherwise the bytes start at the address.
    pub packing: Option<Packing>,
    pub is_on_device: bool,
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
