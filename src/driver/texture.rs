//! Texture and surface objects, and the deprecated references.

use super::array::CUDA_ARRAY_DESCRIPTOR;
use super::prelude::*;

java_class!(pub enum ResourceClass = "jcuda/driver/CUDA_RESOURCE_DESC");

structs! { "jcuda/driver";
    ResourceType in ResourceClass { resType: i32 }
    ArrayResource in ResourceClass { array_hArray: CUarray }
    MipmapResource in ResourceClass { mipmap_hMipmappedArray: CUmipmappedArray }
    LinearResource in ResourceClass {
        linear_devPtr: CUdeviceptr, linear_format: i32, linear_numChannels: u32,
        linear_sizeInBytes: usize,
    }
    PitchedResource in ResourceClass {
        pitch2D_devPtr: CUdeviceptr, pitch2D_format: i32, pitch2D_numChannels: u32,
        pitch2D_width: usize, pitch2D_height: usize, pitch2D_pitchInBytes: usize,
    }
    CUDA_TEXTURE_DESC {
        addressMode: [i32; 3], filterMode: i32, flags: u32, maxAnisotropy: u32,
        mipmapFilterMode: i32,
        mipmapLevelBias: f32, minMipmapLevelClamp: f32, maxMipmapLevelClamp: f32,
        borderColor: [f32; 4], reserved: Reserved<[i32; 12]>,
    }
    CUDA_RESOURCE_VIEW_DESC {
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
    cuTexObjectCreate(pTexObject: Out<CUtexObject>, pResDesc: In<ResourceDesc>,
        pTexDesc: In<CUDA_TEXTURE_DESC>, pResViewDesc: Option<In<CUDA_RESOURCE_VIEW_DESC>>);
    #[ends(texObject)]
    cuTexObjectDestroy(texObject: CUtexObject);
    cuTexObjectGetResourceDesc(pResDesc: Out<ResourceDesc>, texObject: CUtexObject);
    cuTexObjectGetTextureDesc(pTexDesc: Out<CUDA_TEXTURE_DESC>, texObject: CUtexObject);
    cuTexObjectGetResourceViewDesc(pResViewDesc: Out<CUDA_RESOURCE_VIEW_DESC>,
        texObject: CUtexObject);

    #[makes(pSurfObject)]
    cuSurfObjectCreate(pSurfObject: Out<CUsurfObject>, pResDesc: In<ResourceDesc>);
    #[ends(surfObject)]
    cuSurfObjectDestroy(surfObject: CUsurfObject);
    cuSurfObjectGetResourceDesc(pResDesc: Out<ResourceDesc>, surfObject: CUsurfObject);

    cuTexRefCreate(pTexRef: Out<CUtexref>);
    #[ends(hTexRef)]
    cuTexRefDestroy(hTexRef: CUtexref);
    cuTexRefSetArray(hTexRef: CUtexref, hArray: CUarray, Flags: u32);
    cuTexRefSetMipmappedArray(hTexRef: CUtexref, hMipmappedArray: CUmipmappedArray, Flags: u32);
    cuTexRefSetAddress = cuTexRefSetAddress_v2(ByteOffset: OutOrZero<usize>, hTexRef: CUtexref,
        dptr: CUdeviceptr, bytes: usize);
    cuTexRefSetAddress2D = cuTexRefSetAddress2D_v3(hTexRef: CUtexref,
        desc: In<CUDA_ARRAY_DESCRIPTOR>, dptr: CUdeviceptr, PitchInBytes: usize);
    cuTexRefSetFormat(hTexRef: CUtexref, fmt: i32, NumPackedComponents: i32);
    cuTexRefSetAddressMode(hTexRef: CUtexref, dim: i32, am: i32);
    cuTexRefSetFilterMode(hTexRef: CUtexref, fm: i32);
    cuTexRefSetMipmapFilterMode(hTexRef: CUtexref, fm: i32);
    cuTexRefSetMipmapLevelBias(hTexRef: CUtexref, bias: f32);
    cuTexRefSetMipmapLevelClamp(hTexRef: CUtexref, minMipmapLevelClamp: f32,
        maxMipmapLevelClamp: f32);
    cuTexRefSetMaxAnisotropy(hTexRef: CUtexref, maxAniso: u32);
    cuTexRefSetBorderColor(hTexRef: CUtexref, pBorderColor: Numbers<f32>[exactly(4)]);
    cuTexRefSetFlags(hTexRef: CUtexref, Flags: u32);

    cuTexRefGetAddress = cuTexRefGetAddress_v2(pdptr: Out<CUdeviceptr>, hTexRef: CUtexref);
    cuTexRefGetArray(phArray: Out<CUarray>, hTexRef: CUtexref);
    cuTexRefGetMipmappedArray(phMipmappedArray: Out<CUmipmappedArray>, hTexRef: CUtexref);
    cuTexRefGetFormat(pFormat: Out<i32>, pNumChannels: Out<i32>, hTexRef: CUtexref);
    cuTexRefGetAddressMode(pam: Out<i32>, hTexRef: CUtexref, dim: i32);
    cuTexRefGetFilterMode(pfm: Out<i32>, hTexRef: CUtexref);
    cuTexRefGetMipmapFilterMode(pfm: Out<i32>, hTexRef: CUtexref);
    cuTexRefGetMipmapLevelBias(pbias: Out<f32>, hTexRef: CUtexref);
    cuTexRefGetMipmapLevelClamp(pminMipmapLevelClamp: Out<f32>, pmaxMipmapLevelClamp: Out<f32>,
        hTexRef: CUtexref);
    cuTexRefGetMaxAnisotropy(pMaxAniso: Out<i32>, hTexRef: CUtexref);
    cuTexRefGetBorderColor(pBorderColor: OutNumbers<f32>[exactly(4)], hTexRef: CUtexref);
    cuTexRefGetFlags(pFlags: Out<u32>, hTexRef: CUtexref);

    cuSurfRefSetArray(hSurfRef: CUsurfref, hArray: CUarray, Flags: u32);
    cuSurfRefGetArray(phArray: Out<CUarray>, hSurfRef: CUsurfref);
}
