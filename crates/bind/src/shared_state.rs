//! `jcuda.SharedState`: the little that our libraries know together.

use std::sync::atomic::AtomicU64;

use once_cell::sync::OnceCell;

use crate::args::Pointer;
use crate::cuda::Opaque;
use crate::error::{Exception, Result};
use crate::java_class;
use crate::jvm::{Array, Buffer, Jvm, Obj, Ref, StaticMethod, find_or_define};

java_class!(enum SharedState = "jcuda/SharedState");

fn open(jvm: Jvm) -> Result<Jvm> {
    let class_file = include_bytes!(concat!(env!("OUT_DIR"), "/jcuda/SharedState.class"));
    find_or_define::<SharedState, Pointer>(jvm, class_file).map(|()| jvm)
}

/// How often a module, a library or a context has ended.
#[inline]
pub fn unloads(jvm: Jvm) -> Result<&'static AtomicU64> {
    static COUNTER: OnceCell<&AtomicU64> = OnceCell::new();
    match COUNTER.get() {
        Some(counter) => Ok(counter),
        None => find_counter(jvm).map(|found| *COUNTER.get_or_init(|| found)),
    }
}

#[cold]
#[allow(unsafe_code)]
fn find_counter(jvm: Jvm) -> Result<&'static AtomicU64> {
    static UNLOADS: StaticMethod<SharedState, (), Ref<Buffer>> = StaticMethod::new("unloads");
    let bytes = UNLOADS.call(open(jvm)?, ())?.map(|buffer| buffer.bytes()).transpose()?;
    let address = bytes.and_then(|bytes| bytes.address());
    let address = address.ok_or_else(|| Exception::IllegalState.with("No direct buffers"))?;
    // SAFETY: the class is never unloaded and holds these 8 bytes, which malloc has aligned. They
    // are used only through this type.
    Ok(unsafe { AtomicU64::from_ptr(address as _) })
}

pub fn add_kernel(jvm: Jvm, kernel: Opaque, library: Opaque) -> Result {
    static ADD: StaticMethod<SharedState, (i64, i64), ()> = StaticMethod::new("addKernel");
    ADD.call(open(jvm)?, (kernel.0 as i64, library.0 as i64))
}

/// Whether the handle is known to be a library's kernel, and not a function.
pub fn is_kernel(jvm: Jvm, handle: Opaque) -> Result<bool> {
    static IS: StaticMethod<SharedState, (i64,), bool> = StaticMethod::new("isKernel");
    IS.call(open(jvm)?, (handle.0 as i64,))
}

pub fn remove_kernels_of(jvm: Jvm, library: Opaque) -> Result {
    static REMOVE: StaticMethod<SharedState, (i64,), ()> = StaticMethod::new("removeKernelsOf");
    REMOVE.call(open(jvm)?, (library.0 as i64,))
}

/// Gives the buffer that was registered there before.
pub fn set_registered<'a>(
    jvm: Jvm<'a>,
    address: usize,
    buffer: Option<&Obj<Buffer>>,
) -> Result<Option<Obj<'a, Buffer>>> {
    static SET: StaticMethod<SharedState, (i64, Ref<Buffer>), Ref<Buffer>> =
        StaticMethod::new("setRegistered");
    SET.call(open(jvm)?, (address as i64, buffer))
}

pub fn registered_addresses(jvm: Jvm) -> Result<Vec<usize>> {
    static ALL: StaticMethod<SharedState, (), Ref<Array<usize>>> =
        StaticMethod::new("registeredAddresses");
    let Some(all) = ALL.call(open(jvm)?, ())? else { return Ok(Vec::new()) };
    Ok(all.prefix(all.length())?.to_vec())
}
