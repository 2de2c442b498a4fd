package jcudars.tensors;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Testbed;

/**
 * Children that have the real cuBLASLt and NVML on a GPU, and models of them on the test driver.
 */
final class Models {
  private Models() {}

  static Path file(String name) {
    Path file = Testbed.target().resolve("testbed/stand-ins/models").resolve(name);
    assumeTrue(Files.exists(file), "The models are built only for linux-x86_64");
    return file;
  }

  static Child child(Backend backend, Class<?> type, String method) {
    Child child = Child.method(type, method).on(backend).options("-Djcuda.cache.dir=cache");
    return backend == Backend.GPU
        ? child
        : child
            .environment("JCUDA_CUBLASLT_LIBRARY", file("libcublasLt.so.12").toString())
            .environment("JCUDA_NVML_LIBRARY", file("libnvidia-ml.so.1").toString());
  }
}
