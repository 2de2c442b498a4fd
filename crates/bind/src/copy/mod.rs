//! Linear copies between Java memory and a device, through pinned buffers and on several threads.
//!
//! Only the calling thread talks to CUDA, and on the stream that the plain call would use. So
//! the order of work, the current context and the last error are those of the plain call. Whatever
//! is unusual, or goes wrong, is left to the plain call, which then gives its own error code.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

#[cfg_attr(not(target_arch = "x86_64"), path = "cache/elsewhere.rs")]
mod cache;
mod contest;
mod job;
mod manner;
mod pipeline;
mod plan;
mod pool;
mod prefetch;
mod workers;

use self::job::Job;
use self::manner::JavaSide;
use self::plan::{Direction, Plan};
use self::pool::Ring;
use crate::args::{Host, Memory};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, PointerAttributes, RelaxedCapture, output};
use crate::error::{Failure, Result};
use crate::jvm::Jvm;

/// The stream on which synchronous copies are ordered.
const LEGACY_STREAM: Opaque = Opaque(0);
/// The driver may read a source up to this size at once, without waiting for earlier work.
const LARGEST_INLINE: usize = 64 << 10;

/// One linear copy, apart from its host side.
pub struct Transfer {
    pub device: usize,
    pub size: usize,
    /// Absent for a synchronous copy.
    pub stream: Option<Opaque>,
}

/// The calling thread's context.
struct Context {
    /// Unlike its handle, this changes when a primary context is reset.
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

    fn try_stage(&self, memory: &Memory, direction: Direction, jvm: Jvm) -> Result<bool> {
        let is_direct = memory.address().is_some();
        let (is_async, workers) = (self.stream.is_some(), workers::on_call(self.size));
        let Some(plan) = Plan::new(self.size, direction, is_direct, is_async, workers) else {
            return Ok(false);
        };
        let Ok(_relaxed) = RelaxedCapture::begin() else { return Ok(false) };
        let Ok(Some(context)) = self.ordinary_context(memory) else { return Ok(false) };
        let is_single = plan.chunks() == 1;
        // Earlier work may yet write to a source, and no worker should be tied up meanwhile.
        let waits = !is_single || (direction == Direction::Upload && self.size > LARGEST_INLINE);
        if waits && driver::cuStreamSynchronize(self.queue()).is_err() {
            return Ok(false);
        }
        let Some(mut ring) = Ring::take(&context, &plan, is_direct) else { return Ok(false) };
        let result = match ring.first_slot() {
            Some(slot) if is_single => {
                self.in_one_chunk(memory, &plan, &mut slot[..self.size], jvm)
            }
            _ => contest::run(&plan, memory.bytes.element_size(), |manner| {
                pipeline::run(&Job::new(memory, plan, manner, &ring, jvm)?, self, jvm)
            }),
        };
        match result {
            Err(Failure::Status(_)) => Ok(false),
            result => result.map(|()| true),
        }
    }

    fn queue(&self) -> Opaque {
        self.stream.unwrap_or(LEGACY_STREAM)
    }

    /// The thread's context, if the copy is wholly within its device memory and is not captured.
    fn ordinary_context(&self, memory: &Memory) -> Result<Option<Context>> {
        let handle = output(driver::cuCtxGetCurrent)?;
        let id = output(|id| driver::cuCtxGetId(handle, id))?;
        let context = Context { id, device: output(driver::cuCtxGetDevice)? };
        let (mut base, mut size) = (0, 0);
        driver::cuMemGetAddressRange(&mut base, &mut size, self.device as u64)?;
        let is_pageable =
            |address| PointerAttributes::of(address).is_ok_and(|at| at.is_unknown_to_cuda());
        let is_ordinary = self.size <= (base as usize + size).saturating_sub(self.device)
            && PointerAttributes::of(self.device)?.is_device_memory_of(handle, context.device)
            && memory
                .address()
                .is_none_or(|start| is_pageable(start) && is_pageable(start + self.size - 1))
            && output(|status| driver::cuStreamIsCapturing(self.queue(), status))? == 0;
        Ok(is_ordinary.then_some(context))
    }

    /// A small copy needs no events and no workers.
    fn in_one_chunk(&self, memory: &Memory, plan: &Plan, buffer: &mut [u8], jvm: Jvm) -> Result {
        let (device, pinned) = (self.device as u64, buffer.as_mut_ptr());
        let java = JavaSide { bytes: &memory.bytes, offset: memory.offset, hint: None };
        let move_bytes = || plan.manners()[0].transfer(plan.direction, java, buffer, jvm);
        if plan.direction == Direction::Upload {
            move_bytes()?;
            return unsafe { driver::cuMemcpyHtoD(device, pinned, self.size) };
        }
        match self.stream {
            None => unsafe { driver::cuMemcpyDtoH(pinned, device, self.size) }?,
            Some(stream) => {
                unsafe { driver::cuMemcpyDtoHAsync(pinned, device, self.size, stream) }?;
                driver::cuStreamSynchronize(stream)?;
            }
        }
        move_bytes()
    }
}
