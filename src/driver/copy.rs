//! Copies: linear, to and from CUDA arrays, 2D and 3D.

use super::prelude::*;
use jcuda_bind::copy::Transfer;
use jcuda_bind::cuda::driver::CU_MEMORYTYPE_HOST;

structs! { "jcuda/driver";
    CUDA_MEMCPY2D {
        srcXInBytes: usize, srcY: usize, srcMemoryType: i32,
        srcHost: PointerField, srcDevice: CUdeviceptr, srcArray: CUarray, srcPitch: usize,
        dstXInBytes: usize, dstY: usize, dstMemoryType: i32,
        dstHost: PointerField, dstDevice: CUdeviceptr, dstArray: CUarray, dstPitch: usize,
        WidthInBytes: usize, Height: usize,
    }
    CUDA_MEMCPY3D {
        srcXInBytes: usize, srcY: usize, srcZ: usize, srcLOD: usize, srcMemoryType: i32,
        srcHost: PointerField, srcDevice: Fresh<CUdeviceptr>, srcArray: Fresh<CUarray>,
        reserved0: Reserved<Opaque>, srcPitch: usize, srcHeight: usize,
        dstXInBytes: usize, dstY: usize, dstZ: usize, dstLOD: usize, dstMemoryType: i32,
        dstHost: PointerField, dstDevice: Fresh<CUdeviceptr>, dstArray: Fresh<CUarray>,
        reserved1: Reserved<Opaque>, dstPitch: usize, dstHeight: usize,
        WidthInBytes: usize, Height: usize, Depth: usize,
    }
    CUDA_MEMCPY3D_PEER {
        srcXInBytes: usize, srcY: usize, srcZ: usize, srcLOD: usize, srcMemoryType: i32,
        srcHost: PointerField, srcDevice: CUdeviceptr, srcArray: CUarray,
        srcContext: CUcontext, srcPitch: usize, srcHeight: usize,
        dstXInBytes: usize, dstY: usize, dstZ: usize, dstLOD: usize, dstMemoryType: i32,
        dstHost: PointerField, dstDevice: CUdeviceptr, dstArray: CUarray,
        dstContext: CUcontext, dstPitch: usize, dstHeight: usize,
        WidthInBytes: usize, Height: usize, Depth: usize,
    }
}

natives! {
    cuMemcpy(dst: CUdeviceptr, src: CUdeviceptr, ByteCount: usize);
    cuMemcpyHtoD = cuMemcpyHtoD_v2(dstDevice: CUdeviceptr, srcHost: HostIn[ByteCount],
        ByteCount: usize)
        => around(staged(|(to, from, size)| (*to, from, *size, None)));
    cuMemcpyDtoH = cuMemcpyDtoH_v2(dstHost: HostOut[ByteCount], srcDevice: CUdeviceptr,
        ByteCount: usize)
        => around(staged(|(to, from, size)| (*from, to, *size, None)));
    cuMemcpyDtoD = cuMemcpyDtoD_v2(dstDevice: CUdeviceptr, srcDevice: CUdeviceptr,
        ByteCount: usize);
    cuMemcpyPeer(dstDevice: CUdeviceptr, dstContext: CUcontext, srcDevice: CUdeviceptr,
        srcContext: CUcontext, ByteCount: usize);

    cuMemcpyAsync(dst: CUdeviceptr, src: CUdeviceptr, ByteCount: usize, hStream: Queue<CUstream>);
    cuMemcpyHtoDAsync = cuMemcpyHtoDAsync_v2(dstDevice: CUdeviceptr,
        srcHost: HostIn[queued(ByteCount, hStream)], ByteCount: usize, hStream: Queue<CUstream>)
        => around(staged(|(to, from, size, queue)| (*to, from, *size, Some(queue))));
    cuMemcpyDtoHAsync = cuMemcpyDtoHAsync_v2(dstHost: HostOut[queued(ByteCount, hStream)],
        srcDevice: CUdeviceptr, ByteCount: usize, hStream: Queue<CUstream>)
        => around(staged(|(to, from, size, queue)| (*from, to, *size, Some(queue))));
    cuMemcpyDtoDAsync = cuMemcpyDtoDAsync_v2(dstDevice: CUdeviceptr, srcDevice: CUdeviceptr,
        ByteCount: usize, hStream: Queue<CUstream>);
    cuMemcpyPeerAsync(dstDevice: CUdeviceptr, dstContext: CUcontext, srcDevice: CUdeviceptr,
        srcContext: CUcontext, ByteCount: usize, hStream: Queue<CUstream>);

    cuMemcpyDtoA = cuMemcpyDtoA_v2(dstArray: CUarray, dstIndex: usize, srcDevice: CUdeviceptr,
        ByteCount: usize);
    cuMemcpyAtoD = cuMemcpyAtoD_v2(dstDevice: CUdeviceptr, hSrc: CUarray, SrcIndex: usize,
        ByteCount: usize);
    cuMemcpyHtoA = cuMemcpyHtoA_v2(dstArray: CUarray, dstIndex: usize, pSrc: HostIn[ByteCount],
        ByteCount: usize);
    cuMemcpyAtoH = cuMemcpyAtoH_v2(dstHost: HostOut[ByteCount], srcArray: CUarray, srcIndex: usize,
        ByteCount: usize);
    cuMemcpyAtoA = cuMemcpyAtoA_v2(dstArray: CUarray, dstIndex: usize, srcArray: CUarray,
        srcIndex: usize, ByteCount: usize);
    cuMemcpyHtoAAsync = cuMemcpyHtoAAsync_v2(dstArray: CUarray, dstIndex: usize,
        pSrc: HostIn[queued(ByteCount, hStream)], ByteCount: usize, hStream: Queue<CUstream>);
    cuMemcpyAtoHAsync = cuMemcpyAtoHAsync_v2(dstHost: HostOut[queued(ByteCount, hStream)],
        srcArray: CUarray, srcIndex: usize, ByteCount: usize, hStream: Queue<CUstream>);

    cuMemcpy2D = cuMemcpy2D_v2(pCopy: WithPointers<CUDA_MEMCPY2D>[Timing::Now]);
    cuMemcpy2DUnaligned = cuMemcpy2DUnaligned_v2(pCopy: WithPointers<CUDA_MEMCPY2D>[Timing::Now]);
    cuMemcpy3D = cuMemcpy3D_v2(pCopy: WithPointers<CUDA_MEMCPY3D>[Timing::Now]);
    cuMemcpy3DPeer(pCopy: WithPointers<CUDA_MEMCPY3D_PEER>[Timing::Now]);
    cuMemcpy2DAsync = cuMemcpy2DAsync_v2(pCopy: WithPointers<CUDA_MEMCPY2D>[hStream],
        hStream: Queue<CUstream>);
    cuMemcpy3DAsync = cuMemcpy3DAsync_v2(pCopy: WithPointers<CUDA_MEMCPY3D>[hStream],
        hStream: Queue<CUstream>);
    cuMemcpy3DPeerAsync(pCopy: WithPointers<CUDA_MEMCPY3D_PEER>[hStream], hStream: Queue<CUstream>);
}

/// The device side, the host side, the size and the stream of a linear copy.
type Sides<'a, const R: bool, const W: bool> =
    (CUdeviceptr, &'a Host<'a, R, W>, usize, Option<&'a Queue<'a, CUstream>>);

fn staged<A, const R: bool, const W: bool>(
    sides: fn(&A) -> Sides<'_, R, W>,
) -> impl Fn(&mut A, Cuda<A>) -> Result {
    move |args, plain| {
        let (device, host, size, queue) = sides(args);
        let stream = queue.map(|queue| queue.stream.opaque());
        if (Transfer { device: device.0 as usize, size, stream }).stage(host)? {
            Ok(())
        } else {
            plain(args)
        }
    }
}

/// CUDA looks at a host member only if the side's memory type says so.
fn if_on_host(memory_type: i32, span: Span) -> Option<Span> {
    (memory_type == CU_MEMORYTYPE_HOST).then_some(span)
}

impl HasPointers for CUDA_MEMCPY2D {
    fn resolve(&mut self, fields: &mut PointerFields) -> Result {
        let size = [self.WidthInBytes, self.Height, 1];
        let from = Span::pitched([self.srcXInBytes, self.srcY, 0], size, self.srcPitch, 0);
        let to = Span::pitched([self.dstXInBytes, self.dstY, 0], size, self.dstPitch, 0);
        fields.source(&mut self.srcHost, if_on_host(self.srcMemoryType, from))?;
        fields.destination(&mut self.dstHost, if_on_host(self.dstMemoryType, to))
    }
}

macro_rules! pointers_of_3d {
    ($($copy:ty),*) => {$(
        impl HasPointers for $copy {
            fn resolve(&mut self, fields: &mut PointerFields) -> Result {
                let size = [self.WidthInBytes, self.Height, self.Depth];
                let from = [self.srcXInBytes, self.srcY, self.srcZ];
                let from = Span::pitched(from, size, self.srcPitch, self.srcHeight);
                let to = [self.dstXInBytes, self.dstY, self.dstZ];
                let to = Span::pitched(to, size, self.dstPitch, self.dstHeight);
                fields.source(&mut self.srcHost, if_on_host(self.srcMemoryType, from))?;
                fields.destination(&mut self.dstHost, if_on_host(self.dstMemoryType, to))
            }
        }
    )*};
}
pointers_of_3d!(CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER);
