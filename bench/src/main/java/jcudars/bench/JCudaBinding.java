package jcudars.bench;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcudars.bench.Checks.check;

import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUhostFn;
import jcuda.driver.CUlaunchConfig;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.runtime.JCuda;

/** JCuda. The same code runs on the stock natives and on ours. */
final class JCudaBinding implements Binding {
  private final CUcontext context = new CUcontext();
  private final CUmodule module = new CUmodule();
  private final CUdeviceptr[] buffers = new CUdeviceptr[BUFFERS];

  JCudaBinding(String ptx, long capacity) {
    JCudaDriver.setExceptionsEnabled(true);
    JCudaDriver.cuInit(0);
    CUdevice device = new CUdevice();
    JCudaDriver.cuDeviceGet(device, 0);
    JCudaDriver.cuDevicePrimaryCtxRetain(context, device);
    JCudaDriver.cuCtxSetCurrent(context);
    JCudaDriver.cuModuleLoadData(module, ptx);
    for (int i = 0; i < BUFFERS; i++) {
      buffers[i] = new CUdeviceptr();
      JCudaDriver.cuMemAlloc(buffers[i], i == 0 ? capacity : Float.BYTES);
    }
  }

  @Override
  public Lane openLane() {
    JCudaDriver.cuCtxSetCurrent(context);
    CUstream stream = new CUstream();
    JCudaDriver.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING);
    return new Lane() {
      @Override
      public Runnable prebuiltLaunch(Kernel kernel) {
        CUfunction function = function(kernel.symbol);
        Pointer parameters = parameters(kernel);
        return () -> launch(function, stream, parameters);
      }

      @Override
      public Runnable freshLaunch(Kernel kernel) {
        CUfunction function = function(kernel.symbol);
        return () -> launch(function, stream, parameters(kernel));
      }

      @Override
      public Runnable extendedLaunch(Kernel kernel) {
        CUlaunchConfig config = new CUlaunchConfig();
        config.gridDimX = config.gridDimY = config.gridDimZ = 1;
        config.blockDimX = config.blockDimY = config.blockDimZ = 1;
        config.hStream = stream;
        CUfunction function = function(kernel.symbol);
        Pointer parameters = parameters(kernel);
        return () -> JCudaDriver.cuLaunchKernelEx(config, function, parameters, null);
      }

      @Override
      public Runnable callback(Runnable action) {
        CUhostFn function = unused -> action.run();
        return () -> JCudaDriver.cuLaunchHostFunc(stream, function, null);
      }

      @Override
      public void synchronize() {
        JCudaDriver.cuStreamSynchronize(stream);
      }

      @Override
      public void close() {
        JCudaDriver.cuStreamDestroy(stream);
      }
    };
  }

  @Override
  public IntSupplier deviceQuery(Api api) {
    CUdevice device = new CUdevice();
    int[] ordinal = {-1};
    return switch (api) {
      // A CUdevice does not show its ordinal, so the status stands in for it.
      case DRIVER -> () -> JCudaDriver.cuCtxGetDevice(device);
      case RUNTIME ->
          () -> {
            check(JCuda.cudaGetDevice(ordinal));
            return ordinal[0];
          };
    };
  }

  @Override
  public void selectDevice() {
    check(JCuda.cudaSetDevice(0));
  }

  @Override
  public void upload(Api api, HostData data, int buffer) {
    if (api == Api.DRIVER) {
      JCudaDriver.cuMemcpyHtoD(buffers[buffer], pointerTo(data), data.size());
    } else {
      check(
          JCuda.cudaMemcpy(buffers[buffer], pointerTo(data), data.size(), cudaMemcpyHostToDevice));
    }
  }

  @Override
  public void download(Api api, HostData data, int buffer) {
    if (api == Api.DRIVER) {
      JCudaDriver.cuMemcpyDtoH(pointerTo(data), buffers[buffer], data.size());
    } else {
      check(
          JCuda.cudaMemcpy(pointerTo(data), buffers[buffer], data.size(), cudaMemcpyDeviceToHost));
    }
  }

  @Override
  public void spin(long nanoseconds) {
    launch(function("spin"), null, Pointer.to(Pointer.to(new long[] {nanoseconds})));
  }

  /** As {@link #spin}, with as many threads as the GPU runs at once. */
  void fillGpu(long nanoseconds, CUstream stream) {
    int[] multiprocessors = {0};
    CUdevice device = new CUdevice();
    JCudaDriver.cuCtxGetDevice(device);
    JCudaDriver.cuDeviceGetAttribute(
        multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    Pointer parameters = Pointer.to(Pointer.to(new long[] {nanoseconds}));
    JCudaDriver.cuLaunchKernel(
        function("spin"), 2 * multiprocessors[0], 1, 1, 1024, 1, 1, 0, stream, parameters, null);
  }

  @Override
  public void synchronize() {
    JCudaDriver.cuCtxSynchronize();
  }

  private Pointer parameters(Kernel kernel) {
    if (kernel == Kernel.TALLY4) {
      return Pointer.to(
          Pointer.to(new int[] {1}),
          Pointer.to(buffers[0]),
          Pointer.to(buffers[1]),
          Pointer.to(buffers[2]));
    }
    return Pointer.to(
        Pointer.to(new int[] {1}),
        Pointer.to(new int[] {2}),
        Pointer.to(new int[] {3}),
        Pointer.to(new int[] {4}),
        Pointer.to(new int[] {5}),
        Pointer.to(new int[] {6}),
        Pointer.to(buffers[0]),
        Pointer.to(buffers[1]),
        Pointer.to(buffers[2]),
        Pointer.to(buffers[3]),
        Pointer.to(buffers[4]),
        Pointer.to(buffers[5]));
  }

  private CUfunction function(String name) {
    CUfunction function = new CUfunction();
    JCudaDriver.cuModuleGetFunction(function, module, name);
    return function;
  }

  private static void launch(CUfunction function, CUstream stream, Pointer parameters) {
    JCudaDriver.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, parameters, null);
  }

  private static Pointer pointerTo(HostData data) {
    if (data.store() instanceof float[] floats) {
      return Pointer.to(floats);
    }
    if (data.store() instanceof byte[] bytes) {
      return Pointer.to(bytes);
    }
    return Pointer.to((ByteBuffer) data.store());
  }
}
