//! Compiles the Java class that the natives embed, and links NVIDIA's PTX compiler.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const EMBEDDED: &str = "java/src/embedded/java/jcuda/LaunchWalk.java";

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn compile_embedded_class() {
    println!("cargo::rerun-if-changed={EMBEDDED}");
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let javac = home.map_or("javac".into(), |home| Path::new(&home).join("bin").join("javac"));
    let status = Command::new(&javac)
        .args(["--release", "8", "-Xlint:all,-options", "-Werror", "-d"])
        .arg(variable("OUT_DIR"))
        .arg(EMBEDDED)
        .status()
        .unwrap_or_else(|error| panic!("cannot run {}: {error}; install a JDK", javac.display()));
    assert!(status.success(), "javac failed on {EMBEDDED}");
}

/// The archive is in `.cache/nvptx/<os>-<arch>`, or in the folder that `JCUDA_NVPTX_DIR` names.
fn link_ptx_compiler() {
    println!("cargo::rerun-if-env-changed=JCUDA_NVPTX_DIR");
    let (os, abi) = (variable("CARGO_CFG_TARGET_OS"), variable("CARGO_CFG_TARGET_ENV"));
    if os == "windows" && abi != "msvc" {
        return;
    }
    let platform = format!("{os}-{}", variable("CARGO_CFG_TARGET_ARCH"));
    let cached = Path::new(&variable("CARGO_MANIFEST_DIR")).join(".cache/nvptx").join(&platform);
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

fn main() {
    println!("cargo::rustc-check-cfg=cfg(nvptx_linked)");
    compile_embedded_class();
    if env::var_os("CARGO_FEATURE_NVPTX").is_some() {
        link_ptx_compiler();
    }
}
