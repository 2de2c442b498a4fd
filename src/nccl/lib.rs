//! `jcuda.nccl.JNccl`.
//!
//! The calls that make a communicator or a window from another are left out. NCCL may write their
//! result after they have returned, when no Java object is at hand.

use jcuda_bind::cuda::{Library, Opaque};
use jcuda_bind::error::Failure;
use jcuda_bind::memory::CudaText;
use jcuda_bind::prelude::*;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/nccl/ncclResult"));

static NCCL: Library = Library::new("nccl");

handles!("jcuda/nccl": ncclComm_t(usize));

structs! { "jcuda/nccl";
    ncclUniqueId { internal: Exact<[u8; 128]> }
    ncclConfig_t {
        size: Reserved<usize>, magic: Reserved<u32>, version: Reserved<u32>,
        blocking: i32, cgaClusterSize: i32, minCTAs: i32, maxCTAs: i32, netName: Reserved<Opaque>,
        splitShare: i32, trafficClass: i32, commName: Reserved<Opaque>, collnetEnable: i32,
        CTAPolicy: i32, shrinkShare: i32, nvlsCTAs: i32, nChannelsPerNetPeer: i32,
        nvlinkCentricSched: i32,
    }
}

type Stream = Option<cudaStream_t>;

natives! {
    ncclGetVersion(version: Out<i32>);
    ncclGetErrorString(result: i32) -> CudaText;
    ncclGetLastError(comm: Option<ncclComm_t>) -> CudaText;

    ncclGetUniqueId(uniqueId: Out<ncclUniqueId>);
    #[makes(comm)]
    ncclCommInitRank(comm: Out<ncclComm_t>, nranks: i32, commId: Copied<ncclUniqueId>, rank: i32);
    #[makes(comm)]
    #[by_hand]
    ncclCommInitRankConfig(comm: Out<ncclComm_t>, nranks: i32, commId: Copied<ncclUniqueId>,
        rank: i32, config: Option<In<ncclConfig_t>>) => around(begin_to_join);
    ncclCommInitAll(comm: OutList<ncclComm_t>[ndev], ndev: i32,
        devlist: Option<Numbers<i32>>[ndev]);
    ncclCommFinalize(comm: ncclComm_t);
    /// It needs NCCL 2.28.7 or later.
    ncclCommRevoke(comm: ncclComm_t, revokeFlags: i32);
    #[ends(comm)]
    ncclCommDestroy(comm: ncclComm_t);
    #[ends(comm)]
    ncclCommAbort(comm: ncclComm_t);
    ncclCommGetAsyncError(comm: ncclComm_t, asyncError: Out<i32>);
    ncclCommCount(comm: ncclComm_t, count: Out<i32>);
    ncclCommCuDevice(comm: ncclComm_t, device: Out<i32>);
    ncclCommUserRank(comm: ncclComm_t, rank: Out<i32>);

    #[makes(ptr)]
    ncclMemAlloc(ptr: Out<Pointer>, size: usize);
    #[ends(ptr)]
    ncclMemFree(ptr: Device);
    ncclCommRegister(comm: ncclComm_t, buff: Device, size: usize, handle: Out<Pointer>);
    ncclCommDeregister(comm: ncclComm_t, handle: Device);

    /// A group belongs to a thread of the system, so do not make one on a virtual thread.
    ncclGroupStart();
    ncclGroupEnd();

    ncclAllReduce(sendbuff: Device, recvbuff: Device, count: usize, datatype: i32, op: i32,
        comm: ncclComm_t, stream: Stream);
    ncclReduceScatter(sendbuff: Device, recvbuff: Device, recvcount: usize, datatype: i32, op: i32,
        comm: ncclComm_t, stream: Stream);
    ncclReduce(sendbuff: Device, recvbuff: Option<Device>, count: usize, datatype: i32, op: i32,
        root: i32, comm: ncclComm_t, stream: Stream);
    ncclBcast(buff: Device, count: usize, datatype: i32, root: i32, comm: ncclComm_t,
        stream: Stream);
    ncclBroadcast(sendbuff: Option<Device>, recvbuff: Device, count: usize, datatype: i32,
        root: i32, comm: ncclComm_t, stream: Stream);
    ncclAllGather(sendbuff: Device, recvbuff: Device, sendcount: usize, datatype: i32,
        comm: ncclComm_t, stream: Stream);
    /// It needs NCCL 2.28 or later.
    ncclAlltoAll(sendbuff: Device, recvbuff: Device, count: usize, datatype: i32, comm: ncclComm_t,
        stream: Stream);
    /// It needs NCCL 2.28 or later.
    ncclGather(sendbuff: Device, recvbuff: Option<Device>, count: usize, datatype: i32, root: i32,
        comm: ncclComm_t, stream: Stream);
    /// It needs NCCL 2.28 or later.
    ncclScatter(sendbuff: Option<Device>, recvbuff: Device, count: usize, datatype: i32, root: i32,
        comm: ncclComm_t, stream: Stream);
    ncclSend(sendbuff: Device, count: usize, datatype: i32, peer: i32, comm: ncclComm_t,
        stream: Stream);
    ncclRecv(recvbuff: Device, count: usize, datatype: i32, peer: i32, comm: ncclComm_t,
        stream: Stream);
}

constants!(i32: ncclInProgress = 7, NCCL_VERSION_CODE = 22809);

/// What `NCCL_CONFIG_INITIALIZER` marks a configuration with.
const CONFIG_MAGIC: u32 = 0xcafe_beef;

type Joining<'a> = (Out<'a, ncclComm_t>, i32, Copied<ncclUniqueId>, i32, Option<In<ncclConfig_t>>);

/// A communicator that is still joining is needed all the same, to ask it and to abort it.
fn begin_to_join<'a>(args: &mut Joining<'a>, join: Cuda<Joining<'a>>) -> Result {
    if let Some(In(config)) = &mut args.4 {
        // By these an older NCCL reads no more than it knows, and a newer one no more than this has.
        config.size.0 = size_of::<ncclConfig_t>();
        config.version.0 = NCCL_VERSION_CODE as u32;
        config.magic.0 = CONFIG_MAGIC;
    }
    match join(args) {
        Err(Failure::Status(status)) if status == ncclInProgress => Ok(()),
        result => result,
    }
}
