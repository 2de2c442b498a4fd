//! One of NVIDIA's libraries, which is opened at first need.

use std::path::{Path, PathBuf};

use jcuda_base::catalogue::Entry;
use jcuda_base::error::{Exception, Failure, Result};
use jcuda_base::log::Level;
use jcuda_base::settings::Setting;
use once_cell::sync::OnceCell;

use super::installation::Installation;
use super::libraries::rules_for;
use super::os::Opened;

/// Where functions come from.
pub trait Source: Sync {
    /// `successor` is what to call instead, if CUDA 13 has removed the function.
    fn find(&self, symbol: &str, successor: Option<&str>) -> Result<usize>;
}

/// A library that was opened and accepted.
pub(super) struct Loaded {
    pub opened: Opened,
    pub file: PathBuf,
    /// The major CUDA version, or 0 where none of our calls depend on it.
    pub major: i32,
    /// Whether its functions have only names such as `__nvJitLinkCreate_12_0`.
    is_suffixed: bool,
}

fn suffixed(function: &str) -> String {
    format!("__{function}_12_0")
}

impl Loaded {
    /// The name under which it exports a function.
    pub fn spelled(&self, function: &str) -> String {
        if self.is_suffixed { suffixed(function) } else { function.into() }
    }
}

/// Why a file is not the library that is looked for.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    /// The system's words. For a bare name they may only mean that there is no such file.
    #[error("{0}")]
    Unopened(String),
    #[error("it is of CUDA 11 or older, not 12 or 13")]
    OfCuda11,
    #[error("{0}")]
    Unsuitable(String),
}

/// Whether the library says that it is older than CUDA 12's, whose file has the same name.
fn is_too_old(entry: Entry, opened: &Opened) -> bool {
    let [query, oldest] = entry.list("oldest")[..] else { return false };
    let oldest: Vec<usize> = oldest.split('.').filter_map(|part| part.parse().ok()).collect();
    let own = match oldest.len() {
        1 => opened.number(query).map(|number| vec![number]),
        _ => opened.version(query),
    };
    own.is_some_and(|own| own < oldest)
}

/// What the catalogue cannot say of a library.
pub(super) struct Rules {
    /// Turns the probe's answer into a major version, where the probe is a version query.
    pub major: Option<fn(i32) -> i32>,
    pub search: fn(&mut Search) -> Option<Loaded>,
    /// These run before the search, before each file is opened, and with the result.
    pub before: fn(),
    pub prepare: fn(Entry, &Path) -> std::result::Result<(), Unfit>,
    pub after: fn(Entry, &Loaded),
}

/// One attempt to find a library, with a record of it for the error message.
pub(super) struct Search {
    pub entry: Entry,
    rules: Rules,
    places: Vec<String>,
    /// The installations that were searched, which may have other versions of the library.
    searched: Vec<Installation>,
    rejected: Option<String>,
    pub has_met_cuda_11: bool,
}

impl Search {
    pub fn new(entry: Entry) -> Self {
        Self {
            entry,
            rules: rules_for(entry),
            places: Vec::new(),
            searched: Vec::new(),
            rejected: None,
            has_met_cuda_11: false,
        }
    }

    pub fn run(mut self) -> Result<Loaded> {
        if self.entry.files().is_empty() {
            let title = self.entry.text("title");
            let complaint = format!("Cannot load {title}: NVIDIA makes none for this system.");
            return Err(Exception::UnsatisfiedLink.with(complaint));
        }
        (self.rules.before)();
        let loaded = match Setting::Library(self.entry).value() {
            Some(path) => self.as_set(path.into()),
            None => (self.rules.search)(&mut self),
        };
        loaded.inspect(|loaded| self.finish(loaded)).ok_or_else(|| self.failure())
    }

    /// Makes the library that was chosen ready for use.
    pub fn finish(&self, chosen: &Loaded) {
        (self.rules.after)(self.entry, chosen);
    }

    fn note(&mut self, place: String) {
        if !self.places.contains(&place) {
            self.places.push(place);
        }
    }

    fn accept(&self, path: &Path) -> std::result::Result<Loaded, Unfit> {
        let (probe, prepare) = (self.entry.text("probe"), self.rules.prepare);
        // Where a bare name leads is known only once it is open.
        let is_bare = path.components().count() == 1;
        if !is_bare {
            prepare(self.entry, path)?;
        }
        let opened = Opened::open(path).map_err(Unfit::Unopened)?;
        let is_suffixed = opened.symbol(probe).is_none();
        let file = opened.file_of(probe).or_else(|| opened.file_of(&suffixed(probe)));
        let file = file.ok_or(Unfit::Unsuitable(format!("it has no function {probe}")))?;
        let mut verdict = if is_bare { prepare(self.entry, &file) } else { Ok(()) };
        if verdict.is_ok() && is_too_old(self.entry, &opened) {
            verdict = Err(Unfit::OfCuda11);
        }
        if let Err(reason) = verdict {
            opened.close();
            return Err(reason);
        }
        let major = match self.rules.major.map(|major| opened.query(probe).map(|[it, _]| major(it)))
        {
            None => 0,
            Some(Some(major @ (12 | 13))) => major,
            Some(Some(major)) => {
                return Err(Unfit::Unsuitable(format!("it is CUDA {major}, not 12 or 13")));
            }
            Some(None) => return Err(Unfit::Unsuitable(format!("{probe} failed"))),
        };
        Ok(Loaded { opened, file, major, is_suffixed })
    }

    pub fn open(&mut self, path: &Path) -> Option<Loaded> {
        let reason = match self.accept(path) {
            Ok(loaded) => return Some(loaded),
            Err(reason) => reason,
        };
        Level::Debug.log(format_args!("Cannot use {}: {reason}", path.display()));
        self.has_met_cuda_11 |= matches!(reason, Unfit::OfCuda11);
        if path.is_file() || !matches!(reason, Unfit::Unopened(_)) {
            self.rejected.get_or_insert(format!("{} is unusable: {reason}", path.display()));
        }
        None
    }

    /// Tries all the installations for one name before any for the next.
    pub fn within(&mut self, installations: &[Installation], names: &[&str]) -> Option<Loaded> {
        let files = |name| installations.iter().flat_map(move |each| each.files(name));
        names.iter().copied().flat_map(files).find_map(|file| self.open(&file))
    }

    pub fn beside_natives(&mut self, name: &str) -> Option<Loaded> {
        let folder = super::own_path()?.parent()?.to_owned();
        self.note(folder.display().to_string());
        self.within(&[Installation(vec![folder])], &[name])
    }

    /// Has the library unpacked from a jar of NVIDIA's libraries, if the class path has one with it.
    pub fn on_class_path(&mut self) -> Option<Loaded> {
        self.note("the class path".into());
        let answer = UNPACKER.get()?(self.entry)?;
        if !Path::new(&answer).is_absolute() {
            self.rejected.get_or_insert(answer);
            return None;
        }
        self.open(Path::new(&answer))
    }

    /// The files among the packages of the Python on the path, those of CUDA 12 first.
    pub fn pythons_files(&mut self) -> Vec<PathBuf> {
        self.note(format!("the packages of {}", super::python::PROGRAM));
        let all = Installation::of_python();
        let files = |name| all.iter().flat_map(move |each| each.files(name));
        let files = self.entry.files().into_iter().flat_map(files).collect();
        self.searched.extend(all);
        files
    }

    fn note_loader_path(&mut self) {
        let variable = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };
        self.note(format!("the system's library path, {variable}"));
        let folders = std::env::var_os(variable).unwrap_or_default();
        self.searched.push(Installation(std::env::split_paths(&folders).collect()));
    }

    pub fn on_loader_path(&mut self, name: &str) -> Option<Loaded> {
        self.note_loader_path();
        self.open(Path::new(name))
    }

    /// The bare name, for the system's loader, and then each file of that name in `all`.
    pub fn candidates(&mut self, name: &str, all: Vec<Installation>) -> Vec<PathBuf> {
        self.note_loader_path();
        self.note(Installation::places());
        let mut files = vec![PathBuf::from(name)];
        files.extend(all.iter().flat_map(|each| each.files(name)));
        self.searched.extend(all.into_iter().chain([Installation::of_the_system()]));
        files
    }

    pub fn installed(&mut self, name: &str, all: Vec<Installation>) -> Option<Loaded> {
        self.candidates(name, all).iter().find_map(|file| self.open(file))
    }

    /// The setting names a file, a folder that holds it, or a toolkit. Nothing else is tried.
    fn as_set(&mut self, path: PathBuf) -> Option<Loaded> {
        self.note(format!("{}, as {} says", path.display(), self.variable()));
        if !path.is_dir() {
            return self.open(&path);
        }
        let mut installations = Installation::under(&path);
        installations.insert(0, Installation(vec![path]));
        let found = self.within(&installations, &self.entry.files());
        self.searched.extend(installations);
        found
    }

    fn variable(&self) -> String {
        Setting::Library(self.entry).variable()
    }

    fn other_version(&self) -> Option<String> {
        let names = self.entry.files();
        let file = self.searched.iter().find_map(|each| each.other_version(&names))?;
        Some(format!("{} is unusable: it is not of CUDA 12 or 13", file.display()))
    }

    fn failure(&self) -> Failure {
        let rejected = self.rejected.clone().or_else(|| self.other_version());
        let rejected = rejected.map(|reason| format!(" ({reason})"));
        Exception::UnsatisfiedLink.with(format!(
            "Cannot load {}: looked for {} in {}{}; {}, or set {} to its path.",
            self.entry.text("title"),
            self.entry.files().join(" or "),
            self.places.join(", "),
            rejected.unwrap_or_default(),
            super::remedy::of(self.entry),
            self.variable(),
        ))
    }
}

static OBSERVER: OnceCell<fn(Entry, &Path)> = OnceCell::new();

/// Has `observer` told of each library that is opened from now on.
pub fn on_open(observer: fn(Entry, &Path)) {
    OBSERVER.get_or_init(|| observer);
}

static UNPACKER: OnceCell<fn(Entry) -> Option<String>> = OnceCell::new();

/// Has `unpacker` asked for the libraries on the class path. If a jar has the library, it answers
/// with the file's absolute path, or with why that cannot be unpacked.
pub fn on_search(unpacker: fn(Entry) -> Option<String>) {
    UNPACKER.get_or_init(|| unpacker);
}

pub struct Library {
    pub(super) entry: Entry,
    loaded: OnceCell<Loaded>,
}

impl Library {
    /// The library of this key in the catalogue.
    pub const fn new(key: &'static str) -> Self {
        Self { entry: Entry(key), loaded: OnceCell::new() }
    }

    /// A failed search is not remembered: the program may yet load the library by itself.
    fn load(&self) -> Result<&Loaded> {
        self.loaded.get_or_try_init(|| {
            let loaded = Search::new(self.entry).run()?;
            let title = self.entry.text("title");
            Level::Debug.log(format_args!("Loaded {title} from {}", loaded.file.display()));
            OBSERVER.get().inspect(|observer| observer(self.entry, &loaded.file));
            Ok(loaded)
        })
    }

    pub fn file(&self) -> Result<&Path> {
        Ok(&self.load()?.file)
    }

    pub fn is_available(&self) -> bool {
        self.load().is_ok()
    }

    /// For the runtime and NVRTC: whether it is CUDA 13 and not 12. No other is ever loaded.
    pub fn is_13(&self) -> Result<bool> {
        Ok(self.load()?.major == 13)
    }
}

impl Source for Library {
    fn find(&self, symbol: &str, successor: Option<&str>) -> Result<usize> {
        let loaded = self.load()?;
        let newer = if loaded.is_suffixed { ", 12.3 or later," } else { "" };
        loaded.opened.symbol(&loaded.spelled(symbol)).ok_or_else(|| match successor {
            Some(successor) => Exception::UnsupportedOperation
                .with(format!("Cannot call {symbol}: CUDA 13 has removed it; call {successor}.")),
            None => Exception::MissingFunction.with(format!(
                "Cannot call {symbol}: {} has no such function; install a version of {}{newer} that \
                 has it.",
                loaded.file.display(),
                self.entry.text("title"),
            )),
        })
    }
}
