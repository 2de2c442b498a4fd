//! Panics on request, with which the tests show that none gets out.

/// A place at which a test build can be told to panic. It is nothing in other builds.
#[inline(always)]
pub fn panic_at(place: &str) {
    if cfg!(feature = "planted-panic") {
        let planted = std::env::var("JCUDA_PLANTED_PANIC").unwrap_or_default();
        assert!(!planted.split(',').any(|name| name == place), "planted panic");
    }
}
