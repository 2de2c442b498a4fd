package jcudars.copy;

import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static jcuda.driver.JCudaDriver.cuMemcpy2D;
import static jcuda.driver.JCudaDriver.cuMemcpy3D;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.JCuda.cudaMemcpyAsync;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcudars.harness.Statuses.ok;

import java.util.List;
import jcuda.Pointer;
import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUdeviceptr;

/** The calls that copy between host and device. The queued ones use the legacy stream. */
public enum Route {
  DRIVER("cuMemcpyHtoD", "cuMemcpyDtoH"),
  DRIVER_ASYNC("cuMemcpyHtoDAsync", "cuMemcpyDtoHAsync"),
  DRIVER_2D("cuMemcpy2D", "cuMemcpy2D"),
  DRIVER_3D("cuMemcpy3D", "cuMemcpy3D"),
  RUNTIME("cudaMemcpy", "cudaMemcpy"),
  RUNTIME_ASYNC("cudaMemcpyAsync", "cudaMemcpyAsync"),
  RUNTIME_2D("cudaMemcpy2D", "cudaMemcpy2D");

  /** Those that have no pitch. The others copy a single row here. */
  public static final List<Route> LINEAR = List.of(DRIVER, DRIVER_ASYNC, RUNTIME, RUNTIME_ASYNC);

  final String uploadCall;
  final String downloadCall;

  Route(String uploadCall, String downloadCall) {
    this.uploadCall = uploadCall;
    this.downloadCall = downloadCall;
  }

  public int upload(CUdeviceptr to, Pointer from, long size) {
    return switch (this) {
      case DRIVER -> cuMemcpyHtoD(to, from, size);
      case DRIVER_ASYNC -> cuMemcpyHtoDAsync(to, from, size, null);
      case DRIVER_2D -> cuMemcpy2D(row(from, to, size, true));
      case DRIVER_3D -> cuMemcpy3D(block(from, to, size, true));
      default -> throughRuntime(to, from, size, cudaMemcpyHostToDevice);
    };
  }

  public int download(Pointer to, CUdeviceptr from, long size) {
    return switch (this) {
      case DRIVER -> cuMemcpyDtoH(to, from, size);
      case DRIVER_ASYNC -> cuMemcpyDtoHAsync(to, from, size, null);
      case DRIVER_2D -> cuMemcpy2D(row(to, from, size, false));
      case DRIVER_3D -> cuMemcpy3D(block(to, from, size, false));
      default -> throughRuntime(to, from, size, cudaMemcpyDeviceToHost);
    };
  }

  /** Copies fresh bytes up and down, and checks that they are back when the call returns. */
  public void assertRoundTrip(CUdeviceptr device, int size) {
    byte[] sent = Bytes.fresh(size);
    byte[] received = new byte[size];
    ok(upload(device, Pointer.to(sent), size));
    ok(download(Pointer.to(received), device, size));
    Bytes.assertSameBytes(sent, received, this);
  }

  private int throughRuntime(Pointer to, Pointer from, long size, int kind) {
    return switch (this) {
      case RUNTIME_ASYNC -> cudaMemcpyAsync(to, from, size, kind, null);
      case RUNTIME_2D -> cudaMemcpy2D(to, size, from, size, size, 1, kind);
      default -> cudaMemcpy(to, from, size, kind);
    };
  }

  /** Each side is given both pointers, and its memory type chooses. */
  static CUDA_MEMCPY2D row(Pointer host, CUdeviceptr device, long size, boolean upload) {
    CUDA_MEMCPY2D copy = new CUDA_MEMCPY2D();
    copy.srcMemoryType = sourceType(upload);
    copy.dstMemoryType = sourceType(!upload);
    copy.srcHost = copy.dstHost = host;
    copy.srcDevice = copy.dstDevice = device;
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes = size;
    copy.Height = 1;
    return copy;
  }

  static CUDA_MEMCPY3D block(Pointer host, CUdeviceptr device, long size, boolean upload) {
    CUDA_MEMCPY3D block = new CUDA_MEMCPY3D();
    block.srcMemoryType = sourceType(upload);
    block.dstMemoryType = sourceType(!upload);
    block.srcHost = block.dstHost = host;
    block.srcDevice = block.dstDevice = device;
    block.srcPitch = block.dstPitch = block.WidthInBytes = size;
    block.srcHeight = block.dstHeight = block.Height = block.Depth = 1;
    return block;
  }

  private static int sourceType(boolean upload) {
    return upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
  }
}
