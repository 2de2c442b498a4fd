//! Copies, prefetches and discards of many ranges in one call.

use super::prelude::*;
use super::virtual_memory::CUmemLocation;

structs! { "jcuda/driver";
    CUmemcpyAttributes {
        srcAccessOrder: i32, srcLocHint: CUmemLocation, dstLocHint: CUmemLocation, flags: u32,
    }
}

natives! {
    #[since(13.0)]
    cuMemcpyBatchAsync = cuMemcpyBatchAsync_v2(dsts: List<CUdeviceptr>[count],
        srcs: List<CUdeviceptr>[count], sizes: Numbers<usize>[count], count: usize,
        attrs: List<CUmemcpyAttributes>[numAttrs], attrsIdxs: Numbers<usize>[numAttrs],
        numAttrs: usize, hStream: Queue<CUstream>);
    #[since(13.0)]
    cuMemPrefetchBatchAsync(dptrs: List<CUdeviceptr>[count], sizes: Numbers<usize>[count],
        count: usize, prefetchLocs: List<CUmemLocation>[numPrefetchLocs],
        prefetchLocIdxs: Numbers<usize>[numPrefetchLocs], numPrefetchLocs: usize, flags: u64,
        hStream: Queue<CUstream>);
    #[since(13.0)]
    cuMemDiscardBatchAsync(dptrs: List<CUdeviceptr>[count], sizes: Numbers<usize>[count],
        count: usize, flags: u64, hStream: Queue<CUstream>);
    #[since(13.0)]
    cuMemDiscardAndPrefetchBatchAsync(dptrs: List<CUdeviceptr>[count], sizes: Numbers<usize>[count],
        count: usize, prefetchLocs: List<CUmemLocation>[numPrefetchLocs],
        prefetchLocIdxs: Numbers<usize>[numPrefetchLocs], numPrefetchLocs: usize, flags: u64,
        hStream: Queue<CUstream>);
}
