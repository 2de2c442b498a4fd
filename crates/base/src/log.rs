//! `setLogLevel`: lines on standard output. Each shipped library has its own level.

use std::fmt::Arguments;
use std::io::Write;
use std::sync::atomic::{AtomicI32, Ordering};

/// The ordinals of `jcuda.LogLevel` at which we log.
#[derive(Clone, Copy)]
pub enum Level {
    Error = 1,
    Debug = 4,
    Trace = 5,
    DebugTrace = 6,
}

static LEVEL: AtomicI32 = AtomicI32::new(Level::Error as i32);

pub fn set_level(ordinal: i32) {
    LEVEL.store(ordinal, Ordering::Relaxed);
}

impl Level {
    #[inline]
    pub fn is_on(self) -> bool {
        self as i32 <= LEVEL.load(Ordering::Relaxed)
    }

    pub fn log(self, message: Arguments<'_>) {
        if self.is_on() {
            let line = format!("{message}\n");
            // A closed standard output is no reason to fail the call.
            let _ = std::io::stdout().write_all(line.as_bytes());
        }
    }
}
