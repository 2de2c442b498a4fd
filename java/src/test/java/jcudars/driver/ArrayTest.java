package jcudars.driver;

import static jcuda.driver.CUarray_format.CU_AD_FORMAT_NV12;
import static jcuda.driver.CUarray_format.CU_AD_FORMAT_SIGNED_INT32;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static jcuda.driver.JCudaDriver.CUDA_ARRAY3D_DEFERRED_MAPPING;
import static jcuda.driver.JCudaDriver.CUDA_ARRAY3D_LAYERED;
import static jcuda.driver.JCudaDriver.CUDA_ARRAY3D_SPARSE;
import static jcuda.driver.JCudaDriver.cuArray3DCreate;
import static jcuda.driver.JCudaDriver.cuArray3DGetDescriptor;
import static jcuda.driver.JCudaDriver.cuArrayCreate;
import static jcuda.driver.JCudaDriver.cuArrayDestroy;
import static jcuda.driver.JCudaDriver.cuArrayGetDescriptor;
import static jcuda.driver.JCudaDriver.cuArrayGetMemoryRequirements;
import static jcuda.driver.JCudaDriver.cuArrayGetPlane;
import static jcuda.driver.JCudaDriver.cuArrayGetSparseProperties;
import static jcuda.driver.JCudaDriver.cuMemcpyAtoA;
import static jcuda.driver.JCudaDriver.cuMemcpyAtoD;
import static jcuda.driver.JCudaDriver.cuMemcpyAtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyAtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoA;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoA;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoAAsync;
import static jcuda.driver.JCudaDriver.cuMipmappedArrayCreate;
import static jcuda.driver.JCudaDriver.cuMipmappedArrayDestroy;
import static jcuda.driver.JCudaDriver.cuMipmappedArrayGetLevel;
import static jcuda.driver.JCudaDriver.cuMipmappedArrayGetMemoryRequirements;
import static jcuda.driver.JCudaDriver.cuMipmappedArrayGetSparseProperties;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.driver.Gpu.DEVICE;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.newStream;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.driver.Structs.assertSameFields;
import static jcudars.driver.Structs.withFieldsOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jcuda.Pointer;
import jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import jcuda.driver.CUDA_ARRAY_DESCRIPTOR;
import jcuda.driver.CUDA_ARRAY_MEMORY_REQUIREMENTS;
import jcuda.driver.CUDA_ARRAY_SPARSE_PROPERTIES;
import jcuda.driver.CUarray;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmipmappedArray;
import jcuda.driver.CUstream;
import jcudars.harness.ChildTest;

class ArrayTest {
  /** The shape of an array of ints. */
  static CUDA_ARRAY3D_DESCRIPTOR shape(int width, int height, int depth, int flags) {
    CUDA_ARRAY3D_DESCRIPTOR shape = new CUDA_ARRAY3D_DESCRIPTOR();
    shape.Width = width;
    shape.Height = height;
    shape.Depth = depth;
    shape.Format = CU_AD_FORMAT_SIGNED_INT32;
    shape.NumChannels = 1;
    shape.Flags = flags;
    return shape;
  }

  static CUarray newArray(CUDA_ARRAY3D_DESCRIPTOR shape) {
    return filled(new CUarray(), array -> cuArray3DCreate(array, shape));
  }

  static CUmipmappedArray newMipmap(CUDA_ARRAY3D_DESCRIPTOR shape, int levels) {
    return filled(new CUmipmappedArray(), mipmap -> cuMipmappedArrayCreate(mipmap, shape, levels));
  }

  private static CUDA_ARRAY3D_DESCRIPTOR shapeOf(CUarray array) {
    return filled(new CUDA_ARRAY3D_DESCRIPTOR(), shape -> cuArray3DGetDescriptor(shape, array));
  }

  @ChildTest(on = GPU)
  void valuesTravelThroughEveryArrayCopy() {
    open();
    CUstream stream = newStream();
    CUDA_ARRAY_DESCRIPTOR shape = withFieldsOf(shape(64, 0, 0, 0), new CUDA_ARRAY_DESCRIPTOR());
    CUarray first = filled(new CUarray(), array -> cuArrayCreate(array, shape));
    CUarray second = filled(new CUarray(), array -> cuArrayCreate(array, shape));
    assertSameFields(
        shape, filled(new CUDA_ARRAY_DESCRIPTOR(), read -> cuArrayGetDescriptor(read, first)));

    CUdeviceptr device = allocate(64);
    cuMemcpyHtoA(first, 4, Pointer.to(ramp(1, 4)), 16);
    cuMemcpyHtoAAsync(first, 20, Pointer.to(ramp(8)).withByteOffset(20), 12, stream);
    cuMemcpyAtoA(second, 32, first, 4, 28);
    cuMemcpyAtoD(device.withByteOffset(8), second, 32, 28);
    cuMemcpyDtoA(first, 128, device.withByteOffset(8), 28);
    int[] result = new int[8];
    cuMemcpyAtoH(Pointer.to(result).withByteOffset(4), first, 128, 12);
    cuMemcpyAtoHAsync(Pointer.to(result).withByteOffset(16), first, 140, 16, stream);
    cuStreamSynchronize(stream);
    assertArrayEquals(ramp(8), result);
    cuArrayDestroy(first);
    cuArrayDestroy(second);
  }

  @ChildTest(on = GPU)
  void levelsAndPlanesHaveTheirOwnShapes() {
    open();
    CUDA_ARRAY3D_DESCRIPTOR layered = shape(32, 16, 3, CUDA_ARRAY3D_LAYERED);
    assertSameFields(layered, shapeOf(newArray(layered)));

    CUmipmappedArray mipmap = newMipmap(shape(64, 32, 16, 0), 3);
    CUarray level = filled(new CUarray(), array -> cuMipmappedArrayGetLevel(array, mipmap, 2));
    assertSameFields(shape(16, 8, 4, 0), shapeOf(level));
    assertEquals(
        CUDA_ERROR_INVALID_VALUE,
        statusOf(() -> cuMipmappedArrayGetLevel(new CUarray(), mipmap, 3)));
    cuMipmappedArrayDestroy(mipmap);

    CUDA_ARRAY3D_DESCRIPTOR video = shape(64, 32, 0, Gpu.VIDEO_ARRAY);
    video.Format = CU_AD_FORMAT_NV12;
    video.NumChannels = 3;
    CUDA_ARRAY3D_DESCRIPTOR chroma =
        shapeOf(filled(new CUarray(), plane -> cuArrayGetPlane(plane, newArray(video), 1)));
    assertEquals(List.of(32L, 16L, 2), List.of(chroma.Width, chroma.Height, chroma.NumChannels));
  }

  @ChildTest(on = GPU)
  void unbackedArraysTellWhatMemoryTheyNeed() {
    open();
    CUDA_ARRAY3D_DESCRIPTOR sparse = shape(1024, 1024, 0, CUDA_ARRAY3D_SPARSE);
    var plain =
        filled(
            new CUDA_ARRAY_SPARSE_PROPERTIES(),
            p -> cuArrayGetSparseProperties(p, newArray(sparse)));
    var levels =
        filled(
            new CUDA_ARRAY_SPARSE_PROPERTIES(),
            p -> cuMipmappedArrayGetSparseProperties(p, newMipmap(sparse, 8)));
    assertEquals(
        64 << 10, 4 * plain.tileExtent.width * plain.tileExtent.height * plain.tileExtent.depth);
    assertSameFields(plain.tileExtent, levels.tileExtent);
    assertTrue(levels.miptailFirstLevel > 0 && levels.miptailSize > 0);

    CUDA_ARRAY3D_DESCRIPTOR deferred = shape(1024, 1024, 0, CUDA_ARRAY3D_DEFERRED_MAPPING);
    var one =
        filled(
            new CUDA_ARRAY_MEMORY_REQUIREMENTS(),
            r -> cuArrayGetMemoryRequirements(r, newArray(deferred), DEVICE));
    var many =
        filled(
            new CUDA_ARRAY_MEMORY_REQUIREMENTS(),
            r -> cuMipmappedArrayGetMemoryRequirements(r, newMipmap(deferred, 3), DEVICE));
    assertTrue(4 << 20 <= one.size && one.size < many.size);
    assertEquals(1, Long.bitCount(one.alignment));
  }
}
