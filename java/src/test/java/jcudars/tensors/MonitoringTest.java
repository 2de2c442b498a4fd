package jcudars.tensors;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcuda.rs.Gpu;
import jcuda.rs.GpuRange;
import jcuda.rs.GpuUsage;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;
import org.junit.jupiter.api.Test;

/** {@link Gpu#usage} and {@link Gpu#range}. */
class MonitoringTest {
  @Test
  void usageAndRangesReachTheirLibraries() {
    Child child = Models.child(Backend.DOUBLE, MonitoringTest.class, "monitor");
    child.environment("NVTX_INJECTION64_PATH", Models.file("libnvidia-ml.so.1").toString());
    assertEquals(
        List.of("start a range", "end 1234567890", "42% load, 123 W, 4 MiB live"),
        child.run().assertPassed().lines().stream()
            .map(line -> line.split(", \\d+ MiB pooled")[0])
            .toList());
  }

  @Test
  void withoutNvmlTheMemoryIsStillTold() {
    Child child =
        Child.method(MonitoringTest.class, "monitor").environment("JCUDA_NVML_LIBRARY", "missing");
    assertTrue(child.run().assertPassed().output().startsWith("4 MiB live"));
  }

  static void monitor() {
    try (Gpu gpu = Gpu.open()) {
      GpuRange range = gpu.range("a range");
      CompletableFuture.runAsync(range::close).join();
      range.close();
      try (var array = gpu.allocateFloats(1 << 20)) {
        assertEquals(array.byteSize(), gpu.usage().peakBytes());
        System.out.println(gpu.usage());
      }
    }
  }

  @ChildTest(on = Backend.GPU, allJdks = false)
  void aRealGpuTellsItsLoadAndPower() {
    try (Gpu gpu = Gpu.open();
        GpuRange range = gpu.range("with no profiler")) {
      GpuUsage usage = gpu.usage();
      assertEquals(0.5, usage.load().orElseThrow(), 0.5, range + " " + usage);
      assertEquals(1000, usage.watts().orElse(1), 999);
    }
  }
}
