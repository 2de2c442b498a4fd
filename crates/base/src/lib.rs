//! What every layer shares. It knows neither JNI nor CUDA's functions.

pub mod catalogue;
#[cfg(feature = "declarations")]
pub mod declarations;
pub mod error;
pub mod log;
pub mod meaning;
pub mod memory;
pub mod pages;
pub mod panics;
pub mod planted;
pub mod settings;
pub mod sync;

/// Registers a declaration for `jcuda-check`. Outside tests it is nothing.
#[cfg(not(feature = "declarations"))]
#[macro_export]
macro_rules! declare {
    ($($declaration:tt)*) => {};
}
