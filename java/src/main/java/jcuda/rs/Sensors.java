package jcuda.rs;

import static jcuda.nvml.nvmlReturn.NVML_SUCCESS;
import static jcuda.rs.internal.calls.Driver.cuDeviceGetUuid;
import static jcuda.rs.internal.calls.Nvml.nvmlDeviceGetHandleByUUID;
import static jcuda.rs.internal.calls.Nvml.nvmlDeviceGetPowerUsage;
import static jcuda.rs.internal.calls.Nvml.nvmlDeviceGetUtilizationRates;
import static jcuda.rs.internal.calls.Nvml.nvmlInit;
import static jcuda.rs.internal.calls.Nvml.nvmlShutdown;
import static jcuda.rs.internal.work.Statuses.check;

import java.nio.ByteBuffer;
import java.util.OptionalDouble;
import java.util.UUID;
import jcuda.driver.CUuuid;
import jcuda.nvml.nvmlDevice_t;
import jcuda.nvml.nvmlUtilization_t;

/** A Gpu as NVML sees it. */
final class Sensors implements AutoCloseable {
  private final nvmlDevice_t device = new nvmlDevice_t();
  private final boolean isStarted = start();
  private final boolean isFound;

  Sensors(Gpu gpu) {
    CUuuid id = new CUuuid();
    check(cuDeviceGetUuid(id, gpu.context.device));
    ByteBuffer bytes = ByteBuffer.wrap(id.bytes);
    String name = "GPU-" + new UUID(bytes.getLong(), bytes.getLong());
    isFound = isStarted && nvmlDeviceGetHandleByUUID(name, device) == NVML_SUCCESS;
  }

  private static boolean start() {
    try {
      return nvmlInit() == NVML_SUCCESS;
    } catch (UnsatisfiedLinkError missing) {
      // A container may be given the driver without its tools.
      return false;
    }
  }

  OptionalDouble load() {
    nvmlUtilization_t percent = new nvmlUtilization_t();
    boolean isKnown = isFound && nvmlDeviceGetUtilizationRates(device, percent) == NVML_SUCCESS;
    return isKnown ? OptionalDouble.of(percent.gpu / 100.0) : OptionalDouble.empty();
  }

  OptionalDouble watts() {
    int[] milliwatts = {0};
    boolean isKnown = isFound && nvmlDeviceGetPowerUsage(device, milliwatts) == NVML_SUCCESS;
    return isKnown ? OptionalDouble.of(milliwatts[0] / 1000.0) : OptionalDouble.empty();
  }

  @Override
  public void close() {
    if (isStarted) {
      nvmlShutdown();
    }
  }
}
