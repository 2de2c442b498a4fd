package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuCtxGetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcudars.harness.Statuses.ok;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import jcuda.driver.CUcontext;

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

  public static List<Thread> workers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("jcuda-copy-"))
        .toList();
  }

  static CUcontext currentContext() {
    CUcontext context = new CUcontext();
    ok(cuCtxGetCurrent(context));
    return context;
  }
}
