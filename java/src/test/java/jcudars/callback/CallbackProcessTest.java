package jcudars.callback;

import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcuda.driver.JCudaDriver.cuStreamQuery;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.callback.Waiting.pause;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUhostFn;
import jcuda.driver.CUstream;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Device;
import jcudars.harness.Jdk;
import jcudars.harness.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What callbacks do to the process: its output, and its exit. */
class CallbackProcessTest {
  private static final int EXIT_CODE = 42;

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void anExceptionIsPrintedAndTheStreamCarriesOn(Backend backend) {
    Outcome outcome = child("throwInEveryKindOfCallback", backend).run().assertPassed();
    for (Enqueue way : Enqueue.values()) {
      assertContains(outcome.output(), "IllegalStateException: " + way);
    }
    assertContains(outcome.output(), "IllegalStateException: HOST_NODE");
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void mainReturnsWithCallbacksStillQueued(Backend backend) {
    for (Jdk jdk : Jdk.all()) {
      child("leaveCallbacksQueued", backend).jdk(jdk).run().assertPassed();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void theProgramExitsWithCallbacksStillQueued(Backend backend) {
    for (String way : List.of("exitWithCallbacksQueued", "haltInACallback")) {
      Outcome outcome = child(way, backend).run();
      assertEquals(EXIT_CODE, outcome.exitCode(), outcome::output);
      assertEquals(List.of(), outcome.jniWarnings());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void shutdownHooksGetTheirCallbacksAndARunningOneFinishes(Backend backend) {
    for (Jdk jdk : Jdk.all()) {
      Outcome outcome = child("enqueueFromAShutdownHook", backend).jdk(jdk).run().assertPassed();
      assertContains(outcome.output(), "The callback has finished");
    }
  }

  private static Child child(String method, Backend backend) {
    return Child.method(CallbackProcessTest.class, method).on(backend);
  }

  void throwInEveryKindOfCallback() {
    Device.newContext();
    CUstream stream = Graphs.stream(CU_STREAM_DEFAULT);
    Consumer<Object> thrower =
        name -> {
          throw new IllegalStateException(name.toString());
        };
    CUgraph graph = Graphs.empty();
    Graphs.addHostNode(graph, Graphs.calling(thrower::accept, "HOST_NODE"));
    Graphs.replay(graph, stream, 2);
    Counter after = new Counter();
    for (Enqueue way : Enqueue.values()) {
      ok(way.on(stream, thrower, way));
      ok(after.enqueue(way, stream));
    }
    ok(cuStreamSynchronize(stream));
    assertEquals(Enqueue.values().length, after.calls());
  }

  /** The calls are slow enough to go on all through the JVM's shutdown. */
  void leaveCallbacksQueued() {
    Device.newContext();
    CUstream stream = Graphs.stream(CU_STREAM_DEFAULT);
    CUgraph graph = Graphs.empty();
    Graphs.addHostNode(graph, Graphs.calling(unused -> pause(5), null));
    CUgraphExec exec = Graphs.instantiate(graph);
    for (int round = 0; round < 40; round++) {
      ok(cuGraphLaunch(exec, stream));
      for (Enqueue way : Enqueue.values()) {
        ok(way.on(stream, unused -> pause(5), null));
      }
    }
    ok(cuLaunchHostFunc(stream, unused -> pause(2000), null));
    assertResult(CUDA_ERROR_NOT_READY, cuStreamQuery(stream));
  }

  /** No hook runs then, and CUDA's thread never comes back from the JVM. */
  void haltInACallback() {
    Device.newContext();
    CUstream stream = Graphs.stream(CU_STREAM_DEFAULT);
    ok(cuLaunchHostFunc(stream, unused -> Runtime.getRuntime().halt(EXIT_CODE), null));
    ok(cuStreamSynchronize(stream));
  }

  void enqueueFromAShutdownHook() {
    CUcontext context = Device.newContext();
    CUstream stream = Graphs.stream(CU_STREAM_DEFAULT);
    CompletableFuture<Void> running = new CompletableFuture<>();
    CUhostFn slow =
        unused -> {
          running.complete(null);
          pause(500);
          System.out.println("The callback has finished");
        };
    Runnable hook =
        () -> {
          ok(cuCtxSetCurrent(context));
          ok(cuLaunchHostFunc(stream, slow, null));
          running.join();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
  }

  void exitWithCallbacksQueued() {
    leaveCallbacksQueued();
    System.exit(EXIT_CODE);
  }
}
