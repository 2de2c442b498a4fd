//! Copies: linear, to and from CUDA arrays, 2D and 3D. Either side may be any kind of Pointer.

use super::array::{Unit, cudaExtent, unit_of};
use super::memory::PitchedInput;
use super::prelude::*;
use jcuda_bind::copy::{Direction, Ends, Far, HostEnd, Location, Placed, Takes, linear, pitched};
use jcuda_bind::cuda::RUNTIME;
use jcuda_bind::cuda::driver::RelaxedCapture;

structs! { "jcuda/runtime";
    cudaPos { x: usize, y: usize, z: usize }
    cudaMemcpy3DParms {
        srcArray: cudaArray, srcPos: cudaPos, srcPtr: Required<PitchedInput>,
        dstArray: cudaArray, dstPos: cudaPos, dstPtr: Required<PitchedInput>,
        extent: cudaExtent, kind: i32,
    }
    cudaMemcpy3DPeerParms {
        srcArray: cudaArray, srcPos: cudaPos, srcPtr: Required<PitchedInput>, srcDevice: i32,
        dstArray: cudaArray, dstPos: cudaPos, dstPtr: Required<PitchedInput>, dstDevice: i32,
        extent: cudaExtent,
    }
}

type Stream<'a> = Queue<'a, cudaStream_t>;

/// Peer copies return before they are done, although they take no stream.
const STREAM_0: cudaStream_t = cudaStream_t(0);

/// The shape of a copy whose arguments match the pattern. It names the ends that may be on the
/// host, each with its pitch if it has one, the CUDA array with the place in it, and the kind.
macro_rules! copying {
    ($args:pat => $(to $to:ident $($to_pitch:ident)?,)? $(from $from:ident $($from_pitch:ident)?,)?
     $(in $array:ident at $x:ident $y:ident,)? by $kind:ident) => {
        pitched(
            #[allow(unused_variables)]
            |$args| {
                let pitches = [None$($(.or(Some(*$to_pitch)))?)?, None$($(.or(Some(*$from_pitch)))?)?];
                let array = None$(.or(Some(in_array(*$array, [*$x, *$y, 0]))))?;
                ends(None$(.or(Some($to as _)))?, None$(.or(Some($from as _)))?, *$kind).beside(
                    |direction, _, address| {
                        let pitch = pitches[usize::from(direction == Direction::Download)];
                        array.or_else(|| Some(Far::new(location(address?, *$kind), pitch)))
                    },
                )
            },
            #[allow(unused_variables)]
            |$args, end, at| match (end, at.packing) {
                $($((Direction::Download, Some(packing)) => *$to_pitch = packing.pitch,)?)?
                $($((Direction::Upload, Some(packing)) => *$from_pitch = packing.pitch,)?)?
                _ => {}
            },
        )
    };
}

natives! {
    cudaMemcpy(dst: HostOut[count], src: HostIn[count], count: usize, kind: i32)
        => copy(copying!((dst, src, _, kind) => to dst, from src, by kind));
    cudaMemcpyAsync(dst: HostOut[queued(count, stream)], src: HostIn[queued(count, stream)],
        count: usize, kind: i32, stream: Stream)
        => copy(copying!((dst, src, _, kind, _) => to dst, from src, by kind));
    cudaMemcpyPeer(dst: HostOut[queued(count, STREAM_0)], dstDevice: i32, src: HostIn[count],
        srcDevice: i32, count: usize)
        => copy(linear(|(dst, _, src, ..)| between_peers(dst, src)));
    cudaMemcpyPeerAsync(dst: HostOut[queued(count, stream)], dstDevice: i32,
        src: HostIn[queued(count, stream)], srcDevice: i32, count: usize, stream: Stream)
        => copy(linear(|(dst, _, src, ..)| between_peers(dst, src)));

    cudaMemcpyToArray(dst: cudaArray, wOffset: usize, hOffset: usize, src: HostIn[count],
        count: usize, kind: i32)
        => copy(copying!((.., src, _, kind) => from src, by kind));
    cudaMemcpyFromArray(dst: HostOut[count], src: cudaArray, wOffset: usize, hOffset: usize,
        count: usize, kind: i32)
        => copy(copying!((dst, .., kind) => to dst, by kind));
    cudaMemcpyArrayToArray(dst: cudaArray, wOffsetDst: usize, hOffsetDst: usize,
        src: cudaArray, wOffsetSrc: usize, hOffsetSrc: usize, count: usize, kind: i32);
    cudaMemcpyToArrayAsync(dst: cudaArray, wOffset: usize, hOffset: usize,
        src: HostIn[queued(count, stream)], count: usize, kind: i32, stream: Stream)
        => copy(copying!((.., src, _, kind, _) => from src, by kind));
    cudaMemcpyFromArrayAsync(dst: HostOut[queued(count, stream)], src: cudaArray,
        wOffset: usize, hOffset: usize, count: usize, kind: i32, stream: Stream)
        => copy(copying!((dst, .., kind, _) => to dst, by kind));

    cudaMemcpy2D(dst: HostOut[rows(dpitch, width, height)], dpitch: usize,
        src: HostIn[rows(spitch, width, height)], spitch: usize, width: usize, height: usize,
        kind: i32)
        => copy(copying!((dst, dpitch, src, spitch, .., kind)
            => to dst dpitch, from src spitch, by kind));
    cudaMemcpy2DToArray(dst: cudaArray, wOffset: usize, hOffset: usize,
        src: HostIn[rows(spitch, width, height)], spitch: usize, width: usize, height: usize,
        kind: i32)
        => copy(copying!((dst, x, y, src, spitch, _, _, kind)
            => from src spitch, in dst at x y, by kind));
    cudaMemcpy2DFromArray(dst: HostOut[rows(dpitch, width, height)], dpitch: usize,
        src: cudaArray, wOffset: usize, hOffset: usize, width: usize, height: usize, kind: i32)
        => copy(copying!((dst, dpitch, src, x, y, .., kind)
            => to dst dpitch, in src at x y, by kind));
    cudaMemcpy2DArrayToArray(dst: cudaArray, wOffsetDst: usize, hOffsetDst: usize, src: cudaArray,
        wOffsetSrc: usize, hOffsetSrc: usize, width: usize, height: usize, kind: i32);
    cudaMemcpy2DAsync(dst: HostOut[queued(rows(dpitch, width, height), stream)], dpitch: usize,
        src: HostIn[queued(rows(spitch, width, height), stream)], spitch: usize,
        width: usize, height: usize, kind: i32, stream: Stream)
        => copy(copying!((dst, dpitch, src, spitch, .., kind, _)
            => to dst dpitch, from src spitch, by kind));
    cudaMemcpy2DToArrayAsync(dst: cudaArray, wOffset: usize, hOffset: usize,
        src: HostIn[queued(rows(spitch, width, height), stream)], spitch: usize,
        width: usize, height: usize, kind: i32, stream: Stream)
        => copy(copying!((dst, x, y, src, spitch, _, _, kind, _)
            => from src spitch, in dst at x y, by kind));
    cudaMemcpy2DFromArrayAsync(dst: HostOut[queued(rows(dpitch, width, height), stream)],
        dpitch: usize, src: cudaArray, wOffset: usize, hOffset: usize, width: usize, height: usize,
        kind: i32, stream: Stream)
        => copy(copying!((dst, dpitch, src, x, y, .., kind, _)
            => to dst dpitch, in src at x y, by kind));

    cudaMemcpy3D(p: WithPointers<cudaMemcpy3DParms>[Timing::Now])
        => copy(pitched(|(p,)| ends_of_3d(p), |(p,), end, at| p.value.repack(end, at)));
    cudaMemcpy3DAsync(p: WithPointers<cudaMemcpy3DParms>[stream], stream: Stream)
        => copy(pitched(|(p, _)| ends_of_3d(p), |(p, _), end, at| p.value.repack(end, at)));
    cudaMemcpy3DPeer(p: WithPointers<cudaMemcpy3DPeerParms>[STREAM_0])
        => copy(pitched(|(p,)| p.ends(Takes::OrdinaryMemory), |(p,), end, at| p.value.repack(end, at)));
    cudaMemcpy3DPeerAsync(p: WithPointers<cudaMemcpy3DPeerParms>[stream], stream: Stream)
        => copy(pitched(|(p, _)| p.ends(Takes::OrdinaryMemory), |(p, _), end, at| p.value.repack(end, at)));
}

constants!(i32: cudaMemcpyHostToHost = 0, cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2,
    cudaMemcpyDefault = 4);

functions! { RUNTIME; fn cudaFree(memory: Opaque); }

/// Java memory on a side that the kind does not allow on the host is the runtime's to refuse.
#[allow(non_upper_case_globals)]
fn ends<'r>(
    to: Option<&'r mut dyn HostEnd>,
    from: Option<&'r mut dyn HostEnd>,
    kind: i32,
) -> Ends<'r> {
    let is_java =
        |end: &Option<&mut dyn HostEnd>| end.as_ref().is_some_and(|end| end.java().is_some());
    let is_right = match kind {
        cudaMemcpyHostToDevice => !is_java(&to),
        cudaMemcpyDeviceToHost => !is_java(&from),
        // A CUDA array is never on the host.
        cudaMemcpyHostToHost => to.is_some() && from.is_some(),
        _ => kind == cudaMemcpyDefault,
    };
    let takes = if is_right { Takes::PinnedMemory } else { Takes::OrdinaryMemory };
    // Freeing nothing is NVIDIA's way to have the runtime make its context current.
    let enter = || (RelaxedCapture::begin(), cudaFree(Opaque(0))).1;
    Ends { to, from, takes, enter }
}

fn between_peers<'r>(to: &'r mut HostOut, from: &'r mut HostIn) -> Ends<'r> {
    Ends::new(Some(to), Some(from), Takes::OrdinaryMemory)
}

/// Where the kind says that the end is which is not Java memory.
#[allow(non_upper_case_globals)]
fn location(address: usize, kind: i32) -> Location {
    match kind {
        cudaMemcpyHostToHost => Location::Host(address),
        cudaMemcpyDefault => Location::Unified(address),
        _ => Location::Device(address),
    }
}

fn in_array(array: cudaArray, origin: [usize; 3]) -> Far {
    Far { origin, ..Far::new(Location::Array(array.opaque()), None) }
}

fn ends_of_3d<'r>(copy: &'r mut WithPointers<cudaMemcpy3DParms>) -> Ends<'r> {
    let p = copy.value;
    let Ends { to, from, .. } = copy.ends(Takes::PinnedMemory);
    ends(to, from, p.kind).beside(|direction, java, address| {
        let (near_array, array, cudaPos { x, y, z }, rows) = match direction {
            Direction::Upload => (p.srcArray, p.dstArray, p.dstPos, p.dstPtr.0),
            Direction::Download => (p.dstArray, p.srcArray, p.srcPos, p.srcPtr.0),
        };
        // A side is either an array or a pointer. In an array, x counts elements.
        match (near_array.0, array.0, address.filter(|&address| address != 0)) {
            (0, 0, Some(address)) => Some(Far {
                origin: [x, y, z],
                rows_per_slice: rows.ysize,
                ..Far::new(location(address, p.kind), Some(rows.pitch))
            }),
            (0, 1.., None) if p.kind != cudaMemcpyHostToHost => {
                let element = java.width().checked_div(p.extent.width)?;
                Some(in_array(array, [x.checked_mul(element)?, y, z]))
            }
            _ => None,
        }
    })
}

/// The span of one side of a 3D copy, which matters if it is Java memory. When the other side is a CUDA array,
/// the width counts that array's elements. So does x, although CUDA's manual says bytes.
fn span_of(
    side: &PitchedInput,
    at: cudaPos,
    extent: cudaExtent,
    other: cudaArray,
    fields: &PointerFields,
) -> Result<Option<Span>> {
    let is_bounded = fields.is_bounded(&side.ptr)?;
    let Unit { texels, bytes } =
        if other.0 == 0 || !is_bounded { Unit { texels: 1, bytes: 1 } } else { unit_of(other)? };
    let across = |count: usize| count.div_ceil(texels).saturating_mul(bytes);
    let size = [across(extent.width), extent.height.div_ceil(texels), extent.depth];
    Ok(Some(side.span([across(at.x), at.y.div_ceil(texels), at.z], size)))
}

macro_rules! pointers_of_3d {
    ($($copy:ty),*) => {$(
        impl HasPointers for $copy {
            fn resolve(&mut self, fields: &mut PointerFields) -> Result {
                let from = span_of(&self.srcPtr.0, self.srcPos, self.extent, self.dstArray, fields)?;
                let to = span_of(&self.dstPtr.0, self.dstPos, self.extent, self.srcArray, fields)?;
                fields.source(&mut self.srcPtr.0.ptr, from)?;
                fields.destination(&mut self.dstPtr.0.ptr, to)
            }
        }

        impl $copy {
            fn repack(&mut self, end: Direction, at: Placed) {
                let (side, origin) = match end {
                    Direction::Upload => (&mut self.srcPtr.0, &mut self.srcPos),
                    Direction::Download => (&mut self.dstPtr.0, &mut self.dstPos),
                };
                side.ptr = at.into();
                if let Some(packing) = at.packing {
                    (side.pitch, side.ysize) = (packing.pitch, packing.rows_per_slice);
                    *origin = cudaPos { x: 0, y: 0, z: 0 };
                }
            }
        }
    )*};
}
pointers_of_3d!(cudaMemcpy3DParms, cudaMemcpy3DPeerParms);
