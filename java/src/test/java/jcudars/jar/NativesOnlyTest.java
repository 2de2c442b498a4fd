package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import example.VectorAdd;
import java.util.List;
import jcuda.JCudaVersion;
import jcuda.runtime.JCuda;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example on our natives, under the unchanged published jars. */
class NativesOnlyTest {
  @ParameterizedTest
  @CsvSource({"12.6.0, DOUBLE", "12.0.0, DOUBLE", "12.6.0, GPU", "12.0.0, GPU"})
  void exampleRunsUnderThePublishedJar(String version, Backend backend) {
    Child child = Child.main(Program.class, version).classPath(Jar.EXAMPLE).on(backend);
    child.jcudaJar(Testbed.jar("jcuda-" + version + ".jar"));
    assertSays(child.run().assertPassed().output(), "All 1000000 sums", "are right");
  }

  @Test
  void withoutADriverTheExampleCompilesAndSaysWhyItStops() {
    List<String> lines = Jar.example().on(Backend.NONE).checker(false).run().assertPassed().lines();
    assertEquals(2, lines.size(), lines.toString());
    assertSays(lines.get(0), "Compiled the kernel");
    assertSays(lines.get(1), "Not launched", "Cannot load the CUDA driver");
  }

  @Test
  void withoutAGpuTheExampleSaysSo() {
    Child child = Jar.example().environment("JCUDA_DOUBLE_DEVICES", "0");
    assertSays(child.run().assertPassed().output(), "Not launched", "CUDA_ERROR_NO_DEVICE");
  }

  /** Runs the example and a runtime call, and asserts whose classes and natives served them. */
  static final class Program {
    public static void main(String[] version) {
      assertEquals(version[0], JCudaVersion.get());
      VectorAdd.main(new String[0]);
      assertEquals(0, JCuda.cudaDeviceSynchronize());
      for (Api api : List.of(Api.DRIVER, Api.RUNTIME, Api.NVRTC)) {
        assertNotNull(System.getProperty(api.property("version")), api + " is not ours");
      }
    }
  }
}
