//! Launches with attributes, and clusters.

use super::prelude::*;
use super::stream::CUaccessPolicyWindow;
use jcuda_bind::debug;

java_class!(pub enum ValueClass = "jcuda/driver/CUlaunchAttributeValue");

structs! { "jcuda/driver";
    CUlaunchAttributeValue_clusterDim { x: u32, y: u32, z: u32 }
    CUlaunchAttributeValue_preferredClusterDim { x: u32, y: u32, z: u32 }
    CUlaunchAttributeValue_programmaticEvent { event: CUevent, flags: i32, triggerAtBlockStart: i32 }
    CUlaunchAttributeValue_launchCompletionEvent { event: CUevent, flags: i32 }
    CUlaunchAttributeValue_deviceUpdatableKernelNode {
        deviceUpdatable: i32, devNode: Filled<CUgraphDeviceNode>,
    }
    CUlaunchMemSyncDomainMap { default_: u8, remote: u8 }

    Ignored in ValueClass { pad: Reserved<[u8; 64]> }
    Window in ValueClass { accessPolicyWindow: CUaccessPolicyWindow }
    Cooperation in ValueClass { cooperative: i32 }
    SyncPolicy in ValueClass { syncPolicy: i32 }
    Cluster in ValueClass { clusterDim: CUlaunchAttributeValue_clusterDim }
    ClusterPolicy in ValueClass { clusterSchedulingPolicyPreference: i32 }
    Serialization in ValueClass { programmaticStreamSerializationAllowed: i32 }
    EarlyEvent in ValueClass { programmaticEvent: CUlaunchAttributeValue_programmaticEvent }
    Priority in ValueClass { priority: i32 }
    DomainMap in ValueClass { memSyncDomainMap: CUlaunchMemSyncDomainMap }
    Domain in ValueClass { memSyncDomain: i32 }
    PreferredCluster in ValueClass {
        preferredClusterDim: CUlaunchAttributeValue_preferredClusterDim,
    }
    StartEvent in ValueClass { launchCompletionEvent: CUlaunchAttributeValue_launchCompletionEvent }
    Updatable in ValueClass {
        deviceUpdatableKernelNode: CUlaunchAttributeValue_deviceUpdatableKernelNode,
    }
    Carveout in ValueClass { sharedMemCarveout: u32 }
    Nvlink in ValueClass { nvlinkUtilCentricScheduling: u32 }

    CUlaunchAttribute { id: i32, #[by(id)] value: Chosen<CUlaunchAttributeValue> }
    CUlaunchConfig {
        gridDimX: u32, gridDimY: u32, gridDimZ: u32, blockDimX: u32, blockDimY: u32, blockDimZ: u32,
        sharedMemBytes: u32, hStream: CUstream,
        #[by(numAttrs)] attrs: Items<CUlaunchAttribute>, numAttrs: u32,
    }
}

union!(CUlaunchAttributeValue in ValueClass: 8 words {
    0 as CU_LAUNCH_ATTRIBUTE_IGNORE => Ignored,
    1 as CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW => Window,
    2 as CU_LAUNCH_ATTRIBUTE_COOPERATIVE => Cooperation,
    3 as CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY => SyncPolicy,
    4 as CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION => Cluster,
    5 as CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE => ClusterPolicy,
    6 as CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION => Serialization,
    7 as CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT => EarlyEvent,
    8 as CU_LAUNCH_ATTRIBUTE_PRIORITY => Priority,
    9 as CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP => DomainMap,
    10 as CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN => Domain,
    11 as CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION => PreferredCluster,
    12 as CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT => StartEvent,
    13 as CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE => Updatable,
    14 as CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => Carveout,
    16 as CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING => Nvlink,
});

impl HasPointers for CUlaunchConfig {}

type Config<'a> = Answered<'a, CUlaunchConfig>;

natives! {
    #[plain_by_hand]
    cuLaunchKernelEx(config: Config, f: CUfunction, kernelParams: Option<KernelArgs>[kernel(f, None)],
        extra: Option<Extra>[kernel(f, None)]) => around(launch);
    cuOccupancyMaxActiveClusters(numClusters: Out<i32>, func: CUfunction, config: Config);
    cuOccupancyMaxPotentialClusterSize(clusterSize: Out<i32>, func: CUfunction, config: Config);
}

type Launch<'a> = (Config<'a>, CUfunction, Option<KernelArgs<'a>>, Option<Extra>);

fn launch<'a>(args: &mut Launch<'a>, launch: Cuda<Launch<'a>>) -> Result {
    launch(args)?;
    debug::wait("cuLaunchKernelEx", args.0.input.value.hStream.opaque(), Some(args.1.opaque()))
}
