package jcudars.callback;

import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import jcuda.driver.CUhostFn;
import jcuda.driver.CUstream;

/** Waiting for other threads and for the collector. The child's time limit bounds the rest. */
public final class Waiting {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private Waiting() {}

  public static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void eventually(BooleanSupplier condition, String expectation) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < deadline, expectation);
      pause(5);
    }
  }

  public static boolean isCollected(Reference<?> reference) {
    System.gc();
    return reference.refersTo(null);
  }

  /** Holds the stream up until this thread is within a copy, a load or a wait, and then acts. */
  public static void duringTheNextCall(CUstream stream, Runnable action) {
    Thread caller = Thread.currentThread();
    CUhostFn gate =
        unused -> {
          eventually(
              () -> Stream.of(caller.getStackTrace()).anyMatch(Waiting::mayWait), "A call begins");
          // Time for a call that does not wait to show it.
          pause(10);
          action.run();
        };
    ok(cuLaunchHostFunc(stream, gate, null));
  }

  private static boolean mayWait(StackTraceElement frame) {
    return frame.isNativeMethod()
        && frame.getMethodName().matches("cu.*(Memcpy|Vector|Matrix|Load|Synchronize).*");
  }

  /** Holds the stream up until the result is completed. */
  public static CompletableFuture<Void> block(CUstream stream) {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    ok(cuLaunchHostFunc(stream, unused -> gate.join(), null));
    return gate;
  }
}
