package jcuda.rs;

import java.util.Locale;
import java.util.OptionalDouble;

/**
 * How busy a GPU was at one moment. The load and the power count all processes. They are empty
 * where NVML, the driver's library for monitoring, is missing or does not tell them.
 */
public final class GpuUsage {
  private final OptionalDouble load;
  private final OptionalDouble watts;
  private final long liveBytes;
  private final long pooledBytes;
  private final long peakBytes;

  GpuUsage(Gpu gpu) {
    Sensors sensors = gpu.attachment(Sensors.class, Sensors::new);
    load = sensors.load();
    watts = sensors.watts();
    liveBytes = gpu.liveBytes();
    pooledBytes = gpu.pooledBytes();
    peakBytes = gpu.peakBytes();
  }

  /** Returns the share of the last second or less in which a kernel ran, from 0 to 1. */
  public OptionalDouble load() {
    return load;
  }

  /** Returns the power that the card draws. */
  public OptionalDouble watts() {
    return watts;
  }

  /** Returns what {@link Gpu#liveBytes} was. */
  public long liveBytes() {
    return liveBytes;
  }

  /** Returns what {@link Gpu#pooledBytes} was. */
  public long pooledBytes() {
    return pooledBytes;
  }

  /** Returns what {@link Gpu#peakBytes} was. */
  public long peakBytes() {
    return peakBytes;
  }

  @Override
  public String toString() {
    return (load.isPresent() ? Math.round(100 * load.getAsDouble()) + "% load, " : "")
        + (watts.isPresent() ? Math.round(watts.getAsDouble()) + " W, " : "")
        + String.format(
            Locale.ROOT,
            "%d MiB live, %d MiB pooled, %d MiB at the peak",
            liveBytes >> 20,
            pooledBytes >> 20,
            peakBytes >> 20);
  }
}
