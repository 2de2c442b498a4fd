//! Why code did not load. The driver's status says little, and its log must be asked for.

use jcuda_bind::cuda::Held;
use jcuda_bind::cuda::driver::cuDriverGetVersion;
use jcuda_bind::error::Failure;
use jcuda_bind::log::Level;
use jcuda_bind::{debug, settings};

use super::module::cuModuleLoadDataEx;
use super::prelude::*;

constants! { i32:
    CUDA_ERROR_INVALID_IMAGE = 200, CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
    CUDA_ERROR_INVALID_SOURCE = 300, CUDA_ERROR_INVALID_PTX = 218, CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
}

functions! { DRIVER;
    fn cuModuleUnload(module: CUmodule);
}

natives! {
    #![class(Reasons)]
    ofCode(status: i32, image: Image, options: JitOptions) -> String => instead(|(status, image, options)| {
        let has_log = is_about_the_code(&Err(Failure::Status(*status)));
        let log = image.held().ok().filter(|_| has_log).and_then(|it| log_of_loading(it, options.at));
        Ok(log.unwrap_or_default())
    });
    ofFile(status: i32, path: Path, options: JitOptions) -> String => instead(|(status, path, options)| {
        let has_log = is_about_the_code(&Err(Failure::Status(*status)));
        let mut image = has_log.then(|| Image::of_file(&path.as_str(), options.at)).flatten();
        let log = image.as_mut().and_then(|it| log_of_loading(it.held().ok()?, options.at));
        Ok(log.unwrap_or_default())
    });
}

/// Passes a result on. In debug mode a failure is printed, with what `log` can find out.
pub fn explained(call: &str, result: Result, log: impl FnOnce() -> Option<String>) -> Result {
    let Err(failure @ Failure::Status(code)) = &result else { return result };
    let advice = (*code == CUDA_ERROR_UNSUPPORTED_PTX_VERSION).then(too_new);
    if advice.is_some() || settings::debug() {
        let log = settings::debug().then(log).flatten().filter(|log| !log.is_empty());
        let lines = advice.into_iter().chain(log).map(|text| format!("\n{}", text.trim_end()));
        let status = debug::describe(failure);
        Level::Error.log(format_args!("{call} failed with {status}{}", String::from_iter(lines)));
    }
    result
}

fn too_new() -> String {
    let version = output(cuDriverGetVersion).unwrap_or_default();
    format!(
        "The PTX is too new for the driver, which is for CUDA {}.{}; update the driver, or compile \
         with a CUDA no newer than that (JCUDA_NVRTC_LIBRARY chooses the NVRTC).",
        version / 1000,
        version % 1000 / 10
    )
}

/// Whether the driver has turned down the code itself, so that a second try would give a log.
pub fn is_about_the_code(result: &Result) -> bool {
    matches!(
        result,
        Err(Failure::Status(
            CUDA_ERROR_INVALID_IMAGE
                | CUDA_ERROR_NO_BINARY_FOR_GPU
                | CUDA_ERROR_INVALID_PTX
                | CUDA_ERROR_INVALID_SOURCE
                | CUDA_ERROR_UNSUPPORTED_PTX_VERSION
        ))
    )
}

/// Loads an image once more, for its log alone.
pub fn log_of_loading(image: Held<Opaque>, at: Param) -> Option<String> {
    let (mut options, mut module) = (JitOptions::none(at), CUmodule(0));
    options.add_error_log().ok()?;
    let load = |count, keys: Held<_>, values: Held<_>| {
        cuModuleLoadDataEx(&mut module, image, count, keys, values)
    };
    // The program's own options may have been the cause.
    options.with(load).and_then(|()| cuModuleUnload(module)).err()?;
    options.keep()?.error_log()
}
