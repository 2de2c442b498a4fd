//! Texture and surface objects. The descriptors have CUDA 13's sizes, which also serve 12.

use super::array::cudaChannelFormatDesc;
use super::prelude::*;

java_class!(pub enum ResourceClass = "jcuda/runtime/cudaResourceDesc");

structs! { "jcuda/runtime";
    ResourceType in ResourceClass { resType: i32 }
    ArrayResource in ResourceClass { array_array: cudaArray }
    MipmapResource in ResourceClass { mipmap_mipmap: cudaMipmappedArray }
    LinearResource in ResourceClass {
        linear_devPtr: Pointer, linear_desc: cudaChannelFormatDesc, linear_sizeInBytes: usize,
    }
    PitchedResource in ResourceClass {
        pitch2D_devPtr: Pointer, pitch2D_desc: cudaChannelFormatDesc,
        pitch2D_width: usize, pitch2D_height: usize, pitch2D_pitchInBytes: usize,
    }
    cudaTextureDesc {
        addressMode: [i32; 3], filterMode: i32, readMode: i32, sRGB: i32, borderColor: [f32; 4],
        normalizedCoords: i32, maxAnisotropy: u32, mipmapFilterMode: i32, mipmapLevelBias: f32,
        minMipmapLevelClamp: f32, maxMipmapLevelClamp: f32, disableTrilinearOptimization: i32,
        seamlessCubemap: i32,
    }
    cudaResourceViewDesc {
        format: i32, width: usize, height: usize, depth: usize,
        firstMipmapLevel: u32, lastMipmapLevel: u32, firstLayer: u32, lastLayer: u32,
        reserved: Reserved<[u32; 16]>,
    }
}

union!(Resource in ResourceClass: 16 words {
    0 => ArrayResource, 1 => MipmapResource, 2 => LinearResource, 3 => PitchedResource,
});

impl From<ResourceType> for i32 {
    fn from(head: ResourceType) -> i32 {
        head.resType
    }
}

type ResourceDesc = Tagged<ResourceType, Resource>;

natives! {
    #[makes(pTexObject)]
    cudaCreateTextureObject(pTexObject: Out<cudaTextureObject>, pResDesc: In<ResourceDesc>,
        pTexDesc: In<cudaTextureDesc>, pResViewDesc: Option<In<cudaResourceViewDesc>>);
    cudaGetTextureObjectTextureDesc(pTexDesc: Out<cudaTextureDesc>, texObject: cudaTextureObject);
    #[ends(texObject)]
    cudaDestroyTextureObject(texObject: cudaTextureObject);
    cudaGetTextureObjectResourceDesc(pResDesc: Out<ResourceDesc>, texObject: cudaTextureObject);
    cudaGetTextureObjectResourceViewDesc(pResViewDesc: Out<cudaResourceViewDesc>,
        texObject: cudaTextureObject);

    #[makes(pSurfObject)]
    cudaCreateSurfaceObject(pSurfObject: Out<cudaSurfaceObject>, pResDesc: In<ResourceDesc>);
    #[ends(surfObject)]
    cudaDestroySurfaceObject(surfObject: cudaSurfaceObject);
    cudaGetSurfaceObjectResourceDesc(pResDesc: Out<ResourceDesc>, surfObject: cudaSurfaceObject);
}
