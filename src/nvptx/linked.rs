//! NVIDIA's PTX compiler, which exists only as a static archive and so is part of this library.
#![allow(unsafe_code)]

use jcuda_bind::cuda::Source;
use jcuda_bind::error::{Exception, Result};

pub struct Linked;

pub static NVPTX: Linked = Linked;

#[cfg(nvptx_linked)]
fn address_of(symbol: &str) -> Option<usize> {
    macro_rules! linked {
        ($($name:ident)*) => {{
            // Only the addresses are taken here. The signatures are those of the bindings.
            unsafe extern "C" { $(fn $name();)* }
            match symbol {
                $(stringify!($name) => Some($name as *const () as usize),)*
                _ => None,
            }
        }};
    }
    linked! {
        nvPTXCompilerGetVersion nvPTXCompilerCreate nvPTXCompilerDestroy nvPTXCompilerCompile
        nvPTXCompilerGetCompiledProgramSize nvPTXCompilerGetCompiledProgram
        nvPTXCompilerGetErrorLogSize nvPTXCompilerGetErrorLog
        nvPTXCompilerGetInfoLogSize nvPTXCompilerGetInfoLog
    }
}

#[cfg(not(nvptx_linked))]
fn address_of(_symbol: &str) -> Option<usize> {
    None
}

impl Source for Linked {
    fn find(&self, symbol: &str, _successor: Option<&str>) -> Result<usize> {
        address_of(symbol).ok_or_else(|| {
            Exception::UnsatisfiedLink.with(format!(
                "Cannot call {symbol}: this build has no PTX compiler, because NVIDIA's archive \
                 links only with MSVC on Windows; build the natives with MSVC, or let the driver \
                 compile the PTX with cuModuleLoadData."
            ))
        })
    }
}
