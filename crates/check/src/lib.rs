//! Compares a library's declarations with NVIDIA's headers and the Java classes, and writes api.json.
//!
//! `library!` gives each library the tests that call this. Nothing here ships.

mod api;
mod c_names;
mod evaluate;
mod headers;
mod jar;
mod javap;
mod shape;

use std::path::{Path, PathBuf};

pub use api::assert_api_is_current;
pub use headers::assert_headers_match;
pub use jar::assert_jar_matches;
use jcuda_base::declarations::*;

/// A file of the project.
fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}
