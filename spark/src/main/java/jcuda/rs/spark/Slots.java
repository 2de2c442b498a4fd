package jcuda.rs.spark;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/**
 * How many ranks an application can run at once, each with a GPU of its own. Spark would wait ten
 * minutes before it refused a barrier stage that has too many.
 */
final class Slots {
  private static final String TASK_GPUS = "spark.task.resource.gpu.amount";
  private static final int UNKNOWN = Integer.MAX_VALUE;

  /** For executors that the settings do not promise, but that may be starting. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Executors that start together have all come if none has for this long. */
  private static final long QUIET_NANOS = SECONDS.toNanos(3);

  private static final long NAP_MILLIS = 50;

  private final SparkContext spark;
  private final SparkConf conf;

  Slots(SparkContext spark) {
    this.spark = spark;
    conf = spark.getConf();
  }

  /** Returns how many the executors have that are there now. */
  int now() {
    int tasks =
        spark.maxNumConcurrentTasks(spark.resourceProfileManager().defaultResourceProfile());
    return spark.isLocal() ? Math.min(tasks, ExecutorGpus.count()) : tasks;
  }

  /** Waits for the executors to come, and returns how many they have. */
  int awaitAll(Duration timeout) throws InterruptedException {
    requireSettings();
    int most = most();
    await(1, most, timeout);
    long quiet = most == UNKNOWN ? QUIET_NANOS : PATIENCE.toNanos();
    int seen = now();
    for (long since = System.nanoTime(); seen < most && System.nanoTime() - since < quiet; ) {
      Thread.sleep(NAP_MILLIS);
      if (now() > seen) {
        seen = now();
        since = System.nanoTime();
      }
    }
    return Math.max(1, seen);
  }

  /** Throws at once if so many can never run, and otherwise waits for their executors. */
  void await(int ranks, Duration timeout) throws InterruptedException {
    requireSettings();
    await(ranks, most(), timeout);
  }

  private void await(int ranks, int most, Duration timeout) throws InterruptedException {
    if (ranks > most) {
      throw new IllegalArgumentException(
          String.format(
              "A gang of %d needs a GPU and a core for each rank, but this application has at most"
                  + " %d",
              ranks, most));
    }
    for (long start = System.nanoTime(); now() < ranks; Thread.sleep(NAP_MILLIS)) {
      requireInTime(ranks, start, most == UNKNOWN ? PATIENCE : timeout);
    }
  }

  /** Throws if executors have been missing for too long, counted from a System.nanoTime(). */
  void requireInTime(int ranks, long since, Duration timeout) {
    Duration waited = Duration.ofNanos(System.nanoTime() - since);
    if (waited.compareTo(timeout) > 0 && waited.compareTo(PATIENCE) > 0) {
      throw new IllegalStateException(
          String.format(
              "A gang of %d cannot run: after %d s the executors have room for %d",
              ranks, waited.getSeconds(), now()));
    }
  }

  private void requireSettings() {
    if (spark.isLocal()) {
      return;
    }
    if (conf.getBoolean("spark.dynamicAllocation.enabled", false)) {
      throw new IllegalStateException(
          "Spark runs no barrier stage, and so no gang, with spark.dynamicAllocation.enabled");
    }
    if (conf.getDouble(TASK_GPUS, 0) < 1) {
      throw new IllegalStateException(
          String.format(
              "Each rank of a gang needs a whole GPU, so %s must be 1, but it is %s",
              TASK_GPUS, conf.get(TASK_GPUS, "not set")));
    }
  }

  /** Returns the most that the settings allow. */
  private int most() {
    if (spark.isLocal()) {
      return now();
    }
    boolean isStandalone = !spark.master().matches("yarn.*|k8s.*");
    int cores = conf.getInt("spark.executor.cores", isStandalone ? 0 : 1);
    int allCores = conf.getInt("spark.cores.max", 0);
    int taskCores = (int) Math.ceil(conf.getDouble("spark.task.cpus", 1));
    if (isStandalone && (allCores == 0 || cores == 0)) {
      return UNKNOWN;
    }
    int executors = isStandalone ? allCores / cores : conf.getInt("spark.executor.instances", 2);
    double gpus = conf.getDouble("spark.executor.resource.gpu.amount", 0);
    return executors * Math.min(cores / taskCores, (int) (gpus / conf.getDouble(TASK_GPUS, 1)));
  }
}
