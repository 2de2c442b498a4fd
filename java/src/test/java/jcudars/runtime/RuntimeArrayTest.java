package jcudars.runtime;

import static jcuda.driver.CUresourceViewFormat.CU_RES_VIEW_FORMAT_FLOAT_1X32;
import static jcuda.driver.CUresourcetype.CU_RESOURCE_TYPE_ARRAY;
import static jcuda.driver.JCudaDriver.CUDA_ARRAY3D_DEFERRED_MAPPING;
import static jcuda.driver.JCudaDriver.cuTexObjectCreate;
import static jcuda.runtime.JCuda.cudaArrayGetInfo;
import static jcuda.runtime.JCuda.cudaArrayGetMemoryRequirements;
import static jcuda.runtime.JCuda.cudaArrayGetPlane;
import static jcuda.runtime.JCuda.cudaArrayGetSparseProperties;
import static jcuda.runtime.JCuda.cudaArraySparse;
import static jcuda.runtime.JCuda.cudaArraySurfaceLoadStore;
import static jcuda.runtime.JCuda.cudaCreateSurfaceObject;
import static jcuda.runtime.JCuda.cudaDestroySurfaceObject;
import static jcuda.runtime.JCuda.cudaDestroyTextureObject;
import static jcuda.runtime.JCuda.cudaFreeArray;
import static jcuda.runtime.JCuda.cudaFreeMipmappedArray;
import static jcuda.runtime.JCuda.cudaGetChannelDesc;
import static jcuda.runtime.JCuda.cudaGetMipmappedArrayLevel;
import static jcuda.runtime.JCuda.cudaGetSurfaceObjectResourceDesc;
import static jcuda.runtime.JCuda.cudaGetTextureObjectResourceDesc;
import static jcuda.runtime.JCuda.cudaGetTextureObjectResourceViewDesc;
import static jcuda.runtime.JCuda.cudaMalloc3D;
import static jcuda.runtime.JCuda.cudaMalloc3DArray;
import static jcuda.runtime.JCuda.cudaMallocArray;
import static jcuda.runtime.JCuda.cudaMallocMipmappedArray;
import static jcuda.runtime.JCuda.cudaMallocPitch;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.JCuda.cudaMemcpy2DArrayToArray;
import static jcuda.runtime.JCuda.cudaMemcpy2DAsync;
import static jcuda.runtime.JCuda.cudaMemcpy2DFromArray;
import static jcuda.runtime.JCuda.cudaMemcpy2DFromArrayAsync;
import static jcuda.runtime.JCuda.cudaMemcpy2DToArray;
import static jcuda.runtime.JCuda.cudaMemcpy2DToArrayAsync;
import static jcuda.runtime.JCuda.cudaMemcpy3D;
import static jcuda.runtime.JCuda.cudaMemcpy3DAsync;
import static jcuda.runtime.JCuda.cudaMemcpy3DPeer;
import static jcuda.runtime.JCuda.cudaMemcpy3DPeerAsync;
import static jcuda.runtime.JCuda.cudaMemcpyArrayToArray;
import static jcuda.runtime.JCuda.cudaMemcpyFromArray;
import static jcuda.runtime.JCuda.cudaMemcpyFromArrayAsync;
import static jcuda.runtime.JCuda.cudaMemcpyToArray;
import static jcuda.runtime.JCuda.cudaMemcpyToArrayAsync;
import static jcuda.runtime.JCuda.cudaMipmappedArrayGetMemoryRequirements;
import static jcuda.runtime.JCuda.cudaMipmappedArrayGetSparseProperties;
import static jcuda.runtime.JCuda.cudaStreamSynchronize;
import static jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindNV12;
import static jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;
import static jcuda.runtime.cudaResourceType.cudaResourceTypeArray;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.repeated;
import static jcudars.driver.Structs.assertSameFields;
import static jcudars.driver.Structs.withFieldsOf;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUDA_RESOURCE_DESC;
import jcuda.driver.CUDA_RESOURCE_VIEW_DESC;
import jcuda.driver.CUDA_TEXTURE_DESC;
import jcuda.driver.CUarray;
import jcuda.driver.CUtexObject;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaArray;
import jcuda.runtime.cudaArrayMemoryRequirements;
import jcuda.runtime.cudaArraySparseProperties;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaMemcpy3DParms;
import jcuda.runtime.cudaMemcpy3DPeerParms;
import jcuda.runtime.cudaMipmappedArray;
import jcuda.runtime.cudaPos;
import jcuda.runtime.cudaResourceDesc;
import jcuda.runtime.cudaResourceViewDesc;
import jcuda.runtime.cudaStream_t;
import jcuda.runtime.cudaSurfaceObject;
import jcuda.runtime.cudaTextureObject;
import jcudars.driver.Gpu;

@SuppressWarnings("deprecation")
class RuntimeArrayTest extends RuntimeGpu {
  @OnBothRuntimes
  void rowsTravelThroughEveryTwoDimensionalCopy() {
    cudaStream_t stream = createStream();
    Pointer device = new Pointer();
    long pitch = longOf(p -> cudaMallocPitch(device, p, 12, 2));
    cudaArray first = createArray(16, 8, 0);
    cudaArray second = createArray(16, 8, 0);

    int[] result = repeated(-1, 8);
    cudaMemcpy2D(device, pitch, Pointer.to(ramp(8)), 20, 12, 2, TO_DEVICE);
    cudaMemcpy2DToArray(first, 4, 2, device, pitch, 12, 2, ON_DEVICE);
    cudaMemcpy2DArrayToArray(second, 8, 5, first, 4, 2, 12, 2, ON_DEVICE);
    cudaMemcpy2DFromArray(Pointer.to(result), 16, second, 8, 5, 12, 2, TO_HOST);
    assertArrayEquals(new int[] {0, 1, 2, -1, 5, 6, 7, -1}, result);

    cudaMemcpy2DToArrayAsync(first, 8, 1, Pointer.to(ramp(10, 6)), 16, 8, 2, TO_DEVICE, stream);
    cudaMemcpy2DFromArrayAsync(device, pitch, first, 8, 1, 8, 2, ON_DEVICE, stream);
    cudaMemcpy2DAsync(Pointer.to(result), 16, device, pitch, 8, 2, TO_HOST, stream);
    cudaStreamSynchronize(stream);
    assertArrayEquals(new int[] {10, 11, 2, -1, 14, 15, 7, -1}, result);

    cudaMemcpyToArray(first, 4, 3, Pointer.to(ramp(20, 4)), 16, TO_DEVICE);
    cudaMemcpyToArrayAsync(first, 20, 3, Pointer.to(ramp(24, 4)), 16, TO_DEVICE, stream);
    cudaMemcpyArrayToArray(second, 8, 1, first, 4, 3, 32, ON_DEVICE);
    cudaMemcpyFromArray(Pointer.to(result), second, 8, 1, 12, TO_HOST);
    cudaMemcpyFromArrayAsync(
        Pointer.to(result).withByteOffset(12), second, 20, 1, 20, TO_HOST, stream);
    cudaStreamSynchronize(stream);
    assertArrayEquals(ramp(20, 8), result);
    cudaFreeArray(first);
  }

  /** If an array takes part, widths and both positions count its elements, and otherwise bytes. */
  @OnBothRuntimes
  void boxesTravelThroughEveryThreeDimensionalCopy() {
    cudaStream_t stream = createStream();
    List<Consumer<cudaMemcpy3DParms>> calls =
        List.of(
            JCuda::cudaMemcpy3D,
            copy -> cudaMemcpy3DAsync(copy, stream),
            copy -> cudaMemcpy3DPeer(withFieldsOf(copy, new cudaMemcpy3DPeerParms())),
            copy -> cudaMemcpy3DPeerAsync(withFieldsOf(copy, new cudaMemcpy3DPeerParms()), stream));
    for (Consumer<cudaMemcpy3DParms> call : calls) {
      cudaMemcpy3DParms up = copyOf(new cudaExtent(2, 2, 2), TO_DEVICE);
      up.srcPtr = pitched(Pointer.to(ramp(48)), 16, 3);
      up.srcPos = new cudaPos(2, 1, 2);
      cudaMalloc3DArray(up.dstArray, intChannel(), new cudaExtent(8, 8, 8));
      up.dstPos = new cudaPos(3, 2, 1);
      cudaMemcpy3DAsync(up, stream);

      cudaMemcpy3DParms across = copyOf(up.extent, ON_DEVICE);
      across.srcArray = up.dstArray;
      across.srcPos = up.dstPos;
      cudaMalloc3D(across.dstPtr, new cudaExtent(8, 2, 2));
      call.accept(across);

      int[] result = new int[12];
      cudaMemcpy3DParms down = copyOf(new cudaExtent(8, 2, 2), TO_HOST);
      down.srcPtr = across.dstPtr;
      down.dstPtr = pitched(Pointer.to(result), 12, 2);
      down.dstPos = new cudaPos(4, 0, 0);
      cudaMemcpy3D(down);
      int[] expected = {0, 30, 31, 0, 34, 35, 0, 42, 43, 0, 46, 47};
      assertArrayEquals(expected, result);

      Arrays.fill(result, 0);
      across.kind = TO_HOST;
      across.dstPtr = down.dstPtr;
      across.dstPos = new cudaPos(1, 0, 0);
      cudaMemcpy3D(across);
      assertArrayEquals(expected, result);
      across.dstPos.z = 1;
      assertRefused(() -> cudaMemcpy3D(across), "needs 72 bytes", "has 48");
    }
  }

  private static cudaMemcpy3DParms copyOf(cudaExtent extent, int kind) {
    cudaMemcpy3DParms copy = new cudaMemcpy3DParms();
    copy.extent = extent;
    copy.kind = kind;
    return copy;
  }

  private static cudaMipmappedArray createMipmap(int levels, int flags) {
    cudaExtent extent = new cudaExtent(1024, 512, 0);
    return filled(
        new cudaMipmappedArray(),
        m -> cudaMallocMipmappedArray(m, intChannel(), extent, levels, flags));
  }

  @OnBothRuntimes
  void arraysDescribeThemselves() {
    cudaMipmappedArray mipmap = createMipmap(5, cudaArraySurfaceLoadStore);
    cudaArray level = filled(new cudaArray(), a -> cudaGetMipmappedArrayLevel(a, mipmap, 4));
    cudaExtent extent = new cudaExtent();
    assertEquals(
        cudaArraySurfaceLoadStore, intOf(flags -> cudaArrayGetInfo(null, extent, flags, level)));
    assertSameFields(new cudaExtent(64, 32, 0), extent);
    assertSameFields(
        intChannel(), filled(new cudaChannelFormatDesc(), d -> cudaGetChannelDesc(d, level)));
    assertEquals(
        cudaErrorInvalidValue,
        errorOf(() -> cudaGetMipmappedArrayLevel(new cudaArray(), mipmap, 5)));
    cudaFreeMipmappedArray(mipmap);

    cudaChannelFormatDesc nv12 = new cudaChannelFormatDesc(8, 8, 8, 0, cudaChannelFormatKindNV12);
    cudaArray video =
        filled(new cudaArray(), a -> cudaMallocArray(a, nv12, 64, 32, Gpu.VIDEO_ARRAY));
    cudaArrayGetInfo(
        null, extent, null, filled(new cudaArray(), plane -> cudaArrayGetPlane(plane, video, 1)));
    assertSameFields(new cudaExtent(32, 16, 0), extent);

    var plain =
        filled(
            new cudaArraySparseProperties(),
            p -> cudaArrayGetSparseProperties(p, createArray(1024, 512, cudaArraySparse)));
    var levels =
        filled(
            new cudaArraySparseProperties(),
            p -> cudaMipmappedArrayGetSparseProperties(p, createMipmap(8, cudaArraySparse)));
    assertEquals(64 << 10, 4 * plain.tileExtent.width * plain.tileExtent.height);
    assertSameFields(plain.tileExtent, levels.tileExtent);

    int deferred = CUDA_ARRAY3D_DEFERRED_MAPPING;
    var one =
        filled(
            new cudaArrayMemoryRequirements(),
            r -> cudaArrayGetMemoryRequirements(r, createArray(1024, 512, deferred), 0));
    var many =
        filled(
            new cudaArrayMemoryRequirements(),
            r -> cudaMipmappedArrayGetMemoryRequirements(r, createMipmap(3, deferred), 0));
    assertTrue(2 << 20 <= one.size && one.size < many.size);
  }

  @OnBothRuntimes
  void kernelWritesThroughASurface() {
    cudaResourceDesc resource = new cudaResourceDesc();
    resource.resType = cudaResourceTypeArray;
    resource.array_array = createArray(4, 0, cudaArraySurfaceLoadStore);
    cudaSurfaceObject surface =
        filled(new cudaSurfaceObject(), s -> cudaCreateSurfaceObject(s, resource));
    assertSameFields(
        resource,
        filled(new cudaResourceDesc(), d -> cudaGetSurfaceObjectResourceDesc(d, surface)));
    String source =
        """
        extern "C" __global__ void run(cudaSurfaceObject_t surface) {
          surf1Dwrite(30 + (int) threadIdx.x, surface, 4 * threadIdx.x);
        }
        """;
    ok(launch(kernelOf(source), 4, Pointer.to(surface)));
    assertArrayEquals(
        ramp(30, 4),
        filled(
            new int[4],
            values ->
                cudaMemcpyFromArray(Pointer.to(values), resource.array_array, 0, 0, 16, TO_HOST)));
    cudaDestroySurfaceObject(surface);
  }

  /** JCuda cannot create a texture through the runtime, so the driver makes it. */
  @OnBothRuntimes
  void textureFromTheDriverIsDescribed() {
    CUDA_RESOURCE_DESC resource = new CUDA_RESOURCE_DESC();
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    cudaArray array = createArray(16, 8, 0);
    resource.array_hArray = new CUarray(array);
    CUDA_RESOURCE_VIEW_DESC view = new CUDA_RESOURCE_VIEW_DESC();
    view.format = CU_RES_VIEW_FORMAT_FLOAT_1X32;
    view.width = 16;
    view.height = 8;
    CUtexObject made =
        filled(
            new CUtexObject(),
            t -> ok(cuTexObjectCreate(t, resource, new CUDA_TEXTURE_DESC(), view)));
    cudaTextureObject texture =
        filled(
            new cudaTextureObject(),
            t -> cudaMemcpy(Pointer.to(t), Pointer.to(made), 8, cudaMemcpyHostToHost));

    assertEquals(
        array,
        filled(new cudaResourceDesc(), d -> cudaGetTextureObjectResourceDesc(d, texture))
            .array_array);
    assertSameFields(
        view,
        filled(new cudaResourceViewDesc(), d -> cudaGetTextureObjectResourceViewDesc(d, texture)));
    cudaDestroyTextureObject(texture);
  }
}
