//! `jcuda.driver.JCudaDriver`, by chapter of CUDA's manual.
//!
//! Symbols are those that the 12.6 header binds. Every later driver still exports them.

use crate::api;

api!($ "jcuda_driver_JCudaDriver", DRIVER, crate::cuda::driver::error_name);

mod array;
mod context;
mod copy;
mod device;
mod graph;
mod graphics;
mod handles;
mod launch;
mod memory;
mod module;
mod stream;
mod texture;
mod unified;
mod virtual_memory;

/// What every chapter uses.
mod prelude {
    pub use super::handles::*;
    pub use crate::args::*;
    pub use crate::cuda::DRIVER;
    pub use crate::error::Result;
    pub use crate::native::Cuda;
    pub use crate::{functions, structs};
}
