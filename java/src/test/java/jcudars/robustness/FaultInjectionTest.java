package jcudars.robustness;

import static jcuda.driver.CUresult.CUDA_ERROR_UNKNOWN;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuGraphAddHostNode;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecHostNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphHostNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.runtime.JCuda.cudaGetLastError;
import static jcudars.copy.Bytes.LARGE;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUstream;
import jcudars.callback.Counter;
import jcudars.callback.Enqueue;
import jcudars.callback.Graphs;
import jcudars.copy.Bytes;
import jcudars.copy.Pipelines;
import jcudars.copy.Route;
import jcudars.doubles.TestDriver;
import jcudars.doubles.TestDriver.Resource;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** Each CUDA call inside a native of several steps fails in turn, and nothing is left behind. */
class FaultInjectionTest {
  private static final int PLANTED = CUDA_ERROR_UNKNOWN;

  /** Steps that run while one call is set to fail, and what must hold once they have. */
  private record Attempt(IntSupplier steps, IntConsumer checkStatus) {}

  private CUstream stream;

  @BeforeEach
  void createStream() {
    Device.newContext();
    stream = Graphs.stream(CU_STREAM_NON_BLOCKING);
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 180)
  void aCopyFailsOnlyIfTheUsersOwnCallDoes() {
    byte[] large = Bytes.fresh(LARGE);
    Holdings.assertNoneLeftBy(
        () -> {
          for (Route route : List.of(Route.DRIVER, Route.RUNTIME)) {
            assertTrue(failEachCall(() -> roundTrip(route, large, true)) > 6);
          }
        });
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 180)
  void aCopyIsMadeAgainIfItsPipelineFails() {
    Pipelines.assumeUsed();
    byte[] content = Bytes.fresh(Bytes.HUGE);
    for (String call :
        List.of(
            "cuGraphCreate",
            "cuGraphAddBatchMemOpNode",
            "cuGraphAddMemcpyNode",
            "cuGraphInstantiateWithFlags",
            "cuGraphLaunch",
            "cuEventRecord",
            "cuEventSynchronize")) {
      assertEquals(2, failInTurn(call, 2, () -> roundTrip(Route.DRIVER, content, false)), call);
    }
  }

  /** Not knowing whether the stream is captured, a queued copy of an array cannot go ahead. */
  @ChildTest(on = DOUBLE, allJdks = false)
  void aQueuedCopyReportsAFailedCaptureQuery() {
    CUdeviceptr device = Device.upload(7);
    TestDriver.failNth("cuStreamIsCapturing", 1, PLANTED);
    assertResult(PLANTED, cuMemcpyHtoDAsync(device, Pointer.to(new int[] {8}), Sizeof.INT, stream));
    ok(cuStreamSynchronize(stream));
    assertArrayEquals(new int[] {7}, Device.downloadInts(device, 1));
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void theLinker() {
    Holdings.assertNoneLeftBy(
        () ->
            assertTrue(
                failEachCall(() -> new Attempt(() -> Linking.link(".version 8.0"), status -> {}))
                    >= 3));
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void streamCallbacks() {
    Holdings.assertNoneLeftBy(
        () -> {
          for (Enqueue way : Enqueue.values()) {
            failEachCall(
                () -> {
                  Counter counter = new Counter();
                  return new Attempt(
                      () -> counter.enqueue(way, stream),
                      status -> {
                        ok(cuStreamSynchronize(stream));
                        counter.assertReleasedAfter(status == CUDA_SUCCESS ? 1 : 0);
                      });
                });
          }
        });
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void capturedHostFunctions() {
    Holdings.assertNoneLeftBy(
        () -> {
          for (Enqueue way : Enqueue.HOST_FUNCTIONS) {
            failEachCall(
                () -> {
                  Counter counter = new Counter();
                  ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
                  return new Attempt(
                      () -> counter.enqueue(way, stream),
                      status -> {
                        CUgraph graph = new CUgraph();
                        ok(cuStreamEndCapture(stream, graph));
                        assertRunsIfAccepted(graph, counter, status);
                      });
                });
          }
        });
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void addingAndSettingHostNodes() {
    Holdings.assertNoneLeftBy(
        () -> {
          changeGraph(
              (graph, node, counter) ->
                  cuGraphAddHostNode(new CUgraphNode(), graph, null, 0, counter.parameters()));
          changeGraph(
              (graph, node, counter) -> cuGraphHostNodeSetParams(node, counter.parameters()));
        });
  }

  @ChildTest(on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void settingAndLaunchingAnExecutable() {
    CUgraph graph = Graphs.empty();
    CUgraphNode node = Graphs.addHostNode(graph, new Counter().parameters());
    Holdings.assertNoneLeftBy(
        () ->
            failEachCall(
                () -> {
                  CUgraphExec exec = Graphs.instantiate(graph);
                  Counter counter = new Counter();
                  return new Attempt(
                      () -> {
                        int status = cuGraphExecHostNodeSetParams(exec, node, counter.parameters());
                        return status == CUDA_SUCCESS ? cuGraphLaunch(exec, stream) : status;
                      },
                      status -> {
                        ok(cuGraphExecDestroy(exec));
                        ok(cuStreamSynchronize(stream));
                        counter.assertReleasedAfter(status == CUDA_SUCCESS ? 1 : 0);
                      });
                }));
  }

  private interface GraphChange {
    int apply(CUgraph graph, CUgraphNode node, Counter counter);
  }

  private void changeGraph(GraphChange change) {
    failEachCall(
        () -> {
          CUgraph graph = Graphs.empty();
          CUgraphNode node = Graphs.addHostNode(graph, new Counter().parameters());
          Counter counter = new Counter();
          return new Attempt(
              () -> change.apply(graph, node, counter),
              status -> assertRunsIfAccepted(graph, counter, status));
        });
  }

  private void assertRunsIfAccepted(CUgraph graph, Counter counter, int status) {
    Graphs.replay(graph, stream, 2);
    ok(cuGraphDestroy(graph));
    counter.assertReleasedAfter(status == CUDA_SUCCESS ? 2 : 0);
  }

  /** In a new context, so that registering the staging memory is among the steps. */
  private static Attempt roundTrip(Route route, byte[] content, boolean mayFail) {
    CUcontext context = Device.newContext();
    CUdeviceptr device = Device.allocate(content.length);
    byte[] received = new byte[content.length];
    long streams = TestDriver.live(Resource.STREAM);
    return new Attempt(
        () -> {
          int status = route.upload(device, Pointer.to(content), content.length);
          return status != 0
              ? status
              : route.download(Pointer.to(received), device, content.length);
        },
        status -> {
          assertTrue(mayFail || status == CUDA_SUCCESS);
          assertEquals(route == Route.RUNTIME ? status : 0, cudaGetLastError());
          Bytes.assertSameBytes(status == 0 ? content : new byte[content.length], received, route);
          assertEquals(0, TestDriver.live(Resource.GRAPH) + TestDriver.live(Resource.GRAPH_EXEC));
          assertEquals(streams, TestDriver.live(Resource.STREAM));
          ok(cuCtxDestroy(context));
        });
  }

  private static int failEachCall(Supplier<Attempt> attempts) {
    int failed = failInTurn(TestDriver.ANY_CALL, Integer.MAX_VALUE, attempts);
    assertTrue(failed > 0);
    return failed;
  }

  /** Fails the first such call, then the second, until none is left. Returns their number. */
  private static int failInTurn(String call, int most, Supplier<Attempt> attempts) {
    for (int n = 1; n <= most; n++) {
      Attempt attempt = attempts.get();
      TestDriver.failNth(call, n, PLANTED);
      int status = attempt.steps().getAsInt();
      boolean failed = TestDriver.stopFailing() > 0;
      assertTrue(
          status == CUDA_SUCCESS || (failed && status == PLANTED), "Call " + n + " gave " + status);
      attempt.checkStatus().accept(status);
      if (!failed) {
        return n - 1;
      }
    }
    return most;
  }
}
