//! Libraries, and the launch of their kernels. Java has no host symbols, so a kernel is a handle.

use super::launch_attributes::{cudaLaunchConfig_t, dim3};
use super::prelude::*;
use jcuda_bind::debug;

structs! { "jcuda/runtime";
    cudaFuncAttributes {
        sharedSizeBytes: usize, constSizeBytes: usize, localSizeBytes: usize,
        maxThreadsPerBlock: i32, numRegs: i32, ptxVersion: i32, binaryVersion: i32, cacheModeCA: i32,
        maxDynamicSharedSizeBytes: i32, preferredShmemCarveout: i32, clusterDimMustBeSet: i32,
        requiredClusterWidth: i32, requiredClusterHeight: i32, requiredClusterDepth: i32,
        clusterSchedulingPolicyPreference: i32, nonPortableClusterSizeAllowed: i32,
        reserved: Reserved<[i32; 16]>,
    }
}

type Config<'a> = Answered<'a, cudaLaunchConfig_t>;

natives! {
    /// `jitOptions` may be null. CUDA takes its own copy of the code.
    #[since(12.8)]
    #[reason = "Reasons.ofCode(status, code)"]
    cudaLibraryLoadData(library: Out<cudaLibrary_t>, code: ImageBytes, jitOptions: JitOptions)
        => instead(|(to, code, jit)| load_library(v13::cudaLibraryLoadData, &mut to.value, code.held()?, jit));
    /// `jitOptions` may be null.
    #[since(12.8)]
    #[reason = "Reasons.ofCodeFile(status, fileName)"]
    cudaLibraryLoadFromFile(library: Out<cudaLibrary_t>, fileName: Path, jitOptions: JitOptions)
        => instead(|(to, file, jit)| load_library(v13::cudaLibraryLoadFromFile, &mut to.value, file.held()?, jit));
    #[since(12.8)]
    #[ends(library)]
    cudaLibraryUnload(library: cudaLibrary_t) => around(unload_library);
    #[since(12.8)]
    #[makes(pKernel, library)]
    #[reason = "Reasons.ofLookup(status, name)"]
    cudaLibraryGetKernel(pKernel: Out<cudaKernel_t>, library: cudaLibrary_t, name: Text)
        => around(lifetimes::get_kernel);
    #[since(12.8)]
    cudaLibraryGetKernelCount(count: Out<u32>, lib: cudaLibrary_t);
    #[since(12.8)]
    cudaLibraryEnumerateKernels(kernels: OutList<cudaKernel_t>[numKernels], numKernels: u32,
        lib: cudaLibrary_t)
        => around(lifetimes::list_kernels);
    #[since(12.8)]
    #[reason = "Reasons.ofLookup(status, name)"]
    cudaLibraryGetGlobal(dptr: OptionalOut<Pointer>, bytes: OptionalOut<usize>,
        library: cudaLibrary_t, name: Text);
    #[since(12.8)]
    #[reason = "Reasons.ofLookup(status, name)"]
    cudaLibraryGetManaged(dptr: OptionalOut<Pointer>, bytes: OptionalOut<usize>,
        library: cudaLibrary_t, name: Text);
    #[since(12.8)]
    #[reason = "Reasons.ofLookup(status, symbol)"]
    cudaLibraryGetUnifiedFunction(fptr: Out<Pointer>, library: cudaLibrary_t, symbol: Text);
    #[since(12.8)]
    cudaKernelSetAttributeForDevice(kernel: cudaKernel_t, attr: i32, value: i32, device: i32);

    cudaFuncGetAttributes(attr: Out<cudaFuncAttributes>, func: cudaKernel_t);
    cudaFuncSetAttribute(func: cudaKernel_t, attr: i32, value: i32);
    cudaLaunchKernel(func: cudaKernel_t, gridDim: Copied<dim3>, blockDim: Copied<dim3>,
        args: Option<KernelArgs>[kernel(func, blockDim.map(|it| [it.x, it.y, it.z]))], sharedMem: usize,
        stream: Queue<cudaStream_t>[launching(func)]);
    cudaLaunchCooperativeKernel(func: cudaKernel_t, gridDim: Copied<dim3>, blockDim: Copied<dim3>,
        args: Option<KernelArgs>[kernel(func, blockDim.map(|it| [it.x, it.y, it.z]))], sharedMem: usize,
        stream: Queue<cudaStream_t>[launching(func)]);
    cudaLaunchKernelExC(config: Config, func: cudaKernel_t, args: Option<KernelArgs>[kernel(func, None)])
        => around(launch);

    cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks: Out<i32>, func: cudaKernel_t,
        blockSize: i32, dynamicSMemSize: usize);
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks: Out<i32>, func: cudaKernel_t,
        blockSize: i32, dynamicSMemSize: usize, flags: u32);
    cudaOccupancyMaxActiveClusters(numClusters: Out<i32>, func: cudaKernel_t, launchConfig: Config);
    cudaOccupancyMaxPotentialClusterSize(clusterSize: Out<i32>, func: cudaKernel_t,
        launchConfig: Config);
}

mod v13 {
    use super::*;
    use jcuda_bind::cuda::Held;

    functions! { RUNTIME;
        pub fn cudaLibraryLoadData(library: &mut cudaLibrary_t, code: Held<Opaque>,
            keys: Held<*mut i32>, values: Held<*mut Opaque>, count: u32, own_keys: Option<&mut i32>,
            own_values: Option<&mut Opaque>, own_count: u32);
        pub fn cudaLibraryLoadFromFile(library: &mut cudaLibrary_t, file: Held<*mut u8>,
            keys: Held<*mut i32>, values: Held<*mut Opaque>, count: u32, own_keys: Option<&mut i32>,
            own_values: Option<&mut Opaque>, own_count: u32);
    }
}

type Launch<'a> = (Config<'a>, cudaKernel_t, Option<KernelArgs<'a>>);

fn launch<'a>(args: &mut Launch<'a>, launch: Cuda<Launch<'a>>) -> Result {
    launch(args)?;
    debug::wait("cudaLaunchKernelExC", args.0.input.value.stream.opaque(), Some(args.1.opaque()))
}
