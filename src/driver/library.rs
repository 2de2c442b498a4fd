//! Libraries and their kernels, which belong to no context.

use super::prelude::*;
use jcuda_bind::cuda::Held;

natives! {
    /// `jitOptions` may be null. CUDA takes its own copy of the code.
    #[reason = "Reasons.ofCode(status, code)"]
    cuLibraryLoadData(library: Out<CUlibrary>, code: ImageBytes, jitOptions: JitOptions)
        => instead(|(to, code, jit)| load_library(cuLibraryLoadData, &mut to.value, code.held()?, jit));
    /// `jitOptions` may be null.
    #[reason = "Reasons.ofCodeFile(status, fileName)"]
    cuLibraryLoadFromFile(library: Out<CUlibrary>, fileName: Path, jitOptions: JitOptions)
        => instead(|(to, file, jit)| load_library(cuLibraryLoadFromFile, &mut to.value, file.held()?, jit));
    #[ends(library)]
    cuLibraryUnload(library: CUlibrary) => around(unload_library);

    /// To launch the kernel, pass `new CUfunction(kernel)`.
    #[makes(pKernel, library)]
    #[reason = "Reasons.ofLookup(status, name)"]
    cuLibraryGetKernel(pKernel: Out<CUkernel>, library: CUlibrary, name: Text)
        => around(lifetimes::get_kernel);
    #[since(12.4)]
    cuLibraryGetKernelCount(count: Out<u32>, lib: CUlibrary);
    #[since(12.4)]
    cuLibraryEnumerateKernels(kernels: OutList<CUkernel>[numKernels], numKernels: u32, lib: CUlibrary)
        => around(lifetimes::list_kernels);
    cuLibraryGetModule(pMod: Out<CUmodule>, library: CUlibrary);
    #[reason = "Reasons.ofLookup(status, name)"]
    cuLibraryGetGlobal(dptr: OptionalOut<CUdeviceptr>, bytes: OptionalOut<usize>, library: CUlibrary,
        name: Text);
    #[reason = "Reasons.ofLookup(status, name)"]
    cuLibraryGetManaged(dptr: OptionalOut<CUdeviceptr>, bytes: OptionalOut<usize>,
        library: CUlibrary, name: Text);
    #[reason = "Reasons.ofLookup(status, symbol)"]
    cuLibraryGetUnifiedFunction(fptr: Out<Pointer>, library: CUlibrary, symbol: Text);

    cuKernelGetFunction(pFunc: Out<CUfunction>, kernel: CUkernel);
    #[since(12.5)]
    cuKernelGetLibrary(pLib: Out<CUlibrary>, kernel: CUkernel);
    #[since(12.3)]
    cuKernelGetName(name: OutText, hfunc: CUkernel);
    #[since(12.4)]
    cuKernelGetParamInfo(kernel: CUkernel, paramIndex: usize, paramOffset: Out<usize>,
        paramSize: OptionalOut<usize>);
    cuKernelGetAttribute(pi: Out<i32>, attrib: i32, kernel: CUkernel, dev: CUdevice);
    cuKernelSetAttribute(attrib: i32, val: i32, kernel: CUkernel, dev: CUdevice);
    cuKernelSetCacheConfig(kernel: CUkernel, config: i32, dev: CUdevice);

    #[since(12.3)]
    cuFuncGetName(name: OutText, hfunc: CUfunction);
    #[since(12.4)]
    cuFuncGetParamInfo(func: CUfunction, paramIndex: usize, paramOffset: Out<usize>,
        paramSize: OptionalOut<usize>);
    #[since(12.4)]
    cuFuncIsLoaded(state: Out<i32>, function: CUfunction);
    #[since(12.4)]
    cuFuncLoad(function: CUfunction);
    #[since(12.4)]
    cuModuleGetFunctionCount(count: Out<u32>, module: CUmodule);
    #[since(12.4)]
    cuModuleEnumerateFunctions(functions: OutList<CUfunction>[numFunctions], numFunctions: u32,
        module: CUmodule);
}

functions! { DRIVER;
    fn cuLibraryLoadData(library: &mut CUlibrary, code: Held<Opaque>, keys: Held<*mut i32>,
        values: Held<*mut Opaque>, count: u32, own_keys: Option<&mut i32>,
        own_values: Option<&mut Opaque>, own_count: u32);
    fn cuLibraryLoadFromFile(library: &mut CUlibrary, file: Held<*mut u8>, keys: Held<*mut i32>,
        values: Held<*mut Opaque>, count: u32, own_keys: Option<&mut i32>,
        own_values: Option<&mut Opaque>, own_count: u32);
}
