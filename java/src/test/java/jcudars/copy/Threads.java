package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuCtxGetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcudars.harness.Statuses.ok;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcudars.callback.Waiting;

/** A test's own threads, and the natives' copy workers. */
public final class Threads {
  private Threads() {}

  /** Runs the task on that many new threads, which share the caller's context, and waits. */
  public static void inParallel(int count, IntConsumer task) {
    CUcontext context = currentContext();
    IntStream.range(0, count)
        .mapToObj(
            number ->
                CompletableFuture.runAsync(
                    () -> {
                      ok(cuCtxSetCurrent(context));
                      task.accept(number);
                    },
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** Runs the task, while another thread repeats a step and is told its number. */
  static void beside(IntConsumer step, Runnable task) {
    AtomicBoolean done = new AtomicBoolean();
    inParallel(
        2,
        thread -> {
          try {
            if (thread == 0) {
              task.run();
            }
            for (int number = 1; thread == 1 && !done.get(); number++) {
              step.accept(number);
              LockSupport.parkNanos(1000);
            }
          } finally {
            done.set(true);
          }
        });
  }

  /** Copies until the natives know whether this JVM's arrays may be pinned. */
  static void settlePinning(CUdeviceptr device) {
    Route.LINEAR.forEach(route -> route.assertRoundTrip(device, Bytes.LARGE));
    Waiting.eventually(() -> named("jcuda-inquiry").isEmpty(), "The collector has been asked for");
  }

  public static List<Thread> workers() {
    return named("jcuda-copy-");
  }

  private static List<Thread> named(String prefix) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith(prefix))
        .toList();
  }

  static CUcontext currentContext() {
    CUcontext context = new CUcontext();
    ok(cuCtxGetCurrent(context));
    return context;
  }
}
