//! Compiles NVTX's header in. `tools.build.natives` fetches it.

fn main() {
    println!("cargo::rerun-if-changed=ranges.c");
    cc::Build::new().include("../../.cache/nvml/include").file("ranges.c").compile("ranges");
}
