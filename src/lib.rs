//! JCuda's native layer, in Rust. docs/architecture.md is the guide to this crate.
//!
//! The product is the set of `Java_jcuda_*` symbols. Modules are public only so that the
//! compile-fail tests can reach them: there is no Rust API to depend on.

pub mod args;
pub mod callback;
pub mod cuda;
pub mod debug;
pub mod error;
pub mod guard;
pub mod jvm;
pub mod log;
pub mod memory;
pub mod native;
pub mod settings;
pub mod staging;

#[cfg(feature = "driver")]
mod driver;
#[cfg(feature = "nvptx")]
mod nvptx;
#[cfg(feature = "nvrtc")]
mod nvrtc;
#[cfg(feature = "runtime")]
mod runtime;

#[cfg(test)]
mod declarations;
