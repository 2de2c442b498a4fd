//! The life of a call, and what an argument can mean. docs/architecture.md is the guide.
//!
//! A library of rows depends on this crate alone, which passes the layers below it on.

// The macros name this crate alike from inside and outside.
extern crate self as jcuda_bind;

pub mod args;
pub mod callback;
#[doc(hidden)]
pub mod compact;
pub mod copy;
pub mod debug;
pub mod launch;
pub mod lifetimes;
pub mod load;
pub mod native;
pub mod queue;
#[doc(hidden)]
pub mod quick;
mod shared_state;
pub mod shared_types;
pub mod structs;

pub use jcuda_base::{self as base, error, log, memory, panics, planted, settings, sync};
pub use jcuda_cuda::{self as cuda, constants, functions, pass_by_value};
pub use jcuda_jvm::{self as jvm, java_class};
pub use jcuda_macros::{library, natives, structs};

/// What rows are written with.
pub mod prelude {
    pub use crate::args::*;
    pub use crate::cuda::Opaque;
    pub use crate::cuda::driver::output;
    pub use crate::error::Result;
    pub use crate::launch::kernel;
    pub use crate::launch::{Extra, KernelArgs};
    pub use crate::lifetimes::{self, Keeper, ReadGraph};
    pub use crate::queue::{Queue, launching};
    pub use crate::shared_types::*;
    pub use crate::structs::*;
    pub use crate::{constants, functions, handles, java_class, natives, structs, union};
}
