//! Updating executables in place, capturing into a graph, and the objects that graphs keep alive.

use super::graph_node::{CUgraphEdgeData, Edges, Nodes};
use super::prelude::*;
use jcuda_bind::callback::{self, CUhostFn, Retained};
use jcuda_bind::cuda::driver;
use jcuda_bind::jvm::Object;

structs! { "jcuda/driver";
    CUgraphExecUpdateResultInfo {
        result: Filled<i32>, errorNode: Filled<CUgraphNode>, errorFromNode: Filled<CUgraphNode>,
    }
    CUDA_GRAPH_INSTANTIATE_PARAMS {
        flags: u64, hUploadStream: CUstream, hErrNode_out: Filled<CUgraphNode>,
        result_out: Filled<i32>,
    }
}

impl HasPointers for CUgraphExecUpdateResultInfo {}
impl HasPointers for CUDA_GRAPH_INSTANTIATE_PARAMS {}

natives! {
    /// `resultInfo` is written after a failure too.
    #[reason = "Reasons.named(resultInfo.result, CUgraphExecUpdateResult::stringFor)"]
    cuGraphExecUpdate = cuGraphExecUpdate_v2(hGraphExec: CUgraphExec, hGraph: ReadGraph<CUgraph>,
        resultInfo: Explained<CUgraphExecUpdateResultInfo>);
    /// The outputs in `instantiateParams` are written after a failure too.
    #[reason = "Reasons.named(instantiateParams.result_out, CUgraphInstantiateResult::stringFor)"]
    cuGraphInstantiateWithParams(phGraphExec: Out<CUgraphExec>, hGraph: ReadGraph<CUgraph>,
        instantiateParams: Explained<CUDA_GRAPH_INSTANTIATE_PARAMS>);
    cuGraphExecGetFlags(hGraphExec: CUgraphExec, flags: Out<u64>);
    cuGraphNodeGetEnabled(hGraphExec: CUgraphExec, hNode: CUgraphNode, isEnabled: Out<u32>);
    cuGraphNodeSetEnabled(hGraphExec: CUgraphExec, hNode: CUgraphNode, isEnabled: u32);
    cuGraphDebugDotPrint(hGraph: CUgraph, path: Path, flags: u32);

    #[since(12.3)]
    #[plain_by_hand]
    cuStreamBeginCaptureToGraph(hStream: CUstream, hGraph: CUgraph,
        dependencies: Nodes[numDependencies], dependencyData: Edges[numDependencies],
        numDependencies: usize, mode: i32);
    /// Element 0 of each list receives a new array. All outputs but the first may be null.
    #[renamed]
    #[since(12.3)]
    cuStreamGetCaptureInfo = cuStreamGetCaptureInfo_v3(hStream: Option<CUstream>,
        captureStatus_out: Out<i32>, id_out: Option<Out<u64>>, graph_out: Option<Out<CUgraph>>,
        dependencies_out: Option<OutCudaList<CUgraphNode>>,
        edgeData_out: Option<OutCudaList<CUgraphEdgeData>>, numDependencies_out: OptionalOut<usize>)
        => around(capture_info);
    #[renamed]
    #[since(12.3)]
    cuStreamUpdateCaptureDependencies = cuStreamUpdateCaptureDependencies_v2(hStream: CUstream,
        dependencies: Nodes[numDependencies], dependencyData: Edges[numDependencies],
        numDependencies: usize, flags: u32);

    /// `destroy` is given `ptr` when the last reference has gone, and must not call CUDA.
    cuUserObjectCreate(object_out: Out<CUuserObject>, ptr: Option<Retained<Object>>,
        destroy: Retained<CUhostFn>, initialRefcount: u32, flags: u32)
        => instead(callback::create_user_object(driver::cuUserObjectCreate));
    cuUserObjectRetain(object: CUuserObject, count: u32);
    cuUserObjectRelease(object: CUuserObject, count: u32);
    cuGraphRetainUserObject(graph: CUgraph, object: CUuserObject, count: u32, flags: u32);
    cuGraphReleaseUserObject(graph: CUgraph, object: CUuserObject, count: u32);
}
