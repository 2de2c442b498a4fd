package jcuda.rs.collective;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.rs.Gpu;

/** Those of one Gpu, which end with it. */
final class OpenCommunicators implements AutoCloseable {
  final Set<Communicator> all = ConcurrentHashMap.newKeySet();

  static OpenCommunicators of(Gpu gpu) {
    return gpu.attachment(OpenCommunicators.class, same -> new OpenCommunicators());
  }

  @Override
  public void close() {
    RuntimeException first = null;
    for (Communicator communicator : all) {
      try {
        communicator.close();
      } catch (RuntimeException failure) {
        first = first == null ? failure : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
