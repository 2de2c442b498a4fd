package jcuda.rs.spark;

import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.api.resource.ResourceDiscoveryPlugin;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.resource.ResourceRequest;
import org.slf4j.LoggerFactory;

/**
 * Looks after a cluster's GPUs. Name this class in two settings:
 *
 * <ul>
 *   <li>In {@code spark.resources.discoveryPlugin}, it lists the GPUs that CUDA sees, so that no
 *       discovery script is needed.
 *   <li>In {@code spark.plugins}, it tries each executor's GPUs at the start. And it ends an
 *       executor whose GPU is lost, as after a kernel's fault, so that Spark starts another.
 * </ul>
 */
public final class GpuPlugin implements SparkPlugin, ResourceDiscoveryPlugin {
  /** The exit status of an executor whose GPU is lost. */
  public static final int GPU_LOST = 86;

  /** Spark makes it. */
  public GpuPlugin() {}

  @Override
  public Optional<ResourceInformation> discoverResource(ResourceRequest request, SparkConf conf) {
    boolean hasScript = request.discoveryScript().isPresent();
    if (hasScript || !request.id().resourceName().equals(ExecutorGpus.RESOURCE)) {
      return Optional.empty();
    }
    String[] addresses =
        IntStream.range(0, ExecutorGpus.count()).mapToObj(Integer::toString).toArray(String[]::new);
    return Optional.of(new ResourceInformation(ExecutorGpus.RESOURCE, addresses));
  }

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      /** Spark itself would tell the driver no more than the executor's exit status. */
      @Override
      public Object receive(Object lastWords) {
        LoggerFactory.getLogger(GpuPlugin.class).error("{}", lastWords);
        return "";
      }
    };
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorGuard();
  }
}
