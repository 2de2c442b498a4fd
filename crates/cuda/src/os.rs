//! The operating system's loader.
#![allow(unsafe_code)]

use std::path::{Path, PathBuf};

pub use platform::{advise_huge_pages, own_path};

/// An open shared library. CUDA's are never closed, since their threads may outlive any owner.
pub struct Opened {
    library: std::mem::ManuallyDrop<libloading::Library>,
}

impl Opened {
    /// Opens a file, or looks a bare name up as the loader does: among loaded libraries first.
    pub fn open(path: &Path) -> Result<Self, String> {
        platform::open(path)
            .map(|library| Self { library: std::mem::ManuallyDrop::new(library) })
            .map_err(|error| std::error::Error::source(&error).unwrap_or(&error).to_string())
    }

    /// The library of this name, if the process has it already.
    pub fn if_loaded(name: &str) -> Option<Self> {
        platform::if_loaded(name)
            .map(|library| Self { library: std::mem::ManuallyDrop::new(library) })
    }

    /// For a library that was only asked for its version: its name is then free for another file.
    pub fn close(self) {
        drop(std::mem::ManuallyDrop::into_inner(self.library));
    }

    pub fn symbol(&self, name: &str) -> Option<usize> {
        // SAFETY: only the address is taken.
        let symbol = unsafe { self.library.get::<*const ()>(name.as_bytes()) }.ok()?;
        Some(*symbol as usize).filter(|&address| address != 0)
    }

    /// The file that holds `symbol`.
    pub fn file_of(&self, symbol: &str) -> Option<PathBuf> {
        platform::file_at(self.symbol(symbol)?)
    }

    /// Calls a version query that takes one or two `int` outputs, and returns them.
    pub(super) fn query(&self, name: &str) -> Option<[i32; 2]> {
        let [mut first, mut second] = [0; 2];
        // SAFETY: the callers name only such functions. One that takes a single output ignores
        // the second argument, which travels in a register on every supported platform.
        let status = unsafe {
            type Query = unsafe extern "system" fn(*mut i32, *mut i32) -> i32;
            std::mem::transmute::<usize, Query>(self.symbol(name)?)(&mut first, &mut second)
        };
        (status == 0).then_some([first, second])
    }

    /// Calls a function that takes nothing and returns a version as a `size_t`. 0 is no answer.
    pub(super) fn number(&self, name: &str) -> Option<usize> {
        type Number = unsafe extern "system" fn() -> usize;
        // SAFETY: the catalogue names only such functions.
        Some(unsafe { std::mem::transmute::<usize, Number>(self.symbol(name)?)() })
            .filter(|it| *it > 0)
    }

    /// Calls a function such as `curandGetProperty` for the major, minor and patch numbers.
    pub(super) fn version(&self, name: &str) -> Option<Vec<usize>> {
        type Property = unsafe extern "system" fn(i32, *mut i32) -> i32;
        // SAFETY: the catalogue names only such functions.
        let property = unsafe { std::mem::transmute::<usize, Property>(self.symbol(name)?) };
        let part = |index| {
            let mut value = 0;
            // SAFETY: it writes one int.
            (unsafe { property(index, &mut value) } == 0).then_some(value as usize)
        };
        (0..3).map(part).collect::<Option<Vec<_>>>().filter(|version| version[0] > 0)
    }

    /// The architectures that this NVRTC can compile for, as in `sm_90`.
    pub(super) fn nvrtc_targets(&self) -> Option<Vec<i32>> {
        let mut targets = vec![0; self.query("nvrtcGetNumSupportedArchs")?[0].try_into().ok()?];
        // SAFETY: the function fills as many ints as the count just gave.
        unsafe {
            type List = unsafe extern "system" fn(*mut i32) -> i32;
            let list = self.symbol("nvrtcGetSupportedArchs")?;
            std::mem::transmute::<usize, List>(list)(targets.as_mut_ptr());
        }
        Some(targets)
    }
}

#[cfg(unix)]
mod platform {
    use std::os::unix::ffi::OsStrExt;

    use super::{Path, PathBuf};

    pub fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
        // SAFETY: loading runs the library's initialisers, which is what the user asks for.
        unsafe { libloading::Library::new(path) }
    }

    pub fn if_loaded(name: &str) -> Option<libloading::Library> {
        let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD;
        // SAFETY: nothing is loaded, so no initialiser runs.
        unsafe { libloading::os::unix::Library::open(Some(name), flags) }.ok().map(Into::into)
    }

    pub fn file_at(address: usize) -> Option<PathBuf> {
        // SAFETY: `dladdr` fills the zeroed struct, and its name lives as long as the library.
        let name = unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            let found = libc::dladdr(address as _, &mut info) != 0 && !info.dli_fname.is_null();
            found.then(|| std::ffi::CStr::from_ptr(info.dli_fname))?
        };
        Some(std::ffi::OsStr::from_bytes(name.to_bytes()).into())
    }

    /// The file that this code was loaded from.
    pub fn own_path() -> Option<PathBuf> {
        file_at(own_path as *const () as usize)
    }

    /// Asks for huge pages under a page-aligned block. It is only a hint.
    pub fn advise_huge_pages(block: &mut [u8]) {
        // SAFETY: the advice changes neither the block's contents nor its mapping.
        unsafe { libc::madvise(block.as_mut_ptr().cast(), block.len(), libc::MADV_HUGEPAGE) };
    }
}

#[cfg(windows)]
mod platform {
    use std::os::windows::ffi::OsStringExt;

    use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};

    use super::{Path, PathBuf};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: usize, module: *mut usize) -> i32;
        fn GetModuleFileNameW(module: usize, name: *mut u16, capacity: u32) -> u32;
    }

    pub fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
        // A DLL named by path finds the DLLs beside it only with this flag and a normalised path.
        let (path, flags) = match std::path::absolute(path) {
            Ok(full) if path.components().count() > 1 => (full, LOAD_WITH_ALTERED_SEARCH_PATH),
            _ => (path.to_owned(), 0),
        };
        // SAFETY: loading runs the library's initialisers, which is what the user asks for.
        unsafe { Library::load_with_flags(path.as_os_str(), flags) }.map(Into::into)
    }

    pub fn if_loaded(name: &str) -> Option<libloading::Library> {
        Library::open_already_loaded(name).ok().map(Into::into)
    }

    pub fn file_at(address: usize) -> Option<PathBuf> {
        const FROM_ADDRESS_WITHOUT_REFERENCE: u32 = 4 | 2;
        let (mut module, mut name) = (0, vec![0; 32_768]);
        // SAFETY: both calls write only to the outputs, whose sizes they are told.
        let len = unsafe {
            let found = GetModuleHandleExW(FROM_ADDRESS_WITHOUT_REFERENCE, address, &mut module);
            (found != 0)
                .then(|| GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32))?
        };
        Some(std::ffi::OsString::from_wide(&name[..len as usize]).into())
    }

    /// The file that this code was loaded from.
    pub fn own_path() -> Option<PathBuf> {
        file_at(own_path as *const () as usize)
    }

    /// Windows gives huge pages only to privileged processes.
    pub fn advise_huge_pages(_block: &mut [u8]) {}
}
