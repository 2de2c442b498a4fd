//! Where Java memory probably is, for the processor to fetch it ahead of a copy.

use std::fmt;

use once_cell::race::OnceBool;

use super::{Jvm, Obj, Object};

/// With the usual options. Others are off by some bytes, which a cache does not mind.
const ARRAY_HEADER: usize = 16;

/// An address that is never read or written, as the collector may have moved what was there.
#[derive(Clone, Copy)]
pub struct Hint(usize);

impl Hint {
    pub(super) fn at(address: usize) -> Self {
        Self(address)
    }

    /// JNI tells an array's address only by pinning it. HotSpot shows it in a local reference.
    pub(super) fn of_elements(array: &Obj<Object>) -> Option<Self> {
        let slot = array.raw().cast::<usize>();
        (is_hotspot(array.jvm()) && slot.is_aligned()).then(|| {
            // SAFETY: in HotSpot a live reference with no tag bits points at a word of the JVM's
            // that holds the object's address. The collector may change it, and any value will do.
            Self(unsafe { slot.read_volatile() }).plus(ARRAY_HEADER)
        })
    }

    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes))
    }

    pub fn for_prefetch(self) -> usize {
        self.0
    }
}

impl fmt::Debug for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

fn is_hotspot(jvm: Jvm) -> bool {
    static IS_HOTSPOT: OnceBool = OnceBool::new();
    IS_HOTSPOT.get_or_init(|| {
        jvm.property("java.vm.name").is_some_and(|name| name.ends_with(" 64-Bit Server VM"))
    })
}
