//! What to install when a library is missing.

use jcuda_base::catalogue::Entry;

use super::nvrtc::Machine;
use super::python;

/// The first release whose NVRTC holds CUDA's headers.
const REDIST: &str = "org.bytedeco:cuda-redist:13.3-9.25-1.5.14";

fn redist_classifier() -> &'static str {
    match (cfg!(windows), cfg!(target_arch = "aarch64")) {
        (true, _) => "windows-x86_64",
        (_, true) => "linux-arm64",
        _ => "linux-x86_64",
    }
}

/// The dependency or the command that suits this machine's driver and GPUs.
pub(super) fn of(entry: Entry) -> String {
    let remedy = entry.text("remedy");
    let [of_12, of_13] = entry.list("wheels")[..] else { return remedy.into() };
    let takes_13 = Machine::ask().is_ok_and(|machine| machine.takes_13());
    let wheels = (if takes_13 { of_13 } else { of_12 }).replace(',', " ");
    let command = format!("the command `{} -m pip install {wheels}`", python::PROGRAM);
    if takes_13 && entry.text("redist") == "true" {
        format!("{remedy} with the dependency {REDIST}:{} or {command}", redist_classifier())
    } else {
        format!("{remedy} with {command}")
    }
}
