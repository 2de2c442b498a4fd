//! Compiles the Java classes that the natives embed.

use std::env;
use std::path::Path;
use std::process::Command;

const EMBEDDED: &str = "../../java/src/embedded/java/jcuda";

fn main() {
    println!("cargo::rerun-if-changed={EMBEDDED}");
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let javac = home.map_or("javac".into(), |home| Path::new(&home).join("bin").join("javac"));
    let status = Command::new(&javac)
        .args(["--release", "8", "-Xlint:all,-options", "-Werror", "-d"])
        .arg(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"))
        .args(["ExitHook", "LaunchWalk"].map(|name| format!("{EMBEDDED}/{name}.java")))
        .status()
        .unwrap_or_else(|error| panic!("cannot run {}: {error}; install a JDK", javac.display()));
    assert!(status.success(), "javac failed on {EMBEDDED}");
}
