//! Keeps a compiler of NVIDIA's, which was written as a program, from taking over the process.
//!
//! For its first compilation NVRTC before 13.3 replaces the JVM's handlers of SIGTERM and SIGINT
//! with one that crashes on any other thread. The compilers also register destructors as they run,
//! which the process's exit would call under a compilation that is still going. Neither can be
//! turned off, so the library's own imports of those two functions are redirected.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};

use super::os::Opened;

/// The start of the loader's `link_map`.
#[repr(C)]
struct LinkMap {
    base: usize,
    name: *const c_char,
    dynamic: *const [usize; 2],
}

#[repr(C)]
struct Relocation {
    offset: usize,
    kind: u32,
    symbol: u32,
    addend: isize,
}

// Tags of the dynamic section.
const DT_PLTRELSZ: usize = 2;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_JMPREL: usize = 23;

const REDIRECTED: [&CStr; 2] = [c"signal", c"__cxa_atexit"];

/// For `signal` the result is `SIG_DFL`, and for `__cxa_atexit` success.
extern "C" fn do_nothing() -> usize {
    0
}

/// `probe` is one of the library's functions.
pub(super) fn confine(library: &Opened, probe: &str) {
    const RTLD_DL_LINKMAP: i32 = 2;
    let Some(function) = library.symbol(probe) else { return };
    // SAFETY: the loader fills both outputs. The library is never closed, and its tables are those
    // that the loader has just used, in the one layout of 64-bit little-endian ELF. A slot is an
    // aligned word, and `do_nothing` reads none of its arguments.
    unsafe {
        let (mut info, mut map) = (std::mem::zeroed(), std::ptr::null_mut::<c_void>());
        if libc::dladdr1(function as _, &mut info, &mut map, RTLD_DL_LINKMAP) == 0 {
            return;
        }
        let map = &*map.cast::<LinkMap>();
        let entries = (0..).map(|i| *map.dynamic.add(i)).take_while(|[tag, _]| *tag != 0);
        let value = |wanted| entries.clone().find(|[tag, _]| *tag == wanted).map(|[_, it]| it);
        // The loader relocates these in place, unless the section is read-only.
        let address = |tag| value(tag).map(|it| if it < map.base { it + map.base } else { it });
        let (Some(table), Some(bytes), Some(symbols), Some(names)) =
            (address(DT_JMPREL), value(DT_PLTRELSZ), address(DT_SYMTAB), address(DT_STRTAB))
        else {
            return;
        };
        let count = bytes / size_of::<Relocation>();
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        for import in std::slice::from_raw_parts(table as *const Relocation, count) {
            let symbol = &*(symbols as *const libc::Elf64_Sym).add(import.symbol as usize);
            let name = CStr::from_ptr((names + symbol.st_name as usize) as *const c_char);
            let (slot, access) = (map.base + import.offset, libc::PROT_READ | libc::PROT_WRITE);
            if REDIRECTED.contains(&name)
                && libc::mprotect((slot & !(page - 1)) as _, page, access) == 0
            {
                (slot as *mut usize).write_volatile(do_nothing as *const () as usize);
            }
        }
    }
}
