package jcudars.tensors;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static jcuda.rs.Type.C64;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.concurrent.CompletableFuture;
import jcuda.driver.CUstream;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;
import jcudars.callback.Waiting;
import jcudars.harness.Backend;
import org.junit.jupiter.api.Test;

/**
 * cuFFT's kernels fault if they overtake the tables that a new plan uploads on the default stream.
 */
class SetUpTest {
  @Test
  void onlyANewPlanWaitsForTheDefaultStream() {
    Models.child(Backend.DOUBLE, SetUpTest.class, "transformTwice")
        .environment("JCUDA_CUFFT_LIBRARY", Models.file("libcufft.so.11").toString())
        .checksValues(false)
        .run()
        .assertPassed();
  }

  void transformTwice() {
    try (Gpu gpu = Gpu.open();
        GpuStream stream = gpu.newStream();
        Ops o = Ops.on(stream)) {
      Tensor signal = o.zeros(C64, 8);
      assertDoesNotThrow(() -> o.fft(signal));
      gpu.withContext(
          () -> {
            CompletableFuture<Void> unrelated = Waiting.block(new CUstream());
            unrelated.completeOnTimeout(null, 10_000, MILLISECONDS);
            o.fft(signal);
            assertFalse(unrelated.isDone());
            unrelated.complete(null);
          });
    }
  }
}
