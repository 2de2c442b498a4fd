//! `jcuda.nvjitlink.JNvJitLink`.

use std::collections::BTreeMap;
use std::sync::Mutex;

use jcuda_bind::args::Capacity::Queried;
use jcuda_bind::cuda::Library;
use jcuda_bind::jvm::thread::while_compiling;
use jcuda_bind::memory::Scratch;
use jcuda_bind::prelude::*;
use jcuda_bind::sync::lock;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/nvjitlink/nvJitLinkResult"));

static NVJITLINK: Library = Library::new("nvjitlink");

handles!("jcuda/nvjitlink": nvJitLinkHandle(usize));

natives! {
    #[since(12.3)]
    nvJitLinkVersion(major: Out<u32>, minor: Out<u32>);
    /// One option must name the architecture, such as `-arch=sm_90`.
    nvJitLinkCreate(handle: Out<nvJitLinkHandle>, numOptions: u32, options: OptionList[numOptions])
        => around(create);
    #[ends(handle)]
    nvJitLinkDestroy(handle: InOut<nvJitLinkHandle>) => around(destroy);
    #[reason = "logOf(handle)"]
    nvJitLinkAddData(handle: nvJitLinkHandle, inputType: i32, data: LinkInput[size], size: usize,
        name: Option<Text>) => around(add_data);
    #[reason = "logOf(handle)"]
    nvJitLinkAddFile(handle: nvJitLinkHandle, inputType: i32, fileName: Path)
        => around(add_file);
    #[reason = "logOf(handle)"]
    nvJitLinkComplete(handle: nvJitLinkHandle) => around(compile);

    nvJitLinkGetLinkedCubinSize(handle: nvJitLinkHandle, size: Out<usize>);
    nvJitLinkGetLinkedCubin(handle: nvJitLinkHandle, cubin: OutNumbers<u8>[0])
        => around(sized_by(nvJitLinkGetLinkedCubinSize));
    nvJitLinkGetLinkedPtxSize(handle: nvJitLinkHandle, size: Out<usize>);
    nvJitLinkGetLinkedPtx(handle: nvJitLinkHandle, ptx: OutChars[Queried])
        => around(text_sized_by(nvJitLinkGetLinkedPtxSize));
    nvJitLinkGetErrorLogSize(handle: nvJitLinkHandle, size: Out<usize>);
    nvJitLinkGetErrorLog(handle: nvJitLinkHandle, log: OutChars[Queried])
        => around(text_sized_by(nvJitLinkGetErrorLogSize));
    nvJitLinkGetInfoLogSize(handle: nvJitLinkHandle, size: Out<usize>);
    nvJitLinkGetInfoLog(handle: nvJitLinkHandle, log: OutChars[Queried])
        => around(text_sized_by(nvJitLinkGetInfoLogSize));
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
    let result = while_compiling(|| add(args));
    if let Some(name) = &mut args.4 {
        keep(args.0, name.keep()?);
    }
    result
}

type AddFile = (nvJitLinkHandle, i32, Path);

fn add_file(args: &mut AddFile, add: Cuda<AddFile>) -> Result {
    let result = while_compiling(|| add(args));
    keep(args.0, args.2.keep()?);
    result
}

/// The names of each linker's inputs. It keeps their addresses, and reads them when it links.
static NAMES: Mutex<BTreeMap<usize, Vec<Scratch>>> = Mutex::new(BTreeMap::new());

fn keep(linker: nvJitLinkHandle, name: Scratch) {
    if !linker.is_null() {
        lock(&NAMES).entry(linker.0).or_default().push(name);
    }
}

type Destruction<'a> = (InOut<'a, nvJitLinkHandle>,);

fn destroy<'a>(args: &mut Destruction<'a>, destroy: Cuda<Destruction<'a>>) -> Result {
    // Taken out first, because another thread's linker may get the handle at once.
    let _names = lock(&NAMES).remove(&args.0.value.0);
    destroy(args)
}
