package example.flink;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jcuda.rs.Gpu;
import org.apache.flink.api.common.accumulators.IntCounter;
import org.apache.flink.api.common.accumulators.IntMaximum;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Flink gives each job a class loader, while the JVM gives a native library to only one. */
class TwoJobsIT {
  /** Tells the client the sum of the results, and which copy of our classes computed them. */
  public static class Observed extends Increment {
    private static final long serialVersionUID = 1;
    private final IntCounter sum = new IntCounter();

    @Override
    public void open(OpenContext context) {
      super.open(context);
      getRuntimeContext().addAccumulator("sum", sum);
      getRuntimeContext().addAccumulator("copy", new IntMaximum(Gpu.class.hashCode()));
    }

    @Override
    public int[] map(int[] values) {
      int[] results = super.map(values);
      sum.add(results[0] + results[1]);
      return results;
    }
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void eachJobHasItsOwnCopyOfTheJar(@TempDir Path scratch) throws Exception {
    System.setProperty("jcuda.cache.dir", scratch.resolve("cache").toString());
    if (!Files.exists(Path.of("/dev/nvidiactl"))) {
      Path testbed = Path.of(System.getProperty("jcuda.test.testbed"));
      System.setProperty("jcuda.driver.library", testbed.resolve("double/libcuda.so.1").toString());
      System.setProperty("jcuda.nvrtc.library", testbed.resolve("cuda/12").toString());
    }
    Configuration loopback =
        Configuration.fromMap(
            Map.of(
                "rest.bind-address", "127.0.0.1",
                "rest.bind-port", "0",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "io.tmp.dirs", scratch.toString()));
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(loopback)
                .setCommonBindAddress("127.0.0.1")
                .setNumSlotsPerTaskManager(2)
                .build());
    try {
      cluster.start();
      Map<String, Object> first = run(cluster, 10);
      Map<String, Object> second = run(cluster, 100);
      assertEquals(
          List.of(2 * 55 + 20, 2 * 5050 + 200), List.of(first.get("sum"), second.get("sum")));
      assertNotEquals(first.get("copy"), second.get("copy"));
    } finally {
      cluster.closeAsync().get(60, SECONDS);
    }
  }

  private static Map<String, Object> run(MiniCluster cluster, int count) throws Exception {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment().setParallelism(2);
    environment
        .fromSequence(1, count)
        .map(number -> new int[] {number.intValue(), number.intValue()})
        .map(new Observed())
        .sinkTo(new DiscardingSink<>());
    JobGraph job = environment.getStreamGraph().getJobGraph();
    job.addJar(new org.apache.flink.core.fs.Path(placeOf(Gpu.class).toURI()));
    job.setClasspaths(List.of(placeOf(Increment.class), placeOf(Observed.class)));
    cluster.submitJob(job).get(60, SECONDS);
    return cluster
        .requestJobResult(job.getJobID())
        .get(60, SECONDS)
        .toJobExecutionResult(TwoJobsIT.class.getClassLoader())
        .getAllAccumulatorResults();
  }

  private static URL placeOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
