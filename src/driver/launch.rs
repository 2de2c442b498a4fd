//! Kernels: their attributes, launches and occupancy.

use super::prelude::*;
use jcuda_bind::callback::{CUoccupancyB2DSize, Retained, SizeFunction, with_size_function};
use jcuda_bind::debug;

structs! { "jcuda/driver";
    CUDA_LAUNCH_PARAMS {
        function: CUfunction, gridDimX: u32, gridDimY: u32, gridDimZ: u32,
        blockDimX: u32, blockDimY: u32, blockDimZ: u32, sharedMemBytes: u32,
        hStream: CUstream, kernelParams: PointerField,
    }
}

impl HasPointers for CUDA_LAUNCH_PARAMS {
    fn resolve(&mut self, fields: &mut PointerFields) -> Result {
        let block = [self.blockDimX, self.blockDimY, self.blockDimZ];
        fields.kernel_parameters(&mut self.kernelParams, kernel(self.function, block))
    }
}

natives! {
    cuFuncGetAttribute(pi: Out<i32>, attrib: i32, func: CUfunction);
    cuFuncSetAttribute(hfunc: CUfunction, attrib: i32, value: i32);
    cuFuncSetCacheConfig(hfunc: CUfunction, config: i32);
    cuFuncSetSharedMemConfig(hfunc: CUfunction, config: i32);
    cuFuncGetModule(hmod: Out<CUmodule>, hfunc: CUfunction);

    #[plain_by_hand]
    cuLaunchKernel(f: CUfunction, gridDimX: u32, gridDimY: u32, gridDimZ: u32, blockDimX: u32,
        blockDimY: u32, blockDimZ: u32, sharedMemBytes: u32, hStream: Queue<CUstream>[launching(f)],
        kernelParams: Option<KernelArgs>[kernel(f, [blockDimX, blockDimY, blockDimZ])], extra: Option<Extra>[kernel(f, [blockDimX, blockDimY, blockDimZ])]);
    cuLaunchCooperativeKernel(f: CUfunction, gridDimX: u32, gridDimY: u32, gridDimZ: u32,
        blockDimX: u32, blockDimY: u32, blockDimZ: u32, sharedMemBytes: u32,
        hStream: Queue<CUstream>[launching(f)], kernelParams: Option<KernelArgs>[kernel(f, [blockDimX, blockDimY, blockDimZ])]);
    cuLaunchCooperativeKernelMultiDevice(launchParamsList: ListWithPointers<CUDA_LAUNCH_PARAMS>[numDevices],
        numDevices: u32, flags: u32) => around(launch_on_devices);

    cuOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks: OutOrZero<i32>, func: CUfunction,
        blockSize: i32, dynamicSMemSize: usize);
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks: OutOrZero<i32>,
        func: CUfunction, blockSize: i32, dynamicSMemSize: usize, flags: u32);
    cuOccupancyAvailableDynamicSMemPerBlock(dynamicSmemSize: Out<usize>, func: CUfunction,
        numBlocks: i32, blockSize: i32);
    cuOccupancyMaxPotentialBlockSize(minGridSize: OutOrZero<i32>, blockSize: OutOrZero<i32>,
        func: CUfunction, blockSizeToDynamicSMemSize: Sizes, dynamicSMemSize: usize,
        blockSizeLimit: i32) => instead(best_block_size);
    cuOccupancyMaxPotentialBlockSizeWithFlags(minGridSize: OutOrZero<i32>,
        blockSize: OutOrZero<i32>, func: CUfunction, blockSizeToDynamicSMemSize: Sizes,
        dynamicSMemSize: usize, blockSizeLimit: i32, flags: u32)
        => instead(best_block_size_with_flags);

    // The deprecated way to launch.
    cuFuncSetBlockShape(hfunc: CUfunction, x: i32, y: i32, z: i32);
    cuFuncSetSharedSize(hfunc: CUfunction, bytes: u32);
    cuParamSetSize(hfunc: CUfunction, numbytes: u32);
    cuParamSeti(hfunc: CUfunction, offset: i32, value: u32);
    cuParamSetf(hfunc: CUfunction, offset: i32, value: f32);
    cuParamSetv(hfunc: CUfunction, offset: i32, ptr: ValueIn[numbytes as usize], numbytes: u32);
    cuParamSetTexRef(hfunc: CUfunction, texunit: i32, hTexRef: CUtexref);
    cuLaunch(f: CUfunction) => around(on_stream_0("cuLaunch", |(f,)| *f));
    cuLaunchGrid(f: CUfunction, grid_width: i32, grid_height: i32)
        => around(on_stream_0("cuLaunchGrid", |(f, _, _)| *f));
    cuLaunchGridAsync(f: CUfunction, grid_width: i32, grid_height: i32,
        hStream: Queue<CUstream>[launching(f)]);
}

functions! { DRIVER;
    fn cuOccupancyMaxPotentialBlockSize(grid: &mut i32, block: &mut i32, kernel: CUfunction,
        sizes: SizeFunction, shared: usize, limit: i32);
    fn cuOccupancyMaxPotentialBlockSizeWithFlags(grid: &mut i32, block: &mut i32,
        kernel: CUfunction, sizes: SizeFunction, shared: usize, limit: i32, flags: u32);
}

/// For the launches that have no stream argument for debug mode to wait on.
fn on_stream_0<A>(
    call: &'static str,
    kernel: fn(&A) -> CUfunction,
) -> impl Fn(&mut A, Cuda<A>) -> Result {
    move |args, launch| {
        launch(args)?;
        debug::wait(call, CUstream(0).opaque(), Some(kernel(args).opaque()))
    }
}

type OnDevices<'a> = (ListWithPointers<'a, CUDA_LAUNCH_PARAMS>, u32, u32);

fn launch_on_devices<'a>(args: &mut OnDevices<'a>, launch: Cuda<OnDevices<'a>>) -> Result {
    launch(args)?;
    args.0.values.iter().try_for_each(|each| {
        debug::wait(
            "cuLaunchCooperativeKernelMultiDevice",
            each.hStream.opaque(),
            Some(each.function.opaque()),
        )
    })
}

type Sizes<'a> = Option<Retained<'a, CUoccupancyB2DSize>>;
type Size<'a> = OutOrZero<'a, i32>;

fn best_block_size(
    (grid, block, kernel, sizes, shared, limit): &mut (Size, Size, CUfunction, Sizes, usize, i32),
) -> Result {
    with_size_function(sizes, |sizes| {
        cuOccupancyMaxPotentialBlockSize(
            &mut grid.value,
            &mut block.value,
            *kernel,
            sizes,
            *shared,
            *limit,
        )
    })
}

fn best_block_size_with_flags(
    args: &mut (Size, Size, CUfunction, Sizes, usize, i32, u32),
) -> Result {
    let (grid, block, kernel, sizes, shared, limit, flags) = args;
    let (grid, block) = (&mut grid.value, &mut block.value);
    with_size_function(sizes, |sizes| {
        cuOccupancyMaxPotentialBlockSizeWithFlags(
            grid, block, *kernel, sizes, *shared, *limit, *flags,
        )
    })
}
