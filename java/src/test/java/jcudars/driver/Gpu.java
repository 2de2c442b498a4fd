package jcudars.driver;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.nvrtc.JNvrtc.nvrtcGetCUBIN;
import static jcuda.nvrtc.JNvrtc.nvrtcGetCUBINSize;
import static jcudars.harness.Device.attribute;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Device.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Kernels;

/** The steps that most tests of real work share, through the driver API. */
public final class Gpu {
  public static final CUdevice DEVICE = new CUdevice();

  /** The array flag that planar formats need. JCuda has no name for it. */
  public static final int VIDEO_ARRAY = 0x100;

  /** Adds {@code amount} to one int for each thread. */
  public static final String ADD =
      """
      extern "C" __global__ void run(int *values, int amount) {
        values[blockIdx.x * blockDim.x + threadIdx.x] += amount;
      }
      """;

  private Gpu() {}

  /** Turns on exceptions, so that every call is checked, and makes the primary context current. */
  public static CUcontext open() {
    JCudaDriver.setExceptionsEnabled(true);
    cuInit(0);
    CUcontext context = filled(new CUcontext(), c -> cuDevicePrimaryCtxRetain(c, DEVICE));
    cuCtxSetCurrent(context);
    return context;
  }

  /** The code of a call that is expected to fail. */
  public static int statusOf(IntSupplier call) {
    JCudaDriver.setExceptionsEnabled(false);
    try {
      return call.getAsInt();
    } finally {
      JCudaDriver.setExceptionsEnabled(true);
    }
  }

  public static <T> T filled(T output, Consumer<T> call) {
    call.accept(output);
    return output;
  }

  /** The output of a getter. It starts as a value that no test expects. */
  public static int intOf(Consumer<int[]> call) {
    return filled(new int[] {-12345}, call)[0];
  }

  public static long longOf(Consumer<long[]> call) {
    return filled(new long[] {-12345}, call)[0];
  }

  /** The address that a Pointer without Java memory stands for, offset included. */
  public static long addressOf(Pointer pointer) {
    return new Exposed(pointer).address();
  }

  private static final class Exposed extends Pointer {
    Exposed(Pointer other) {
      super(other);
    }

    long address() {
      return getNativePointer() + getByteOffset();
    }
  }

  public static int[] ramp(int count) {
    return ramp(0, count);
  }

  public static int[] ramp(int first, int count) {
    return IntStream.range(first, first + count).toArray();
  }

  public static int[] repeated(int value, int count) {
    return IntStream.generate(() -> value).limit(count).toArray();
  }

  /** The first ints of page-locked or managed memory. */
  public static int[] intsIn(Pointer host, int count) {
    return filled(new int[count], host.getByteBuffer().asIntBuffer()::get);
  }

  public static Pointer pinned(int... values) {
    Pointer host = filled(new Pointer(), p -> cuMemAllocHost(p, 4L * values.length));
    host.getByteBuffer().asIntBuffer().put(values);
    return host;
  }

  /** A direct buffer that CUDA has never seen. */
  public static ByteBuffer direct(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  public static CUstream newStream() {
    return filled(new CUstream(), stream -> cuStreamCreate(stream, 0));
  }

  public static CUevent newEvent() {
    return filled(new CUevent(), event -> cuEventCreate(event, 0));
  }

  /** Machine code for this GPU. */
  public static byte[] cubin(String source) {
    nvrtcProgram program = Kernels.compile(Kernels.program(source), "-arch=sm_" + architecture());
    int size = (int) longOf(bytes -> nvrtcGetCUBINSize(program, bytes));
    return filled(new byte[size], image -> nvrtcGetCUBIN(program, image));
  }

  /** The compute capability as one number, such as 90. */
  public static int architecture() {
    return 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  /** The kernel named {@code run}. */
  public static CUfunction kernelOf(CUmodule module) {
    return Kernels.function(module, "run");
  }

  public static CUfunction kernelOf(String source) {
    return kernelOf(Kernels.module(source));
  }

  public static Pointer scalar(int value) {
    return Pointer.to(new int[] {value});
  }

  /** Runs one block on the default stream. */
  public static int launch(CUfunction kernel, int threads, Pointer... parameters) {
    return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, null, Pointer.to(parameters), null);
  }

  /** Checks that a module made from {@link #ADD} works. */
  public static void assertAdds(CUmodule module) {
    CUdeviceptr values = upload(ramp(32));
    launch(kernelOf(module), 32, Pointer.to(values), scalar(5));
    assertArrayEquals(ramp(5, 32), downloadInts(values, 32));
  }

  /** Runs the tasks at the same time, and fails if one does. */
  public static void onOwnThreads(List<Runnable> tasks) {
    tasks.stream()
        .map(task -> CompletableFuture.runAsync(task, r -> new Thread(r).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
