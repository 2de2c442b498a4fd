//! `jcuda.driver.JCudaDriver`, by chapter of CUDA's manual.
//!
//! Symbols are those that the 12.6 header binds. Every later driver still exports them.

use jcuda_bind::cuda::{DRIVER, driver};

jcuda_bind::library!(|_, code| driver::error_name(code));

mod addresses;
mod array;
mod context;
mod copy;
mod device;
mod graph;
mod graphics;
mod handles;
mod launch;
mod libraries;
mod memory;
mod module;
mod reasons;
mod stream;
mod texture;
mod unified;
mod virtual_memory;

/// What every chapter uses.
mod prelude {
    pub use jcuda_bind::cuda::DRIVER;
    pub use jcuda_bind::prelude::*;

    pub use super::handles::*;
}
