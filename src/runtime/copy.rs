//! Copies: linear, to and from CUDA arrays, 2D and 3D. Either side may be any kind of Pointer.

use super::array::{cudaExtent, element_size};
use super::memory::PitchedInput;
use super::prelude::*;
use jcuda_bind::copy::Transfer;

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

natives! {
    cudaMemcpy(dst: HostOut[count], src: HostIn[count], count: usize, kind: i32) => around(copy);
    cudaMemcpyAsync(dst: HostOut[queued(count, stream)], src: HostIn[queued(count, stream)],
        count: usize, kind: i32, stream: Stream) => around(copy_on_stream);
    cudaMemcpyPeer(dst: HostOut[queued(count, STREAM_0)], dstDevice: i32, src: HostIn[count],
        srcDevice: i32, count: usize);
    cudaMemcpyPeerAsync(dst: HostOut[queued(count, stream)], dstDevice: i32,
        src: HostIn[queued(count, stream)], srcDevice: i32, count: usize, stream: Stream);

    cudaMemcpyToArray(dst: cudaArray, wOffset: usize, hOffset: usize, src: HostIn[count],
        count: usize, kind: i32);
    cudaMemcpyFromArray(dst: HostOut[count], src: cudaArray, wOffset: usize, hOffset: usize,
        count: usize, kind: i32);
    cudaMemcpyArrayToArray(dst: cudaArray, wOffsetDst: usize, hOffsetDst: usize,
        src: cudaArray, wOffsetSrc: usize, hOffsetSrc: usize, count: usize, kind: i32);
    cudaMemcpyToArrayAsync(dst: cudaArray, wOffset: usize, hOffset: usize,
        src: HostIn[queued(count, stream)], count: usize, kind: i32, stream: Stream);
    cudaMemcpyFromArrayAsync(dst: HostOut[queued(count, stream)], src: cudaArray,
        wOffset: usize, hOffset: usize, count: usize, kind: i32, stream: Stream);

    cudaMemcpy2D(dst: HostOut[rows(dpitch, width, height)], dpitch: usize,
        src: HostIn[rows(spitch, width, height)], spitch: usize, width: usize, height: usize,
        kind: i32);
    cudaMemcpy2DToArray(dst: cudaArray, wOffset: usize, hOffset: usize,
        src: HostIn[rows(spitch, width, height)], spitch: usize, width: usize, height: usize,
        kind: i32);
    cudaMemcpy2DFromArray(dst: HostOut[rows(dpitch, width, height)], dpitch: usize,
        src: cudaArray, wOffset: usize, hOffset: usize, width: usize, height: usize, kind: i32);
    cudaMemcpy2DArrayToArray(dst: cudaArray, wOffsetDst: usize, hOffsetDst: usize, src: cudaArray,
        wOffsetSrc: usize, hOffsetSrc: usize, width: usize, height: usize, kind: i32);
    cudaMemcpy2DAsync(dst: HostOut[queued(rows(dpitch, width, height), stream)], dpitch: usize,
        src: HostIn[queued(rows(spitch, width, height), stream)], spitch: usize,
        width: usize, height: usize, kind: i32, stream: Stream);
    cudaMemcpy2DToArrayAsync(dst: cudaArray, wOffset: usize, hOffset: usize,
        src: HostIn[queued(rows(spitch, width, height), stream)], spitch: usize,
        width: usize, height: usize, kind: i32, stream: Stream);
    cudaMemcpy2DFromArrayAsync(dst: HostOut[queued(rows(dpitch, width, height), stream)],
        dpitch: usize, src: cudaArray, wOffset: usize, hOffset: usize, width: usize, height: usize,
        kind: i32, stream: Stream);

    cudaMemcpy3D(p: WithPointers<cudaMemcpy3DParms>[Timing::Now]);
    cudaMemcpy3DPeer(p: WithPointers<cudaMemcpy3DPeerParms>[STREAM_0]);
    cudaMemcpy3DAsync(p: WithPointers<cudaMemcpy3DParms>[stream], stream: Stream);
    cudaMemcpy3DPeerAsync(p: WithPointers<cudaMemcpy3DPeerParms>[stream], stream: Stream);
}

/// Stages a copy that has a bare address on one side, if its kind allows that side to be a device.
#[allow(non_upper_case_globals)]
fn stage(
    to: &HostOut,
    from: &HostIn,
    size: usize,
    kind: i32,
    stream: Option<Opaque>,
) -> Result<bool> {
    constants!(i32: cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2, cudaMemcpyDefault = 4);
    match (kind, to.bare_address(), from.bare_address()) {
        (cudaMemcpyHostToDevice | cudaMemcpyDefault, Some(device), None) => {
            Transfer { device, size, stream }.stage(from)
        }
        (cudaMemcpyDeviceToHost | cudaMemcpyDefault, None, Some(device)) => {
            Transfer { device, size, stream }.stage(to)
        }
        _ => Ok(false),
    }
}

type Linear<'a> = (HostOut<'a>, HostIn<'a>, usize, i32);
type LinearOnStream<'a> = (HostOut<'a>, HostIn<'a>, usize, i32, Stream<'a>);

fn copy<'a>(args: &mut Linear<'a>, plain: Cuda<Linear<'a>>) -> Result {
    let (to, from, size, kind) = args;
    if stage(to, from, *size, *kind, None)? { Ok(()) } else { plain(args) }
}

fn copy_on_stream<'a>(args: &mut LinearOnStream<'a>, plain: Cuda<LinearOnStream<'a>>) -> Result {
    let (to, from, size, kind, queue) = args;
    if stage(to, from, *size, *kind, Some(queue.stream.opaque()))? { Ok(()) } else { plain(args) }
}

/// The span of one side of a 3D copy, if it is Java memory. When the other side is a CUDA array,
/// the width counts that array's elements. So does x, although CUDA's manual says bytes.
fn span_of(
    side: &PitchedInput,
    at: cudaPos,
    extent: cudaExtent,
    other: cudaArray,
    fields: &PointerFields,
) -> Result<Option<Span>> {
    if !fields.is_bounded(&side.ptr)? {
        return Ok(None);
    }
    let unit = if other.0 == 0 { 1 } else { element_size(other)? };
    let size = [extent.width.saturating_mul(unit), extent.height, extent.depth];
    Ok(Some(side.span([at.x.saturating_mul(unit), at.y, at.z], size)))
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
    )*};
}
pointers_of_3d!(cudaMemcpy3DParms, cudaMemcpy3DPeerParms);
