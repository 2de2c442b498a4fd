package jcudars.copy;

import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL;
import static jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuGraphAddMemcpyNode;
import static jcuda.driver.JCudaDriver.cuGraphExecMemcpyNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphGetNodes;
import static jcuda.driver.JCudaDriver.cuGraphMemcpyNodeSetParams;
import static jcuda.driver.JCudaDriver.cuMemcpy2DAsync;
import static jcuda.driver.JCudaDriver.cuMemcpy3DAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.runtime.JCuda.cudaMemcpyAsync;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUstream;
import jcuda.runtime.cudaStream_t;
import jcudars.callback.Graphs;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;

/** Copies while a stream is being captured, and host memory that a graph would keep. */
class CaptureTest {
  private CUcontext context;
  private CUdeviceptr device;
  private CUstream stream;

  @BeforeEach
  void allocate() {
    context = Device.newContext();
    device = Device.allocate(LARGE);
    stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
  }

  @Copying
  void aCopyElsewhereTreatsTheCaptureAsThePlainCallDoes() {
    Pointer pinned = new Pinned(LARGE).pointer;
    Pointer array = Pointer.to(new byte[LARGE]);
    for (CUstream captured : List.of(stream, Graphs.stream(CU_STREAM_DEFAULT))) {
      for (Route route : Route.LINEAR) {
        List<ToIntFunction<Pointer>> copies =
            List.of(
                host -> route.upload(device, host, LARGE),
                host -> route.download(host, device, LARGE));
        for (ToIntFunction<Pointer> copy : copies) {
          assertEquals(
              outcome(captured, copy, pinned), outcome(captured, copy, array), route.name());
        }
      }
    }
  }

  @Copying
  void theFirstCopyOfAnotherThreadLeavesAGlobalCaptureIntact() {
    ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    Threads.inParallel(1, thread -> Route.DRIVER.assertRoundTrip(device, LARGE));
    CUgraph graph = new CUgraph();
    ok(cuStreamEndCapture(stream, graph));
    assertEquals(0, nodeCount(graph));
  }

  @Copying
  void anArrayIsRefusedAndTheCaptureGoesOn() {
    Pointer array = Pointer.to(new byte[LARGE]);
    cudaStream_t sameStream = new cudaStream_t(stream);
    CUgraph graph =
        Graphs.capture(
            stream,
            () -> {
              for (int size : new int[] {4, LARGE}) {
                List<Executable> copies =
                    List.of(
                        () -> cuMemcpyHtoDAsync(device, array, size, stream),
                        () -> cuMemcpyDtoHAsync(array, device, size, stream),
                        () -> cuMemcpy2DAsync(Route.row(array, device, size, true), stream),
                        () -> cuMemcpy3DAsync(Route.block(array, device, size, false), stream),
                        () ->
                            cudaMemcpyAsync(
                                device, array, size, cudaMemcpyHostToDevice, sameStream),
                        () -> cudaMemcpyAsync(array, device, size, cudaMemcpyDefault, sameStream));
                copies.forEach(
                    copy -> assertRefused(copy, "Java heap", "captured", "direct buffer"));
              }
            });
    assertEquals(0, nodeCount(graph));
  }

  @Copying
  void aDirectBufferIsCapturedAndReadAtEachLaunch() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(LARGE);
    CUgraph graph =
        Graphs.capture(
            stream, () -> ok(cuMemcpyHtoDAsync(device, Pointer.to(buffer), LARGE, stream)));
    assertEquals(1, nodeCount(graph));
    Pinned plain = new Pinned(LARGE);
    for (int launch = 0; launch < 2; launch++) {
      byte[] content = Bytes.fresh(LARGE);
      buffer.put(0, content);
      Graphs.replay(graph, stream, 1);
      Bytes.assertSameBytes(content, plain.read(device, LARGE), "launch " + launch);
    }
    Reference.reachabilityFence(buffer);
  }

  @Copying
  void aCopyNodeRefusesAnArray() {
    CUgraph graph = Graphs.empty();
    CUgraphNode node = new CUgraphNode();
    ok(
        cuGraphAddMemcpyNode(
            node, graph, null, 0, Route.block(new Pinned(8).pointer, device, 8, true), context));
    CUgraphExec exec = Graphs.instantiate(graph);
    for (boolean upload : new boolean[] {true, false}) {
      CUDA_MEMCPY3D copy = Route.block(Pointer.to(new byte[8]), device, 8, upload);
      List<Executable> calls =
          List.of(
              () -> cuGraphAddMemcpyNode(new CUgraphNode(), graph, null, 0, copy, context),
              () -> cuGraphMemcpyNodeSetParams(node, copy),
              () -> cuGraphExecMemcpyNodeSetParams(exec, node, copy, context));
      calls.forEach(call -> assertRefused(call, "Java heap", "graph node"));
    }
    assertEquals(1, nodeCount(graph));
  }

  /** The status of a copy on the legacy stream, and that of the capture around it. */
  private List<Integer> outcome(CUstream captured, ToIntFunction<Pointer> copy, Pointer host) {
    ok(cuStreamBeginCapture(captured, CU_STREAM_CAPTURE_MODE_GLOBAL));
    int status = copy.applyAsInt(host);
    return List.of(status, cuStreamEndCapture(captured, new CUgraph()));
  }

  private static long nodeCount(CUgraph graph) {
    long[] count = {-1};
    ok(cuGraphGetNodes(graph, null, count));
    return count[0];
  }
}
