//! Native memory that Java data is copied into and out of.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::error::{Exception, Failure, Result};

/// C data.
///
/// # Safety
/// Every bit pattern, zero included, must be a value, and the alignment must be 16 at most.
pub unsafe trait Plain: Copy + 'static {
    #[inline]
    fn zeroed() -> Self {
        // SAFETY: the trait's contract.
        unsafe { std::mem::zeroed() }
    }
}

macro_rules! plain {
    ($($ty:ty),*) => {$(
        // SAFETY: a number has no invalid bit pattern.
        unsafe impl Plain for $ty {}
    )*};
}
plain!((), i8, u8, i16, u16, i32, u32, i64, u64, usize, f32, f64);
// SAFETY: a thin raw pointer may hold any address.
unsafe impl<T: 'static> Plain for *mut T {}
// SAFETY: an array adds no padding and no alignment to its elements.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// Views the start of a union's storage as one of its members.
pub fn member<M: Plain, const WORDS: usize>(storage: &mut [u64; WORDS]) -> &mut M {
    const { assert!(size_of::<M>() <= WORDS * 8 && align_of::<M>() <= 8) };
    // SAFETY: `M` fits, as asserted, and takes any bits.
    unsafe { &mut *storage.as_mut_ptr().cast() }
}

/// Sizes come from Java, so running out of memory is an `OutOfMemoryError`, not an abort.
#[cold]
pub fn exhausted(bytes: usize) -> Failure {
    Exception::OutOfMemory.with(format!("Cannot allocate {bytes} bytes of native memory"))
}

/// Adds to a list whose length Java decides, where `Vec::push` would abort for want of memory.
pub fn push<T>(list: &mut Vec<T>, item: T) -> Result {
    list.try_reserve(1).map_err(|_| exhausted(2 * size_of_val(&list[..])))?;
    list.push(item);
    Ok(())
}

/// Zero bytes that follow every block. They end text, and take CUDA's writes of a final NUL.
const SLACK: usize = 64;

/// A zeroed block of `T` that never moves, aligned to 16 bytes and followed by more zeroes.
pub struct Scratch<T: Plain = u8> {
    start: NonNull<u8>,
    len: usize,
    layout: Layout,
    items: PhantomData<T>,
}

// SAFETY: the block is owned, like a `Box`.
unsafe impl<T: Plain> Send for Scratch<T> {}
// SAFETY: as above.
unsafe impl<T: Plain> Sync for Scratch<T> {}

impl<T: Plain> Scratch<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>()).saturating_add(SLACK);
        let block = Layout::from_size_align(bytes, 16).ok().and_then(|layout| {
            // SAFETY: the slack makes the size non-zero.
            Some((NonNull::new(unsafe { alloc_zeroed(layout) })?, layout))
        });
        let (start, layout) = block.ok_or_else(|| exhausted(bytes))?;
        Ok(Self { start, len, layout, items: PhantomData })
    }

    pub fn copy_of(items: &[T]) -> Result<Self> {
        let mut block = Self::zeroed(items.len())?;
        block.copy_from_slice(items);
        Ok(block)
    }

    /// The address for CUDA. It is never null, even for an empty block.
    #[inline]
    pub fn start(&self) -> *mut T {
        self.start.as_ptr().cast()
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.start() as usize
    }
}

impl<T: Plain> Deref for Scratch<T> {
    type Target = [T];
    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the block holds `len` initialised items.
        unsafe { std::slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T: Plain> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

impl<T: Plain> Drop for Scratch<T> {
    fn drop(&mut self) {
        // SAFETY: allocated in `zeroed` with this layout.
        unsafe { dealloc(self.start.as_ptr(), self.layout) }
    }
}

impl<T: Plain + std::fmt::Debug> std::fmt::Debug for Scratch<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.len {
            0..=8 => self[..].fmt(f),
            len => write!(f, "[{len} items]"),
        }
    }
}

/// A NUL-terminated string that CUDA owns, or null. Only CUDA can make one that is not null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CudaText(*const std::ffi::c_char);

// SAFETY: a raw pointer, which our code only ever sets to null.
unsafe impl Plain for CudaText {}

impl CudaText {
    /// Lends the bytes, unless it is null.
    pub fn read<T>(self, reader: impl FnOnce(&[u8]) -> T) -> Option<T> {
        // SAFETY: CUDA has just handed out this string, and its owner is still alive.
        (!self.0.is_null()).then(|| reader(unsafe { std::ffi::CStr::from_ptr(self.0) }.to_bytes()))
    }

    /// For a short text, such as a name.
    pub fn copy(self) -> Option<String> {
        self.read(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }
}

impl std::fmt::Debug for CudaText {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", self.copy().unwrap_or_default())
    }
}

/// A table that a library owns for good, or null. Only the library can make one that is not null.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct CudaTable<T>(*const T);

// SAFETY: a raw pointer, which our code only ever sets to null.
unsafe impl<T: Plain> Plain for CudaTable<T> {}

impl<T: Plain> CudaTable<T> {
    pub fn get(self) -> Option<&'static T> {
        // SAFETY: the library has handed out a whole `T`, and is never closed.
        unsafe { self.0.as_ref() }
    }
}

pub fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// The text before the first NUL.
pub fn until_nul(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(before_nul(bytes))
}
