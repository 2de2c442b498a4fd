//! Links NVIDIA's PTX compiler into the library in src/nvptx.

use std::env;
use std::path::{Path, PathBuf};

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

/// The archive is in `.cache/nvptx/<os>-<arch>`, or in the folder that `JCUDA_NVPTX_DIR` names.
fn main() {
    println!("cargo::rustc-check-cfg=cfg(nvptx_linked)");
    println!("cargo::rerun-if-env-changed=JCUDA_NVPTX_DIR");
    let (os, abi) = (variable("CARGO_CFG_TARGET_OS"), variable("CARGO_CFG_TARGET_ENV"));
    if os == "windows" && abi != "msvc" {
        return;
    }
    let platform = format!("{os}-{}", variable("CARGO_CFG_TARGET_ARCH"));
    let cached =
        Path::new(&variable("CARGO_MANIFEST_DIR")).join("../../.cache/nvptx").join(&platform);
    let folder = env::var_os("JCUDA_NVPTX_DIR").map_or(cached, PathBuf::from);
    let name =
        if os == "windows" { "nvptxcompiler_static.lib" } else { "libnvptxcompiler_static.a" };
    let archive = folder.join(name);
    println!("cargo::rerun-if-changed={}", archive.display());
    if archive.is_file() {
        println!("cargo::rustc-link-search=native={}", folder.display());
        println!("cargo::rustc-link-lib=static:-bundle=nvptxcompiler_static");
        println!("cargo::rustc-cfg=nvptx_linked");
    } else {
        assert!(os == "windows", "{} is missing; `mvn package` fetches it", archive.display());
    }
}
