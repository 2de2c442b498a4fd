//! CUDA's libraries: where they are found, and their lazily resolved functions.

pub mod driver;
mod function;
mod libraries;
mod library;
mod os;
mod search;

pub use function::{Held, Opaque, Pass, Symbol};
pub use libraries::{DRIVER, NVRTC, RUNTIME};
pub use library::{Library, Source};
pub use os::{advise_huge_pages, own_path};
