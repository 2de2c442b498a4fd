package jcuda.rs.spark;

import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetUuid;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.CudaException;
import jcuda.driver.CUdevice;
import jcuda.driver.CUuuid;
import jcuda.rs.Gpu;

/** The GPUs that this executor has opened. They stay open, and so keep their kernels and memory. */
final class ExecutorGpus {
  /** Spark's name for the resource. */
  static final String RESOURCE = "gpu";

  private static final Map<Integer, Gpu> OPEN = new ConcurrentHashMap<>();

  private ExecutorGpus() {}

  static Gpu numbered(int ordinal) {
    return OPEN.computeIfAbsent(ordinal, Gpu::open);
  }

  /** Takes what a discovery script gives: CUDA's number, or a UUID as nvidia-smi prints it. */
  static Gpu at(String address) {
    String text = address.trim();
    if (text.matches("\\d{1,9}")) {
      return numbered(Integer.parseInt(text));
    }
    int count = count();
    String wanted = text.replaceFirst("^GPU-", "").replace("-", "");
    for (int ordinal = 0; ordinal < count; ordinal++) {
      if (uuidOf(ordinal).equalsIgnoreCase(wanted)) {
        return numbered(ordinal);
      }
    }
    throw new CudaException(
        String.format(
            "Spark gave the GPU \"%s\", which is neither a number nor the UUID of one of the %d"
                + " that CUDA sees; mend the discovery script",
            address, count));
  }

  /** Returns how many there are, and throws the reason if there is none. */
  static int count() {
    if (Gpu.count() == 0) {
      Gpu.open().close();
    }
    return Gpu.count();
  }

  static Collection<Gpu> open() {
    return OPEN.values();
  }

  private static String uuidOf(int ordinal) {
    CUdevice device = new CUdevice();
    CUuuid uuid = new CUuuid();
    cuDeviceGet(device, ordinal);
    cuDeviceGetUuid(uuid, device);
    StringBuilder digits = new StringBuilder();
    for (byte each : uuid.bytes) {
      digits.append(String.format("%02x", each));
    }
    return digits.toString();
  }
}
