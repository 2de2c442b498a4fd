package jcudars.driver;

import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_ARRAY;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static jcuda.driver.JCudaDriver.cuMemAllocPitch;
import static jcuda.driver.JCudaDriver.cuMemcpy2DAsync;
import static jcuda.driver.JCudaDriver.cuMemcpy3DAsync;
import static jcuda.driver.JCudaDriver.cuMemcpy3DPeer;
import static jcuda.driver.JCudaDriver.cuMemcpy3DPeerAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD2D32;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.newStream;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.repeated;
import static jcudars.driver.Structs.withFieldsOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.downloadInts;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUDA_MEMCPY3D_PEER;
import jcuda.driver.CUarray;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcudars.harness.ChildTest;

/** Each copy moves a small box between heap arrays and the device, with different offsets. */
class PitchedCopyTest {
  @ChildTest(on = GPU)
  void rectanglesMoveBetweenHeapArraysAndPitchedMemory() {
    open();
    CUstream stream = newStream();
    List<Consumer<CUDA_MEMCPY2D>> calls =
        List.of(
            JCudaDriver::cuMemcpy2D,
            JCudaDriver::cuMemcpy2DUnaligned,
            copy -> cuMemcpy2DAsync(copy, stream));
    for (Consumer<CUDA_MEMCPY2D> call : calls) {
      CUdeviceptr device = new CUdeviceptr();
      long pitch = longOf(p -> cuMemAllocPitch(device, p, 40, 8, 4));
      cuMemsetD2D32(device, pitch, -1, 10, 8);

      CUDA_MEMCPY2D up = new CUDA_MEMCPY2D();
      up.srcMemoryType = CU_MEMORYTYPE_HOST;
      up.srcHost = Pointer.to(ramp(30));
      up.srcPitch = 40;
      up.srcXInBytes = 28;
      up.srcY = 1;
      up.dstMemoryType = CU_MEMORYTYPE_DEVICE;
      up.dstDevice = device.withByteOffset(4);
      up.dstPitch = pitch;
      up.dstY = 3;
      up.WidthInBytes = 12;
      up.Height = 2;
      call.accept(up);
      assertArrayEquals(
          new int[] {-1, 27, 28, 29, -1}, downloadInts(device.withByteOffset(4 * pitch), 5));

      int[] result = repeated(5, 12);
      CUDA_MEMCPY2D down = new CUDA_MEMCPY2D();
      down.srcMemoryType = CU_MEMORYTYPE_DEVICE;
      down.srcDevice = device;
      down.srcPitch = pitch;
      down.srcXInBytes = 4;
      down.srcY = 3;
      down.dstMemoryType = CU_MEMORYTYPE_HOST;
      down.dstHost = Pointer.to(result);
      down.dstPitch = 16;
      down.dstXInBytes = 4;
      down.dstY = 1;
      down.WidthInBytes = 12;
      down.Height = 2;
      call.accept(down);
      cuStreamSynchronize(stream);
      assertArrayEquals(new int[] {5, 5, 5, 5, 5, 17, 18, 19, 5, 27, 28, 29}, result);

      down.Height = 3;
      assertThrows(IllegalArgumentException.class, () -> call.accept(down));
    }
  }

  @ChildTest(on = GPU)
  void boxesMoveThroughAnArrayAndBetweenHeapArrays() {
    CUcontext context = open();
    CUstream stream = newStream();
    List<Consumer<CUDA_MEMCPY3D>> calls =
        List.of(
            JCudaDriver::cuMemcpy3D,
            copy -> cuMemcpy3DAsync(copy, stream),
            copy -> cuMemcpy3DPeer(asPeer(copy, context)),
            copy -> cuMemcpy3DPeerAsync(asPeer(copy, context), stream));
    int[] expected = {0, 0, 0, 0, 0, 0, 0, 39, 40, 0, 43, 44, 0, 51, 52, 0, 55, 56};
    for (Consumer<CUDA_MEMCPY3D> call : calls) {
      int[] direct = new int[expected.length];
      call.accept(betweenHeapArrays(direct));
      cuStreamSynchronize(stream);
      assertArrayEquals(expected, direct);

      CUarray array = ArrayTest.newArray(ArrayTest.shape(8, 8, 8, 0));
      int[] result = new int[expected.length];
      CUDA_MEMCPY3D up = betweenHeapArrays(result);
      up.dstMemoryType = CU_MEMORYTYPE_ARRAY;
      up.dstArray = array;
      call.accept(up);
      CUDA_MEMCPY3D down = betweenHeapArrays(result);
      down.srcMemoryType = CU_MEMORYTYPE_ARRAY;
      down.srcArray = array;
      down.srcXInBytes = up.dstXInBytes;
      down.srcY = up.dstY;
      down.srcZ = up.dstZ;
      call.accept(down);
      cuStreamSynchronize(stream);
      assertArrayEquals(expected, result);
    }
  }

  /** A 2 by 2 by 2 box, from the far corner of a 4 by 3 by 4 ramp to that of 3 by 2 by 3 ints. */
  private static CUDA_MEMCPY3D betweenHeapArrays(int[] target) {
    CUDA_MEMCPY3D copy = new CUDA_MEMCPY3D();
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = Pointer.to(ramp(9, 48));
    copy.srcPitch = 16;
    copy.srcHeight = 3;
    copy.srcXInBytes = 8;
    copy.srcY = 1;
    copy.srcZ = 2;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = Pointer.to(target);
    copy.dstPitch = 12;
    copy.dstHeight = 2;
    copy.dstXInBytes = 4;
    copy.dstZ = 1;
    copy.WidthInBytes = 8;
    copy.Height = 2;
    copy.Depth = 2;
    return copy;
  }

  private static CUDA_MEMCPY3D_PEER asPeer(CUDA_MEMCPY3D copy, CUcontext context) {
    CUDA_MEMCPY3D_PEER peer = withFieldsOf(copy, new CUDA_MEMCPY3D_PEER());
    peer.srcContext = context;
    peer.dstContext = context;
    return peer;
  }
}
