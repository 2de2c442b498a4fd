//! Nodes of any kind, conditional ones among them, and the memory that graphs own.

use super::copy::cudaMemcpy3DParms;
use super::launch_attributes::dim3;
use super::pool::{cudaMemAccessDesc, cudaMemPoolProps};
use super::prelude::*;
use super::stream::cudaHostFn;
use jcuda_bind::callback::{self, Node, NodeParams, OutHostNode};
use jcuda_bind::host_params;
use jcuda_bind::jvm::{Field, Ref};
use jcuda_bind::memory::member;

structs! { "jcuda/runtime";
    cudaGraphEdgeData { from_port: u8, to_port: u8, r#type: u8, reserved: Reserved<[u8; 5]> }
    cudaKernelNodeParamsV2 {
        func: cudaKernel_t, gridDim: dim3, blockDim: dim3, sharedMemBytes: u32,
        kernelParams: PointerField, extra: PointerField,
    }
    cudaMemcpyNodeParams { flags: i32, reserved: Reserved<[i32; 3]>, copyParams: cudaMemcpy3DParms }
    cudaMemsetParamsV2 {
        dst: Pointer, pitch: usize, value: u32, elementSize: u32, width: usize, height: usize,
    }
    cudaHostNodeParams { r#fn: Reserved<Opaque>, userData: Reserved<Opaque> }
    cudaChildGraphNodeParams { graph: cudaGraph_t, ownership: i32 }
    cudaEventWaitNodeParams { event: cudaEvent_t }
    cudaEventRecordNodeParams { event: cudaEvent_t }
    cudaMemAllocNodeParamsV2 {
        poolProps: cudaMemPoolProps, #[by(accessDescCount)] accessDescs: Items<cudaMemAccessDesc>,
        accessDescCount: usize, bytesize: usize, dptr: Filled<Fresh<Pointer>>,
    }
    cudaMemFreeNodeParams { dptr: Pointer }
    cudaConditionalNodeParams {
        handle: cudaGraphConditionalHandle, r#type: i32, size: u32,
        #[by(size)] phGraph_out: CudaItems<cudaGraph_t>,
    }

    KernelNode in cudaGraphNodeParams { kernel: cudaKernelNodeParamsV2 }
    MemcpyNode in cudaGraphNodeParams { memcpy: cudaMemcpyNodeParams }
    MemsetNode in cudaGraphNodeParams { memset: cudaMemsetParamsV2 }
    CallNode in cudaGraphNodeParams { host: cudaHostNodeParams }
    ChildNode in cudaGraphNodeParams { graph: cudaChildGraphNodeParams }
    EmptyNode in cudaGraphNodeParams { reserved1: Reserved<[i64; 29]> }
    WaitNode in cudaGraphNodeParams { eventWait: cudaEventWaitNodeParams }
    RecordNode in cudaGraphNodeParams { eventRecord: cudaEventRecordNodeParams }
    AllocNode in cudaGraphNodeParams { alloc: cudaMemAllocNodeParamsV2 }
    FreeNode in cudaGraphNodeParams { free: cudaMemFreeNodeParams }
    ConditionalNode in cudaGraphNodeParams { conditional: cudaConditionalNodeParams }
    cudaGraphNodeParams {
        r#type: i32, reserved0: Reserved<[i32; 3]>, #[by(r#type)] reserved1: Inline<AnyNode>,
        reserved2: Reserved<i64>,
    }
}

host_params!(cudaHostNodeParams calls cudaHostFn);

union!(AnyNode in cudaGraphNodeParams: 29 words {
    0 as cudaGraphNodeTypeKernel => KernelNode,
    1 as cudaGraphNodeTypeMemcpy => MemcpyNode,
    2 as cudaGraphNodeTypeMemset => MemsetNode,
    3 as cudaGraphNodeTypeHost => CallNode,
    4 as cudaGraphNodeTypeGraph => ChildNode,
    5 as cudaGraphNodeTypeEmpty => EmptyNode,
    6 as cudaGraphNodeTypeWaitEvent => WaitNode,
    7 as cudaGraphNodeTypeEventRecord => RecordNode,
    10 as cudaGraphNodeTypeMemAlloc => AllocNode,
    11 as cudaGraphNodeTypeMemFree => FreeNode,
    13 as cudaGraphNodeTypeConditional => ConditionalNode,
});

constants! { i32:
    cudaGraphNodeTypeKernel = 0, cudaGraphNodeTypeMemcpy = 1, cudaGraphNodeTypeHost = 3,
}

impl HasPointers for cudaGraphNodeParams {
    fn resolve(&mut self, fields: &mut PointerFields) -> Result {
        let words = &mut self.reserved1.0.0;
        if self.r#type == cudaGraphNodeTypeKernel {
            let KernelNode { kernel: node } = member(words);
            let kernel = kernel(node.func, [node.blockDim.x, node.blockDim.y, node.blockDim.z]);
            fields.kernel_parameters(&mut node.kernelParams, kernel)?;
            fields.launch_extra(&mut node.extra, kernel)?;
        } else if self.r#type == cudaGraphNodeTypeMemcpy {
            member::<MemcpyNode, _>(words).memcpy.copyParams.resolve(fields)?;
        }
        Ok(())
    }
}

impl NodeParams for cudaGraphNodeParams {
    type Host = cudaHostNodeParams;
    fn host_field() -> &'static Field<Self, Ref<Self::Host>> {
        static HOST: Field<cudaGraphNodeParams, Ref<cudaHostNodeParams>> = Field::new("host");
        &HOST
    }
    fn host(&mut self) -> Option<&mut Self::Host> {
        (self.r#type == cudaGraphNodeTypeHost).then(|| member(&mut self.reserved1.0.0))
    }
}

pub type Nodes = Option<List<cudaGraphNode_t>>;
/// Null gives each edge the usual meaning.
pub type Edges = Option<List<cudaGraphEdgeData>>;

natives! {
    /// For a conditional node, `conditional.phGraph_out` receives the bodies.
    #[plain_in_13]
    #[since(12.3)]
    cudaGraphAddNode = cudaGraphAddNode_v2(pGraphNode: Out<cudaGraphNode_t>, graph: cudaGraph_t,
        pDependencies: Nodes[numDependencies], dependencyData: Edges[numDependencies],
        numDependencies: usize, nodeParams: Node<cudaGraphNodeParams>[Keeper::graph(graph)])
        => around(callback::add_node);
    #[since(12.2)]
    cudaGraphNodeSetParams(node: cudaGraphNode_t, nodeParams: Node<cudaGraphNodeParams>[Keeper::node(node)])
        => around(callback::set_node(cudaGraphHostNodeGetParams));
    #[since(12.2)]
    cudaGraphExecNodeSetParams(graphExec: cudaGraphExec_t, node: cudaGraphNode_t,
        nodeParams: Node<cudaGraphNodeParams>[Keeper::executable(graphExec, node)])
        => around(callback::set_executable_node);
    /// A kernel takes the handle as `Pointer.to(handle)`.
    #[since(12.3)]
    cudaGraphConditionalHandleCreate(pHandle_out: Out<cudaGraphConditionalHandle>,
        graph: cudaGraph_t, defaultLaunchValue: u32, flags: u32);

    cudaGraphNodeGetType(node: cudaGraphNode_t, pType: Out<i32>);
    cudaGraphHostNodeGetParams(node: cudaGraphNode_t, pNodeParams: OutHostNode<cudaHostNodeParams>);
    cudaGraphEventRecordNodeGetEvent(node: cudaGraphNode_t, event_out: Out<cudaEvent_t>);
    cudaGraphEventWaitNodeGetEvent(node: cudaGraphNode_t, event_out: Out<cudaEvent_t>);

    /// Each attribute is a long.
    cudaDeviceGetGraphMemAttribute(device: i32, attr: i32, value: ValueInOut[size_of::<u64>()]);
    /// Each attribute is a long.
    cudaDeviceSetGraphMemAttribute(device: i32, attr: i32, value: ValueIn[size_of::<u64>()]);
    cudaDeviceGraphMemTrim(device: i32);
}

functions! { RUNTIME;
    fn cudaGraphHostNodeGetParams(node: cudaGraphNode_t, params: &mut cudaHostNodeParams);
}
