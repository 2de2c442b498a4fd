//! `jcuda.nvptxcompiler.JNvPTXCompiler`.

mod linked;

use jcuda_bind::cuda::Held;
use jcuda_bind::debug;
use jcuda_bind::jvm::thread::while_compiling;
use jcuda_bind::prelude::*;

use self::linked::NVPTX;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/nvptxcompiler/nvPTXCompileResult"));

handles!("jcuda/nvptxcompiler": nvPTXCompilerHandle(usize));

natives! {
    nvPTXCompilerGetVersion(major: Out<u32>, minor: Out<u32>);
    nvPTXCompilerCreate(compiler: Out<nvPTXCompilerHandle>, ptxCodeLen: usize,
        ptxCode: PtxText[ptxCodeLen])
        => around(create);
    #[ends(compiler)]
    nvPTXCompilerDestroy(compiler: InOut<nvPTXCompilerHandle>) => around(destroy);
    nvPTXCompilerCompile(compiler: nvPTXCompilerHandle, numCompileOptions: i32,
        compileOptions: OptionList[numCompileOptions]) => around(compile);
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
    fn nvPTXCompilerGetErrorLog(compiler: nvPTXCompilerHandle, log: Held<*mut u8>);
    fn nvPTXCompilerGetInfoLogSize(compiler: nvPTXCompilerHandle, size: &mut usize);
}

type Create<'a> = (Out<'a, nvPTXCompilerHandle>, usize, PtxText<'a>);

fn create<'a>(args: &mut Create<'a>, create: Cuda<Create<'a>>) -> Result {
    args.1 = args.2.size();
    create(args)
}

type Compile = (nvPTXCompilerHandle, i32, OptionList);

fn compile(args: &mut Compile, compile: Cuda<Compile>) -> Result {
    let (size_of, read) = (nvPTXCompilerGetErrorLogSize, nvPTXCompilerGetErrorLog);
    let result = while_compiling(|| compile(args));
    debug::with_log("nvPTXCompilerCompile", result, args.0, size_of, read)
}

type Destroy<'a> = (InOut<'a, nvPTXCompilerHandle>,);

fn destroy<'a>(args: &mut Destroy<'a>, destroy: Cuda<Destroy<'a>>) -> Result {
    destroy(args).map(|()| args.0.value = nvPTXCompilerHandle(0))
}
