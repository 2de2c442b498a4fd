//! Tensor maps. Java keeps their bytes, and passes them to a kernel by value.

use super::prelude::*;
use jcuda_bind::jvm::Obj;

structs! { "jcuda/driver";
    CUtensorMap { opaque: Exact<[u64; 16]> }
}

/// An `Out` or an `InOut` whose value CUDA gets at the alignment that its header declares.
#[derive(Debug)]
#[repr(C, align(128))]
struct Aligned<'a, const READ: bool>(CUtensorMap, Output<'a, CUtensorMap, READ, false>);

impl<'a, const READ: bool> ObjectArg<'a> for Aligned<'a, READ> {
    type Class = CUtensorMap;
    type Known = ();
    type Rule = ();
    type C = *mut CUtensorMap;

    fn take(at: Param<'a>, object: Obj<'a, CUtensorMap>, (): ()) -> Result<Self> {
        Output::take(at, object, ()).map(|output| Self(output.value, output))
    }
    fn to_c(&mut self) -> Result<Self::C> {
        Ok(&raw mut self.0)
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.1.value = self.0;
        self.1.write(done)
    }
}

type OutMap<'a> = Aligned<'a, false>;
type InOutMap<'a> = Aligned<'a, true>;

natives! {
    /// `globalStrides` has one entry less than the rank, in bytes. A kernel takes the map as a
    /// `const __grid_constant__` parameter, given as `Pointer.to(map.opaque)`.
    cuTensorMapEncodeTiled(tensorMap: OutMap, tensorDataType: i32, tensorRank: u32,
        globalAddress: Device, globalDim: Numbers<u64>[tensorRank],
        globalStrides: Numbers<u64>[tensorRank.saturating_sub(1)], boxDim: Numbers<u32>[tensorRank],
        elementStrides: Numbers<u32>[tensorRank], interleave: i32, swizzle: i32, l2Promotion: i32,
        oobFill: i32);
    cuTensorMapEncodeIm2col(tensorMap: OutMap, tensorDataType: i32, tensorRank: u32,
        globalAddress: Device, globalDim: Numbers<u64>[tensorRank],
        globalStrides: Numbers<u64>[tensorRank.saturating_sub(1)],
        pixelBoxLowerCorner: Numbers<i32>[tensorRank.saturating_sub(2)],
        pixelBoxUpperCorner: Numbers<i32>[tensorRank.saturating_sub(2)], channelsPerPixel: u32,
        pixelsPerColumn: u32, elementStrides: Numbers<u32>[tensorRank], interleave: i32,
        swizzle: i32, l2Promotion: i32, oobFill: i32);
    #[since(12.8)]
    cuTensorMapEncodeIm2colWide(tensorMap: OutMap, tensorDataType: i32, tensorRank: u32,
        globalAddress: Device, globalDim: Numbers<u64>[tensorRank],
        globalStrides: Numbers<u64>[tensorRank.saturating_sub(1)], pixelBoxLowerCornerWidth: i32,
        pixelBoxUpperCornerWidth: i32, channelsPerPixel: u32, pixelsPerColumn: u32,
        elementStrides: Numbers<u32>[tensorRank], interleave: i32, mode: i32, swizzle: i32,
        l2Promotion: i32, oobFill: i32);
    cuTensorMapReplaceAddress(tensorMap: InOutMap, globalAddress: Device);
}
