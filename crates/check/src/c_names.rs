//! Where C's names are not the declared ones, and which declarations hold for one version only.

use super::{CFunction, CStruct};

/// Declared with the largest size that any version and platform gives them.
pub const ROOMY: [&str; 3] = ["cudaPointerAttributes", "cudaResourceDesc", "cudaResourceViewDesc"];

/// Parts of the names of what CUDA 12.6's headers lack, or have in a shorter form.
const NEW_IN_13: [&str; 18] = [
    "CUcheckpoint",
    "CUlogsCallbackHandle",
    "CUmemcpyAttributes",
    "cudaLibrary_t",
    "referredClusterDim",
    "PREFERRED_CLUSTER_DIMENSION",
    "vlinkUtilCentricScheduling",
    "NVLINK_UTIL_CENTRIC_SCHEDULING",
    "DMABUF_FD",
    "size of CUdevSmResource",
    "type of CUdevResource.sm",
    "minSmPartitionSize",
    "smCoscheduledAlignment",
    "ownership",
    "size of CUDA_CHILD_GRAPH_NODE_PARAMS",
    "size of cudaChildGraphNodeParams",
    "type of CUgraphNodeParams.graph",
    "type of cudaGraphNodeParams.graph",
];

pub fn is_new_in_13(assertion: &str) -> bool {
    NEW_IN_13.iter().any(|part| assertion.contains(part))
}

/// The structs that hold a tag, and their union in a member named `res`.
pub const RESOURCES: [&str; 2] = ["CUDA_RESOURCE_DESC", "cudaResourceDesc"];

/// The enumerator that selects a union's member, by the C type and the member's first field.
pub fn selector(c_type: &str, field: &str) -> &'static str {
    match (c_type, field) {
        ("CUDA_RESOURCE_DESC", "array_hArray") => "CU_RESOURCE_TYPE_ARRAY",
        ("CUDA_RESOURCE_DESC", "mipmap_hMipmappedArray") => "CU_RESOURCE_TYPE_MIPMAPPED_ARRAY",
        ("CUDA_RESOURCE_DESC", "linear_devPtr") => "CU_RESOURCE_TYPE_LINEAR",
        ("CUDA_RESOURCE_DESC", "pitch2D_devPtr") => "CU_RESOURCE_TYPE_PITCH2D",
        ("cudaResourceDesc", "array_array") => "cudaResourceTypeArray",
        ("cudaResourceDesc", "mipmap_mipmap") => "cudaResourceTypeMipmappedArray",
        ("cudaResourceDesc", "linear_devPtr") => "cudaResourceTypeLinear",
        ("cudaResourceDesc", "pitch2D_devPtr") => "cudaResourceTypePitch2D",
        ("cudaStreamAttrValue", "accessPolicyWindow") => "cudaStreamAttributeAccessPolicyWindow",
        ("cudaStreamAttrValue", "syncPolicy") => "cudaStreamAttributeSynchronizationPolicy",
        (_, "accessPolicyWindow") => "CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW",
        (_, "syncPolicy") => "CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY",
        (_, "cooperative") => "CU_LAUNCH_ATTRIBUTE_COOPERATIVE",
        _ => panic!("add the enumerator that selects {field} of {c_type}"),
    }
}

/// The C type behind a Java class. A sibling's is its name with `_t`, which headers.hpp may declare.
pub fn c_type(class: &str) -> String {
    const SUFFIXED: [&str; 9] = [
        "cudaArray",
        "cudaGraphicsResource",
        "cudaIpcEventHandle",
        "cudaIpcMemHandle",
        "cudaMemPool",
        "cudaMipmappedArray",
        "cudaSurfaceObject",
        "cudaTextureObject",
        "cudaUUID",
    ];
    let name = class.rsplit('/').next().unwrap_or(class);
    match name.rsplit_once('_') {
        // These structs have no name of their own in C.
        Some((outer, member @ ("tileExtent" | "allocFlags"))) => {
            format!("decltype({outer}::{member})")
        }
        _ if SUFFIXED.contains(&name) || class.starts_with("jcuda/jcu") => format!("{name}_t"),
        _ if name == "Pointer" => "void*".into(),
        _ => name.into(),
    }
}

/// A module named `v12` or `v13` holds calls that are made on that version alone.
pub fn is_called_on(function: &CFunction, version: u32) -> bool {
    let module = function.module.rsplit("::").next().unwrap_or_default();
    let only = module.strip_prefix('v').and_then(|digits| digits.parse::<u32>().ok());
    only.is_none_or(|only| only == version)
}

pub fn is_laid_out_on(layout: &CStruct, version: u32) -> bool {
    match layout.name {
        "cudaDeviceProp" => version == 12,
        "DeviceProp13" => version == 13,
        _ => true,
    }
}
