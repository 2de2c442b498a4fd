//! Compiles the Java classes that the natives embed.

use std::env;
use std::path::Path;
use std::process::Command;

/// The last two are in the one jar as well.
const EMBEDDED: [&str; 4] = [
    "../../java/src/embedded/java/jcuda/ExitHook.java",
    "../../java/src/embedded/java/jcuda/LaunchWalk.java",
    "../../java/src/main/java/jcuda/LaunchValues.java",
    "../../java/src/main/java/jcuda/SharedState.java",
];

fn main() {
    EMBEDDED.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let javac = home.map_or("javac".into(), |home| Path::new(&home).join("bin").join("javac"));
    let status = Command::new(&javac)
        .args(["--release", "8", "-Xlint:all,-options", "-Werror", "-d"])
        .arg(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"))
        .args(EMBEDDED)
        .status()
        .unwrap_or_else(|error| panic!("cannot run {}: {error}; install a JDK", javac.display()));
    assert!(status.success(), "javac failed on {EMBEDDED:?}");
}
