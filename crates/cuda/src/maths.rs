//! The search for the maths libraries, which depend on each other.
//!
//! A file's name does not tell its CUDA version, and a process gets one copy of each name. So what
//! a library needs is opened first, from the library's own installation.

use std::path::Path;

use jcuda_base::catalogue::Entry;
use jcuda_base::settings::Setting;

use super::installation::{Installation, entries};
use super::library::{Loaded, Search, Unfit};
use super::os::Opened;

/// Whether programs call it to compute. The runtime and the compilers are also found by themselves.
fn is_root(entry: Entry) -> bool {
    let is_called = !entry.text("natives").is_empty() && !entry.is("contextless");
    is_called && !entry.comes_with_the_driver() && entry != super::RUNTIME.entry
}

/// The installations of the maths libraries that anything in this process has loaded.
fn in_use() -> Vec<Installation> {
    let roots = Entry::all().filter(|entry| is_root(*entry));
    let files = roots.filter_map(|entry| {
        entry.files().iter().find_map(|name| Opened::if_loaded(name)?.file_of(entry.text("probe")))
    });
    files.map(|file| Installation::around(&file)).collect()
}

/// Some libraries have one name in both versions, so their neighbours must tell which they are.
fn with_12_first() -> Vec<Installation> {
    let names_of_13 = || Entry::all().filter_map(|entry| entry.files().get(1).copied());
    let mut all = Installation::all();
    all.sort_by_cached_key(|each| names_of_13().any(|name| each.files(name).next().is_some()));
    all
}

pub(super) fn find(search: &mut Search) -> Option<Loaded> {
    let names = search.entry.files();
    let loaded = names.iter().find(|name| Opened::if_loaded(name).is_some());
    let mut found = loaded.and_then(|name| search.on_loader_path(name));
    found = found.or_else(|| search.on_class_path());
    found = found.or_else(|| search.within(&in_use(), &names));
    found = found.or_else(|| names.iter().find_map(|name| search.installed(name, with_12_first())));
    found.or_else(|| search.pythons_files().iter().find_map(|file| search.open(file)))
}

/// Opens what the library in `file` needs, and its parts. The error says what is missing.
pub(super) fn open_needs(entry: Entry, file: &Path) -> Result<(), Unfit> {
    for need in entry.needs() {
        let mut names = need.files();
        // Where the name tells the CUDA version, only that version's will be asked for.
        let version = entry.files().iter().position(|name| file.ends_with(name));
        if let (Some(version), 2, 2) = (version, entry.files().len(), names.len()) {
            names = vec![names[version]];
        }
        open_from(&[Installation::around(file)], need, &names)?;
    }
    open_parts(entry, file).map_err(Unfit::Unsuitable)
}

/// Opens `need` under one of these names, from `home` if that has it.
fn open_from(home: &[Installation], need: Entry, names: &[&str]) -> Result<(), Unfit> {
    let mut search = Search::new(need);
    if Setting::Library(need).value().is_none() {
        if let Some(found) = search.within(home, names) {
            search.finish(&found);
            return Ok(());
        }
        // A library that cannot tell its version is as old as those that came with it.
        if search.has_met_cuda_11 {
            return Err(Unfit::OfCuda11);
        }
    }
    // If it is nowhere, the loader's own error names it, or the library goes without.
    let _ = search.run();
    Ok(())
}

/// A library that cannot open one of its parts aborts the process.
fn open_parts(entry: Entry, file: &Path) -> Result<(), String> {
    let name = entry.files()[0];
    for part in entry.list("parts") {
        let part = name.replacen(entry.0, part, 1);
        Opened::open(&file.with_file_name(&part))
            .map_err(|reason| format!("its part {part} cannot be opened: {reason}"))?;
    }
    Ok(())
}

/// cuDNN opens NVRTC and its engines by bare name, and has no graph engines if that fails.
pub(super) fn open_later_needs(entry: Entry, loaded: &Loaded) {
    let [query, _] = entry.list("oldest")[..] else { return };
    for need in entry.list("opens").into_iter().map(Entry) {
        let is_13 = loaded.opened.number(query).is_some_and(|runtime| runtime >= 13_000);
        let _ =
            open_from(&Installation::near(&loaded.file), need, &[need.files()[usize::from(is_13)]]);
    }
    let (Some(folder), false) = (loaded.file.parent(), entry.list("parts").is_empty()) else {
        return;
    };
    // Which further parts there are depends on the release.
    let (start, end) = entry.files()[0].split_once(entry.0).unwrap_or_default();
    for file in entries(folder, &format!("{start}{}_", entry.0)) {
        if file.to_string_lossy().ends_with(end) {
            let _ = Opened::open(&file);
        }
    }
}
