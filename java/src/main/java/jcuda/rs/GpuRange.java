package jcuda.rs;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import jcuda.rs.internal.calls.Ranges;

/**
 * A named stretch of the program, which a profiler such as Nsight Systems shows in its timeline.
 */
public final class GpuRange implements AutoCloseable {
  private final long id;
  private final AtomicBoolean isOpen = new AtomicBoolean(true);

  GpuRange(String name) {
    id = Ranges.start(Objects.requireNonNull(name, "name"));
  }

  /** Ends it, on any thread. It does not wait for the GPU. */
  @Override
  public void close() {
    if (isOpen.getAndSet(false)) {
      Ranges.end(id);
    }
  }
}
