//! The configuration of a launch, with its attributes.

use super::prelude::*;
use super::stream::cudaAccessPolicyWindow;

java_class!(pub enum ValueClass = "jcuda/runtime/cudaLaunchAttributeValue");

structs! { "jcuda/runtime";
    dim3 { x: u32, y: u32, z: u32 }
    cudaLaunchAttributeValue_clusterDim { x: u32, y: u32, z: u32 }
    cudaLaunchAttributeValue_preferredClusterDim { x: u32, y: u32, z: u32 }
    cudaLaunchAttributeValue_programmaticEvent { event: cudaEvent_t, flags: i32, triggerAtBlockStart: i32 }
    cudaLaunchAttributeValue_launchCompletionEvent { event: cudaEvent_t, flags: i32 }
    cudaLaunchAttributeValue_deviceUpdatableKernelNode {
        deviceUpdatable: i32, devNode: Filled<cudaGraphDeviceNode_t>,
    }
    cudaLaunchMemSyncDomainMap { default_: u8, remote: u8 }

    Ignored in ValueClass { pad: Reserved<[u8; 64]> }
    Window in ValueClass { accessPolicyWindow: cudaAccessPolicyWindow }
    Cooperation in ValueClass { cooperative: i32 }
    SyncPolicy in ValueClass { syncPolicy: i32 }
    Cluster in ValueClass { clusterDim: cudaLaunchAttributeValue_clusterDim }
    ClusterPolicy in ValueClass { clusterSchedulingPolicyPreference: i32 }
    Serialization in ValueClass { programmaticStreamSerializationAllowed: i32 }
    EarlyEvent in ValueClass { programmaticEvent: cudaLaunchAttributeValue_programmaticEvent }
    Priority in ValueClass { priority: i32 }
    DomainMap in ValueClass { memSyncDomainMap: cudaLaunchMemSyncDomainMap }
    Domain in ValueClass { memSyncDomain: i32 }
    PreferredCluster in ValueClass {
        preferredClusterDim: cudaLaunchAttributeValue_preferredClusterDim,
    }
    StartEvent in ValueClass { launchCompletionEvent: cudaLaunchAttributeValue_launchCompletionEvent }
    Updatable in ValueClass {
        deviceUpdatableKernelNode: cudaLaunchAttributeValue_deviceUpdatableKernelNode,
    }
    Carveout in ValueClass { sharedMemCarveout: u32 }
    Nvlink in ValueClass { nvlinkUtilCentricScheduling: u32 }

    cudaLaunchAttribute { id: i32, #[by(id)] val: Chosen<cudaLaunchAttributeValue> }
    cudaLaunchConfig_t {
        gridDim: dim3, blockDim: dim3, dynamicSmemBytes: usize, stream: cudaStream_t,
        #[by(numAttrs)] attrs: Items<cudaLaunchAttribute>, numAttrs: u32,
    }
}

union!(cudaLaunchAttributeValue in ValueClass: 8 words {
    0 as cudaLaunchAttributeIgnore => Ignored,
    1 as cudaLaunchAttributeAccessPolicyWindow => Window,
    2 as cudaLaunchAttributeCooperative => Cooperation,
    3 as cudaLaunchAttributeSynchronizationPolicy => SyncPolicy,
    4 as cudaLaunchAttributeClusterDimension => Cluster,
    5 as cudaLaunchAttributeClusterSchedulingPolicyPreference => ClusterPolicy,
    6 as cudaLaunchAttributeProgrammaticStreamSerialization => Serialization,
    7 as cudaLaunchAttributeProgrammaticEvent => EarlyEvent,
    8 as cudaLaunchAttributePriority => Priority,
    9 as cudaLaunchAttributeMemSyncDomainMap => DomainMap,
    10 as cudaLaunchAttributeMemSyncDomain => Domain,
    11 as cudaLaunchAttributePreferredClusterDimension => PreferredCluster,
    12 as cudaLaunchAttributeLaunchCompletionEvent => StartEvent,
    13 as cudaLaunchAttributeDeviceUpdatableKernelNode => Updatable,
    14 as cudaLaunchAttributePreferredSharedMemoryCarveout => Carveout,
    16 as cudaLaunchAttributeNvlinkUtilCentricScheduling => Nvlink,
});

impl HasPointers for cudaLaunchConfig_t {}
