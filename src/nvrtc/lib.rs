//! `jcuda.nvrtc.JNvrtc`.

use jcuda_bind::args::Capacity::Queried;
use jcuda_bind::cuda::{Held, NVRTC};
use jcuda_bind::debug;
use jcuda_bind::jvm::thread::while_compiling;
use jcuda_bind::memory::CudaText;
use jcuda_bind::prelude::*;

jcuda_bind::library!(|_, code| nvrtcGetErrorString(code).ok()?.copy());

handles!("jcuda/nvrtc": nvrtcProgram(usize));

natives! {
    nvrtcGetErrorString(result: i32) -> CudaText;
    nvrtcVersion(major: Out<i32>, minor: Out<i32>);
    nvrtcGetNumSupportedArchs(numArchs: OutOrZero<i32>);
    nvrtcGetSupportedArchs(supportedArchs: OutNumbers<i32>[0]) => around(list_targets);
    nvrtcCreateProgram(prog: Out<nvrtcProgram>, src: Text, name: Option<Text>, numHeaders: i32,
        headers: Option<TextList>[with_nulls(exactly(numHeaders))],
        includeNames: Option<TextList>[with_nulls(exactly(numHeaders))]);
    #[ends(prog)]
    nvrtcDestroyProgram(prog: InOut<nvrtcProgram>);
    #[reason = "logOf(prog)"]
    nvrtcCompileProgram(prog: nvrtcProgram, numOptions: i32,
        options: Option<OptionList>[with_nulls(exactly(numOptions))]) => around(compile);
    nvrtcAddNameExpression(prog: nvrtcProgram, name_expression: Text);
    #[reason = "name_expression"]
    nvrtcGetLoweredName(prog: nvrtcProgram, name_expression: Text, lowered_name: OutText);

    nvrtcGetProgramLogSize(prog: nvrtcProgram, logSizeRet: OutOrZero<usize>);
    nvrtcGetProgramLog(prog: nvrtcProgram, log: OutChars[Queried])
        => around(text_sized_by(nvrtcGetProgramLogSize));
    nvrtcGetPTXSize(prog: nvrtcProgram, ptxSizeRet: OutOrZero<usize>);
    nvrtcGetPTX(prog: nvrtcProgram, ptx: OutChars[Queried]) => around(text_sized_by(nvrtcGetPTXSize));
    nvrtcGetCUBINSize(prog: nvrtcProgram, cubinSizeRet: OutOrZero<usize>);
    nvrtcGetCUBIN(prog: nvrtcProgram, cubin: OutNumbers<u8>[0])
        => around(sized_by(nvrtcGetCUBINSize));
    nvrtcGetLTOIRSize(prog: nvrtcProgram, LTOIRSizeRet: OutOrZero<usize>);
    nvrtcGetLTOIR(prog: nvrtcProgram, LTOIR: OutNumbers<u8>[0])
        => around(sized_by(nvrtcGetLTOIRSize));
    nvrtcGetOptiXIRSize(prog: nvrtcProgram, optixirSizeRet: OutOrZero<usize>);
    nvrtcGetOptiXIR(prog: nvrtcProgram, optixir: OutNumbers<u8>[0])
        => around(sized_by(nvrtcGetOptiXIRSize));

    #[since(12.8)]
    nvrtcGetPCHCreateStatus(prog: nvrtcProgram);
    #[since(12.8)]
    nvrtcGetPCHHeapSizeRequired(prog: nvrtcProgram, size: Out<usize>);
    #[since(12.8)]
    nvrtcGetPCHHeapSize(ret: Out<usize>);
    #[since(12.8)]
    nvrtcSetPCHHeapSize(size: usize);

    // CUDA 13 has only the newer names, which give the same bytes in 12.
    #[renamed]
    nvrtcGetNVVMSize = nvrtcGetLTOIRSize(prog: nvrtcProgram, nvvmSizeRet: OutOrZero<usize>);
    #[renamed]
    nvrtcGetNVVM = nvrtcGetLTOIR(prog: nvrtcProgram, nvvm: OutNumbers<u8>[0])
        => around(sized_by(nvrtcGetLTOIRSize));
}

functions! { NVRTC;
    fn nvrtcGetErrorString(result: i32) -> CudaText;
    fn nvrtcGetNumSupportedArchs(count: &mut i32);
    fn nvrtcGetProgramLogSize(program: nvrtcProgram, size: &mut usize);
    fn nvrtcGetProgramLog(program: nvrtcProgram, log: Held<*mut u8>);
    fn nvrtcGetPTXSize(program: nvrtcProgram, size: &mut usize);
    fn nvrtcGetCUBINSize(program: nvrtcProgram, size: &mut usize);
    fn nvrtcGetLTOIRSize(program: nvrtcProgram, size: &mut usize);
    fn nvrtcGetOptiXIRSize(program: nvrtcProgram, size: &mut usize);
}

type ListTargets<'a> = (OutNumbers<'a, i32>,);

fn list_targets<'a>(args: &mut ListTargets<'a>, list: Cuda<ListTargets<'a>>) -> Result {
    args.0.require(output(nvrtcGetNumSupportedArchs)?)?;
    list(args)
}

type Compile = (nvrtcProgram, i32, Option<OptionList>);

fn compile(args: &mut Compile, compile: Cuda<Compile>) -> Result {
    let (result, program) = (while_compiling(|| compile(args)), args.0);
    debug::with_log(
        "nvrtcCompileProgram",
        result,
        program,
        nvrtcGetProgramLogSize,
        nvrtcGetProgramLog,
    )
}
