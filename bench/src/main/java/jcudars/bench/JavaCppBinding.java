package jcudars.bench;

import static jcudars.bench.Checks.check;

import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUhostFn;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.PointerScope;

/** JavaCPP's CUDA preset. Its copies take no Java array, so arrays pass through a pinned buffer. */
final class JavaCppBinding implements Binding {
  private final CUctx_st context = new CUctx_st();
  private final CUmod_st module = new CUmod_st();
  private final long[] buffers = new long[BUFFERS];
  private final BytePointer pinnedBytes = new BytePointer();
  private final FloatPointer pinnedFloats;
  private final HostFunction hostFunction = new HostFunction();

  /** JavaCPP has only a few slots for callbacks, so one object serves them all. */
  private static final class HostFunction extends CUhostFn {
    volatile Runnable action;

    @Override
    public void call(Pointer unused) {
      action.run();
    }
  }

  /** The runtime API takes a device address as a pointer. */
  private static final class DevicePointer extends Pointer {
    DevicePointer(long address) {
      this.address = address;
    }
  }

  JavaCppBinding(String ptx, long capacity) {
    check(cudart.cuInit(0));
    int[] device = new int[1];
    check(cudart.cuDeviceGet(device, 0));
    check(cudart.cuDevicePrimaryCtxRetain(context, device[0]));
    check(cudart.cuCtxSetCurrent(context));
    check(cudart.cuModuleLoadData(module, new BytePointer(ptx)));
    long[] address = new long[1];
    for (int i = 0; i < BUFFERS; i++) {
      check(cudart.cuMemAlloc(address, i == 0 ? capacity : Float.BYTES));
      buffers[i] = address[0];
    }
    check(cudart.cuMemAllocHost(pinnedBytes, capacity));
    pinnedFloats = new FloatPointer(pinnedBytes);
  }

  @Override
  public Lane openLane() {
    check(cudart.cuCtxSetCurrent(context));
    CUstream_st stream = new CUstream_st();
    check(cudart.cuStreamCreate(stream, cudart.CU_STREAM_NON_BLOCKING));
    return new Lane() {
      @Override
      public Runnable prebuiltLaunch(Kernel kernel) {
        CUfunc_st function = function(kernel.symbol);
        PointerPointer<Pointer> parameters = parameters(kernel);
        return () -> launch(function, stream, parameters);
      }

      @Override
      @SuppressWarnings("try") // A scope frees what is allocated in it without being named.
      public Runnable freshLaunch(Kernel kernel) {
        CUfunc_st function = function(kernel.symbol);
        return () -> {
          try (PointerScope scope = new PointerScope()) {
            launch(function, stream, parameters(kernel));
          }
        };
      }

      @Override
      public Runnable callback(Runnable action) {
        hostFunction.action = action;
        return () -> check(cudart.cuLaunchHostFunc(stream, hostFunction, null));
      }

      @Override
      public void synchronize() {
        check(cudart.cuStreamSynchronize(stream));
      }

      @Override
      public void close() {
        check(cudart.cuStreamDestroy(stream));
      }
    };
  }

  @Override
  public IntSupplier deviceQuery(Api api) {
    IntPointer device = new IntPointer(1L).put(-1);
    return () -> {
      check(api == Api.DRIVER ? cudart.cuCtxGetDevice(device) : cudart.cudaGetDevice(device));
      return device.get();
    };
  }

  @Override
  public void selectDevice() {
    check(cudart.cudaSetDevice(0));
  }

  @Override
  public void upload(Api api, HostData data, int buffer) {
    if (data.store() instanceof float[] floats) {
      pinnedFloats.put(floats);
    } else if (data.store() instanceof byte[] bytes) {
      pinnedBytes.put(bytes);
    }
    Pointer from = nativeSide(data);
    long to = buffers[buffer];
    check(
        api == Api.DRIVER
            ? cudart.cuMemcpyHtoD(to, from, data.size())
            : cudart.cudaMemcpy(
                new DevicePointer(to), from, data.size(), cudart.cudaMemcpyHostToDevice));
  }

  @Override
  public void download(Api api, HostData data, int buffer) {
    Pointer to = nativeSide(data);
    long from = buffers[buffer];
    check(
        api == Api.DRIVER
            ? cudart.cuMemcpyDtoH(to, from, data.size())
            : cudart.cudaMemcpy(
                to, new DevicePointer(from), data.size(), cudart.cudaMemcpyDeviceToHost));
    if (data.store() instanceof float[] floats) {
      pinnedFloats.get(floats);
    } else if (data.store() instanceof byte[] bytes) {
      pinnedBytes.get(bytes);
    }
  }

  @Override
  public void spin(long nanoseconds) {
    Pointer[] values = {new LongPointer(1L).put(nanoseconds)};
    launch(function("spin"), null, new PointerPointer<>(values));
  }

  @Override
  public void synchronize() {
    check(cudart.cuCtxSynchronize());
  }

  private Pointer nativeSide(HostData data) {
    return data.store() instanceof ByteBuffer direct ? new Pointer(direct) : pinnedBytes;
  }

  private PointerPointer<Pointer> parameters(Kernel kernel) {
    Pointer[] values = new Pointer[kernel.steps + kernel.counters];
    for (int i = 0; i < kernel.steps; i++) {
      values[i] = new IntPointer(1L).put(i + 1);
    }
    for (int i = 0; i < kernel.counters; i++) {
      values[kernel.steps + i] = new LongPointer(1L).put(buffers[i]);
    }
    return new PointerPointer<>(values);
  }

  private CUfunc_st function(String name) {
    CUfunc_st function = new CUfunc_st();
    check(cudart.cuModuleGetFunction(function, module, name));
    return function;
  }

  private static void launch(CUfunc_st function, CUstream_st stream, PointerPointer<?> parameters) {
    check(cudart.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, parameters, null));
  }
}
