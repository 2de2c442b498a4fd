package jcudars.copy;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuMemsetD8;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcudars.copy.Bytes.HUGE;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.copy.Bytes.MIB;
import static jcudars.copy.Hazard.G1;
import static jcudars.copy.Hazard.NO_CHECKER;
import static jcudars.copy.Hazard.WATCHDOG;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUhostFn;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcudars.callback.Graphs;
import jcudars.callback.Waiting;
import jcudars.doubles.PortableKernels;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Kernels;
import org.junit.jupiter.api.BeforeEach;

/** Long copies beside all that could make a pipeline wait for itself. */
class HazardsTest {
  /** Two blocks fill a multiprocessor. */
  private static final String AWAIT_FLAG =
      """
      __device__ long long now() {
        long long time;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
        return time;
      }
      extern "C" __global__ void __launch_bounds__(1024, 2)
      awaitFlag(volatile char* flag, int* gaveUp) {
        if (threadIdx.x == 0) {
          for (long long start = now(); !*flag && now() - start < 10000000000LL;) {}
          if (!*flag) *gaveUp = 1;
        }
        __syncthreads();
      }
      """;

  private static final String NO_WORKERS = "JCUDA_COPY_THREADS=0";

  private CUdeviceptr device;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(HUGE);
  }

  /** The context's first long copy is among them, with all that it has to set up. */
  @ChildTest(
      on = GPU,
      jvmOptions = {G1, NO_CHECKER},
      timeoutSeconds = WATCHDOG)
  void aKernelThatFillsTheGpuWaitsForTheCopy() {
    int size = 64 * MIB;
    int width = 4 * KIB;
    CUfunction kernel = Kernels.function(AWAIT_FLAG, "awaitFlag");
    CUdeviceptr data = Device.allocate(size);
    CUdeviceptr gaveUp = Device.upload(0);
    Pointer pinned = new Pinned(size).pointer;
    byte[] ones = new byte[size];
    Arrays.fill(ones, (byte) 1);
    Pointer array = Pointer.to(new byte[size]);
    ok(cuMemsetD8(data, (byte) 0, size));
    ok(cudaMemcpy(array, data, 4, cudaMemcpyDefault));
    int blocks = 2 * Device.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    Pointer parameters = Pointer.to(Pointer.to(data.withByteOffset(size - 1)), Pointer.to(gaveUp));
    CUstream compute = Graphs.stream(CU_STREAM_NON_BLOCKING);
    ok(cuLaunchKernel(kernel, blocks, 1, 1, 1024, 1, 1, 0, compute, parameters, null));
    for (Route route : Route.values()) {
      ok(route.download(array, data, size));
    }
    ok(cudaMemcpy2D(array, width, data, width, width - 1, size / width, cudaMemcpyDefault));
    ok(cudaMemcpy2D(data, width, array, width, width - 1, size / width, cudaMemcpyDefault));
    ok(cudaMemcpy(pinned, array, size, cudaMemcpyDefault));
    ok(cudaMemcpy(array, pinned, size, cudaMemcpyDefault));
    ok(Route.DRIVER_ASYNC.upload(data, Pointer.to(ones), size));
    ok(cuCtxSynchronize());
    assertArrayEquals(new int[] {0}, Device.downloadInts(gaveUp, 1), "The kernel gave up");
  }

  /** Each of these holds the context while it waits for the graph. */
  @ChildTest(
      jvmOptions = {G1, NO_CHECKER},
      environment = NO_WORKERS,
      timeoutSeconds = WATCHDOG)
  void anotherThreadFreesCopiesAndLoadsModules() {
    CUdeviceptr other = Device.allocate(MIB);
    Pointer pageable = Pointer.to(ByteBuffer.allocateDirect(MIB));
    String image = Backend.current() == GPU ? Kernels.ptx(AWAIT_FLAG) : ".version 8.0";
    copyBeside(step -> ok(cuMemFree(Device.allocate(4 * MIB))));
    copyBeside(
        step ->
            ok(
                step % 2 == 0
                    ? cuMemcpyHtoD(other, pageable, MIB)
                    : cuMemcpyDtoH(pageable, other, MIB)));
    copyBeside(
        step -> {
          CUmodule module = new CUmodule();
          ok(cuModuleLoadData(module, image));
          ok(cuModuleUnload(module));
        });
  }

  @Hazard
  void thirtyTwoStreamsAreBusy() {
    PortableKernels kernels = new PortableKernels();
    CUdeviceptr values = Device.allocate(MIB);
    List<CUstream> streams =
        Stream.generate(() -> Graphs.stream(CU_STREAM_NON_BLOCKING)).limit(32).toList();
    int count = Backend.current() == GPU ? MIB / Integer.BYTES : 1;
    copyBeside(step -> streams.forEach(stream -> ok(kernels.increment(values, count, 1, stream))));
  }

  @ChildTest(
      jvmOptions = {G1, NO_CHECKER},
      environment = {"CUDA_LAUNCH_BLOCKING=1", NO_WORKERS},
      timeoutSeconds = WATCHDOG)
  void launchesBlock() {
    copyEveryWay();
  }

  @ChildTest(
      jvmOptions = {G1, NO_CHECKER, "-Xmx256m"},
      timeoutSeconds = WATCHDOG)
  void aCallbackAllocatesMoreThanTheHeapHolds() {
    Threads.settlePinning(device);
    byte[][] recent = new byte[16][];
    CUhostFn allocate =
        unused -> {
          for (int round = 0; round < 20; round++) {
            Arrays.setAll(recent, index -> new byte[MIB]);
          }
          System.gc();
        };
    CUstream other = Graphs.stream(CU_STREAM_NON_BLOCKING);
    byte[] sent = Bytes.fresh(HUGE);
    byte[] received = new byte[HUGE];
    for (CUstream stream : List.of(new CUstream(), other)) {
      ok(cuLaunchHostFunc(stream, allocate, null));
      ok(Route.DRIVER_ASYNC.upload(device, Pointer.to(sent), HUGE));
      ok(cuLaunchHostFunc(stream, allocate, null));
      ok(Route.DRIVER_ASYNC.download(Pointer.to(received), device, HUGE));
      Bytes.assertSameBytes(sent, received, "the download");
      Arrays.fill(received, (byte) 0);
      ok(cuStreamSynchronize(stream));
    }
  }

  @Hazard
  void anotherThreadCaptures() {
    CUdeviceptr other = Device.allocate(KIB);
    CUstream stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
    Route.RUNTIME.assertRoundTrip(device, KIB);
    copyBeside(
        step -> {
          CUgraph graph = new CUgraph();
          ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
          ok(cuMemsetD8Async(other, (byte) 1, KIB, stream));
          Waiting.pause(2);
          ok(cuStreamEndCapture(stream, graph));
          ok(cuGraphDestroy(graph));
        });
  }

  @Hazard
  void theGpuFaultsDuringAnUpload() {
    Pointer array = Pointer.to(new byte[HUGE]);
    assertFaultEnds(() -> Route.DRIVER.upload(device, array, HUGE));
  }

  @Hazard
  void theGpuFaultsDuringADownload() {
    Pointer array = Pointer.to(new byte[HUGE]);
    assertFaultEnds(() -> Route.RUNTIME_ASYNC.download(array, device, HUGE));
  }

  @ChildTest(
      jvmOptions = {G1, NO_CHECKER},
      environment = "JCUDA_DOUBLE_DRAIN_AT_EXIT=1",
      timeoutSeconds = WATCHDOG)
  void theJvmHaltsDuringACopy() {
    Pipelines.assumeUsed();
    byte[] array = new byte[HUGE];
    ok(cuMemsetD8(device, (byte) 1, HUGE));
    Threads.inParallel(
        2,
        thread -> {
          while (thread == 0) {
            ok(Route.DRIVER.download(Pointer.to(array), device, HUGE));
          }
          Waiting.eventually(() -> array[0] == 1, "The download has begun");
          Runtime.getRuntime().halt(0);
        });
  }

  /** One copy follows another, so the fault meets one on its way. */
  private static void assertFaultEnds(IntSupplier copy) {
    PortableKernels kernels = new PortableKernels();
    CUstream stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
    CountDownLatch copied = new CountDownLatch(1);
    Threads.inParallel(
        2,
        thread -> {
          if (thread == 0) {
            int status;
            while ((status = copy.getAsInt()) == 0) {
              copied.countDown();
            }
            assertResult(CUDA_ERROR_ILLEGAL_ADDRESS, status);
          } else {
            Waiting.eventually(() -> copied.getCount() == 0, "A copy has succeeded");
            kernels.fault(stream);
          }
        });
    assertResult(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
  }

  private void copyBeside(IntConsumer step) {
    Threads.beside(step, this::copyEveryWay);
  }

  private void copyEveryWay() {
    for (Route route : Route.LINEAR) {
      route.assertRoundTrip(device, LARGE);
    }
    Route.DRIVER.assertRoundTrip(device, HUGE);
    Route.RUNTIME_ASYNC.assertRoundTrip(device, HUGE);
  }
}
