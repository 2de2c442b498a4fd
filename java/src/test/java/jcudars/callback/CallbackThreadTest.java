package jcudars.callback;

import static jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.callback.Waiting.eventually;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.abort;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import jcuda.driver.CUgraph;
import jcuda.driver.CUstream;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Jdk;
import org.junit.jupiter.api.Test;

/** CUDA's threads stay attached, and yet each callback meets a thread that is as good as new. */
class CallbackThreadTest {
  private static final ThreadLocal<Object> OWN = new ThreadLocal<>();
  private static final ThreadLocal<Object> INHERITED = new InheritableThreadLocal<>();

  private CUstream stream;

  @ChildTest
  void noStatePassesFromOneCallbackToTheNext() {
    open();
    List<Object> fresh = answerOf(Enqueue.DRIVER_CALLBACK, CallbackThreadTest::state);
    for (Enqueue first : Enqueue.values()) {
      for (Enqueue second : Enqueue.values()) {
        ok(first.on(stream, CallbackThreadTest::soil, "a request"));
        assertEquals(fresh, answerOf(second, CallbackThreadTest::state), first + ", " + second);
      }
    }
    CUgraph graph = Graphs.empty();
    Graphs.addHostNode(graph, Graphs.calling(CallbackThreadTest::soil, "a request"));
    Graphs.replay(graph, stream, 1);
    assertEquals(fresh, answerOf(Enqueue.DRIVER_CALLBACK, CallbackThreadTest::state));

    // An interrupt can also come too late for the callback that it was meant for.
    answerOf(Enqueue.DRIVER_CALLBACK, Thread::currentThread).interrupt();
    assertEquals(fresh, answerOf(Enqueue.RUNTIME_CALLBACK, CallbackThreadTest::state));

    WeakReference<Object> left =
        answerOf(
            Enqueue.DRIVER_CALLBACK,
            () -> {
              soil(new Object());
              return new WeakReference<>(OWN.get());
            });
    eventually(
        () -> Waiting.isCollected(left), "An idle thread holds nothing of its last callback");
  }

  @ChildTest(on = Backend.DOUBLE, environment = "JCUDA_DOUBLE_BRIEF_THREADS=1")
  void aThreadThatEndsLeavesTheJvm() {
    open();
    for (Enqueue way : Enqueue.values()) {
      Thread thread = answerOf(way, Thread::currentThread);
      eventually(() -> !thread.isAlive(), "The thread is detached");
    }
  }

  /** A JVM TI environment has the JVM report each switch, which it turns on at a safepoint. */
  @Test
  void aCallbackDoesNotSlowVirtualThreads() {
    Jdk jdk =
        Jdk.all().stream()
            .filter(each -> each.version() >= 21)
            .findFirst()
            .orElseGet(() -> abort("This machine has no JDK with virtual threads"));
    Child child = Child.method(getClass(), "runOneCallback").jdk(jdk).options("-Xlog:safepoint");
    String log = child.run().assertPassed().output();
    String beforeExit = log.substring(0, log.indexOf("The program ends"));
    assertContains(beforeExit, "Safepoint \"");
    assertFalse(beforeExit.contains("Jvmti"), log);
  }

  void runOneCallback() {
    open();
    assertEquals("ran", answerOf(Enqueue.DRIVER_CALLBACK, () -> "ran"));
    System.gc();
    System.out.println("The program ends");
  }

  private void open() {
    Device.newContext();
    stream = Graphs.stream(CU_STREAM_DEFAULT);
  }

  private <T> T answerOf(Enqueue way, Supplier<T> question) {
    AtomicReference<T> answer = new AtomicReference<>();
    ok(way.on(stream, unused -> answer.set(question.get()), null));
    ok(cuStreamSynchronize(stream));
    return answer.get();
  }

  private static List<Object> state() {
    Thread thread = Thread.currentThread();
    return Arrays.asList(
        thread.isInterrupted(),
        thread.getName(),
        thread.getPriority(),
        thread.getContextClassLoader(),
        thread.getUncaughtExceptionHandler(),
        OWN.get(),
        INHERITED.get());
  }

  private static void soil(Object request) {
    Thread thread = Thread.currentThread();
    thread.interrupt();
    thread.setName("busy");
    thread.setPriority(Thread.MIN_PRIORITY);
    thread.setContextClassLoader(new ClassLoader() {});
    thread.setUncaughtExceptionHandler((failed, error) -> {});
    OWN.set(request);
    INHERITED.set(request);
  }
}
