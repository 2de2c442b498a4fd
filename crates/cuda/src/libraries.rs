//! How the search differs for the driver, the runtime and NVRTC.

use std::path::{Path, PathBuf};

use jcuda_base::catalogue::Entry;
use jcuda_base::error::Result;
use jcuda_base::settings::Setting;

use super::installation::Installation;
use super::library::{Library, Loaded, Rules, Search};
use super::{maths, nvrtc};

pub static DRIVER: Library = Library::new("driver");
pub static RUNTIME: Library = Library::new("runtime");
pub static NVRTC: Library = Library::new("nvrtc");

/// The file that a call to this library would use.
pub fn file_of(entry: Entry) -> Result<PathBuf> {
    let other = Library::new(entry.0);
    let own = [&DRIVER, &RUNTIME, &NVRTC].into_iter().find(|library| library.entry == entry);
    own.unwrap_or(&other).file().map(Path::to_owned)
}

/// Opens the driver that the setting names, if it names one. Whatever opens the driver by name from
/// now on gets that one, as NVRTC and the maths libraries do.
pub fn pin_driver() {
    if Setting::Library(DRIVER.entry).value().is_some() {
        // The first call that needs the driver reports a failure.
        let _ = Search::new(DRIVER.entry).run();
    }
}

pub(super) fn rules_for(entry: Entry) -> Rules {
    const PLAIN: Rules = Rules {
        major: None,
        // Toolkits hold only a stub of the driver, so their folders are not searched.
        search: |search| search.on_loader_path(search.entry.files()[0]),
        before: || (),
        prepare: |_, _| Ok(()),
        after: |_, _| (),
    };
    // These open the driver by name, and so get the one that the setting chose.
    const OVER_THE_DRIVER: Rules = Rules { before: || _ = DRIVER.is_available(), ..PLAIN };
    const MATHS: Rules = Rules {
        search: maths::find,
        prepare: maths::open_needs,
        after: maths::open_later_needs,
        ..OVER_THE_DRIVER
    };
    match entry.0 {
        _ if entry.comes_with_the_driver() => PLAIN,
        "runtime" => {
            Rules { major: Some(|version| version / 1000), search: find_runtime, ..OVER_THE_DRIVER }
        }
        "nvrtc" => Rules {
            major: Some(|major| major),
            search: nvrtc::find,
            after: |entry, loaded| {
                confine(entry, loaded);
                nvrtc::preload_builtins(loaded);
            },
            ..PLAIN
        },
        "nvjitlink" => Rules { after: confine, ..MATHS },
        _ => MATHS,
    }
}

#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn confine(entry: Entry, compiler: &Loaded) {
    #[cfg(target_os = "linux")]
    super::imports::confine(&compiler.opened, &compiler.spelled(entry.text("probe")));
}

fn find_runtime(search: &mut Search) -> Option<Loaded> {
    let names = search.entry.files();
    let packaged = search.beside_natives(names[0]);
    packaged.or_else(|| names.iter().find_map(|name| search.installed(name, Installation::all())))
}
