//! `jcuda.nvjitlink.JNvJitLink`. These natives ship with NVRTC's, whose output they link.

use jcuda_bind::args::Capacity::Queried;
use jcuda_bind::cuda::Library;
use jcuda_bind::jvm::thread::while_compiling;
use jcuda_bind::prelude::*;

static NVJITLINK: Library = Library::new("nvjitlink");

handles!("jcuda/nvjitlink": nvJitLinkHandle(usize));

natives! {
    #![class(JNvJitLink)]
    #![calls(NVJITLINK)]
    #[since(12.3)]
    nvJitLinkVersion(major: Out<u32>, minor: Out<u32>);
    /// One option must name the architecture, such as `-arch=sm_90`.
    nvJitLinkCreate(handle: Out<nvJitLinkHandle>, numOptions: u32, options: OptionList[numOptions])
        => around(create);
    nvJitLinkDestroy(handle: InOut<nvJitLinkHandle>);
    nvJitLinkAddData(handle: nvJitLinkHandle, inputType: i32, data: LinkInput[size], size: usize,
        name: Option<Text>) => around(add_data);
    nvJitLinkAddFile(handle: nvJitLinkHandle, inputType: i32, fileName: Path)
        => around(compile);
    nvJitLinkComplete(handle: nvJitLinkHandle) => around(compile);

    nvJitLinkGetLinkedCubinSize(handle: nvJitLinkHandle, size: Out<usize>);
    nvJitLinkGetLinkedCubin(handle: nvJitLinkHandle, cubin: OutNumbers<u8>[0])
        => around(sized_by(nvJitLinkGetLinkedCubinSize));
    nvJitLinkGetLinkedPtxSize(handle: nvJitLinkHandle, size: Out<usize>);
    nvJitLinkGetLinkedPtx(handle: nvJitLinkHandle, ptx: OutChars[Queried])
        => around(super::text(nvJitLinkGetLinkedPtxSize));
    nvJitLinkGetErrorLogSize(handle: nvJitLinkHandle, size: Out<usize>);
    nvJitLinkGetErrorLog(handle: nvJitLinkHandle, log: OutChars[Queried])
        => around(super::text(nvJitLinkGetErrorLogSize));
    nvJitLinkGetInfoLogSize(handle: nvJitLinkHandle, size: Out<usize>);
    nvJitLinkGetInfoLog(handle: nvJitLinkHandle, log: OutChars[Queried])
        => around(super::text(nvJitLinkGetInfoLogSize));
}

functions! { NVJITLINK;
    fn nvJitLinkDestroy(handle: &mut nvJitLinkHandle);
    fn nvJitLinkGetLinkedCubinSize(handle: nvJitLinkHandle, size: &mut usize);
    fn nvJitLinkGetLinkedPtxSize(handle: nvJitLinkHandle, size: &mut usize);
    fn nvJitLinkGetErrorLogSize(handle: nvJitLinkHandle, size: &mut usize);
    fn nvJitLinkGetInfoLogSize(handle: nvJitLinkHandle, size: &mut usize);
}

fn compile<A>(args: &mut A, compile: Cuda<A>) -> Result {
    while_compiling(|| compile(args))
}

type Creation<'a> = (Out<'a, nvJitLinkHandle>, u32, OptionList);

/// The library makes a linker even when it refuses an option, and Java would never see that one.
fn create<'a>(args: &mut Creation<'a>, create: Cuda<Creation<'a>>) -> Result {
    create(args).inspect_err(|_| {
        if args.0.value.0 != 0 {
            let _ = nvJitLinkDestroy(&mut args.0.value);
        }
    })
}

type AddData<'a> = (nvJitLinkHandle, i32, LinkInput<'a>, usize, Option<Text>);

fn add_data<'a>(args: &mut AddData<'a>, add: Cuda<AddData<'a>>) -> Result {
    constants!(i32: NVJITLINK_INPUT_PTX = 2, NVJITLINK_INPUT_ANY = 10);
    args.2.refuse_null()?;
    args.3 = args.2.prepare([NVJITLINK_INPUT_PTX, NVJITLINK_INPUT_ANY].contains(&args.1))?;
    while_compiling(|| add(args))
}
