package jcuda.rs.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.launcher.JavaModuleOptions;

/** Spark on this machine alone: on the GPU if there is one, and else on the test driver. */
final class Loopback {
  static final boolean HAS_GPU = Files.exists(Path.of("/dev/nvidiactl"));

  /** The test driver has kernels of these names built in. */
  private static final String SOURCE =
      """
      #include "amount.h"
      extern "C" __global__ void increment(int n, int *values, AMOUNT amount) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) values[i] += amount;
      }
      extern "C" __global__ void fault() { *(volatile int*)8 = 1; }
      """;

  static final KernelSpec INCREMENT = kernel("increment");
  static final KernelSpec FAULT = kernel("fault");

  private Loopback() {}

  private static KernelSpec kernel(String name) {
    return KernelSpec.of(SOURCE, name)
        .header("amount.h", "typedef WHOLE AMOUNT;")
        .options("-DWHOLE=int");
  }

  /** Returns the settings of local mode, and gives this JVM its libraries. */
  static SparkConf local(Path scratch) {
    assertEquals("127.0.0.1", System.getenv("SPARK_LOCAL_IP"), "Spark must stay on loopback");
    libraries(scratch).forEach(System::setProperty);
    return new SparkConf()
        .setAppName("test")
        .setMaster("local[*]")
        .set("spark.ui.enabled", "false")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.local.dir", scratch.toString())
        .set("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
        .set("spark.sql.shuffle.partitions", "2");
  }

  /** Returns those of two executors, each a process that takes the first GPU for its own. */
  static SparkConf cluster(Path scratch) throws IOException {
    Path home = Path.of(System.getenv("SPARK_HOME"));
    Files.createDirectories(home.resolve("jars"));
    Files.writeString(home.resolve("RELEASE"), "");
    // NCCL lets two ranks share a GPU only if it takes them for two machines.
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    script(scratch.resolve("jdk/bin/java"), "NCCL_HOSTID=executor$$ exec \"$REAL_JAVA\" \"$@\"");
    Path gpus = script(scratch.resolve("gpus"), "echo '{\"name\":\"gpu\",\"addresses\":[\"0\"]}'");
    String options =
        libraries(scratch).entrySet().stream()
            .map(each -> "\"-D" + each.getKey() + "=" + each.getValue() + "\"")
            .collect(Collectors.joining(" "));
    return local(scratch)
        .setMaster("local-cluster[2,1,1024]")
        .set("spark.master.rest.enabled", "false")
        .set("spark.cores.max", "2")
        .set("spark.executor.cores", "1")
        .set("spark.plugins", GpuPlugin.class.getName())
        .set("spark.worker.resource.gpu.amount", "1")
        .set("spark.worker.resource.gpu.discoveryScript", gpus.toString())
        .set("spark.executor.resource.gpu.amount", "1")
        .set("spark.task.resource.gpu.amount", "1")
        .set("spark.locality.wait", "0")
        .set("spark.shuffle.io.maxRetries", "0")
        .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .set(
            "spark.executor.extraJavaOptions",
            String.join(
                " ",
                JavaModuleOptions.defaultModuleOptions(),
                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                options))
        .setExecutorEnv("JAVA_HOME", scratch.resolve("jdk").toString())
        .setExecutorEnv("REAL_JAVA", java)
        .setExecutorEnv("TMPDIR", scratch.toString())
        .setExecutorEnv("NCCL_SOCKET_IFNAME", "=lo")
        .setExecutorEnv("NCCL_SOCKET_FAMILY", "AF_INET")
        .setExecutorEnv("NCCL_IB_DISABLE", "1")
        .setExecutorEnv("NCCL_RAS_ENABLE", "0");
  }

  private static Path script(Path file, String line) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + line + "\n").toFile().setExecutable(true);
    return file;
  }

  private static Map<String, String> libraries(Path scratch) {
    String cache = scratch.resolve("cache").toString();
    if (HAS_GPU) {
      return Map.of("jcuda.cache.dir", cache);
    }
    Path testbed = Path.of(System.getProperty("jcuda.test.testbed"));
    return Map.of(
        "jcuda.cache.dir", cache,
        "jcuda.driver.library", testbed.resolve("double/libcuda.so.1").toString(),
        "jcuda.nccl.library", testbed.resolve("double/nccl/libnccl.so.2").toString(),
        "jcuda.nvrtc.library", testbed.resolve("cuda/12").toString());
  }
}
