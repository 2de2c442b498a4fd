//! How the search differs for the driver, the runtime and NVRTC.

use std::path::{Path, PathBuf};

use jcuda_base::catalogue::Entry;
use jcuda_base::error::Result;

use super::driver::{cuDeviceGetAttribute, cuDeviceGetCount, cuInit, output};
use super::library::{Library, Loaded, Rules, Search};
use super::os::Opened;
use super::{installation, maths};
use crate::constants;

pub static DRIVER: Library = Library::new("driver");
pub static RUNTIME: Library = Library::new("runtime");
pub static NVRTC: Library = Library::new("nvrtc");

/// The file that a call to this library would use.
pub fn file_of(entry: Entry) -> Result<PathBuf> {
    let other = Library::new(entry.0);
    let own = [&DRIVER, &RUNTIME, &NVRTC].into_iter().find(|library| library.entry == entry);
    own.unwrap_or(&other).file().map(Path::to_owned)
}

constants! { i32:
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
}

pub(super) fn rules_for(entry: Entry) -> Rules {
    const PLAIN: Rules = Rules {
        major: None,
        // Toolkits hold only a stub of the driver, so their folders are not searched.
        search: |search| search.on_loader_path(search.entry.files()[0]),
        before: || (),
        prepare: |_, _| Ok(()),
        after: |_| (),
    };
    // These open the driver by name, and so get the one that the setting chose.
    const OVER_THE_DRIVER: Rules = Rules { before: || _ = DRIVER.is_available(), ..PLAIN };
    match entry.0 {
        "driver" => PLAIN,
        "runtime" => {
            Rules { major: Some(|version| version / 1000), search: find_runtime, ..OVER_THE_DRIVER }
        }
        "nvrtc" => Rules {
            major: Some(|major| major),
            search: find_nvrtc,
            after: preload_builtins,
            ..PLAIN
        },
        _ => Rules { search: maths::find, prepare: maths::open_needs, ..OVER_THE_DRIVER },
    }
}

fn find_runtime(search: &mut Search) -> Option<Loaded> {
    let names = search.entry.files();
    let packaged = search.beside_natives(names[0]);
    packaged.or_else(|| names.iter().find_map(|name| search.installed(name)))
}

/// Prefers 12, which still compiles for older GPUs, unless it is too old for a GPU that is here.
fn find_nvrtc(search: &mut Search) -> Option<Loaded> {
    let names = search.entry.files();
    match (search.installed(names[0]), search.installed(names[1])) {
        (Some(older), Some(newer)) => {
            let too_old = newest_gpu().ok().zip(older.opened.newest_nvrtc_target());
            Some(if too_old.is_some_and(|(gpu, target)| gpu > target) { newer } else { older })
        }
        (older, newer) => older.or(newer),
    }
}

/// The highest compute capability present, as in `sm_90`.
fn newest_gpu() -> Result<i32> {
    cuInit(0)?;
    (0..output(cuDeviceGetCount)?).try_fold(0, |newest, device| {
        let attribute = |id| output(|value| cuDeviceGetAttribute(value, id, device));
        Ok(newest.max(
            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)? * 10
                + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        ))
    })
}

/// NVRTC opens its built-ins by bare name, and some builds do not look in their own folder.
fn preload_builtins(nvrtc: &Loaded) {
    let prefix = if cfg!(windows) { "nvrtc-builtins64_" } else { "libnvrtc-builtins.so." };
    let Some(folder) = nvrtc.file.parent() else { return };
    for file in installation::entries(folder, &format!("{prefix}{}", nvrtc.major)) {
        // If it is needed and cannot be had, NVRTC's log says so.
        let _ = Opened::open(&file);
    }
}
