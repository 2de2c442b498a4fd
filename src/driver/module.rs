//! Modules and the linker.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::prelude::*;
use super::reasons::{explained, is_about_the_code, log_of_loading};
use jcuda_bind::cuda::Held;
use jcuda_bind::settings;
use jcuda_bind::sync::lock;

natives! {
    #[makes(module)]
    #[reason = "Reasons.ofCodeFile(status, fname)"]
    cuModuleLoad(module: Out<CUmodule>, fname: Path) => around(load_file);
    #[makes(module)]
    #[reason = "Reasons.ofCode(status, image)"]
    cuModuleLoadData(module: Out<CUmodule>, image: ImageBytes) => around(load_bytes);
    #[makes(module)]
    #[reason = "Reasons.ofCode(status, fatCubin)"]
    cuModuleLoadFatBinary(module: Out<CUmodule>, fatCubin: ImageBytes) => around(load_bytes);
    #[makes(phMod)]
    #[by_hand]
    cuModuleLoadDataEx(phMod: Out<CUmodule>, p: Image, numOptions: u32,
        options: Numbers<i32>[numOptions], optionValues: RawJitValues[numOptions])
        => around(load_raw);
    #[makes(phMod)]
    #[reason = "Reasons.ofCode(status, p)"]
    cuModuleLoadDataJIT(phMod: Out<CUmodule>, p: Image, jitOptions: JitOptions) => instead(load);
    #[ends(hmod)]
    cuModuleUnload(hmod: CUmodule)
        => around(lifetimes::ending);
    cuModuleGetLoadingMode(mode: Out<i32>);
    #[makes(hfunc, hmod)]
    #[reason = "Reasons.ofLookup(status, name)"]
    cuModuleGetFunction(hfunc: Out<CUfunction>, hmod: CUmodule, name: Text);
    #[reason = "Reasons.ofLookup(status, name)"]
    cuModuleGetGlobal = cuModuleGetGlobal_v2(dptr: OptionalOut<CUdeviceptr, true>,
        bytes: OptionalOut<usize, true>, hmod: CUmodule, name: Text);
    #[reason = "Reasons.ofLookup(status, name)"]
    cuModuleGetTexRef(pTexRef: OutOrZero<CUtexref>, hmod: CUmodule, name: Text);
    #[reason = "Reasons.ofLookup(status, name)"]
    cuModuleGetSurfRef(pSurfRef: OutOrZero<CUsurfref>, hmod: CUmodule, name: Text);

    #[by_hand]
    cuLinkCreate(jitOptions: JitOptions, stateOut: Out<CUlinkState>) => instead(create_linker);
    #[reason = "LinkerLogs.of(state)"]
    cuLinkAddData(state: CUlinkState, r#type: i32, data: Option<LinkInput>[size], size: usize,
        name: Option<Text>, jitOptions: JitOptions) => instead(add_data);
    #[reason = "LinkerLogs.ofFile(status, state, path)"]
    cuLinkAddFile(state: CUlinkState, r#type: i32, path: Path, jitOptions: JitOptions)
        => instead(add_file);
    #[reason = "LinkerLogs.of(state)"]
    cuLinkComplete(state: CUlinkState, cubinOut: Out<Pointer>, sizeOut: OptionalOut<usize>)
        => around(complete);
    #[ends(state)]
    #[by_hand]
    cuLinkDestroy(state: CUlinkState) => around(destroy_linker);
}

type Keys<'a> = Held<'a, *mut i32>;
type Values<'a> = Held<'a, *mut Opaque>;

functions! { DRIVER;
    pub fn cuModuleLoadDataEx(module: &mut CUmodule, image: Held<Opaque>, count: u32, keys: Keys,
        values: Values);
    fn cuLinkCreate = cuLinkCreate_v2(count: u32, keys: Keys, values: Values,
        state: &mut CUlinkState);
    fn cuLinkAddData = cuLinkAddData_v2(state: CUlinkState, kind: i32, data: Held<Opaque>,
        size: usize, name: Held<*mut u8>, count: u32, keys: Keys, values: Values);
    fn cuLinkAddFile = cuLinkAddFile_v2(state: CUlinkState, kind: i32, path: Held<*mut u8>,
        count: u32, keys: Keys, values: Values);
}

/// Passes the result of a load on, with the reason for a failure.
fn loaded<'a>(result: Result, image: &mut impl Arg<'a, C = Opaque>, at: Param) -> Result {
    let has_log = is_about_the_code(&result);
    explained(at.call(), result, || log_of_loading(image.held().ok().filter(|_| has_log)?, at))
}

type LoadFile<'a> = (Out<'a, CUmodule>, Path);

fn load_file<'a>(args: &mut LoadFile<'a>, load: Cuda<LoadFile<'a>>) -> Result {
    let (result, at) = (load(args), args.0.at);
    let is_read = settings::debug() && is_about_the_code(&result);
    match is_read.then(|| Image::of_file(&args.1.as_str(), at)).flatten() {
        Some(mut image) => loaded(result, &mut image, at),
        None => explained(at.call(), result, || None),
    }
}

type LoadBytes<'a> = (Out<'a, CUmodule>, ImageBytes<'a>);

fn load_bytes<'a>(args: &mut LoadBytes<'a>, load: Cuda<LoadBytes<'a>>) -> Result {
    loaded(load(args), &mut args.1, args.0.at)
}

type LoadRaw<'a> = (Out<'a, CUmodule>, Image<'a>, u32, Numbers<i32>, RawJitValues<'a>);

fn load_raw<'a>(args: &mut LoadRaw<'a>, load: Cuda<LoadRaw<'a>>) -> Result {
    let (.., Numbers(keys), values) = args;
    values.check(keys)?;
    loaded(load(args), &mut args.1, args.0.at)
}

fn load((module, image, options): &mut (Out<CUmodule>, Image, JitOptions)) -> Result {
    let result = options.with(|count, keys, values| {
        cuModuleLoadDataEx(&mut module.value, image.held()?, count, keys, values)
    });
    loaded(result, image, module.at)
}

/// The options that each linker was created with. CUDA writes to them until it is destroyed.
static LINKERS: Mutex<BTreeMap<usize, Jit>> = Mutex::new(BTreeMap::new());

fn create_linker((options, state): &mut (JitOptions, Out<CUlinkState>)) -> Result {
    if settings::debug() {
        options.add_error_log()?;
    }
    options.with(|count, keys, values| cuLinkCreate(count, keys, values, &mut state.value))?;
    lock(&LINKERS).extend(options.keep().map(|jit| (state.value.0, jit)));
    Ok(())
}

/// Brings a linker's logs to Java after a step, whether or not that failed.
fn report_step(state: CUlinkState, during: Param, result: Result) -> Result {
    if matches!(result, Ok(()) | Err(jcuda_bind::error::Failure::Status(_))) {
        lock(&LINKERS).get(&state.0).map_or(Ok(()), |jit| jit.report(during))?;
    }
    explained(during.call(), result, || lock(&LINKERS).get(&state.0)?.error_log())
}

type AddData<'a> = (CUlinkState, i32, Option<LinkInput<'a>>, usize, Option<Text>, JitOptions<'a>);

fn add_data((state, kind, data, size, name, options): &mut AddData) -> Result {
    constants!(i32: CU_JIT_INPUT_PTX = 1);
    let size = data.as_mut().map_or(Ok(*size), |data| data.prepare(*kind == CU_JIT_INPUT_PTX))?;
    let result = options.with(|count, keys, values| {
        cuLinkAddData(*state, *kind, data.held()?, size, name.held()?, count, keys, values)
    });
    report_step(*state, options.at, result)
}

fn add_file((state, kind, path, options): &mut (CUlinkState, i32, Path, JitOptions)) -> Result {
    let result = options.with(|count, keys, values| {
        cuLinkAddFile(*state, *kind, path.held()?, count, keys, values)
    });
    report_step(*state, options.at, result)
}

type Complete<'a> = (CUlinkState, Out<'a, Pointer>, OptionalOut<'a, usize>);

fn complete<'a>(args: &mut Complete<'a>, complete: Cuda<Complete<'a>>) -> Result {
    let result = complete(args);
    report_step(args.0, args.1.at, result)
}

fn destroy_linker(args: &mut (CUlinkState,), destroy: Cuda<(CUlinkState,)>) -> Result {
    // Taken out first, because CUDA may give the handle to another thread's linker at once.
    let state = args.0.0;
    let jit = lock(&LINKERS).remove(&state);
    destroy(args).inspect_err(|_| lock(&LINKERS).extend(jit.map(|jit| (state, jit))))
}
