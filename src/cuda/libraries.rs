//! The three libraries that are opened at run time, and the order of the search for each.

use once_cell::sync::OnceCell;

use super::driver::{cuDeviceGetAttribute, cuDeviceGetCount, cuInit, output};
use super::library::{Library, Loaded, Search};
use super::os::Opened;
use super::search;
use crate::error::Result;
use crate::settings::Setting;

pub static DRIVER: Library = Library {
    title: "the CUDA driver",
    key: "driver",
    remedy: "install NVIDIA's GPU driver",
    setting: Setting::DriverLibrary,
    names: if cfg!(windows) { &["nvcuda.dll"] } else { &["libcuda.so.1"] },
    probe: "cuInit",
    major: None,
    // Toolkits hold only a stub of the driver, so their folders are not searched.
    search: |search| search.on_loader_path(search.library.names[0]),
    before: || (),
    after: |_| (),
    loaded: OnceCell::new(),
};

pub static RUNTIME: Library = Library {
    title: "the CUDA runtime",
    key: "runtime",
    remedy: "put back the copy that comes with the natives, install CUDA 12 or 13",
    setting: Setting::RuntimeLibrary,
    names: if cfg!(windows) {
        &["cudart64_12.dll", "cudart64_13.dll"]
    } else {
        &["libcudart.so.12", "libcudart.so.13"]
    },
    probe: "cudaRuntimeGetVersion",
    major: Some(|version| version / 1000),
    search: |search| {
        let names = search.library.names;
        let packaged = search.beside_natives(names[0]);
        packaged.or_else(|| names.iter().find_map(|name| search.installed(name)))
    },
    // The runtime opens the driver by name, and so gets the one that the setting chose.
    before: || _ = DRIVER.is_available(),
    after: |_| (),
    loaded: OnceCell::new(),
};

pub static NVRTC: Library = Library {
    title: "NVRTC",
    key: "nvrtc",
    remedy: "install the CUDA toolkit 12 or 13, or the Python package nvidia-cuda-nvrtc-cu12",
    setting: Setting::NvrtcLibrary,
    names: if cfg!(windows) {
        &["nvrtc64_120_0.dll", "nvrtc64_130_0.dll"]
    } else {
        &["libnvrtc.so.12", "libnvrtc.so.13"]
    },
    probe: "nvrtcVersion",
    major: Some(|major| major),
    search: find_nvrtc,
    before: || (),
    after: preload_builtins,
    loaded: OnceCell::new(),
};

/// Prefers 12, which still compiles for older GPUs, unless it is too old for a GPU that is here.
fn find_nvrtc(search: &mut Search<'_>) -> Option<Loaded> {
    let names = search.library.names;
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
    const MAJOR: i32 = 75;
    const MINOR: i32 = 76;
    cuInit(0)?;
    (0..output(cuDeviceGetCount)?).try_fold(0, |newest, device| {
        let attribute = |id| output(|value| cuDeviceGetAttribute(value, id, device));
        Ok(newest.max(attribute(MAJOR)? * 10 + attribute(MINOR)?))
    })
}

/// NVRTC opens its built-ins by bare name, and some builds do not look in their own folder.
fn preload_builtins(nvrtc: &Loaded) {
    let prefix = if cfg!(windows) { "nvrtc-builtins64_" } else { "libnvrtc-builtins.so." };
    let Some(folder) = nvrtc.file.parent() else { return };
    for file in search::entries(folder, &format!("{prefix}{}", nvrtc.major)) {
        // If it is needed and cannot be had, NVRTC's log says so.
        let _ = Opened::open(&file);
    }
}
