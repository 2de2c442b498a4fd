//! CUDA arrays and mipmaps.

use super::prelude::*;
use jcuda_bind::error::Exception;
use jcuda_bind::jvm::Objects;

structs! { "jcuda/driver";
    CUDA_ARRAY_DESCRIPTOR { Width: usize, Height: usize, Format: i32, NumChannels: u32 }
    CUDA_ARRAY3D_DESCRIPTOR {
        Width: usize, Height: usize, Depth: usize, Format: i32, NumChannels: u32, Flags: u32,
    }
    CUDA_ARRAY_MEMORY_REQUIREMENTS { size: usize, alignment: usize, reserved: Reserved<[u32; 4]> }
    CUDA_ARRAY_SPARSE_PROPERTIES_tileExtent { width: u32, height: u32, depth: u32 }
    CUDA_ARRAY_SPARSE_PROPERTIES {
        tileExtent: CUDA_ARRAY_SPARSE_PROPERTIES_tileExtent,
        miptailFirstLevel: u32, miptailSize: u64, flags: u32, reserved: Reserved<[u32; 4]>,
    }
}

java_class!(enum CUarrayMapInfo = "jcuda/driver/CUarrayMapInfo");

natives! {
    #[makes(pHandle)]
    cuArrayCreate = cuArrayCreate_v2(pHandle: Out<CUarray>,
        pAllocateArray: In<CUDA_ARRAY_DESCRIPTOR>);
    #[makes(pHandle)]
    cuArray3DCreate = cuArray3DCreate_v2(pHandle: Out<CUarray>,
        pAllocateArray: In<CUDA_ARRAY3D_DESCRIPTOR>);
    #[ends(hArray)]
    cuArrayDestroy(hArray: CUarray);
    cuArrayGetDescriptor = cuArrayGetDescriptor_v2(pArrayDescriptor: Out<CUDA_ARRAY_DESCRIPTOR>,
        hArray: CUarray);
    cuArray3DGetDescriptor = cuArray3DGetDescriptor_v2(
        pArrayDescriptor: Out<CUDA_ARRAY3D_DESCRIPTOR>, hArray: CUarray);
    cuArrayGetPlane(pPlaneArray: Out<CUarray>, hArray: CUarray, planeIdx: u32);
    cuArrayGetSparseProperties(sparseProperties: Out<CUDA_ARRAY_SPARSE_PROPERTIES>, array: CUarray);
    cuArrayGetMemoryRequirements(memoryRequirements: Out<CUDA_ARRAY_MEMORY_REQUIREMENTS>,
        array: CUarray, device: CUdevice);

    #[makes(pHandle)]
    cuMipmappedArrayCreate(pHandle: Out<CUmipmappedArray>,
        pMipmappedArrayDesc: In<CUDA_ARRAY3D_DESCRIPTOR>, numMipmapLevels: u32);
    #[ends(hMipmappedArray)]
    cuMipmappedArrayDestroy(hMipmappedArray: CUmipmappedArray);
    cuMipmappedArrayGetLevel(pLevelArray: Out<CUarray>, hMipmappedArray: CUmipmappedArray,
        level: u32);
    cuMipmappedArrayGetSparseProperties(sparseProperties: Out<CUDA_ARRAY_SPARSE_PROPERTIES>,
        mipmap: CUmipmappedArray);
    cuMipmappedArrayGetMemoryRequirements(memoryRequirements: Out<CUDA_ARRAY_MEMORY_REQUIREMENTS>,
        mipmap: CUmipmappedArray, device: CUdevice);

    cuMemMapArrayAsync(mapInfoList: Unused<Objects<CUarrayMapInfo>>, count: u32,
        hStream: Option<CUstream>)
        => instead(|_| Err(Exception::UnsupportedOperation.with(NO_MAP_INFO)));
}

const NO_MAP_INFO: &str =
    "cuMemMapArrayAsync is not supported: JCuda's CUarrayMapInfo has no fields";
