//! CUDA arrays, mipmaps and channel formats.

use super::prelude::*;

structs! { "jcuda/runtime";
    cudaChannelFormatDesc { x: i32, y: i32, z: i32, w: i32, f: i32 }
    cudaExtent { width: usize, height: usize, depth: usize }
    cudaArrayMemoryRequirements { size: usize, alignment: usize, reserved: Reserved<[u32; 4]> }
    cudaArraySparseProperties_tileExtent { width: u32, height: u32, depth: u32 }
    cudaArraySparseProperties {
        tileExtent: cudaArraySparseProperties_tileExtent,
        miptailFirstLevel: u32, miptailSize: u64, flags: u32, reserved: Reserved<[u32; 4]>,
    }
}

impl cudaExtent {
    pub fn size(self) -> [usize; 3] {
        [self.width, self.height, self.depth]
    }
}

type Format = In<cudaChannelFormatDesc>;

natives! {
    cudaCreateChannelDesc(x: i32, y: i32, z: i32, w: i32, f: i32) -> Copied<cudaChannelFormatDesc>;
    cudaGetChannelDesc(desc: Out<cudaChannelFormatDesc>, array: cudaArray);

    #[makes(array)]
    cudaMallocArray(array: Out<cudaArray>, desc: Format, width: usize, height: usize, flags: u32);
    #[makes(arrayPtr)]
    cudaMalloc3DArray(arrayPtr: Out<cudaArray>, desc: Format, extent: Copied<cudaExtent>,
        flags: u32);
    #[ends(array)]
    cudaFreeArray(array: cudaArray);
    cudaArrayGetInfo(desc: OptionalOut<cudaChannelFormatDesc>, extent: OptionalOut<cudaExtent>,
        flags: OptionalOut<u32>, array: cudaArray);
    cudaArrayGetPlane(pPlaneArray: Out<cudaArray>, hArray: cudaArray, planeIdx: u32);
    cudaArrayGetSparseProperties(sparseProperties: Out<cudaArraySparseProperties>,
        array: cudaArray);
    cudaArrayGetMemoryRequirements(memoryRequirements: Out<cudaArrayMemoryRequirements>,
        array: cudaArray, device: i32);

    #[makes(mipmappedArray)]
    cudaMallocMipmappedArray(mipmappedArray: OutOrZero<cudaMipmappedArray>, desc: Format,
        extent: Copied<cudaExtent>, numLevels: u32, flags: u32);
    #[ends(mipmappedArray)]
    cudaFreeMipmappedArray(mipmappedArray: cudaMipmappedArray);
    cudaGetMipmappedArrayLevel(levelArray: OutOrZero<cudaArray>, mipmappedArray: cudaMipmappedArray,
        level: u32);
    cudaMipmappedArrayGetSparseProperties(sparseProperties: Out<cudaArraySparseProperties>,
        mipmap: cudaMipmappedArray);
    cudaMipmappedArrayGetMemoryRequirements(memoryRequirements: Out<cudaArrayMemoryRequirements>,
        mipmap: cudaMipmappedArray, device: i32);
}

functions! { RUNTIME;
    fn cudaGetChannelDesc(format: &mut cudaChannelFormatDesc, array: cudaArray);
}

/// An array's smallest piece: one texel, or a compressed square of them.
pub struct Unit {
    /// Along each side.
    pub texels: usize,
    pub bytes: usize,
}

constants! { i32:
    cudaChannelFormatKindUnsignedBlockCompressed1 = 17,
    cudaChannelFormatKindUnsignedBlockCompressed1SRGB = 18,
    cudaChannelFormatKindUnsignedBlockCompressed4 = 23,
    cudaChannelFormatKindSignedBlockCompressed4 = 24,
    cudaChannelFormatKindUnsignedBlockCompressed7SRGB = 30,
}

pub fn unit_of(array: cudaArray) -> Result<Unit> {
    let format = output(|format| cudaGetChannelDesc(format, array))?;
    #[allow(non_upper_case_globals)]
    match format.f {
        cudaChannelFormatKindUnsignedBlockCompressed1
            ..=cudaChannelFormatKindUnsignedBlockCompressed1SRGB
        | cudaChannelFormatKindUnsignedBlockCompressed4
            ..=cudaChannelFormatKindSignedBlockCompressed4 => {
            return Ok(Unit { texels: 4, bytes: 8 });
        }
        cudaChannelFormatKindUnsignedBlockCompressed1
            ..=cudaChannelFormatKindUnsignedBlockCompressed7SRGB => {
            return Ok(Unit { texels: 4, bytes: 16 });
        }
        _ => {}
    }
    let bits: usize =
        [format.x, format.y, format.z, format.w].map(|bits| bits as u32 as usize).iter().sum();
    Ok(Unit { texels: 1, bytes: bits.div_ceil(8) })
}
