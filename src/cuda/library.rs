//! A CUDA library that is opened at first need.

use std::path::{Path, PathBuf};

use once_cell::sync::OnceCell;

use super::os::Opened;
use super::search;
use crate::error::{Exception, Failure, Result};
use crate::jvm;
use crate::log::Level;
use crate::settings::Setting;

/// Where functions come from.
pub trait Source: Sync {
    fn find(&self, symbol: &str) -> Result<usize>;
}

/// A library that was opened and accepted.
pub(super) struct Loaded {
    pub opened: Opened,
    pub file: PathBuf,
    /// The major CUDA version, or 0 for the driver, where none of our calls depend on it.
    pub major: i32,
}

pub struct Library {
    /// Its name in messages, and in the system property `jcuda.rs.<key>.library`.
    pub(super) title: &'static str,
    pub(super) key: &'static str,
    pub(super) remedy: &'static str,
    pub(super) setting: Setting,
    /// Its file names, best first.
    pub(super) names: &'static [&'static str],
    /// A function that every version has. Unless this is the driver, it gives the version.
    pub(super) probe: &'static str,
    /// Turns the probe's answer into a major version.
    pub(super) major: Option<fn(i32) -> i32>,
    pub(super) search: fn(&mut Search<'_>) -> Option<Loaded>,
    /// Runs before the search, and after it with the result.
    pub(super) before: fn(),
    pub(super) after: fn(&Loaded),
    pub(super) loaded: OnceCell<Loaded>,
}

/// One attempt to find a library, with a record of it for the error message.
pub(super) struct Search<'library> {
    pub library: &'library Library,
    places: Vec<String>,
    rejected: Option<String>,
}

impl Search<'_> {
    fn note(&mut self, place: String) {
        if !self.places.contains(&place) {
            self.places.push(place);
        }
    }

    fn accept(&self, path: &Path) -> std::result::Result<Loaded, String> {
        let Library { probe, major, .. } = self.library;
        let opened = Opened::open(path)?;
        let file = opened.file_of(probe).ok_or(format!("it has no function {probe}"))?;
        let major = match major.map(|major| opened.query(probe).map(major)) {
            None => 0,
            Some(Some(major @ (12 | 13))) => major,
            Some(Some(major)) => return Err(format!("it is CUDA {major}, not 12 or 13")),
            Some(None) => return Err(format!("{probe} failed")),
        };
        Ok(Loaded { opened, file, major })
    }

    fn open(&mut self, path: &Path) -> Option<Loaded> {
        let reason = match self.accept(path) {
            Ok(loaded) => return Some(loaded),
            Err(reason) => reason,
        };
        Level::Debug.log(format_args!("Cannot use {}: {reason}", path.display()));
        if path.is_file() || reason.starts_with("it ") {
            self.rejected.get_or_insert(format!("{} is unusable: {reason}", path.display()));
        }
        None
    }

    fn in_folders(&mut self, folders: &[PathBuf], name: &str) -> Option<Loaded> {
        let mut files =
            folders.iter().map(|folder| folder.join(name)).filter(|file| file.is_file());
        files.find_map(|file| self.open(&file))
    }

    pub fn beside_natives(&mut self, name: &str) -> Option<Loaded> {
        let folder = super::own_path()?.parent()?.to_owned();
        self.note(folder.display().to_string());
        self.in_folders(&[folder], name)
    }

    pub fn on_loader_path(&mut self, name: &str) -> Option<Loaded> {
        let variable = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };
        self.note(format!("the system's library path, {variable}"));
        self.open(Path::new(name))
    }

    pub fn installed(&mut self, name: &str) -> Option<Loaded> {
        self.on_loader_path(name).or_else(|| {
            self.note(search::toolkit_places());
            self.in_folders(&search::toolkit_folders(), name)
        })
    }

    /// The setting names a file, a folder that holds it, or a toolkit. Nothing else is tried.
    fn as_set(&mut self, path: PathBuf) -> Option<Loaded> {
        self.note(format!("{}, as {} says", path.display(), self.library.setting.variable()));
        if !path.is_dir() {
            return self.open(&path);
        }
        let folders = [vec![path.clone()], search::library_folders(&path)].concat();
        self.library.names.iter().find_map(|name| self.in_folders(&folders, name))
    }

    fn failure(self) -> Failure {
        let Library { title, remedy, names, setting, .. } = self.library;
        let rejected = self.rejected.map(|reason| format!(" ({reason})")).unwrap_or_default();
        Exception::UnsatisfiedLink.with(format!(
            "Cannot load {title}: looked for {} in {}{rejected}; {remedy}, or set {} to its path.",
            names.join(" or "),
            self.places.join(", "),
            setting.variable(),
        ))
    }
}

impl Library {
    /// A failed search is not remembered: the program may yet load the library by itself.
    fn load(&self) -> Result<&Loaded> {
        self.loaded.get_or_try_init(|| {
            (self.before)();
            let mut search = Search { library: self, places: Vec::new(), rejected: None };
            let loaded = match self.setting.value() {
                Some(path) => search.as_set(path.into()),
                None => (self.search)(&mut search),
            };
            let loaded = loaded.ok_or_else(|| search.failure())?;
            (self.after)(&loaded);
            let file = loaded.file.to_string_lossy();
            Level::Debug.log(format_args!("Loaded {} from {file}", self.title));
            jvm::thread::enter(|jvm| jvm::publish(jvm, &format!("{}.library", self.key), &file));
            Ok(loaded)
        })
    }

    pub fn is_available(&self) -> bool {
        self.load().is_ok()
    }

    /// Whether this is CUDA 13 and not 12. No other version is ever loaded.
    pub fn is_13(&self) -> Result<bool> {
        Ok(self.load()?.major == 13)
    }
}

impl Source for Library {
    fn find(&self, symbol: &str) -> Result<usize> {
        let loaded = self.load()?;
        loaded.opened.symbol(symbol).ok_or_else(|| {
            Exception::UnsatisfiedLink.with(format!(
                "Cannot call {symbol}: {} has no such function; install a version of {} that \
                 has it.",
                loaded.file.display(),
                self.title,
            ))
        })
    }
}
