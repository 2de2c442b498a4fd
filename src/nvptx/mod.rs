//! `jcuda.nvptxcompiler.JNvPTXCompiler`.

mod linked;

use self::linked::NVPTX;
use crate::args::{InOut, OptionList, Out, OutNumbers, PtxText, sized_by};

use crate::error::Result;
use crate::native::Cuda;
use crate::{api, functions, handles};

api!($ "jcuda_nvptxcompiler_JNvPTXCompiler", NVPTX, status_name);

handles!("jcuda/nvptxcompiler": nvPTXCompilerHandle(usize));

natives! {
    nvPTXCompilerGetVersion(major: Out<u32>, minor: Out<u32>);
    nvPTXCompilerCreate(compiler: Out<nvPTXCompilerHandle>, ptxCodeLen: usize,
        ptxCode: PtxText[ptxCodeLen])
        => around(create);
    nvPTXCompilerDestroy(compiler: InOut<nvPTXCompilerHandle>) => around(destroy);
    nvPTXCompilerCompile(compiler: nvPTXCompilerHandle, numCompileOptions: i32,
        compileOptions: OptionList[numCompileOptions]);
    nvPTXCompilerGetCompiledProgramSize(compiler: nvPTXCompilerHandle, binaryImageSize: Out<usize>);
    nvPTXCompilerGetCompiledProgram(compiler: nvPTXCompilerHandle, binaryImage: OutNumbers<u8>[0])
        => around(sized_by(nvPTXCompilerGetCompiledProgramSize));
    nvPTXCompilerGetErrorLogSize(compiler: nvPTXCompilerHandle, errorLogSize: Out<usize>);
    nvPTXCompilerGetErrorLog(compiler: nvPTXCompilerHandle, errorLog: OutNumbers<u8>[0])
        => around(sized_by(nvPTXCompilerGetErrorLogSize));
    nvPTXCompilerGetInfoLogSize(compiler: nvPTXCompilerHandle, infoLogSize: Out<usize>);
    nvPTXCompilerGetInfoLog(compiler: nvPTXCompilerHandle, infoLog: OutNumbers<u8>[0])
        => around(sized_by(nvPTXCompilerGetInfoLogSize));
}

functions! { NVPTX;
    fn nvPTXCompilerGetCompiledProgramSize(compiler: nvPTXCompilerHandle, size: &mut usize);
    fn nvPTXCompilerGetErrorLogSize(compiler: nvPTXCompilerHandle, size: &mut usize);
    fn nvPTXCompilerGetInfoLogSize(compiler: nvPTXCompilerHandle, size: &mut usize);
}

/// The library has no call that names a status.
fn status_name(code: i32) -> Option<String> {
    const ERRORS: [&str; 7] = [
        "INVALID_COMPILER_HANDLE",
        "INVALID_INPUT",
        "COMPILATION_FAILURE",
        "INTERNAL",
        "OUT_OF_MEMORY",
        "COMPILER_INVOCATION_INCOMPLETE",
        "UNSUPPORTED_PTX_VERSION",
    ];
    match usize::try_from(code).ok()? {
        0 => Some("NVPTXCOMPILE_SUCCESS".into()),
        code => ERRORS.get(code - 1).map(|error| format!("NVPTXCOMPILE_ERROR_{error}")),
    }
}

type Create = (Out<nvPTXCompilerHandle>, usize, PtxText);

fn create(args: &mut Create, create: Cuda<Create>) -> Result {
    args.1 = args.2.size();
    create(args)
}

fn destroy(
    args: &mut (InOut<nvPTXCompilerHandle>,),
    destroy: Cuda<(InOut<nvPTXCompilerHandle>,)>,
) -> Result {
    destroy(args).map(|()| args.0.value = nvPTXCompilerHandle(0))
}
