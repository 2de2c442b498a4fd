//! Linear copies between Java memory and a device, through pinned buffers and on several threads.
//!
//! Only the calling thread talks to CUDA, and on the stream that the plain call would use. So
//! the order of work, the current context and the last error are those of the plain call. Whatever
//! is unusual, or goes wrong, is left to the plain call, which then gives its own error code.

mod job;
mod pipeline;
mod plan;
mod pool;
mod workers;

use self::job::{Direction, Job};
use self::plan::Plan;
use self::pool::Ring;
use crate::args::{Host, Memory};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, RelaxedCapture, Whereabouts, output};
use crate::error::Result;

/// The stream on which synchronous copies are ordered.
const LEGACY_STREAM: Opaque = Opaque(0);

/// One linear copy, apart from its host side.
pub struct Transfer {
    pub device: usize,
    pub size: usize,
    /// Absent for a synchronous copy.
    pub stream: Option<Opaque>,
}

/// The calling thread's context.
struct Context {
    handle: Opaque,
    /// Unlike the handle, this changes when a primary context is reset.
    id: u64,
    device: i32,
}

impl Transfer {
    /// Copies from a source or into a destination and gives true, or leaves it to the plain call.
    #[inline]
    pub fn stage<const READ: bool, const WRITTEN: bool>(
        &self,
        host: &Host<READ, WRITTEN>,
    ) -> Result<bool> {
        let direction = if WRITTEN { Direction::Download } else { Direction::Upload };
        match host.java_memory() {
            Some((memory, jvm)) if self.size >= plan::SMALLEST => {
                self.try_stage(memory, direction, jvm)
            }
            _ => Ok(false),
        }
    }

    fn try_stage(
        &self,
        memory: &Memory,
        direction: Direction,
        jvm: crate::jvm::Jvm,
    ) -> Result<bool> {
        let is_direct = memory.address().is_some();
        let may_overlap = self.stream.is_some() && direction == Direction::Upload;
        let Some(plan) = Plan::new(self.size, workers::limit(), is_direct, may_overlap) else {
            return Ok(false);
        };
        let Ok(_relaxed) = RelaxedCapture::begin() else { return Ok(false) };
        let Ok(Some(context)) = self.await_turn(memory) else { return Ok(false) };
        let Some(ring) = Ring::take(&context, &plan, is_direct) else { return Ok(false) };
        let job = Job::new(memory, direction, plan, &ring, jvm)?;
        pipeline::run(&job, self.device, self.stream.unwrap_or(LEGACY_STREAM), jvm)
    }

    /// If this is an ordinary copy, waits for earlier work, so that no buffer is held meanwhile.
    fn await_turn(&self, memory: &Memory) -> Result<Option<Context>> {
        let stream = self.stream.unwrap_or(LEGACY_STREAM);
        let handle = output(driver::cuCtxGetCurrent)?;
        let id = output(|id| driver::cuCtxGetId(handle, id))?;
        let context = Context { handle, id, device: output(driver::cuCtxGetDevice)? };
        let (mut base, mut size) = (0, 0);
        driver::cuMemGetAddressRange(&mut base, &mut size, self.device as u64)?;
        let is_pageable =
            |address| Whereabouts::of(address).is_ok_and(|at| at.is_unknown_to_cuda());
        let is_ordinary = self.size <= (base as usize + size).saturating_sub(self.device)
            && Whereabouts::of(self.device)?.is_device_memory_of(context.handle, context.device)
            && memory
                .address()
                .is_none_or(|start| is_pageable(start) && is_pageable(start + self.size - 1))
            && output(|status| driver::cuStreamIsCapturing(stream, status))? == 0;
        if !is_ordinary {
            return Ok(None);
        }
        driver::cuStreamSynchronize(stream).map(|()| Some(context))
    }
}
