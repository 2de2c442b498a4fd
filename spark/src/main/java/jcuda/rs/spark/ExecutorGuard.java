package jcuda.rs.spark;

import java.util.Map;
import jcuda.CudaException;
import jcuda.rs.Gpu;
import jcuda.rs.IntArray;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.resource.ResourceInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an executor from taking tasks that its GPUs cannot run. */
final class ExecutorGuard implements ExecutorPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(GpuPlugin.class);
  private static final int PROBE = 0x6a637564;

  private PluginContext context;

  @Override
  public void init(PluginContext context, Map<String, String> settings) {
    this.context = context;
    ResourceInformation given = context.resources().get(ExecutorGpus.RESOURCE);
    for (String address : given == null ? new String[0] : given.addresses()) {
      try {
        tryOut(ExecutorGpus.at(address));
      } catch (RuntimeException | LinkageError failure) {
        tell("cannot use GPU " + address + ": " + failure);
        throw failure;
      }
    }
  }

  private static void tryOut(Gpu gpu) {
    try (IntArray probe = gpu.allocateInts(1)) {
      probe.fill(PROBE);
      if (probe.get(0) != PROBE) {
        throw new CudaException("Its memory does not keep a value");
      }
    }
    LOG.info("GPU {} is a {}, with {} MiB free", gpu.ordinal(), gpu.name(), gpu.freeBytes() >> 20);
  }

  /**
   * This comes before Spark hears of the failure. Any later, and the task's other attempts would be
   * spent on this executor. Shutdown hooks are not run, since that would take as long.
   */
  @Override
  public void onTaskFailed(TaskFailedReason reason) {
    for (Gpu gpu : ExecutorGpus.open()) {
      if (gpu.isLost() && !isWithinDriver()) {
        try {
          tell("ends, since GPU " + gpu.ordinal() + " is lost: " + reason.toErrorString());
        } finally {
          Runtime.getRuntime().halt(GpuPlugin.GPU_LOST);
        }
      }
    }
  }

  private boolean isWithinDriver() {
    return context.executorID().equals("driver");
  }

  private void tell(String news) {
    String message = "Executor " + context.executorID() + " " + news;
    LOG.error("{}", message);
    try {
      context.ask(message);
    } catch (Exception unheard) {
      LOG.warn("The driver could not be told", unheard);
    }
  }
}
