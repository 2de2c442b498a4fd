//! The user's settings. Each is a system property or, failing that, an environment variable.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};

use once_cell::sync::OnceCell;

use crate::catalogue::Entry;

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// Where one of NVIDIA's libraries is.
    Library(Entry),
    CopyThreads,
    Debug,
    Eager,
}

const GENERAL: [Setting; 3] = [Setting::CopyThreads, Setting::Debug, Setting::Eager];

static PROPERTIES: OnceCell<Vec<(Setting, String)>> = OnceCell::new();
static DEBUG: AtomicBool = AtomicBool::new(false);

impl Setting {
    pub fn property(self) -> String {
        match self {
            Self::Library(Entry(key)) => format!("jcuda.{key}.library"),
            Self::CopyThreads => "jcuda.copy.threads".into(),
            Self::Debug => "jcuda.debug".into(),
            Self::Eager => "jcuda.eager".into(),
        }
    }

    pub fn variable(self) -> String {
        self.property().replace('.', "_").to_uppercase()
    }

    /// The value, unless it is unset or empty.
    pub fn value(self) -> Option<OsString> {
        let property = PROPERTIES.get().into_iter().flatten().find(|(setting, _)| *setting == self);
        property
            .map(|(_, value)| value.into())
            .or_else(|| std::env::var_os(self.variable()))
            .filter(|value| !value.is_empty())
    }

    pub fn is_on(self) -> bool {
        let off = ["0", "false", "off", "no"];
        self.value().is_some_and(|value| !off.iter().any(|off| value.eq_ignore_ascii_case(off)))
    }
}

/// Takes the system properties as they stand when the library is loaded.
pub fn load(property: impl Fn(&str) -> Option<String>) {
    let all = GENERAL.into_iter().chain(Entry::all().map(Setting::Library));
    let read = |setting: Setting| Some((setting, property(&setting.property())?));
    PROPERTIES.get_or_init(|| all.filter_map(read).collect());
    DEBUG.store(Setting::Debug.is_on(), Ordering::Relaxed);
}

/// Whether queued work is waited for.
#[inline]
pub fn debug() -> bool {
    DEBUG.load(Ordering::Relaxed)
}
