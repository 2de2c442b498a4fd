package jcudars.callback;

import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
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

  /** Holds the stream up until the result is completed. */
  public static CompletableFuture<Void> block(CUstream stream) {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    ok(cuLaunchHostFunc(stream, unused -> gate.join(), null));
    return gate;
  }
}
