//! What the driver says of a kernel's parameters. It is asked once, and no question fails for a
//! program that is right, since compute-sanitizer would report that.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{Arc, Mutex};

use super::untouched::count_parameters;
use crate::args::Handle;
use crate::cuda::constants::{CUDA_ERROR_INVALID_HANDLE, CUDA_ERROR_INVALID_VALUE};
use crate::cuda::driver::{self, output};
use crate::cuda::{DRIVER, Opaque};
use crate::error::{Failure, Result};
use crate::jvm::{Jvm, thread};
use crate::sync::lock;
use crate::{functions, shared_state};

functions! { DRIVER; fn cuKernelGetFunction(function: &mut Opaque, kernel: Opaque); }

/// A kernel, with the block that the program gives it if that is at hand. PTX can demand a block of
/// one size, and no call tells which.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub handle: Opaque,
    pub block: Option<[u32; 3]>,
}

pub fn kernel(handle: impl Handle, block: impl Into<Option<[u32; 3]>>) -> Kernel {
    Kernel { handle: handle.opaque(), block: block.into() }
}

#[derive(Debug, Default)]
pub struct Signature {
    /// Of the first parameters, or of all. A driver before 12.4 tells none.
    pub sizes: Vec<u32>,
    pub count: Option<usize>,
    pub is_from_old_driver: bool,
    /// Where the last of `sizes` starts in a packed buffer.
    pub last_offset: usize,
    /// For how many entries there is no more to learn.
    settled: usize,
}

/// As the number of entries, it asks for every parameter, even if that takes a failing call.
pub const ALL: usize = usize::MAX;

const FIRST_WITH_SIZES: i32 = 12_040;

type Question = fn(Opaque, usize, &mut usize, &mut usize) -> Result;

impl Signature {
    fn learn(jvm: Jvm, Kernel { handle, block }: Kernel, entries: usize) -> Result<Self> {
        let has_context = output(driver::cuCtxGetCurrent).is_ok_and(|context| context.0 != 0);
        let as_kernel = || {
            let function = has_context.then(|| output(|it| cuKernelGetFunction(it, handle)).ok());
            let count = function.flatten().and_then(|it| count_parameters(it, block));
            Self::ask(driver::cuKernelGetParamInfo, handle, count, entries)
        };
        let as_function = || {
            let count = has_context.then(|| count_parameters(handle, block)).flatten();
            Self::ask(driver::cuFuncGetParamInfo, handle, count, entries)
        };
        // A kernel that another library has found is not known as one.
        let known = match shared_state::is_kernel(jvm, handle)? {
            true => as_kernel().or_else(as_function),
            false => as_function().or_else(as_kernel),
        };
        Ok(known.unwrap_or(Self { settled: ALL, ..Self::default() }))
    }

    /// Nothing if the handle is not of the kind that the question is for.
    fn ask(
        question: Question,
        handle: Opaque,
        count: Option<usize>,
        entries: usize,
    ) -> Option<Self> {
        let mut known = Self { count, settled: count.map_or(entries, |_| ALL), ..Self::default() };
        if output(driver::cuDriverGetVersion).is_ok_and(|version| version < FIRST_WITH_SIZES) {
            return Some(Self { settled: ALL, is_from_old_driver: true, ..known });
        }
        for index in 0..count.unwrap_or(entries).min(super::arena::MAX_PARAMETERS) {
            let (mut offset, mut size) = (0, 0);
            match question(handle, index, &mut offset, &mut size) {
                Ok(()) => {
                    known.sizes.push(size as u32);
                    known.last_offset = offset;
                }
                Err(Failure::Status(CUDA_ERROR_INVALID_VALUE)) => {
                    return Some(Self { count: Some(index), settled: ALL, ..known });
                }
                Err(Failure::Status(CUDA_ERROR_INVALID_HANDLE)) => return None,
                Err(_) => return Some(Self { settled: ALL, ..known }),
            }
        }
        Some(known)
    }
}

/// Signatures by handle, and the count of unloads up to which they hold.
struct Known<Table>(u64, Table);

static ALL_THREADS: Mutex<Known<BTreeMap<usize, Arc<Signature>>>> =
    Mutex::new(Known(0, BTreeMap::new()));

const RECENT: usize = 64;
type Recent = Vec<Option<(Opaque, Arc<Signature>)>>;

thread_local!(static THIS_THREAD: RefCell<Known<Recent>> = const { RefCell::new(Known(0, Vec::new())) });

#[inline]
fn place_of(handle: Opaque) -> usize {
    handle.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - RECENT.ilog2())
}

/// Shows what is known of a kernel that is given this many entries.
#[inline(always)]
pub fn with_signature<T>(
    jvm: Jvm,
    kernel @ Kernel { handle, .. }: Kernel,
    entries: usize,
    mut judge: impl FnMut(&Signature) -> T,
) -> Result<T> {
    let unloads = shared_state::unloads(jvm)?.load(Acquire);
    let recent = THIS_THREAD.try_with(|known| match &*known.borrow() {
        Known(since, recent) if *since == unloads => match recent.get(place_of(handle)) {
            Some(Some((of, it))) if *of == handle && it.settled >= entries => Some(judge(it)),
            _ => None,
        },
        _ => None,
    });
    match recent {
        Ok(Some(verdict)) => Ok(verdict),
        _ => signature_of(jvm, kernel, entries).map(|signature| judge(&signature)),
    }
}

#[cold]
pub fn signature_of(
    jvm: Jvm,
    kernel @ Kernel { handle, .. }: Kernel,
    entries: usize,
) -> Result<Arc<Signature>> {
    let unloads = shared_state::unloads(jvm)?.load(Acquire);
    let known = match &*lock(&ALL_THREADS) {
        Known(since, all) if *since == unloads => all.get(&handle.0).cloned(),
        _ => None,
    };
    let signature = match known.filter(|known| known.settled >= entries) {
        Some(known) => known,
        None if handle.0 == 0 => return Ok(Arc::default()),
        None => {
            let learnt = Arc::new(Signature::learn(jvm, kernel, entries)?);
            let Known(since, all) = &mut *lock(&ALL_THREADS);
            if *since < unloads {
                (*since, *all) = (unloads, BTreeMap::new());
            }
            all.extend((*since == unloads).then(|| (handle.0, learnt.clone())));
            learnt
        }
    };
    let _ = THIS_THREAD.try_with(|known| {
        let Known(since, recent) = &mut *known.borrow_mut();
        if *since != unloads || recent.is_empty() {
            (*since, *recent) = (unloads, vec![None; RECENT]);
        }
        recent[place_of(handle)] = Some((handle, signature.clone()));
    });
    Ok(signature)
}

/// All our libraries then ask anew, for every kernel.
pub fn forget_signatures(jvm: Jvm) -> Result {
    shared_state::unloads(jvm).map(|unloads| _ = unloads.fetch_add(1, AcqRel))
}

/// For a message.
pub fn name_of(handle: Opaque) -> String {
    let mut questions = [driver::cuFuncGetName, driver::cuKernelGetName];
    let is_kernel = thread::enter(|jvm| jvm.clear_exception(shared_state::is_kernel(jvm, handle)));
    if is_kernel.flatten() == Some(true) {
        questions.reverse();
    }
    let name = questions.iter().find_map(|ask| output(|name| ask(name, handle)).ok()?.copy());
    name.unwrap_or_else(|| format!("{handle:?}"))
}
