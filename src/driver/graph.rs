//! Graphs, their nodes and their executables.

use super::copy::CUDA_MEMCPY3D;
use super::launch_attributes::{
    CUlaunchAttributeValue_clusterDim, CUlaunchAttributeValue_deviceUpdatableKernelNode,
    CUlaunchAttributeValue_preferredClusterDim, CUlaunchMemSyncDomainMap,
};
use super::prelude::*;
use super::stream::CUaccessPolicyWindow;
use jcuda_bind::callback::{self, CUDA_HOST_NODE_PARAMS, HostNode, OutHostNode};
use jcuda_bind::cuda::Held;
use jcuda_bind::debug;

java_class!(pub enum NodeAttributeClass = "jcuda/driver/CUkernelNodeAttrValue");

structs! { "jcuda/driver";
    CUDA_KERNEL_NODE_PARAMS {
        func: Fresh<CUfunction>, gridDimX: u32, gridDimY: u32, gridDimZ: u32,
        blockDimX: u32, blockDimY: u32, blockDimZ: u32, sharedMemBytes: u32,
        kernelParams: PointerField, extra: PointerField,
        kern: Added<Fresh<CUkernel>>, ctx: Added<Fresh<CUcontext>>,
    }
    CUDA_MEMSET_NODE_PARAMS {
        dst: Fresh<CUdeviceptr>, pitch: usize, value: u32, elementSize: u32, width: usize,
        height: usize,
    }
    NodeWindow in NodeAttributeClass { accessPolicyWindow: CUaccessPolicyWindow }
    NodeCooperation in NodeAttributeClass { cooperative: i32 }
    NodeCluster in NodeAttributeClass { clusterDim: CUlaunchAttributeValue_clusterDim }
    NodeClusterPolicy in NodeAttributeClass { clusterSchedulingPolicyPreference: i32 }
    NodePriority in NodeAttributeClass { priority: i32 }
    NodeDomainMap in NodeAttributeClass { memSyncDomainMap: CUlaunchMemSyncDomainMap }
    NodeDomain in NodeAttributeClass { memSyncDomain: i32 }
    NodePreferredCluster in NodeAttributeClass {
        preferredClusterDim: CUlaunchAttributeValue_preferredClusterDim,
    }
    NodeUpdatable in NodeAttributeClass {
        deviceUpdatableKernelNode: CUlaunchAttributeValue_deviceUpdatableKernelNode,
    }
    NodeCarveout in NodeAttributeClass { sharedMemCarveout: u32 }
}

union!(CUkernelNodeAttrValue in NodeAttributeClass: 8 words {
    1 => NodeWindow, 2 => NodeCooperation,
    4 as CU_KERNEL_NODE_ATTRIBUTE_CLUSTER_DIMENSION => NodeCluster,
    5 as CU_KERNEL_NODE_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE => NodeClusterPolicy,
    8 as CU_KERNEL_NODE_ATTRIBUTE_PRIORITY => NodePriority,
    9 as CU_KERNEL_NODE_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP => NodeDomainMap,
    10 as CU_KERNEL_NODE_ATTRIBUTE_MEM_SYNC_DOMAIN => NodeDomain,
    11 as CU_KERNEL_NODE_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION => NodePreferredCluster,
    13 as CU_KERNEL_NODE_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE => NodeUpdatable,
    14 as CU_KERNEL_NODE_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => NodeCarveout,
});

impl HasPointers for CUDA_KERNEL_NODE_PARAMS {
    fn resolve(&mut self, fields: &mut PointerFields) -> Result {
        let block = [self.blockDimX, self.blockDimY, self.blockDimZ];
        let kernel = if self.func.0.is_null() {
            kernel(self.kern.0.0, block)
        } else {
            kernel(self.func.0, block)
        };
        fields.kernel_parameters(&mut self.kernelParams, kernel)?;
        fields.launch_extra(&mut self.extra, kernel)
    }
}

type Dependencies = Option<List<CUgraphNode>>;
/// Null asks for the count alone.
type Nodes<'a> = Option<OutList<'a, CUgraphNode>>;
/// CUDA copies the kernel's parameters into the node.
type Kernel<'a> = WithPointers<'a, CUDA_KERNEL_NODE_PARAMS>;
type Memcpy<'a> = WithPointers<'a, CUDA_MEMCPY3D>;
type Memset = In<CUDA_MEMSET_NODE_PARAMS>;

natives! {
    cuGraphCreate(phGraph: Out<CUgraph>, flags: u32);
    cuGraphClone(phGraphClone: Out<CUgraph>, originalGraph: ReadGraph<CUgraph>);
    #[ends(hGraph)]
    cuGraphDestroy(hGraph: ReadGraph<CUgraph>);
    #[ends(hNode)]
    cuGraphDestroyNode(hNode: CUgraphNode);
    cuGraphNodeGetType(hNode: CUgraphNode, r#type: Out<i32>);
    cuGraphNodeFindInClone(phNode: Out<CUgraphNode>, hOriginalNode: CUgraphNode,
        hClonedGraph: CUgraph);

    cuGraphGetNodes(hGraph: CUgraph, nodes: Nodes[numNodes], numNodes: InOutCount[numNodes]);
    cuGraphGetRootNodes(hGraph: CUgraph, rootNodes: Nodes[numRootNodes],
        numRootNodes: InOutCount[numRootNodes]);
    cuGraphGetEdges(hGraph: CUgraph, from: Nodes[numEdges], to: Nodes[numEdges],
        numEdges: InOutCount[numEdges]);
    cuGraphNodeGetDependencies(hNode: CUgraphNode, dependencies: Nodes[numDependencies],
        numDependencies: InOutCount[numDependencies]);
    cuGraphNodeGetDependentNodes(hNode: CUgraphNode, dependentNodes: Nodes[numDependentNodes],
        numDependentNodes: InOutCount[numDependentNodes]);
    cuGraphAddDependencies(hGraph: CUgraph, from: List<CUgraphNode>[with_nulls(numDependencies)],
        to: List<CUgraphNode>[with_nulls(numDependencies)], numDependencies: usize);
    cuGraphRemoveDependencies(hGraph: CUgraph, from: List<CUgraphNode>[with_nulls(numDependencies)],
        to: List<CUgraphNode>[with_nulls(numDependencies)], numDependencies: usize);

    cuGraphAddEmptyNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Dependencies[exactly(numDependencies)], numDependencies: usize);

    cuGraphAddKernelNode = cuGraphAddKernelNode_v2(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Dependencies[exactly(numDependencies)], numDependencies: usize,
        nodeParams: Kernel[Timing::Now]);
    cuGraphKernelNodeGetParams = cuGraphKernelNodeGetParams_v2(hNode: CUgraphNode,
        nodeParams: Out<CUDA_KERNEL_NODE_PARAMS>);
    cuGraphKernelNodeSetParams = cuGraphKernelNodeSetParams_v2(hNode: CUgraphNode,
        nodeParams: Kernel[Timing::Now]);
    cuGraphKernelNodeGetAttribute(hNode: CUgraphNode, attr: i32,
        value_out: TaggedOut<CUkernelNodeAttrValue>[attr]);
    cuGraphKernelNodeSetAttribute(hNode: CUgraphNode, attr: i32,
        value: TaggedIn<CUkernelNodeAttrValue>[attr]);
    cuGraphKernelNodeCopyAttributes(dst: CUgraphNode, src: CUgraphNode);

    cuGraphAddMemcpyNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Dependencies[exactly(numDependencies)], numDependencies: usize,
        copyParams: Memcpy[Keeper::graph(hGraph)], ctx: CUcontext);
    cuGraphMemcpyNodeGetParams(hNode: CUgraphNode, nodeParams: Out<CUDA_MEMCPY3D>);
    cuGraphMemcpyNodeSetParams(hNode: CUgraphNode, nodeParams: Memcpy[Keeper::node(hNode)]);

    cuGraphAddMemsetNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Dependencies[exactly(numDependencies)], numDependencies: usize,
        memsetParams: Memset, ctx: CUcontext);
    cuGraphMemsetNodeGetParams(hNode: CUgraphNode, nodeParams: Out<CUDA_MEMSET_NODE_PARAMS>);
    cuGraphMemsetNodeSetParams(hNode: CUgraphNode, nodeParams: Memset);

    cuGraphAddHostNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Dependencies[exactly(numDependencies)], numDependencies: usize,
        nodeParams: HostNode) => instead(add_host_node);
    cuGraphHostNodeGetParams(hNode: CUgraphNode, nodeParams: OutHostNode);
    cuGraphHostNodeSetParams(hNode: CUgraphNode, nodeParams: HostNode) => instead(set_host_node);

    cuGraphAddChildGraphNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Dependencies[exactly(numDependencies)], numDependencies: usize,
        childGraph: ReadGraph<CUgraph>);
    cuGraphChildGraphNodeGetGraph(hNode: CUgraphNode, phGraph: Out<CUgraph>);

    cuGraphAddEventRecordNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Dependencies[exactly(numDependencies)], numDependencies: usize,
        event: CUevent);
    cuGraphEventRecordNodeGetEvent(hNode: CUgraphNode, event_out: Out<CUevent>);
    cuGraphEventRecordNodeSetEvent(hNode: CUgraphNode, event: CUevent);
    cuGraphAddEventWaitNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Dependencies[exactly(numDependencies)], numDependencies: usize,
        event: CUevent);
    cuGraphEventWaitNodeGetEvent(hNode: CUgraphNode, event_out: Out<CUevent>);
    cuGraphEventWaitNodeSetEvent(hNode: CUgraphNode, event: CUevent);

    cuGraphInstantiate = cuGraphInstantiateWithFlags(phGraphExec: OutOrZero<CUgraphExec>,
        hGraph: ReadGraph<CUgraph>, flags: u64);
    cuGraphUpload(hGraphExec: CUgraphExec, hStream: Option<CUstream>);
    cuGraphLaunch(hGraphExec: CUgraphExec, hStream: CUstream) => around(launch);
    #[ends(hGraphExec)]
    cuGraphExecDestroy(hGraphExec: CUgraphExec) => around(destroy_executable);
    cuGraphExecKernelNodeSetParams = cuGraphExecKernelNodeSetParams_v2(hGraphExec: CUgraphExec,
        hNode: CUgraphNode, nodeParams: Kernel[Timing::Now]);
    cuGraphExecMemcpyNodeSetParams(hGraphExec: CUgraphExec, hNode: CUgraphNode,
        copyParams: Memcpy[Keeper::executable(hGraphExec, hNode)], ctx: Option<CUcontext>);
    cuGraphExecMemsetNodeSetParams(hGraphExec: CUgraphExec, hNode: CUgraphNode,
        memsetParams: Memset, ctx: CUcontext);
    cuGraphExecHostNodeSetParams(hGraphExec: CUgraphExec, hNode: CUgraphNode, nodeParams: HostNode)
        => instead(set_executable_host_node);
    cuGraphExecChildGraphNodeSetParams(hGraphExec: CUgraphExec, hNode: CUgraphNode,
        childGraph: ReadGraph<CUgraph>);
    cuGraphExecEventRecordNodeSetEvent(hGraphExec: CUgraphExec, hNode: CUgraphNode, event: CUevent);
    cuGraphExecEventWaitNodeSetEvent(hGraphExec: CUgraphExec, hNode: CUgraphNode, event: CUevent);
}

functions! { DRIVER;
    fn cuGraphAddHostNode(node: &mut CUgraphNode, graph: CUgraph,
        dependencies: Held<*mut CUgraphNode>, count: usize, params: &mut CUDA_HOST_NODE_PARAMS);
    pub fn cuGraphHostNodeGetParams(node: CUgraphNode, params: &mut CUDA_HOST_NODE_PARAMS);
    fn cuGraphHostNodeSetParams(node: CUgraphNode, params: &mut CUDA_HOST_NODE_PARAMS);
    fn cuGraphExecHostNodeSetParams(executable: CUgraphExec, node: CUgraphNode,
        params: &mut CUDA_HOST_NODE_PARAMS);
}

fn add_host_node(
    (node, graph, dependencies, count, host): &mut (
        Out<CUgraphNode>,
        CUgraph,
        Dependencies,
        usize,
        HostNode,
    ),
) -> Result {
    host.add_to(graph.opaque(), |params| {
        cuGraphAddHostNode(&mut node.value, *graph, dependencies.held()?, *count, params)
    })
}

fn set_host_node((node, host): &mut (CUgraphNode, HostNode)) -> Result {
    let present = output(|params| cuGraphHostNodeGetParams(*node, params))?;
    host.replace(&present, |params| cuGraphHostNodeSetParams(*node, params))
}

fn set_executable_host_node(
    (executable, node, host): &mut (CUgraphExec, CUgraphNode, HostNode),
) -> Result {
    let set = |params: &mut _| cuGraphExecHostNodeSetParams(*executable, *node, params);
    host.replace_in(executable.opaque(), node.opaque(), set)
}

fn launch(args: &mut (CUgraphExec, CUstream), launch: Cuda<(CUgraphExec, CUstream)>) -> Result {
    let (executable, stream) = (args.0.opaque(), args.1.opaque());
    callback::hold_through_launch(executable, stream, || launch(args))?;
    debug::wait("cuGraphLaunch", stream, None)
}

fn destroy_executable(args: &mut (CUgraphExec,), destroy: Cuda<(CUgraphExec,)>) -> Result {
    callback::forget_executable(args.0.opaque(), || destroy(args))
}
