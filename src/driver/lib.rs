//! `jcuda.driver.JCudaDriver`, by chapter of CUDA's manual.
//!
//! Symbols are those that the 12.6 header binds, or 13's where that gives a call more. Every later driver still exports them.

use jcuda_bind::cuda::{DRIVER, driver};

jcuda_bind::library!(|_, code| driver::error_name(code));

mod addresses;
mod array;
mod batch;
mod checkpoint;
mod context;
mod contexts;
mod copy;
mod device;
mod graph;
mod graph_node;
mod graph_update;
mod graphics;
mod green_context;
mod handles;
mod launch;
mod launch_attributes;
mod launch_block;
mod libraries;
mod library;
mod logs;
mod memory;
mod module;
mod pool;
mod reasons;
mod sharing;
mod stream;
mod tensor_map;
mod texture;
mod unified;
mod virtual_memory;

/// What every chapter uses.
mod prelude {
    pub use jcuda_bind::cuda::DRIVER;
    pub use jcuda_bind::prelude::*;

    pub use super::handles::*;
}
