//! The JIT options of libraries. CUDA compiles a library when it is first used in a context, so it
//! may use the options, and write to their logs, until the library is unloaded.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{Cuda, Handle, Jit, JitOptions};
use crate::cuda::{Held, Opaque};
use crate::error::Result;
use crate::lifetimes::{ending, in_jvm};
use crate::shared_state;
use crate::sync::lock;

static KEPT: Mutex<BTreeMap<usize, Jit>> = Mutex::new(BTreeMap::new());

/// The C function, which takes the JIT options and then those of the library.
pub type LoadLibrary<L, Code> = for<'a> fn(
    &mut L,
    Held<'a, Code>,
    Held<'a, *mut i32>,
    Held<'a, *mut Opaque>,
    u32,
    Option<&mut i32>,
    Option<&mut Opaque>,
    u32,
) -> Result;

/// It passes no options of the library: CUDA must take its own copy of the code.
pub fn load_library<L: Handle, Code>(
    load: LoadLibrary<L, Code>,
    library: &mut L,
    code: Held<Code>,
    options: &mut JitOptions,
) -> Result {
    options.with(|count, keys, values| load(library, code, keys, values, count, None, None, 0))?;
    lock(&KEPT).extend(options.keep().map(|jit| (library.opaque().0, jit)));
    Ok(())
}

/// The body of a native that unloads a library.
pub fn unload_library<L: Handle>(args: &mut (L,), unload: Cuda<(L,)>) -> Result {
    // Taken out first, because CUDA may give the handle to another thread's library at once.
    let library = args.0.opaque().0;
    let jit = lock(&KEPT).remove(&library);
    in_jvm(|jvm| shared_state::remove_kernels_of(jvm, Opaque(library)))?;
    ending(args, unload).inspect_err(|_| lock(&KEPT).extend(jit.map(|jit| (library, jit))))
}
