package jcudars.driver;

import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_CONTEXT;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_HANDLE;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventQuery;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemsetD32;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.runtime.JCuda.cudaDeviceReset;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemset;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.runtime.cudaError;
import jcuda.runtime.cudaEvent_t;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Kernels;
import org.junit.jupiter.api.AfterEach;

/** A handle or memory that is used after its end gives a status, and never reaches CUDA. */
class AfterTheEndTest {
  private static final int BYTES = 1 << 20;

  @AfterEach
  void noStaleHandleReachedTheDriver() {
    JCudaDriver.setExceptionsEnabled(false);
    if (Backend.current() == Backend.DOUBLE) {
      assertEquals(0, TestDriver.staleHandleUses());
    }
  }

  @ChildTest
  void aHandleEndsWithItsCastsAndLivesAgainWhenItIsFilled() {
    Device.newContext();
    CUevent event = new CUevent();
    ok(cuEventCreate(event, 0));
    cudaEvent_t cast = new cudaEvent_t(event);
    List<Object> looks = List.of(event.toString(), event.hashCode());
    ok(cuEventDestroy(event));
    assertEquals(looks, List.of(event.toString(), event.hashCode()));
    assertResult(CUDA_ERROR_INVALID_HANDLE, cuEventRecord(event, null));
    assertResult(CUDA_ERROR_INVALID_HANDLE, cuEventDestroy(new CUevent(cast)));

    ok(cuEventCreate(event, 0));
    ok(cuEventRecord(event, null));
    JCudaDriver.setExceptionsEnabled(true);
    CudaException thrown =
        assertThrowsSaying(
            CudaException.class,
            () -> cuEventQuery(new CUevent(cast)),
            "CUDA_ERROR_INVALID_HANDLE",
            "'hEvent' of cuEventQuery");
    assertEquals(CUDA_ERROR_INVALID_HANDLE, thrown.getStatus());
  }

  @ChildTest
  void aSecondFreeLeavesTheNextAllocationAlone() {
    Device.newContext();
    CUdeviceptr first = Device.allocate(BYTES);
    CUdeviceptr inside = first.withByteOffset(64);
    assertResult(CUDA_ERROR_INVALID_VALUE, cuMemFree(inside));
    ok(cuMemsetD32(first, 1, 1));
    ok(cuMemFree(first));
    CUdeviceptr second = Device.allocate(BYTES);
    ok(cuMemsetD32(second, 7, 32));
    assertResult(CUDA_ERROR_INVALID_VALUE, cuMemFree(first));
    assertResult(CUDA_ERROR_INVALID_VALUE, cuMemsetD32(inside, 9, 1));
    assertEquals(7, Device.downloadInts(second, 32)[16]);
  }

  @ChildTest
  void freedPinnedMemoryIsNeitherCopiedNorViewed() {
    Device.newContext();
    Pointer pinned = new Pointer();
    ok(cuMemAllocHost(pinned, BYTES));
    ok(cuMemFreeHost(pinned));
    assertResult(CUDA_ERROR_INVALID_VALUE, cuMemcpyDtoH(pinned, Device.allocate(BYTES), BYTES));
    assertThrowsSaying(IllegalStateException.class, pinned::getByteBuffer, "freed");
  }

  @ChildTest
  void whatAContextOrAModuleOwnsEndsWithIt() {
    CUcontext other = Device.newContext();
    CUdeviceptr kept = Device.upload(5);
    CUcontext context = Device.newContext();
    CUmodule module = Kernels.module("extern \"C\" __global__ void run() {}");
    CUfunction function = Kernels.function(module, "run");
    CUstream stream = new CUstream();
    ok(cuStreamCreate(stream, 0));
    Pointer none = Pointer.to(new Pointer[0]);
    ok(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, none, null));
    ok(cuModuleUnload(module));
    assertResult(
        CUDA_ERROR_INVALID_HANDLE,
        cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, none, null));

    CUdeviceptr memory = Device.allocate(4);
    ok(cuCtxDestroy(context));
    assertResult(CUDA_ERROR_INVALID_CONTEXT, cuCtxSetCurrent(context));
    ok(cuCtxSetCurrent(other));
    assertResult(CUDA_ERROR_INVALID_HANDLE, cuStreamSynchronize(stream));
    assertResult(CUDA_ERROR_INVALID_VALUE, cuMemFree(memory));
    assertArrayEquals(new int[] {5}, Device.downloadInts(kept, 1));
  }

  @ChildTest
  void aPrimaryContextEndsAtAResetAndAtItsLastReleaseOnly() {
    Pointer memory = new Pointer();
    ok(cudaMalloc(memory, BYTES));
    ok(cudaDeviceReset());
    Pointer next = new Pointer();
    ok(cudaMalloc(next, BYTES));
    assertEquals(cudaError.cudaErrorInvalidValue, cudaFree(memory));

    ok(cuDevicePrimaryCtxRetain(new CUcontext(), Device.first()));
    ok(cuDevicePrimaryCtxRelease(Device.first()));
    ok(cudaMemset(next, 0, BYTES));
    ok(cudaFree(next));
  }

  @ChildTest
  void aNullPointerMayBeFreedAgainAndAgain() {
    Pointer nothing = new Pointer();
    ok(cudaMalloc(nothing, 0));
    ok(cudaFree(nothing));
    ok(cudaFree(nothing));
  }
}
