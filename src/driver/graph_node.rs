//! Nodes of any kind, conditional ones among them, and the memory that graphs own.

use super::copy::CUDA_MEMCPY3D;
use super::graph::{CUDA_KERNEL_NODE_PARAMS, cuGraphHostNodeGetParams};
use super::pool::CUmemPoolProps;
use super::prelude::*;
use super::virtual_memory::CUmemAccessDesc;
use jcuda_bind::callback::{self, CUDA_HOST_NODE_PARAMS, Node, NodeParams};
use jcuda_bind::jvm::{Field, Ref};
use jcuda_bind::memory::member;

structs! { "jcuda/driver";
    CUgraphEdgeData { from_port: u8, to_port: u8, r#type: u8, reserved: Reserved<[u8; 5]> }
    CUDA_MEMCPY_NODE_PARAMS {
        flags: i32, reserved: Reserved<i32>, copyCtx: CUcontext, copyParams: CUDA_MEMCPY3D,
    }
    CUDA_MEMSET_NODE_PARAMS_v2 {
        dst: CUdeviceptr, pitch: usize, value: u32, elementSize: u32, width: usize, height: usize,
        ctx: CUcontext,
    }
    CUDA_CHILD_GRAPH_NODE_PARAMS { graph: CUgraph, ownership: i32 }
    CUDA_EVENT_WAIT_NODE_PARAMS { event: CUevent }
    CUDA_EVENT_RECORD_NODE_PARAMS { event: CUevent }
    CUDA_MEM_ALLOC_NODE_PARAMS {
        poolProps: CUmemPoolProps, #[by(accessDescCount)] accessDescs: Items<CUmemAccessDesc>,
        accessDescCount: usize, bytesize: usize, dptr: Filled<Fresh<CUdeviceptr>>,
    }
    CUDA_MEM_FREE_NODE_PARAMS { dptr: CUdeviceptr }
    CUDA_CONDITIONAL_NODE_PARAMS {
        handle: CUgraphConditionalHandle, r#type: i32, size: u32,
        #[by(size)] phGraph_out: CudaItems<CUgraph>, ctx: CUcontext,
    }

    KernelNode in CUgraphNodeParams { kernel: CUDA_KERNEL_NODE_PARAMS }
    MemcpyNode in CUgraphNodeParams { memcpy: CUDA_MEMCPY_NODE_PARAMS }
    MemsetNode in CUgraphNodeParams { memset: CUDA_MEMSET_NODE_PARAMS_v2 }
    CallNode in CUgraphNodeParams { host: CUDA_HOST_NODE_PARAMS }
    ChildNode in CUgraphNodeParams { graph: CUDA_CHILD_GRAPH_NODE_PARAMS }
    EmptyNode in CUgraphNodeParams { reserved1: Reserved<[i64; 29]> }
    WaitNode in CUgraphNodeParams { eventWait: CUDA_EVENT_WAIT_NODE_PARAMS }
    RecordNode in CUgraphNodeParams { eventRecord: CUDA_EVENT_RECORD_NODE_PARAMS }
    AllocNode in CUgraphNodeParams { alloc: CUDA_MEM_ALLOC_NODE_PARAMS }
    FreeNode in CUgraphNodeParams { free: CUDA_MEM_FREE_NODE_PARAMS }
    ConditionalNode in CUgraphNodeParams { conditional: CUDA_CONDITIONAL_NODE_PARAMS }
    CUgraphNodeParams {
        r#type: i32, reserved0: Reserved<[i32; 3]>, #[by(r#type)] reserved1: Inline<AnyNode>,
        reserved2: Reserved<i64>,
    }
}

union!(AnyNode in CUgraphNodeParams: 29 words {
    0 as CU_GRAPH_NODE_TYPE_KERNEL => KernelNode,
    1 as CU_GRAPH_NODE_TYPE_MEMCPY => MemcpyNode,
    2 as CU_GRAPH_NODE_TYPE_MEMSET => MemsetNode,
    3 as CU_GRAPH_NODE_TYPE_HOST => CallNode,
    4 as CU_GRAPH_NODE_TYPE_GRAPH => ChildNode,
    5 as CU_GRAPH_NODE_TYPE_EMPTY => EmptyNode,
    6 as CU_GRAPH_NODE_TYPE_WAIT_EVENT => WaitNode,
    7 as CU_GRAPH_NODE_TYPE_EVENT_RECORD => RecordNode,
    10 as CU_GRAPH_NODE_TYPE_MEM_ALLOC => AllocNode,
    11 as CU_GRAPH_NODE_TYPE_MEM_FREE => FreeNode,
    13 as CU_GRAPH_NODE_TYPE_CONDITIONAL => ConditionalNode,
});

constants! { i32:
    CU_GRAPH_NODE_TYPE_KERNEL = 0, CU_GRAPH_NODE_TYPE_MEMCPY = 1, CU_GRAPH_NODE_TYPE_HOST = 3,
}

impl HasPointers for CUDA_MEM_ALLOC_NODE_PARAMS {}

impl HasPointers for CUgraphNodeParams {
    fn resolve(&mut self, fields: &mut PointerFields) -> Result {
        let words = &mut self.reserved1.0.0;
        match self.r#type {
            CU_GRAPH_NODE_TYPE_KERNEL => member::<KernelNode, _>(words).kernel.resolve(fields),
            CU_GRAPH_NODE_TYPE_MEMCPY => {
                member::<MemcpyNode, _>(words).memcpy.copyParams.resolve(fields)
            }
            _ => Ok(()),
        }
    }
}

impl NodeParams for CUgraphNodeParams {
    type Host = CUDA_HOST_NODE_PARAMS;
    fn host_field() -> &'static Field<Self, Ref<Self::Host>> {
        static HOST: Field<CUgraphNodeParams, Ref<CUDA_HOST_NODE_PARAMS>> = Field::new("host");
        &HOST
    }
    fn host(&mut self) -> Option<&mut Self::Host> {
        (self.r#type == CU_GRAPH_NODE_TYPE_HOST).then(|| member(&mut self.reserved1.0.0))
    }
}

pub type Nodes = Option<List<CUgraphNode>>;
/// Null gives each edge the usual meaning.
pub type Edges = Option<List<CUgraphEdgeData>>;

natives! {
    /// For a conditional node, `conditional.phGraph_out` receives the bodies.
    #[renamed]
    #[since(12.3)]
    cuGraphAddNode = cuGraphAddNode_v2(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Nodes[numDependencies], dependencyData: Edges[numDependencies],
        numDependencies: usize, nodeParams: Node<CUgraphNodeParams>[Keeper::graph(hGraph)])
        => around(callback::add_node);
    #[since(12.2)]
    cuGraphNodeSetParams(hNode: CUgraphNode, nodeParams: Node<CUgraphNodeParams>[Keeper::node(hNode)])
        => around(callback::set_node(cuGraphHostNodeGetParams));
    #[since(12.2)]
    cuGraphExecNodeSetParams(hGraphExec: CUgraphExec, hNode: CUgraphNode,
        nodeParams: Node<CUgraphNodeParams>[Keeper::executable(hGraphExec, hNode)])
        => around(callback::set_executable_node);
    /// A kernel takes the handle as `Pointer.to(handle)`.
    #[since(12.3)]
    cuGraphConditionalHandleCreate(pHandle_out: Out<CUgraphConditionalHandle>, hGraph: CUgraph,
        ctx: Option<CUcontext>, defaultLaunchValue: u32, flags: u32);

    cuGraphAddMemAllocNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Nodes[numDependencies], numDependencies: usize,
        nodeParams: Answered<CUDA_MEM_ALLOC_NODE_PARAMS>);
    cuGraphMemAllocNodeGetParams(hNode: CUgraphNode, params_out: Out<CUDA_MEM_ALLOC_NODE_PARAMS>);
    cuGraphAddMemFreeNode(phGraphNode: Out<CUgraphNode>, hGraph: CUgraph,
        dependencies: Nodes[numDependencies], numDependencies: usize, dptr: CUdeviceptr);
    cuGraphMemFreeNodeGetParams(hNode: CUgraphNode, dptr_out: Out<CUdeviceptr>);
    /// Each attribute is a long.
    cuDeviceGetGraphMemAttribute(device: CUdevice, attr: i32, value: ValueInOut[size_of::<u64>()]);
    /// Each attribute is a long.
    cuDeviceSetGraphMemAttribute(device: CUdevice, attr: i32, value: ValueIn[size_of::<u64>()]);
    cuDeviceGraphMemTrim(device: CUdevice);
}
