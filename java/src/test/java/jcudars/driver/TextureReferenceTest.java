package jcudars.driver;

import static jcuda.driver.CUaddress_mode.CU_TR_ADDRESS_MODE_MIRROR;
import static jcuda.driver.CUarray_format.CU_AD_FORMAT_SIGNED_INT32;
import static jcuda.driver.CUfilter_mode.CU_TR_FILTER_MODE_LINEAR;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static jcuda.driver.JCudaDriver.CUDA_ARRAY3D_SURFACE_LDST;
import static jcuda.driver.JCudaDriver.CU_PARAM_TR_DEFAULT;
import static jcuda.driver.JCudaDriver.CU_TRSA_OVERRIDE_FORMAT;
import static jcuda.driver.JCudaDriver.CU_TRSF_NORMALIZED_COORDINATES;
import static jcuda.driver.JCudaDriver.CU_TRSF_READ_AS_INTEGER;
import static jcuda.driver.JCudaDriver.cuMemcpyAtoH;
import static jcuda.driver.JCudaDriver.cuModuleGetSurfRef;
import static jcuda.driver.JCudaDriver.cuModuleGetTexRef;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuParamSetTexRef;
import static jcuda.driver.JCudaDriver.cuSurfRefGetArray;
import static jcuda.driver.JCudaDriver.cuSurfRefSetArray;
import static jcuda.driver.JCudaDriver.cuTexRefDestroy;
import static jcuda.driver.JCudaDriver.cuTexRefGetAddress;
import static jcuda.driver.JCudaDriver.cuTexRefGetAddressMode;
import static jcuda.driver.JCudaDriver.cuTexRefGetArray;
import static jcuda.driver.JCudaDriver.cuTexRefGetBorderColor;
import static jcuda.driver.JCudaDriver.cuTexRefGetFilterMode;
import static jcuda.driver.JCudaDriver.cuTexRefGetFlags;
import static jcuda.driver.JCudaDriver.cuTexRefGetFormat;
import static jcuda.driver.JCudaDriver.cuTexRefGetMaxAnisotropy;
import static jcuda.driver.JCudaDriver.cuTexRefGetMipmapFilterMode;
import static jcuda.driver.JCudaDriver.cuTexRefGetMipmapLevelBias;
import static jcuda.driver.JCudaDriver.cuTexRefGetMipmapLevelClamp;
import static jcuda.driver.JCudaDriver.cuTexRefGetMipmappedArray;
import static jcuda.driver.JCudaDriver.cuTexRefSetAddress;
import static jcuda.driver.JCudaDriver.cuTexRefSetAddress2D;
import static jcuda.driver.JCudaDriver.cuTexRefSetAddressMode;
import static jcuda.driver.JCudaDriver.cuTexRefSetArray;
import static jcuda.driver.JCudaDriver.cuTexRefSetBorderColor;
import static jcuda.driver.JCudaDriver.cuTexRefSetFilterMode;
import static jcuda.driver.JCudaDriver.cuTexRefSetFlags;
import static jcuda.driver.JCudaDriver.cuTexRefSetFormat;
import static jcuda.driver.JCudaDriver.cuTexRefSetMaxAnisotropy;
import static jcuda.driver.JCudaDriver.cuTexRefSetMipmapFilterMode;
import static jcuda.driver.JCudaDriver.cuTexRefSetMipmapLevelBias;
import static jcuda.driver.JCudaDriver.cuTexRefSetMipmapLevelClamp;
import static jcuda.driver.JCudaDriver.cuTexRefSetMipmappedArray;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.driver.Structs.withFieldsOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Device.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.Pointer;
import jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import jcuda.driver.CUDA_ARRAY_DESCRIPTOR;
import jcuda.driver.CUarray;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmipmappedArray;
import jcuda.driver.CUmodule;
import jcuda.driver.CUsurfref;
import jcuda.driver.CUtexref;
import jcuda.driver.JCudaDriver;
import jcudars.harness.ChildTest;

/** CUDA C++ lost references in version 12, but PTX and the driver still have them. */
@SuppressWarnings("deprecation")
class TextureReferenceTest {
  private static final String TEXTURE_TO_SURFACE =
      """
      .version 7.0
      .target sm_52
      .address_size 64
      .global .texref source;
      .global .surfref target;
      .visible .entry run() {
        .reg .b32 i, at, x, y, z, w;
        mov.u32 i, %tid.x;
        shl.b32 at, i, 2;
        tex.1d.v4.s32.s32 {x, y, z, w}, [source, {i}];
        sust.b.1d.b32.trap [target, {at}], {x};
        ret;
      }
      """;

  @ChildTest(on = GPU)
  void kernelCopiesFromATextureToASurface() {
    open();
    CUmodule module = filled(new CUmodule(), m -> cuModuleLoadData(m, TEXTURE_TO_SURFACE));
    CUtexref source = filled(new CUtexref(), t -> cuModuleGetTexRef(t, module, "source"));
    CUdeviceptr from256 = upload(ramp(512)).withByteOffset(1024);
    cuTexRefSetFormat(source, CU_AD_FORMAT_SIGNED_INT32, 1);
    cuTexRefSetFlags(source, CU_TRSF_READ_AS_INTEGER);
    assertEquals(0, longOf(offset -> cuTexRefSetAddress(offset, source, from256, 64)));
    assertEquals(
        addressOf(from256),
        addressOf(filled(new CUdeviceptr(), d -> cuTexRefGetAddress(d, source))));

    CUsurfref target = filled(new CUsurfref(), s -> cuModuleGetSurfRef(s, module, "target"));
    CUarray array = ArrayTest.newArray(ArrayTest.shape(16, 0, 0, CUDA_ARRAY3D_SURFACE_LDST));
    cuSurfRefSetArray(target, array, 0);
    assertEquals(array, filled(new CUarray(), a -> cuSurfRefGetArray(a, target)));

    cuParamSetTexRef(kernelOf(module), CU_PARAM_TR_DEFAULT, source);
    launch(kernelOf(module), 16);
    assertArrayEquals(
        ramp(256, 16),
        filled(new int[16], values -> cuMemcpyAtoH(Pointer.to(values), array, 0, 64)));
  }

  @ChildTest(on = GPU)
  void samplingAndBindingsReadBack() {
    open();
    CUtexref texture = filled(new CUtexref(), JCudaDriver::cuTexRefCreate);
    cuTexRefSetAddressMode(texture, 1, CU_TR_ADDRESS_MODE_MIRROR);
    assertEquals(
        CU_TR_ADDRESS_MODE_MIRROR, intOf(mode -> cuTexRefGetAddressMode(mode, texture, 1)));
    cuTexRefSetFilterMode(texture, CU_TR_FILTER_MODE_LINEAR);
    assertEquals(CU_TR_FILTER_MODE_LINEAR, intOf(mode -> cuTexRefGetFilterMode(mode, texture)));
    cuTexRefSetMipmapFilterMode(texture, CU_TR_FILTER_MODE_LINEAR);
    assertEquals(
        CU_TR_FILTER_MODE_LINEAR, intOf(mode -> cuTexRefGetMipmapFilterMode(mode, texture)));
    cuTexRefSetMaxAnisotropy(texture, 4);
    assertEquals(4, intOf(most -> cuTexRefGetMaxAnisotropy(most, texture)));
    cuTexRefSetFlags(texture, CU_TRSF_NORMALIZED_COORDINATES);
    assertEquals(CU_TRSF_NORMALIZED_COORDINATES, intOf(flags -> cuTexRefGetFlags(flags, texture)));
    float[] color = {0.25f, 0.5f, 0.75f, 1};
    cuTexRefSetBorderColor(texture, color);
    assertArrayEquals(color, filled(new float[4], read -> cuTexRefGetBorderColor(read, texture)));

    float[][] levels = new float[3][1];
    cuTexRefSetMipmapLevelBias(texture, 0.5f);
    cuTexRefSetMipmapLevelClamp(texture, 1.5f, 2.5f);
    cuTexRefGetMipmapLevelBias(levels[0], texture);
    cuTexRefGetMipmapLevelClamp(levels[1], levels[2], texture);
    assertArrayEquals(new float[][] {{0.5f}, {1.5f}, {2.5f}}, levels);

    CUDA_ARRAY3D_DESCRIPTOR shape = ArrayTest.shape(16, 8, 0, 0);
    CUarray array = ArrayTest.newArray(shape);
    cuTexRefSetArray(texture, array, CU_TRSA_OVERRIDE_FORMAT);
    assertEquals(array, filled(new CUarray(), a -> cuTexRefGetArray(a, texture)));
    int[] format = new int[1];
    assertEquals(1, intOf(channels -> cuTexRefGetFormat(format, channels, texture)));
    assertEquals(CU_AD_FORMAT_SIGNED_INT32, format[0]);
    CUmipmappedArray mipmap = ArrayTest.newMipmap(shape, 2);
    cuTexRefSetMipmappedArray(texture, mipmap, CU_TRSA_OVERRIDE_FORMAT);
    assertEquals(
        mipmap, filled(new CUmipmappedArray(), m -> cuTexRefGetMipmappedArray(m, texture)));

    CUDA_ARRAY_DESCRIPTOR rows = withFieldsOf(shape, new CUDA_ARRAY_DESCRIPTOR());
    cuTexRefSetAddress2D(texture, rows, allocate(4096), 512);
    assertEquals(
        CUDA_ERROR_INVALID_VALUE,
        statusOf(() -> cuTexRefSetAddress2D(texture, rows, allocate(4096), 65)));
    cuTexRefDestroy(texture);
  }
}
