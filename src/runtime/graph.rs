//! Graphs: their capture, their parts, and their executables.
//!
//! The calls that CUDA 13 has given edge data have that form here, on 12 as well.

use super::graph_node::{Edges, Nodes, cudaGraphEdgeData};
use super::prelude::*;
use super::stream::cudaHostFn;
use jcuda_bind::callback::{self, HostTrampoline, Retained};
use jcuda_bind::debug;
use jcuda_bind::jvm::Object;

structs! { "jcuda/runtime";
    cudaGraphExecUpdateResultInfo {
        result: Filled<i32>, errorNode: Filled<cudaGraphNode_t>,
        errorFromNode: Filled<cudaGraphNode_t>,
    }
    cudaGraphInstantiateParams {
        flags: u64, uploadStream: cudaStream_t, errNode_out: Filled<cudaGraphNode_t>,
        result_out: Filled<i32>,
    }
}

impl HasPointers for cudaGraphExecUpdateResultInfo {}
impl HasPointers for cudaGraphInstantiateParams {}

/// Null asks for the count alone.
type OutNodes<'a> = Option<OutList<'a, cudaGraphNode_t>>;
type OutEdges<'a> = Option<OutList<'a, cudaGraphEdgeData>>;

natives! {
    #[plain_by_hand]
    cudaStreamBeginCapture(stream: cudaStream_t, mode: i32);
    #[since(12.3)]
    #[plain_by_hand]
    cudaStreamBeginCaptureToGraph(stream: cudaStream_t, graph: cudaGraph_t,
        dependencies: Nodes[numDependencies], dependencyData: Edges[numDependencies],
        numDependencies: usize, mode: i32);
    #[plain_by_hand]
    cudaStreamEndCapture(stream: cudaStream_t, pGraph: Out<cudaGraph_t>);
    cudaStreamIsCapturing(stream: Option<cudaStream_t>, pCaptureStatus: Out<i32>);
    /// Element 0 of each list receives a new array. All outputs but the first may be null.
    #[plain_in_13]
    #[since(12.3)]
    cudaStreamGetCaptureInfo = cudaStreamGetCaptureInfo_v3(stream: Option<cudaStream_t>,
        captureStatus_out: Out<i32>, id_out: Option<Out<u64>>, graph_out: Option<Out<cudaGraph_t>>,
        dependencies_out: Option<OutCudaList<cudaGraphNode_t>>,
        edgeData_out: Option<OutCudaList<cudaGraphEdgeData>>,
        numDependencies_out: OptionalOut<usize>) => around(capture_info);
    #[plain_in_13]
    #[since(12.3)]
    cudaStreamUpdateCaptureDependencies = cudaStreamUpdateCaptureDependencies_v2(
        stream: cudaStream_t, dependencies: Nodes[numDependencies],
        dependencyData: Edges[numDependencies], numDependencies: usize, flags: u32);
    cudaThreadExchangeStreamCaptureMode(mode: InOut<i32>);

    cudaGraphCreate(pGraph: Out<cudaGraph_t>, flags: u32);
    #[ends(graph)]
    cudaGraphDestroy(graph: ReadGraph<cudaGraph_t>);
    cudaGraphDebugDotPrint(graph: cudaGraph_t, path: Path, flags: u32);
    cudaGraphGetNodes(graph: cudaGraph_t, nodes: OutNodes[numNodes], numNodes: InOutCount[numNodes]);
    cudaGraphGetRootNodes(graph: cudaGraph_t, pRootNodes: OutNodes[pNumRootNodes],
        pNumRootNodes: InOutCount[pNumRootNodes]);
    #[plain_in_13]
    #[since(12.3)]
    cudaGraphGetEdges = cudaGraphGetEdges_v2(graph: cudaGraph_t, from: OutNodes[numEdges],
        to: OutNodes[numEdges], edgeData: OutEdges[numEdges], numEdges: InOutCount[numEdges]);
    #[plain_in_13]
    #[since(12.3)]
    cudaGraphNodeGetDependencies = cudaGraphNodeGetDependencies_v2(node: cudaGraphNode_t,
        pDependencies: OutNodes[pNumDependencies], edgeData: OutEdges[pNumDependencies],
        pNumDependencies: InOutCount[pNumDependencies]);
    #[plain_in_13]
    #[since(12.3)]
    cudaGraphNodeGetDependentNodes = cudaGraphNodeGetDependentNodes_v2(node: cudaGraphNode_t,
        pDependentNodes: OutNodes[pNumDependentNodes], edgeData: OutEdges[pNumDependentNodes],
        pNumDependentNodes: InOutCount[pNumDependentNodes]);

    cudaGraphInstantiate(pGraphExec: Out<cudaGraphExec_t>, graph: ReadGraph<cudaGraph_t>, flags: u64);
    cudaGraphInstantiateWithFlags(pGraphExec: Out<cudaGraphExec_t>, graph: ReadGraph<cudaGraph_t>, flags: u64);
    /// The outputs in `instantiateParams` are written after a failure too.
    #[reason = "Reasons.named(instantiateParams.result_out, cudaGraphInstantiateResult::stringFor)"]
    cudaGraphInstantiateWithParams(pGraphExec: Out<cudaGraphExec_t>, graph: ReadGraph<cudaGraph_t>,
        instantiateParams: Explained<cudaGraphInstantiateParams>);
    cudaGraphUpload(graphExec: cudaGraphExec_t, stream: Option<cudaStream_t>);
    cudaGraphLaunch(graphExec: cudaGraphExec_t, stream: Option<cudaStream_t>) => around(launch);
    /// `resultInfo` is written after a failure too.
    #[reason = "Reasons.named(resultInfo.result, cudaGraphExecUpdateResult::stringFor)"]
    cudaGraphExecUpdate(hGraphExec: cudaGraphExec_t, hGraph: ReadGraph<cudaGraph_t>,
        resultInfo: Explained<cudaGraphExecUpdateResultInfo>);
    cudaGraphExecGetFlags(graphExec: cudaGraphExec_t, flags: Out<u64>);
    cudaGraphNodeGetEnabled(hGraphExec: cudaGraphExec_t, hNode: cudaGraphNode_t, isEnabled: Out<u32>);
    cudaGraphNodeSetEnabled(hGraphExec: cudaGraphExec_t, hNode: cudaGraphNode_t, isEnabled: u32);
    #[ends(graphExec)]
    cudaGraphExecDestroy(graphExec: cudaGraphExec_t)
        => around(|args, destroy| callback::forget_executable(args.0.opaque(), || destroy(args)));

    /// `destroy` is given `ptr` when the last reference has gone, and must not call CUDA.
    cudaUserObjectCreate(object_out: Out<cudaUserObject_t>, ptr: Option<Retained<Object>>,
        destroy: Retained<cudaHostFn>, initialRefcount: u32, flags: u32)
        => instead(callback::create_user_object(cudaUserObjectCreate));
    cudaUserObjectRetain(object: cudaUserObject_t, count: u32);
    cudaUserObjectRelease(object: cudaUserObject_t, count: u32);
    cudaGraphRetainUserObject(graph: cudaGraph_t, object: cudaUserObject_t, count: u32, flags: u32);
    cudaGraphReleaseUserObject(graph: cudaGraph_t, object: cudaUserObject_t, count: u32);
}

functions! { RUNTIME;
    fn cudaUserObjectCreate(object: &mut Opaque, data: Opaque, destroy: HostTrampoline,
        references: u32, flags: u32);
}

type Launch = (cudaGraphExec_t, Option<cudaStream_t>);

fn launch(args: &mut Launch, launch: Cuda<Launch>) -> Result {
    let (executable, stream) = (args.0.opaque(), args.1.unwrap_or_default().opaque());
    callback::hold_through_launch(executable, stream, || launch(args))?;
    debug::wait("cudaGraphLaunch", stream, None)
}
