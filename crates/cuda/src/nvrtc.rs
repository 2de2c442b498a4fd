//! The choice among several NVRTCs.

use std::path::{Path, PathBuf};

use jcuda_base::error::Result;

use super::driver::{cuDeviceGetAttribute, cuDeviceGetCount, cuDriverGetVersion, cuInit, output};
use super::installation::{self, Installation};
use super::library::{Loaded, Search};
use super::os::Opened;
use crate::constants;

constants! { i32:
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
}

/// What a compiler's output must suit.
pub(super) struct Machine {
    /// Major and minor.
    driver: [i32; 2],
    /// Compute capabilities, as in `sm_90`.
    gpus: Vec<i32>,
}

/// What speaks for a compiler, with the most important first.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Fit {
    driver_runs_its_binaries: bool,
    has_a_target_old_enough: bool,
    driver_reads_its_ptx: bool,
    has_every_target: bool,
}

impl Machine {
    pub fn ask() -> Result<Self> {
        cuInit(0)?;
        let capability = |device| {
            let attribute = |id| output(|value| cuDeviceGetAttribute(value, id, device));
            Ok(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)? * 10
                + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?)
        };
        let gpus = (0..output(cuDeviceGetCount)?).map(capability).collect::<Result<_>>()?;
        let version = output(cuDriverGetVersion)?;
        Ok(Self { driver: [version / 1000, version % 1000 / 10], gpus })
    }

    /// CUDA 13 needs a driver of its own, and has dropped the GPUs before Turing.
    pub fn takes_13(&self) -> bool {
        self.driver[0] >= 13 && self.gpus.iter().all(|gpu| *gpu >= 75)
    }

    fn fit(&self, nvrtc: &Opened) -> Fit {
        let Some((version, targets)) = nvrtc.query("nvrtcVersion").zip(nvrtc.nvrtc_targets())
        else {
            return Fit::default();
        };
        Fit {
            driver_runs_its_binaries: version[0] <= self.driver[0],
            has_a_target_old_enough: self.gpus.iter().all(|gpu| targets.iter().any(|it| it <= gpu)),
            driver_reads_its_ptx: version <= self.driver,
            has_every_target: self.gpus.iter().all(|gpu| targets.contains(gpu)),
        }
    }
}

fn real(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}

fn can_serve(nvrtc: &Loaded) -> bool {
    nvrtc.major == 12 || Machine::ask().map_or(true, |machine| machine.takes_13())
}

/// The program's own dependency, else the best that is installed, else Python's.
pub(super) fn find(search: &mut Search) -> Option<Loaded> {
    let packed = search.on_class_path();
    if packed.as_ref().is_some_and(can_serve) {
        return packed;
    }
    let files = search
        .entry
        .files()
        .into_iter()
        .flat_map(|name| search.candidates(name, Installation::all()));
    let files = Vec::from_iter(files);
    let installed = best_of(files.iter().filter_map(|file| search.open(file)).chain(packed));
    if installed.as_ref().is_some_and(can_serve) {
        return installed;
    }
    let files = search.pythons_files();
    best_of(installed.into_iter().chain(files.iter().filter_map(|file| search.open(file))))
}

/// Takes the first that fits best. Those of CUDA 12 come first, since they compile for older GPUs.
fn best_of(mut usable: impl Iterator<Item = Loaded>) -> Option<Loaded> {
    let mut best = usable.next()?;
    let first = real(&best.file);
    let mut others = usable.filter(|other| real(&other.file) != first).peekable();
    // The driver is started only when there is a choice.
    let Some(machine) = others.peek().and_then(|_| Machine::ask().ok()) else { return Some(best) };
    let mut fit = machine.fit(&best.opened);
    while !(fit.driver_reads_its_ptx && fit.has_every_target) {
        let Some(other) = others.next() else { break };
        let its_fit = machine.fit(&other.opened);
        if its_fit > fit {
            (best, fit) = (other, its_fit);
        }
    }
    Some(best)
}

/// NVRTC opens its built-ins by bare name, and some builds do not look in their own folder.
pub(super) fn preload_builtins(nvrtc: &Loaded) {
    let prefix = if cfg!(windows) { "nvrtc-builtins64_" } else { "libnvrtc-builtins.so." };
    let Some(folder) = nvrtc.file.parent() else { return };
    for file in installation::entries(folder, &format!("{prefix}{}", nvrtc.major)) {
        // If it is needed and cannot be had, NVRTC's log says so.
        let _ = Opened::open(&file);
    }
}
