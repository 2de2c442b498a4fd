//! Allocation, fills, and sharing between processes.

use super::array::cudaExtent;
use super::prelude::*;

structs! { "jcuda/runtime";
    cudaIpcEventHandle { reserved: [u8; 64] }
    cudaIpcMemHandle { reserved: [u8; 64] }
    /// As an output.
    cudaPitchedPtr { ptr: Pointer, pitch: usize, xsize: usize, ysize: usize }
    /// As an input, when it may point at Java memory.
    PitchedInput in cudaPitchedPtr { ptr: PointerField, pitch: usize, xsize: usize, ysize: usize }
}

impl PitchedInput {
    pub fn span(&self, origin: [usize; 3], size: [usize; 3]) -> Span {
        Span::pitched(origin, size, self.pitch, self.ysize)
    }
}

impl Fills for PitchedInput {
    fn fill(&mut self, size: [usize; 3], fields: &mut PointerFields) -> Result {
        let span = self.span([0; 3], size);
        fields.filled(&mut self.ptr, span)
    }
}

fn filling(extent: Option<cudaExtent>, stream: cudaStream_t) -> ([usize; 3], Timing) {
    (extent.map_or([0; 3], cudaExtent::size), stream.into())
}

constants!(u32: cudaMemAttachHost = 2);

natives! {
    cudaMemGetInfo(free: OutOrZero<usize>, total: OutOrZero<usize>);
    #[makes(devPtr)]
    cudaMalloc(devPtr: OutOrZero<Pointer>, size: usize);
    #[makes(devPtr)]
    cudaMallocPitch(devPtr: OutOrZero<Pointer>, pitch: Out<usize>, width: usize, height: usize);
    cudaMalloc3D(pitchDevPtr: Out<cudaPitchedPtr>, extent: Copied<cudaExtent>);
    #[makes(devPtr)]
    cudaMallocManaged(devPtr: OutHost<Pointer>[(flags == cudaMemAttachHost).then_some(size)], size: usize,
        flags: u32);
    #[ends(devPtr)]
    cudaFree(devPtr: Pointer);

    #[makes(ptr)]
    cudaMallocHost(ptr: OutHost<Pointer>[size], size: usize);
    #[makes(ptr)]
    cudaHostAlloc(ptr: OutHost<Pointer>[size], size: usize, flags: u32);
    #[ends(ptr)]
    cudaFreeHost(ptr: Pointer);
    cudaHostRegister(ptr: Pinnable[size], size: usize, flags: u32)
        => around(lifetimes::register);
    cudaHostUnregister(ptr: Pointer)
        => around(lifetimes::unregister);
    cudaHostGetDevicePointer(pDevice: Out<Pointer>, pHost: Pointer, flags: u32);

    cudaMemset(mem: InPlace[count], c: i32, count: usize);
    cudaMemset2D(mem: InPlace[rows(pitch, width, height)], pitch: usize, c: i32, width: usize,
        height: usize);
    cudaMemset3D(pitchDevPtr: FilledPointer<PitchedInput>[filling(extent, cudaStream_t(0))], value: i32,
        extent: Copied<cudaExtent>);
    cudaMemsetAsync(devPtr: InPlace[count], value: i32, count: usize, stream: Queue<cudaStream_t>);
    cudaMemset2DAsync(devPtr: InPlace[rows(pitch, width, height)], pitch: usize, value: i32,
        width: usize, height: usize, stream: Queue<cudaStream_t>);
    cudaMemset3DAsync(pitchedDevPtr: FilledPointer<PitchedInput>[filling(extent, stream)], value: i32,
        extent: Copied<cudaExtent>, stream: Queue<cudaStream_t>);

    cudaIpcGetEventHandle(handle: Out<cudaIpcEventHandle>, event: cudaEvent_t);
    cudaIpcOpenEventHandle(event: Out<cudaEvent_t>, handle: Copied<cudaIpcEventHandle>);
    cudaIpcGetMemHandle(handle: Out<cudaIpcMemHandle>, devPtr: Pointer);
    cudaIpcOpenMemHandle(devPtr: OutOrZero<Pointer>, handle: Copied<cudaIpcMemHandle>, flags: u32);
    cudaIpcCloseMemHandle(devPtr: Pointer);
}
