package jcudars.collective;

import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.CudaException;
import jcuda.rs.collective.Communicator;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Testbed;

/** Children that have the stand-in for NCCL over the test driver, or the real one on loopback. */
final class WithNccl {
  private WithNccl() {}

  static Child child(Backend backend, Class<?> type, String method, String... arguments) {
    Child child =
        Child.method(type, method, arguments)
            .on(backend)
            .options("-Djcuda.cache.dir=cache")
            .timeoutSeconds(120);
    if (backend == Backend.GPU) {
      return child
          .environment("NCCL_SOCKET_IFNAME", "=lo")
          .environment("NCCL_SOCKET_FAMILY", "AF_INET")
          .environment("NCCL_IB_DISABLE", "1")
          .environment("NCCL_RAS_ENABLE", "0");
    }
    Path standIn = Testbed.path("double/nccl/libnccl.so.2");
    assumeTrue(Files.exists(standIn), "There is no NCCL for this platform");
    return child.environment("JCUDA_NCCL_LIBRARY", standIn.toString()).environment("TMPDIR", null);
  }

  /** Skips the test on a GPU machine that has no NCCL. */
  static byte[] newId() {
    try {
      return Communicator.newId();
    } catch (CudaException failure) {
      if (Backend.current() == Backend.GPU && failure.getCause() instanceof UnsatisfiedLinkError) {
        abort(failure.getMessage());
      }
      throw failure;
    }
  }
}
