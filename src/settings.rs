//! The user's settings. Each is a system property or, failing that, an environment variable.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};

use once_cell::sync::OnceCell;

#[derive(Clone, Copy)]
pub enum Setting {
    DriverLibrary,
    RuntimeLibrary,
    NvrtcLibrary,
    CopyThreads,
    Debug,
}

const ALL: [Setting; 5] = [
    Setting::DriverLibrary,
    Setting::RuntimeLibrary,
    Setting::NvrtcLibrary,
    Setting::CopyThreads,
    Setting::Debug,
];

static PROPERTIES: OnceCell<[Option<String>; ALL.len()]> = OnceCell::new();
static DEBUG: AtomicBool = AtomicBool::new(false);

impl Setting {
    pub fn property(self) -> &'static str {
        match self {
            Self::DriverLibrary => "jcuda.driver.library",
            Self::RuntimeLibrary => "jcuda.runtime.library",
            Self::NvrtcLibrary => "jcuda.nvrtc.library",
            Self::CopyThreads => "jcuda.copy.threads",
            Self::Debug => "jcuda.debug",
        }
    }

    pub fn variable(self) -> String {
        self.property().replace('.', "_").to_uppercase()
    }

    /// The value, unless it is unset or empty.
    pub fn value(self) -> Option<OsString> {
        let property = PROPERTIES.get().and_then(|all| all[self as usize].clone());
        property
            .map(OsString::from)
            .or_else(|| std::env::var_os(self.variable()))
            .filter(|value| !value.is_empty())
    }
}

/// Takes the system properties as they stand when the library is loaded.
pub fn load(property: impl Fn(&str) -> Option<String>) {
    PROPERTIES.get_or_init(|| ALL.map(|setting| property(setting.property())));
    let is_on = |value: OsString| {
        !["0", "false", "off", "no"].iter().any(|off| value.eq_ignore_ascii_case(off))
    };
    DEBUG.store(Setting::Debug.value().is_some_and(is_on), Ordering::Relaxed);
}

/// Whether launches are checked, and queued work is waited for.
#[inline]
pub fn debug() -> bool {
    DEBUG.load(Ordering::Relaxed)
}
