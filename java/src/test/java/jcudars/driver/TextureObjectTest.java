package jcudars.driver;

import static jcuda.driver.CUaddress_mode.CU_TR_ADDRESS_MODE_CLAMP;
import static jcuda.driver.CUaddress_mode.CU_TR_ADDRESS_MODE_MIRROR;
import static jcuda.driver.CUarray_format.CU_AD_FORMAT_FLOAT;
import static jcuda.driver.CUarray_format.CU_AD_FORMAT_SIGNED_INT32;
import static jcuda.driver.CUfilter_mode.CU_TR_FILTER_MODE_LINEAR;
import static jcuda.driver.CUresourceViewFormat.CU_RES_VIEW_FORMAT_FLOAT_1X32;
import static jcuda.driver.CUresourcetype.CU_RESOURCE_TYPE_ARRAY;
import static jcuda.driver.CUresourcetype.CU_RESOURCE_TYPE_LINEAR;
import static jcuda.driver.CUresourcetype.CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
import static jcuda.driver.CUresourcetype.CU_RESOURCE_TYPE_PITCH2D;
import static jcuda.driver.JCudaDriver.CUDA_ARRAY3D_SURFACE_LDST;
import static jcuda.driver.JCudaDriver.CU_TRSF_NORMALIZED_COORDINATES;
import static jcuda.driver.JCudaDriver.CU_TRSF_READ_AS_INTEGER;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoA;
import static jcuda.driver.JCudaDriver.cuMipmappedArrayGetLevel;
import static jcuda.driver.JCudaDriver.cuSurfObjectCreate;
import static jcuda.driver.JCudaDriver.cuSurfObjectDestroy;
import static jcuda.driver.JCudaDriver.cuSurfObjectGetResourceDesc;
import static jcuda.driver.JCudaDriver.cuTexObjectCreate;
import static jcuda.driver.JCudaDriver.cuTexObjectDestroy;
import static jcuda.driver.JCudaDriver.cuTexObjectGetResourceDesc;
import static jcuda.driver.JCudaDriver.cuTexObjectGetResourceViewDesc;
import static jcuda.driver.JCudaDriver.cuTexObjectGetTextureDesc;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Structs.assertSameFields;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Device.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import jcuda.driver.CUDA_RESOURCE_DESC;
import jcuda.driver.CUDA_RESOURCE_VIEW_DESC;
import jcuda.driver.CUDA_TEXTURE_DESC;
import jcuda.driver.CUarray;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUsurfObject;
import jcuda.driver.CUtexObject;
import jcudars.harness.ChildTest;

class TextureObjectTest {
  /** JCuda has no name for this address mode. */
  private static final int BORDER = 3;

  private static CUDA_TEXTURE_DESC integers() {
    CUDA_TEXTURE_DESC sampling = new CUDA_TEXTURE_DESC();
    sampling.flags = CU_TRSF_READ_AS_INTEGER;
    Arrays.fill(sampling.addressMode, CU_TR_ADDRESS_MODE_CLAMP);
    return sampling;
  }

  private static CUtexObject newTexture(
      CUDA_RESOURCE_DESC resource, CUDA_TEXTURE_DESC sampling, CUDA_RESOURCE_VIEW_DESC view) {
    CUtexObject texture =
        filled(new CUtexObject(), t -> cuTexObjectCreate(t, resource, sampling, view));
    CUDA_RESOURCE_DESC read = new CUDA_RESOURCE_DESC();
    cuTexObjectGetResourceDesc(read, texture);
    assertSameFields(resource, read);
    return texture;
  }

  /** Evaluates an expression of {@code texture} and {@code i}, for i from 0 to 3. */
  private static int[] fetch(CUtexObject texture, String expression) {
    String source =
        """
        extern "C" __global__ void run(cudaTextureObject_t texture, int *out) {
          int i = threadIdx.x;
          out[i] = %s;
        }
        """;
    CUdeviceptr out = allocate(16);
    launch(kernelOf(source.formatted(expression)), 4, Pointer.to(texture), Pointer.to(out));
    return downloadInts(out, 4);
  }

  @ChildTest(on = GPU)
  void readsLinearAndPitchedMemoryAtAnOffset() {
    open();
    CUdeviceptr from256 = upload(ramp(1024)).withByteOffset(1024);
    CUDA_RESOURCE_DESC linear = new CUDA_RESOURCE_DESC();
    linear.resType = CU_RESOURCE_TYPE_LINEAR;
    linear.linear_devPtr = from256;
    linear.linear_format = CU_AD_FORMAT_SIGNED_INT32;
    linear.linear_numChannels = 1;
    linear.linear_sizeInBytes = 512;
    CUtexObject texture = newTexture(linear, integers(), null);
    assertArrayEquals(ramp(256, 4), fetch(texture, "tex1Dfetch<int>(texture, i)"));

    CUDA_RESOURCE_DESC reused = new CUDA_RESOURCE_DESC();
    reused.linear_devPtr = new CUdeviceptr().withByteOffset(12);
    cuTexObjectGetResourceDesc(reused, texture);
    assertEquals(addressOf(from256), addressOf(reused.linear_devPtr));
    cuTexObjectDestroy(texture);

    CUDA_RESOURCE_DESC pitched = new CUDA_RESOURCE_DESC();
    pitched.resType = CU_RESOURCE_TYPE_PITCH2D;
    pitched.pitch2D_devPtr = from256;
    pitched.pitch2D_format = CU_AD_FORMAT_SIGNED_INT32;
    pitched.pitch2D_numChannels = 1;
    pitched.pitch2D_width = 20;
    pitched.pitch2D_height = 3;
    pitched.pitch2D_pitchInBytes = 128;
    int[] clampedColumn = {257, 289, 321, 321};
    assertArrayEquals(
        clampedColumn, fetch(newTexture(pitched, integers(), null), "tex2D<int>(texture, 1, i)"));
  }

  @ChildTest(on = GPU)
  void samplesAMipmapLevelAsDescribed() {
    open();
    CUDA_ARRAY3D_DESCRIPTOR shape = ArrayTest.shape(4, 0, 0, 0);
    shape.Format = CU_AD_FORMAT_FLOAT;
    CUDA_RESOURCE_DESC resource = new CUDA_RESOURCE_DESC();
    resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    resource.mipmap_hMipmappedArray = ArrayTest.newMipmap(shape, 2);
    CUarray level =
        filled(new CUarray(), a -> cuMipmappedArrayGetLevel(a, resource.mipmap_hMipmappedArray, 1));
    cuMemcpyHtoA(level, 0, Pointer.to(new float[] {10, 20}), 8);

    CUDA_TEXTURE_DESC sampling = new CUDA_TEXTURE_DESC();
    sampling.addressMode = new int[] {BORDER, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_MIRROR};
    sampling.filterMode = CU_TR_FILTER_MODE_LINEAR;
    sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
    sampling.maxAnisotropy = 1;
    sampling.mipmapLevelBias = 0.25f;
    sampling.minMipmapLevelClamp = 0.75f;
    sampling.maxMipmapLevelClamp = 1;
    sampling.borderColor = new float[] {60, 2, 3, 4};
    CUDA_RESOURCE_VIEW_DESC view = new CUDA_RESOURCE_VIEW_DESC();
    view.format = CU_RES_VIEW_FORMAT_FLOAT_1X32;
    view.width = 4;
    view.lastMipmapLevel = 1;

    CUtexObject texture = newTexture(resource, sampling, view);
    // The driver uses the border colour, but does not report it.
    sampling.borderColor = new float[4];
    assertSameFields(
        sampling, filled(new CUDA_TEXTURE_DESC(), d -> cuTexObjectGetTextureDesc(d, texture)));
    assertSameFields(
        view,
        filled(new CUDA_RESOURCE_VIEW_DESC(), d -> cuTexObjectGetResourceViewDesc(d, texture)));
    int[] blendedIntoTheBorder = {10, 15, 20, 40};
    assertArrayEquals(
        blendedIntoTheBorder, fetch(texture, "rintf(tex1DLod<float>(texture, (i + 1) / 4.0f, 1))"));
  }

  @ChildTest(on = GPU)
  void readsWhatASurfaceWrote() {
    open();
    CUDA_RESOURCE_DESC resource = new CUDA_RESOURCE_DESC();
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.array_hArray = ArrayTest.newArray(ArrayTest.shape(4, 2, 0, CUDA_ARRAY3D_SURFACE_LDST));
    CUsurfObject surface = filled(new CUsurfObject(), s -> cuSurfObjectCreate(s, resource));
    assertSameFields(
        resource, filled(new CUDA_RESOURCE_DESC(), d -> cuSurfObjectGetResourceDesc(d, surface)));
    String source =
        """
        extern "C" __global__ void run(cudaSurfaceObject_t surface) {
          surf2Dwrite(70 + (int) threadIdx.x, surface, 4 * threadIdx.x, 1);
        }
        """;
    launch(kernelOf(source), 4, Pointer.to(surface));
    assertArrayEquals(
        ramp(70, 4), fetch(newTexture(resource, integers(), null), "tex2D<int>(texture, i, 1)"));
    cuSurfObjectDestroy(surface);
  }
}
