package jcudars.differential;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.JCudaDriver.cuGraphAddHostNode;
import static jcuda.driver.JCudaDriver.cuGraphHostNodeGetParams;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuLinkComplete;
import static jcuda.driver.JCudaDriver.cuLinkCreate;
import static jcuda.driver.JCudaDriver.cuLinkDestroy;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxPotentialBlockSize;
import static jcuda.runtime.JCuda.cudaMallocHost;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.driver.CUDA_HOST_NODE_PARAMS;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUlinkState;
import jcuda.driver.CUmemAllocationHandleType;
import jcuda.driver.CUmemGenericAllocationHandle;
import jcuda.driver.CUoccupancyB2DSize;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.driver.JITOptions;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaMemcpyKind;
import jcudars.harness.Child;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Results that JCuda's own natives get wrong, and that take more than one call to show. */
class SequenceTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "hostNodeRunsOnEveryLaunchAndCanBeReadBack",
        "capturedRuntimeHostFunctionRunsOnEveryLaunch",
        "failedEnqueueLetsGoOfItsUserData",
        "exportedDescriptorIsThePointersOwnValue",
        "linkerReportsLogsThatItWritesLater",
        "occupancyCallbackIsNotCalledAgainAfterItThrows",
        "pinnedBlockOfNoBytesCanBeCopied"
      })
  void onTheRecorder(String method) {
    Recorder.under(Child.method(SequenceTest.class, method), 12).run().assertPassed();
  }

  void hostNodeRunsOnEveryLaunchAndCanBeReadBack() {
    new Recorder().start(List.of());
    List<Object> received = new CopyOnWriteArrayList<>();
    CUDA_HOST_NODE_PARAMS given = new CUDA_HOST_NODE_PARAMS();
    given.fn = received::add;
    given.userData = new Object();
    CUgraphNode node = new CUgraphNode();
    ok(cuGraphAddHostNode(node, Values.handle("graph", CUgraph.class), null, 0, given));
    launchTwice();
    assertEquals(List.of(given.userData, given.userData), received);

    CUDA_HOST_NODE_PARAMS read = new CUDA_HOST_NODE_PARAMS();
    ok(cuGraphHostNodeGetParams(node, read));
    assertSame(given.fn, read.fn);
    assertSame(given.userData, read.userData);
  }

  void capturedRuntimeHostFunctionRunsOnEveryLaunch() {
    new Recorder().start(List.of("cudaLaunchHostFunc captured 1", "* captureStatus_out 1"));
    List<Object> received = new CopyOnWriteArrayList<>();
    ok(JCuda.cudaLaunchHostFunc(JCuda.cudaStreamPerThread, received::add, "data"));
    launchTwice();
    assertEquals(List.of("data", "data"), received);
  }

  void failedEnqueueLetsGoOfItsUserData() {
    new Recorder().start(List.of("* return 1", "cudaRuntimeGetVersion return 0"));
    List<ToIntFunction<Object>> enqueues =
        List.of(
            data -> JCudaDriver.cuLaunchHostFunc(null, given -> {}, data),
            data -> JCudaDriver.cuStreamAddCallback(null, (stream, status, given) -> {}, data, 0),
            data -> JCuda.cudaLaunchHostFunc(null, given -> {}, data),
            data -> JCuda.cudaStreamAddCallback(null, (stream, status, given) -> {}, data, 0));
    for (ToIntFunction<Object> enqueue : enqueues) {
      Object data = new Object();
      WeakReference<Object> reference = new WeakReference<>(data);
      assertEquals(1, enqueue.applyAsInt(data));
      data = null;
      System.gc();
      assertNull(reference.get());
    }
  }

  void exportedDescriptorIsThePointersOwnValue() {
    Recorder recorder = new Recorder();
    recorder.start(List.of());
    CUmemGenericAllocationHandle allocation = new CUmemGenericAllocationHandle();
    Pointer descriptor = new Pointer().withByteOffset(64);
    int type = CUmemAllocationHandleType.CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    ok(JCudaDriver.cuMemExportToShareableHandle(descriptor, allocation, type, 0));
    ok(JCudaDriver.cuMemImportFromShareableHandle(allocation, descriptor, type));

    byte[] exported =
        Memory.runs(recorder.entries().get(0).written().get("shareableHandle*")).get(0);
    assertEquals(
        Integer.toUnsignedLong(ByteBuffer.wrap(exported).order(ByteOrder.nativeOrder()).getInt()),
        Long.decode(recorder.entries().get(1).given().get("osHandle")));
  }

  void linkerReportsLogsThatItWritesLater() {
    Recorder recorder = new Recorder();
    recorder.start(List.of());
    JITOptions options = new JITOptions();
    options.putBytes(CU_JIT_ERROR_LOG_BUFFER, new byte[32]);
    options.putInt(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 32);
    CUlinkState linker = new CUlinkState();
    ok(cuLinkCreate(options, linker));
    ok(cuLinkComplete(linker, new Pointer(), new long[1]));

    byte[] log = Memory.runs(recorder.entries().get(1).written().get("linker[0]*")).get(0);
    assertEquals(new String(log, US_ASCII).trim(), options.getString(CU_JIT_ERROR_LOG_BUFFER));
    assertEquals(log.length, options.getInt(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES));
    ok(cuLinkDestroy(linker));
  }

  void occupancyCallbackIsNotCalledAgainAfterItThrows() {
    new Recorder().start(List.of());
    List<Integer> asked = new ArrayList<>();
    CUoccupancyB2DSize callback =
        threads -> {
          asked.add(threads);
          throw new ArithmeticException("for " + threads);
        };
    int[] grid = {-7};
    int[] block = {-7};
    ArithmeticException thrown =
        assertThrows(
            ArithmeticException.class,
            () -> cuOccupancyMaxPotentialBlockSize(grid, block, new CUfunction(), callback, 0, 0));
    assertEquals("for 32", thrown.getMessage());
    assertEquals(List.of(32), asked);
    assertArrayEquals(new int[] {-7, -7}, new int[] {grid[0], block[0]});
  }

  void pinnedBlockOfNoBytesCanBeCopied() {
    Recorder recorder = new Recorder();
    recorder.start(List.of("cudaMallocHost ptr 0"));
    Pointer empty = new Pointer();
    ok(cudaMallocHost(empty, 0));
    recorder.start(List.of());
    ok(cudaMemcpy(empty, empty, 0, cudaMemcpyKind.cudaMemcpyHostToHost));
    assertEquals("cudaMemcpy", recorder.entries().get(0).symbol());
  }

  private static void launchTwice() {
    ok(cuGraphLaunch(new CUgraphExec(), new CUstream()));
    System.gc();
    ok(cuGraphLaunch(new CUgraphExec(), new CUstream()));
  }
}
