//! Debug mode: makes the guilty call report the error, and checks a launch against its kernel.

use crate::args::Param;
use crate::cuda::Opaque;
use crate::cuda::constants::CUDA_ERROR_INVALID_VALUE;
use crate::cuda::driver::{self, cuFuncGetName, cuFuncGetParamInfo, output};
use crate::error::{Failure, Result};
use crate::launch::Provided;
use crate::log::Level;
use crate::settings;

fn name_of(kernel: Opaque) -> String {
    let name = output(|name| cuFuncGetName(name, kernel)).ok().and_then(|name| name.copy());
    name.unwrap_or_else(|| format!("{kernel:?}"))
}

/// In debug mode, waits for what `call` has queued, unless it is captured, and gives its error.
#[inline]
pub fn wait(call: &str, stream: Opaque, kernel: Option<Opaque>) -> Result {
    if settings::debug() { wait_and_blame(call, stream, kernel) } else { Ok(()) }
}

#[cold]
fn wait_and_blame(call: &str, stream: Opaque, kernel: Option<Opaque>) -> Result {
    if driver::is_capturing(stream)? {
        return Ok(());
    }
    // After a fault the context answers no more questions, so the name is taken first.
    let kernel = kernel.map(|kernel| format!(" of kernel {}", name_of(kernel))).unwrap_or_default();
    driver::wait_for(stream).inspect_err(|failure| {
        let name =
            if let Failure::Status(code) = failure { driver::error_name(*code) } else { None };
        let name = name.unwrap_or_else(|| failure.to_string());
        Level::Error.log(format_args!("{call}{kernel} failed on the GPU: {name}"));
    })
}

/// The sizes of a kernel's parameters, if the driver can tell. Those before 12.4 cannot.
fn parameter_sizes(kernel: Opaque) -> Option<Vec<usize>> {
    let mut sizes = Vec::new();
    loop {
        match output(|size| cuFuncGetParamInfo(kernel, sizes.len(), &mut 0, size)) {
            Ok(size) => sizes.push(size),
            // The answer past the last parameter.
            Err(Failure::Status(CUDA_ERROR_INVALID_VALUE)) => return Some(sizes),
            Err(_) => return None,
        }
    }
}

/// Refuses parameters whose number or sizes are not the kernel's.
#[cold]
pub fn check_parameters(kernel: Opaque, provided: &[Provided], at: Param) -> Result {
    let Some(sizes) = (kernel.0 != 0).then(|| parameter_sizes(kernel)).flatten() else {
        return Ok(());
    };
    let (name, needed, has) = (name_of(kernel), sizes.len(), provided.len());
    if has != needed {
        return Err(
            at.refuse(format_args!("needs {needed} entries for kernel {name}, but has {has}"))
        );
    }
    for (index, (needed, provided)) in sizes.into_iter().zip(provided).enumerate() {
        let is_wrong = |&has: &usize| has < needed || (has > needed && provided.is_single);
        if let Some(has) = provided.bytes.filter(is_wrong) {
            return Err(at.refuse(format_args!(
                "needs {needed} bytes in entry {index} for kernel {name}, but has {has}"
            )));
        }
    }
    Ok(())
}
