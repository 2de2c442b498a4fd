//! Moves staging buffers into and out of the cores' private caches.
//!
//! The bus must ask a core for every line that it holds. With the lines spread over many cores,
//! that cut the rate of 16 MiB copies to a half or less.
#![allow(unsafe_code)]

use crate::error::Result;

/// Fills a staging buffer from `read`, which gets an offset and the memory for that part.
#[cfg(target_arch = "x86_64")]
pub fn fill_bypassing(
    buffer: &mut [u8],
    mut read: impl FnMut(usize, &mut [u8]) -> Result,
) -> Result {
    use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};
    use std::cell::Cell;

    /// Small enough to stay in the first-level cache between the two passes.
    const RELAY_BYTES: usize = 32 * 1024;
    #[repr(align(64))]
    struct Relay([u8; RELAY_BYTES]);
    thread_local!(static IDLE: Cell<Option<Box<Relay>>> = const { Cell::new(None) });

    let mut relay = IDLE.take().unwrap_or_else(|| Box::new(Relay([0; RELAY_BYTES])));
    let result = buffer.chunks_mut(RELAY_BYTES).enumerate().try_for_each(|(index, part)| {
        let relay = &mut relay.0[..part.len()];
        read(index * RELAY_BYTES, relay)?;
        // SAFETY: any bytes are a valid vector.
        let (head, vectors, tail) = unsafe { part.align_to_mut::<__m128i>() };
        head.copy_from_slice(&relay[..head.len()]);
        tail.copy_from_slice(&relay[relay.len() - tail.len()..]);
        for (to, from) in
            vectors.iter_mut().zip(relay[head.len()..].chunks_exact(size_of::<__m128i>()))
        {
            // SAFETY: both sides hold one vector, `to` is aligned, and a fence follows.
            unsafe { _mm_stream_si128(to, _mm_loadu_si128(from.as_ptr().cast())) };
        }
        Ok(())
    });
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { _mm_sfence() };
    IDLE.set(Some(relay));
    result
}

#[cfg(not(target_arch = "x86_64"))]
pub fn fill_bypassing(
    buffer: &mut [u8],
    mut read: impl FnMut(usize, &mut [u8]) -> Result,
) -> Result {
    read(0, buffer)
}

/// Moves a buffer that has been read to the shared cache, before the bus writes to it again.
#[cfg(target_arch = "x86_64")]
pub fn demote(buffer: &[u8]) {
    for line in buffer.chunks(64) {
        // SAFETY: the instruction is a hint that changes no memory, and older processors skip it.
        unsafe {
            std::arch::asm!(
                "cldemote [{}]",
                in(reg) line.as_ptr(),
                options(nostack, readonly, preserves_flags),
            );
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn demote(_buffer: &[u8]) {}

/// Asks for a buffer that is about to be filled, through several pages abreast.
#[cfg(target_arch = "x86_64")]
pub fn claim(buffer: &[u8]) {
    const PAGE: usize = 4096;
    for band in buffer.chunks_exact(8 * PAGE) {
        for line in (0..PAGE).step_by(64) {
            for page in band.chunks_exact(PAGE) {
                // SAFETY: as in `demote`.
                unsafe {
                    std::arch::asm!(
                        "prefetchw [{}]",
                        in(reg) &page[line],
                        options(nostack, readonly, preserves_flags),
                    );
                }
            }
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn claim(_buffer: &[u8]) {}
