package jcudars.bench;

import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_ARRAY;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToHost;
import static jcudars.bench.Checks.check;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUDA_ARRAY_DESCRIPTOR;
import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUarray;
import jcuda.driver.CUarray_format;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.jcublas.JCublas2;
import jcuda.runtime.JCuda;
import jcudars.bench.HostData.Kind;

/** Rows of a {@code float[]}, and JCuda's calls that copy them away and back. */
record CopyShape(HostData data, int pitch, int width, Runnable away, Runnable back) {
  private static final int ROW = 16 << 10;
  private static final int GAP = 256;
  private static final int ROWS_PER_SLICE = 16;

  enum Form {
    QUEUED,
    PITCHED,
    VOLUME,
    ARRAY,
    RUNTIME_PITCHED,
    BLAS,
    COLUMNS,
    FOREIGN,
    TO_PINNED,
    TO_ARRAY
  }

  /** What it allocates lasts as long as the process. */
  static CopyShape of(Form form, int size) {
    int width = form == Form.COLUMNS ? GAP : ROW;
    int pitch =
        switch (form) {
          case PITCHED, VOLUME, RUNTIME_PITCHED -> ROW + GAP;
          default -> ROW;
        };
    int rows = size / width;
    HostData data = HostData.allocate(Kind.FLOATS, rows * pitch);
    Pointer host = Pointer.to((float[]) data.store());
    CUdeviceptr device = form == Form.FOREIGN ? inAnotherContext(size) : allocate(size);
    Runnable[] calls =
        switch (form) {
          case QUEUED -> queued(host, device, size);
          case PITCHED, COLUMNS, FOREIGN -> flat(host, device, null, pitch, width, rows);
          case ARRAY -> flat(host, device, array(width, rows), pitch, width, rows);
          case VOLUME -> volume(host, device, pitch, width, rows);
          case RUNTIME_PITCHED ->
              new Runnable[] {
                () ->
                    check(
                        JCuda.cudaMemcpy2D(
                            device, width, host, pitch, width, rows, cudaMemcpyHostToDevice)),
                () ->
                    check(
                        JCuda.cudaMemcpy2D(
                            host, pitch, device, width, width, rows, cudaMemcpyDeviceToHost))
              };
          case BLAS -> vector(host, device, size / Float.BYTES);
          case TO_PINNED -> onHost(host, pinned(size), size);
          case TO_ARRAY -> onHost(host, Pointer.to(new float[size / Float.BYTES]), size);
        };
    return new CopyShape(data, pitch, width, calls[0], calls[1]);
  }

  /** Overwrites the rows, and leaves the gaps. */
  void spoil() {
    float[] floats = (float[]) data.store();
    for (int start = 0; start < floats.length; start += pitch / Float.BYTES) {
      Arrays.fill(floats, start, start + width / Float.BYTES, -1);
    }
  }

  private static CUdeviceptr allocate(int size) {
    CUdeviceptr memory = new CUdeviceptr();
    JCudaDriver.cuMemAlloc(memory, size);
    return memory;
  }

  /** No graph of this context reaches it, so our copy goes through one buffer. */
  private static CUdeviceptr inAnotherContext(int size) {
    CUdevice device = new CUdevice();
    JCudaDriver.cuCtxGetDevice(device);
    JCudaDriver.cuCtxCreate(new CUcontext(), 0, device);
    CUdeviceptr memory = allocate(size);
    JCudaDriver.cuCtxPopCurrent(new CUcontext());
    return memory;
  }

  private static Runnable[] queued(Pointer host, CUdeviceptr device, int size) {
    CUstream stream = new CUstream();
    JCudaDriver.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING);
    return new Runnable[] {
      () -> JCudaDriver.cuMemcpyHtoDAsync(device, host, size, stream),
      () -> JCudaDriver.cuMemcpyDtoHAsync(host, device, size, stream)
    };
  }

  private static Runnable[] vector(Pointer host, CUdeviceptr device, int count) {
    return new Runnable[] {
      () -> check(JCublas2.cublasSetVector(count, Float.BYTES, host, 1, device, 1)),
      () -> check(JCublas2.cublasGetVector(count, Float.BYTES, device, 1, host, 1))
    };
  }

  private static Runnable[] onHost(Pointer host, Pointer other, int size) {
    return new Runnable[] {
      () -> check(JCuda.cudaMemcpy(other, host, size, cudaMemcpyHostToHost)),
      () -> check(JCuda.cudaMemcpy(host, other, size, cudaMemcpyHostToHost))
    };
  }

  private static Runnable[] flat(
      Pointer host, CUdeviceptr device, CUarray array, int pitch, int width, int rows) {
    CUDA_MEMCPY2D up = new CUDA_MEMCPY2D();
    CUDA_MEMCPY2D down = new CUDA_MEMCPY2D();
    up.srcMemoryType = down.dstMemoryType = CU_MEMORYTYPE_HOST;
    up.srcHost = down.dstHost = host;
    up.srcPitch = down.dstPitch = pitch;
    up.dstMemoryType =
        down.srcMemoryType = array == null ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY;
    up.dstDevice = down.srcDevice = device;
    up.dstArray = down.srcArray = array;
    up.dstPitch = down.srcPitch = up.WidthInBytes = down.WidthInBytes = width;
    up.Height = down.Height = rows;
    return new Runnable[] {() -> JCudaDriver.cuMemcpy2D(up), () -> JCudaDriver.cuMemcpy2D(down)};
  }

  private static Runnable[] volume(
      Pointer host, CUdeviceptr device, int pitch, int width, int rows) {
    CUDA_MEMCPY3D in = new CUDA_MEMCPY3D();
    CUDA_MEMCPY3D out = new CUDA_MEMCPY3D();
    in.srcMemoryType = out.dstMemoryType = CU_MEMORYTYPE_HOST;
    in.dstMemoryType = out.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    in.srcHost = out.dstHost = host;
    in.dstDevice = out.srcDevice = device;
    in.srcPitch = out.dstPitch = pitch;
    in.dstPitch = out.srcPitch = width;
    for (CUDA_MEMCPY3D copy : new CUDA_MEMCPY3D[] {in, out}) {
      copy.WidthInBytes = width;
      copy.Height = copy.srcHeight = copy.dstHeight = ROWS_PER_SLICE;
      copy.Depth = rows / ROWS_PER_SLICE;
    }
    return new Runnable[] {() -> JCudaDriver.cuMemcpy3D(in), () -> JCudaDriver.cuMemcpy3D(out)};
  }

  private static CUarray array(int width, int rows) {
    CUDA_ARRAY_DESCRIPTOR descriptor = new CUDA_ARRAY_DESCRIPTOR();
    descriptor.Format = CUarray_format.CU_AD_FORMAT_FLOAT;
    descriptor.NumChannels = 1;
    descriptor.Width = width / Float.BYTES;
    descriptor.Height = rows;
    CUarray array = new CUarray();
    JCudaDriver.cuArrayCreate(array, descriptor);
    return array;
  }

  private static Pointer pinned(int size) {
    Pointer memory = new Pointer();
    JCudaDriver.cuMemAllocHost(memory, size);
    return memory;
  }
}
