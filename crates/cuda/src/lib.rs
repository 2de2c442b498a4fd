//! NVIDIA's libraries: where they are found, and their lazily resolved functions. It knows no Java.

pub mod constants;
pub mod driver;
mod function;
#[cfg(target_os = "linux")]
mod imports;
mod installation;
mod libraries;
mod library;
mod maths;
mod nvrtc;
mod os;
mod python;
mod remedy;
pub mod transfers;

pub use function::{Held, Opaque, Pass, Symbol};
#[doc(hidden)]
pub use jcuda_base as base;
pub use libraries::{DRIVER, NVRTC, RUNTIME, file_of, pin_driver};
pub use library::{Library, Source, on_open, on_search};
pub use os::{advise_huge_pages, own_path};
