package jcudars.tensors;

import static jcuda.rs.Type.BF16;
import static jcuda.rs.Type.C64;
import static jcuda.rs.Type.F16;
import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.F64;
import static jcuda.rs.Type.I32;
import static jcuda.rs.Type.I64;
import static jcuda.rs.Type.U8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import jcuda.rs.Gpu;
import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;

/**
 * Each kind of kernel compiles on the real NVRTC, and takes its arguments. The test driver runs
 * none.
 */
class CompilationTest {
  /** As an older driver, the test driver does not claim to know a kernel's parameters. */
  @ChildTest(
      on = Backend.DOUBLE,
      nvrtc = 12,
      allJdks = false,
      environment = {"JCUDA_DOUBLE_DRIVER_VERSION=12030", "JCUDA_CUFFT_LIBRARY=missing"},
      jvmOptions = "-Djcuda.cache.dir=cache",
      timeoutSeconds = 300)
  void everyKernelCompiles() throws IOException {
    try (Gpu gpu = Gpu.open();
        Ops o = Ops.on(gpu)) {
      Tensor x = o.zeros(F32, 2, 9000);
      Tensor keys = o.zeros(I32, 2);
      Tensor z = o.zeros(C64, 4);
      o.map("a > b", x, 1);
      long kernels = cachedFiles();
      o.map("a > b", x, 2);
      assertEquals(kernels, cachedFiles(), "A number is an argument");

      o.map(
          "where(isfinite(a) && !b, tanh(a) // 2 % 3, clip(erf(a), b, 1)) ** sign(c << 1)",
          o.zeros(F16, 4), o.zeros(BF16, 1), (byte) 1);
      o.map("sqrt(a) ** a / exp(log(conj(a))) + angle(sin(a) * cos(a))", z);
      o.copyOf(o.zeros(F64, 40, 40).t());
      o.lowerTriangle(o.range(I64, 4).reshape(2, 2));
      o.variance(z);
      o.argmax(Formula.of("a * a", x));
      o.mean(o.zeros(BF16, 64, 64), 0);
      o.sum(o.zeros(U8).broadcastTo(1L << 33));
      o.prefixSum(x, 1);
      o.filter("a > 0", x);
      o.unique(o.zeros(I32, 9000));
      o.argsort(x);
      o.smallest(x, 3);
      o.largest(x, 100);
      o.put(x, keys, o.take(x, keys, 0), 0);
      o.sumBy(keys, x, 2);
      o.histogram(x, 10, 0, 1);
      o.random(1).normal(F64, 4);
      o.random(1).uniform(F16, 4);
      o.random(1).integers(I32, 0, 9, 4);
      // Our own kernel comes before the library's call, which is the first to need the library.
      assertThrows(UnsatisfiedLinkError.class, () -> o.irfft(z));
    }
  }

  private static long cachedFiles() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("cache"))) {
      return files.count();
    }
  }
}
