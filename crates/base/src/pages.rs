//! Large blocks of zeroes of which little is ever touched.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use crate::error::Result;
use crate::memory::exhausted;

/// Zeroed memory that costs only the pages that are written, and goes back to the system whole.
///
/// The allocator would clear a block that it hands out again, and so make all of it resident.
pub struct Pages(MmapMut);

impl Pages {
    pub fn zeroed(len: usize) -> Result<Self> {
        let map = MmapMut::map_anon(len).map_err(|_| exhausted(len))?;
        // Neighbouring blocks merge into ranges that would get huge pages. It is only a hint.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::NoHugePage);
        Ok(Self(map))
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }
}

impl Deref for Pages {
    type Target = [u8];
    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Pages {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
