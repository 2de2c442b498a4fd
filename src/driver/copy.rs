//! Copies: linear, to and from CUDA arrays, 2D and 3D.

use super::prelude::*;
use jcuda_bind::copy::{Direction, Ends, Far, Location, Placed, Takes, linear, pitched};
use jcuda_bind::cuda::driver::{CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST};

constants!(i32: CU_MEMORYTYPE_ARRAY = 3, CU_MEMORYTYPE_UNIFIED = 4);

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

/// The shape of a copy that a struct describes.
macro_rules! described {
    () => {
        pitched(|(copy, ..)| ends_of(copy), |(copy, ..), end, at| copy.value.repack(end, at))
    };
    (between peers) => {
        pitched(
            |(copy, ..)| copy.ends(Takes::OrdinaryMemory),
            |(copy, ..), end, at| copy.value.repack(end, at),
        )
    };
}

natives! {
    cuMemcpy(dst: CUdeviceptr, src: CUdeviceptr, ByteCount: usize);
    cuMemcpyHtoD = cuMemcpyHtoD_v2(dstDevice: CUdeviceptr, srcHost: HostIn[ByteCount],
        ByteCount: usize)
        => copy(linear(|(to, from, _)| Ends::upload(from, beside(to))));
    cuMemcpyDtoH = cuMemcpyDtoH_v2(dstHost: HostOut[ByteCount], srcDevice: CUdeviceptr,
        ByteCount: usize)
        => copy(linear(|(to, from, _)| Ends::download(to, beside(from))));
    cuMemcpyDtoD = cuMemcpyDtoD_v2(dstDevice: CUdeviceptr, srcDevice: CUdeviceptr,
        ByteCount: usize);
    cuMemcpyPeer(dstDevice: CUdeviceptr, dstContext: CUcontext, srcDevice: CUdeviceptr,
        srcContext: CUcontext, ByteCount: usize);

    cuMemcpyAsync(dst: CUdeviceptr, src: CUdeviceptr, ByteCount: usize, hStream: Queue<CUstream>);
    cuMemcpyHtoDAsync = cuMemcpyHtoDAsync_v2(dstDevice: CUdeviceptr,
        srcHost: HostIn[queued(ByteCount, hStream)], ByteCount: usize, hStream: Queue<CUstream>)
        => copy(linear(|(to, from, ..)| Ends::upload(from, beside(to))));
    cuMemcpyDtoHAsync = cuMemcpyDtoHAsync_v2(dstHost: HostOut[queued(ByteCount, hStream)],
        srcDevice: CUdeviceptr, ByteCount: usize, hStream: Queue<CUstream>)
        => copy(linear(|(to, from, ..)| Ends::download(to, beside(from))));
    cuMemcpyDtoDAsync = cuMemcpyDtoDAsync_v2(dstDevice: CUdeviceptr, srcDevice: CUdeviceptr,
        ByteCount: usize, hStream: Queue<CUstream>);
    cuMemcpyPeerAsync(dstDevice: CUdeviceptr, dstContext: CUcontext, srcDevice: CUdeviceptr,
        srcContext: CUcontext, ByteCount: usize, hStream: Queue<CUstream>);

    cuMemcpyDtoA = cuMemcpyDtoA_v2(dstArray: CUarray, dstIndex: usize, srcDevice: CUdeviceptr,
        ByteCount: usize);
    cuMemcpyAtoD = cuMemcpyAtoD_v2(dstDevice: CUdeviceptr, hSrc: CUarray, SrcIndex: usize,
        ByteCount: usize);
    cuMemcpyHtoA = cuMemcpyHtoA_v2(dstArray: CUarray, dstIndex: usize, pSrc: HostIn[ByteCount],
        ByteCount: usize)
        => copy(linear(|(_, _, from, ..)| Ends::upload(from, Takes::PinnedMemory)));
    cuMemcpyAtoH = cuMemcpyAtoH_v2(dstHost: HostOut[ByteCount], srcArray: CUarray, srcIndex: usize,
        ByteCount: usize)
        => copy(linear(|(to, ..)| Ends::download(to, Takes::PinnedMemory)));
    cuMemcpyAtoA = cuMemcpyAtoA_v2(dstArray: CUarray, dstIndex: usize, srcArray: CUarray,
        srcIndex: usize, ByteCount: usize);
    cuMemcpyHtoAAsync = cuMemcpyHtoAAsync_v2(dstArray: CUarray, dstIndex: usize,
        pSrc: HostIn[queued(ByteCount, hStream)], ByteCount: usize, hStream: Queue<CUstream>)
        => copy(linear(|(_, _, from, ..)| Ends::upload(from, Takes::PinnedMemory)));
    cuMemcpyAtoHAsync = cuMemcpyAtoHAsync_v2(dstHost: HostOut[queued(ByteCount, hStream)],
        srcArray: CUarray, srcIndex: usize, ByteCount: usize, hStream: Queue<CUstream>)
        => copy(linear(|(to, ..)| Ends::download(to, Takes::PinnedMemory)));

    cuMemcpy2D = cuMemcpy2D_v2(pCopy: WithPointers<CUDA_MEMCPY2D>[Timing::Now])
        => copy(described!());
    cuMemcpy2DUnaligned = cuMemcpy2DUnaligned_v2(pCopy: WithPointers<CUDA_MEMCPY2D>[Timing::Now])
        => copy(described!());
    cuMemcpy3D = cuMemcpy3D_v2(pCopy: WithPointers<CUDA_MEMCPY3D>[Timing::Now])
        => copy(described!());
    cuMemcpy3DPeer(pCopy: WithPointers<CUDA_MEMCPY3D_PEER>[Timing::Now])
        => copy(described!(between peers));
    cuMemcpy2DAsync = cuMemcpy2DAsync_v2(pCopy: WithPointers<CUDA_MEMCPY2D>[hStream],
        hStream: Queue<CUstream>)
        => copy(described!());
    cuMemcpy3DAsync = cuMemcpy3DAsync_v2(pCopy: WithPointers<CUDA_MEMCPY3D>[hStream],
        hStream: Queue<CUstream>)
        => copy(described!());
    cuMemcpy3DPeerAsync(pCopy: WithPointers<CUDA_MEMCPY3D_PEER>[hStream], hStream: Queue<CUstream>)
        => copy(described!(between peers));
}

fn beside(device: &CUdeviceptr) -> Takes {
    Takes::Beside(Far::new(Location::Device(device.0 as usize), None))
}

/// A struct with two sides, of which either may be Java memory.
trait Described {
    /// The side that Java memory is copied to or from. If it is on the host, its address is 0.
    fn far(&self, direction: Direction) -> Option<Far>;
}

fn ends_of<'r>(copy: &'r mut WithPointers<impl Described>) -> Ends<'r> {
    let [to, from] = [Direction::Upload, Direction::Download].map(|way| copy.value.far(way));
    copy.ends(Takes::PinnedMemory).beside(|direction, _, on_host| {
        let far = if direction == Direction::Upload { to } else { from }?;
        match far.location {
            Location::Host(_) => Some(Far { location: Location::Host(on_host?), ..far }),
            _ => Some(far),
        }
    })
}

fn side(memory_type: i32, device: CUdeviceptr, array: CUarray, pitch: usize) -> Option<Far> {
    let location = match memory_type {
        CU_MEMORYTYPE_HOST => Location::Host(0),
        CU_MEMORYTYPE_DEVICE => Location::Device(device.0 as usize),
        CU_MEMORYTYPE_UNIFIED => Location::Unified(device.0 as usize),
        CU_MEMORYTYPE_ARRAY => Location::Array(array.opaque()),
        _ => return None,
    };
    Some(Far::new(location, Some(pitch)))
}

impl Described for CUDA_MEMCPY2D {
    fn far(&self, direction: Direction) -> Option<Far> {
        Some(match direction {
            Direction::Upload => Far {
                origin: [self.dstXInBytes, self.dstY, 0],
                ..side(self.dstMemoryType, self.dstDevice, self.dstArray, self.dstPitch)?
            },
            Direction::Download => Far {
                origin: [self.srcXInBytes, self.srcY, 0],
                ..side(self.srcMemoryType, self.srcDevice, self.srcArray, self.srcPitch)?
            },
        })
    }
}

impl Described for CUDA_MEMCPY3D {
    fn far(&self, direction: Direction) -> Option<Far> {
        Some(match direction {
            _ if self.srcLOD != 0 || self.dstLOD != 0 => return None,
            Direction::Upload => Far {
                origin: [self.dstXInBytes, self.dstY, self.dstZ],
                rows_per_slice: self.dstHeight,
                ..side(self.dstMemoryType, self.dstDevice.0, self.dstArray.0, self.dstPitch)?
            },
            Direction::Download => Far {
                origin: [self.srcXInBytes, self.srcY, self.srcZ],
                rows_per_slice: self.srcHeight,
                ..side(self.srcMemoryType, self.srcDevice.0, self.srcArray.0, self.srcPitch)?
            },
        })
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

/// Sets the members of one side of a copy to where its bytes have been placed.
macro_rules! place {
    ($copy:ident, $at:ident: $host:ident, $pitch:ident,
     [$($origin:ident),*] $(, $height:ident)?) => {{
        $copy.$host = $at.into();
        if let Some(packing) = $at.packing {
            $copy.$pitch = packing.pitch;
            $($copy.$origin = 0;)*
            $($copy.$height = packing.rows_per_slice;)?
        }
    }};
}

macro_rules! repacking {
    ($($copy:ty: $($src_z:ident $src_height:ident $dst_z:ident $dst_height:ident)?;)*) => {$(
        impl $copy {
            fn repack(&mut self, end: Direction, at: Placed) {
                match end {
                    Direction::Upload => place!(self, at: srcHost, srcPitch,
                        [srcXInBytes, srcY $(, $src_z)?] $(, $src_height)?),
                    Direction::Download => place!(self, at: dstHost, dstPitch,
                        [dstXInBytes, dstY $(, $dst_z)?] $(, $dst_height)?),
                }
            }
        }
    )*};
}
repacking! {
    CUDA_MEMCPY2D: ;
    CUDA_MEMCPY3D: srcZ srcHeight dstZ dstHeight;
    CUDA_MEMCPY3D_PEER: srcZ srcHeight dstZ dstHeight;
}
