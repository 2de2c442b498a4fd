//! What we keep for as long as CUDA does: direct buffers whose address it knows, and facts of code.

mod graphs;

pub use self::graphs::{Keeper, ReadGraph};
use crate::args::{Cuda, Handle, Out, OutList, Pinnable, Pointer, Text};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, PointerAttributes};
use crate::error::Result;
use crate::jvm::{Jvm, thread};
use crate::{launch, shared_state};

/// For the rows whose arguments are all plain values. Nothing matters once the JVM is exiting.
pub(crate) fn in_jvm(work: impl FnOnce(Jvm) -> Result) -> Result {
    thread::enter(work).unwrap_or(Ok(()))
}

/// Zero if there is none, or no driver.
pub fn current_context() -> usize {
    driver::output(driver::cuCtxGetCurrent).unwrap_or_default().0
}

pub fn may_be_capturing(stream: usize) -> bool {
    driver::is_capturing(Opaque(stream)).unwrap_or(true)
}

/// The body of a native that may end a module or a context.
pub fn ending<A>(args: &mut A, end: Cuda<A>) -> Result {
    // This comes first, because CUDA may give the handles to another thread's code at once.
    in_jvm(launch::forget_signatures)?;
    end(args)
}

/// The same for a context, which takes its registrations with it.
pub fn ending_context<A>(args: &mut A, end: Cuda<A>) -> Result {
    ending(args, end)?;
    in_jvm(|jvm| {
        for address in shared_state::registered_addresses(jvm)? {
            if PointerAttributes::of(address).is_ok_and(|it| it.is_unknown_to_cuda()) {
                shared_state::set_registered(jvm, address, None)?;
            }
        }
        Ok(())
    })
}

type Registration<'a> = (Pinnable<'a>, usize, u32);

/// The body of a native that registers host memory.
pub fn register<'a>(args: &mut Registration<'a>, register: Cuda<Registration<'a>>) -> Result {
    register(args)?;
    let Some(buffer) = &args.0.direct_buffer else { return Ok(()) };
    shared_state::set_registered(buffer.jvm(), args.0.address.0, Some(buffer)).map(drop)
}

/// The body of a native that ends a registration.
pub fn unregister(args: &mut (Pointer,), unregister: Cuda<(Pointer,)>) -> Result {
    in_jvm(|jvm| {
        // Taken out first, because another thread may register the address again at once.
        let address = args.0.0;
        let buffer = shared_state::set_registered(jvm, address, None)?;
        let result = unregister(args);
        if result.is_err() && buffer.is_some() {
            shared_state::set_registered(jvm, address, buffer.as_ref())?;
        }
        result
    })
}

type Lookup<'a, K, L> = (Out<'a, K>, L, Text);

/// The body of a native that finds a library's kernel. Asking it what only a function is asked fails.
pub fn get_kernel<'a, K: Handle, L: Handle>(
    args: &mut Lookup<'a, K, L>,
    get: Cuda<Lookup<'a, K, L>>,
) -> Result {
    get(args)?;
    shared_state::add_kernel(args.0.at.jvm, args.0.value.opaque(), args.1.opaque())
}

type Listing<'a, K, L> = (OutList<'a, K>, u32, L);

/// The same for all of a library's kernels.
pub fn list_kernels<'a, K: Handle, L: Handle>(
    args: &mut Listing<'a, K, L>,
    list: Cuda<Listing<'a, K, L>>,
) -> Result {
    list(args)?;
    let mut kernels = args.0.items().iter().filter(|kernel| !kernel.is_null());
    in_jvm(|jvm| {
        kernels.try_for_each(|each| shared_state::add_kernel(jvm, each.opaque(), args.2.opaque()))
    })
}
