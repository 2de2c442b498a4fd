package jcudars.loading;

import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.runtime.JCuda.cudaRuntimeGetVersion;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.nio.file.Path;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Kernels;
import jcudars.harness.Platform;

/** Children that use one of CUDA's libraries, and check which file that was or why it failed. */
final class Probe {
  private Probe() {}

  static Child expectingFile(Api api, Path file) {
    return Child.method(Probe.class, "assertLoads", api.name(), Platform.spell(file));
  }

  static Child expectingFailure(Api api, String reason) {
    return Child.method(Probe.class, "assertFails", api.name(), reason);
  }

  void assertLoads(String name, String file) throws IOException {
    Api api = Api.valueOf(name);
    use(api);
    Path loaded = Path.of(System.getProperty(api.property("library")));
    assertEquals(Path.of(file).toRealPath(), loaded.toRealPath());
  }

  void assertFails(String name, String reason) {
    Api api = Api.valueOf(name);
    assertThrowsSaying(
        UnsatisfiedLinkError.class, () -> use(api), reason, "JCUDA_" + name + "_LIBRARY");
    assertNull(System.getProperty(api.property("library")));
  }

  private static void use(Api api) {
    switch (api.name()) {
      case "DRIVER" -> ok(cuInit(0));
      case "RUNTIME" -> ok(cudaRuntimeGetVersion(new int[1]));
      // Only a compilation shows that NVRTC finds its built-ins.
      case "NVRTC" -> assertContains(Kernels.ptx("__global__ void f() {}"), ".entry");
      default -> throw new IllegalArgumentException("No probe for " + api);
    }
  }
}
