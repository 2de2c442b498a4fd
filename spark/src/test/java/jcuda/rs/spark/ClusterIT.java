package jcuda.rs.spark;

import static java.util.stream.Collectors.toSet;
import static jcuda.rs.spark.Checks.assertFailsSaying;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import jcuda.rs.IntArray;
import jcuda.rs.Launch;
import jcuda.rs.collective.Communicator;
import jcuda.rs.collective.Reduction;
import jcuda.rs.spark.example.Points;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two executors, each a process of its own, and what becomes of a job when one of them fails. */
class ClusterIT {
  private static final Queue<String> TASK_ENDS = new ConcurrentLinkedQueue<>();

  @TempDir static Path scratch;
  private static SparkSession spark;
  private static JavaRDD<Integer> numbers;

  /** What a rank does in the first attempt, just before the all-reduce. */
  private interface Mishap extends Serializable {
    void befall(Communicator ranks) throws Exception;
  }

  @BeforeAll
  static void start() throws IOException {
    spark = SparkSession.builder().config(Loopback.cluster(scratch)).getOrCreate();
    numbers =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.rangeClosed(1, 100).boxed().toList(), 2);
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd end) {
                TASK_ENDS.add(end.reason().toString());
              }
            });
  }

  @BeforeEach
  void awaitBothExecutors() throws InterruptedException {
    new Slots(spark.sparkContext()).await(2, Duration.ofMinutes(1));
    TASK_ENDS.clear();
  }

  @AfterAll
  static void stop() throws IOException {
    spark.stop();
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    String libraries = Files.readString(Path.of("/proc/self/maps"));
    assertFalse(libraries.matches("(?s).*lib(JCuda|cuda|nccl).*"), "The driver has loaded CUDA");
  }

  @Test
  void eachExecutorCompilesOnce() {
    List<String> kernels =
        numbers
            .repartition(10)
            .map(
                value -> {
                  assertEquals(value + 1, incremented(value));
                  Object function = GpuTask.current().kernel(Loopback.INCREMENT).handle();
                  return ProcessHandle.current().pid() + " " + function;
                })
            .collect();
    assertEquals(
        kernels.stream().map(each -> each.split(" ")[0]).collect(toSet()).size(),
        kernels.stream().collect(toSet()).size());
  }

  @Test
  void kMeansAllReducesItsCentres() throws Exception {
    Checks.assertKMeansAsPlainJava(Points.aroundCentres(spark, 3000, 7, 5), 3000);
  }

  @Test
  void aGangThatCannotRunIsRefusedAtOnce() {
    assertFailsSaying("has at most 2", () -> Gang.of(3).run(numbers, (ranks, share) -> 0));
    assertRefusedWith("spark.task.resource.gpu.amount", "0.5", "a whole GPU");
    assertRefusedWith("spark.dynamicAllocation.enabled", "true", "no barrier stage");
    assertTrue(TASK_ENDS.isEmpty());
  }

  private static void assertRefusedWith(String setting, String value, String words) {
    SparkConf live = spark.sparkContext().conf();
    String before = live.get(setting, "false");
    live.set(setting, value);
    try {
      assertFailsSaying(words, () -> Gang.ofAll().run(numbers, (ranks, share) -> 0));
    } finally {
      live.set(setting, before);
    }
  }

  @Test
  void aKernelsFaultCostsOneExecutorAndNotTheJob() throws Exception {
    int sum =
        numbers
            .map(
                value -> {
                  if (value == 1 && TaskContext.get().attemptNumber() == 0) {
                    GpuTask.current().launch(Loopback.FAULT, Launch.over(1));
                  }
                  return incremented(value);
                })
            .reduce(Integer::sum);
    assertEquals(5150, sum);
    assertATaskEndedWith("code " + GpuPlugin.GPU_LOST);
  }

  @Test
  void aGangOutlivesAKernelsFault() throws Exception {
    assertRightAfter(
        ranks -> {
          ranks.barrier();
          if (ranks.rank() == 0) {
            GpuTask.current().launch(Loopback.FAULT, Launch.over(1));
          }
        });
    assertATaskEndedWith("code " + GpuPlugin.GPU_LOST);
  }

  @Test
  void aGangOutlivesAKilledExecutor() throws Exception {
    assertRightAfter(
        ranks -> {
          ranks.barrier();
          if (ranks.rank() == 1) {
            new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();
          }
        });
    assertATaskEndedWith("ExecutorLostFailure");
  }

  @Test
  void aGangOutlivesAPeerThatNeverAnswers() throws Exception {
    assertRightAfter(
        ranks -> {
          ranks.barrier();
          ranks.setTimeout(Duration.ofMillis(500));
          while (ranks.rank() == 1 && !TaskContext.get().isInterrupted()) {
            Thread.sleep(20);
          }
        });
    assertATaskEndedWith("Gave up allReduce");
  }

  @Test
  void aCancelledGangLetsGoOfItsGpus() throws Exception {
    String folder = scratch.toString();
    Gang.Work<Integer, Integer> stuck =
        (ranks, share) -> {
          IntArray never = ranks.stream().allocateInts(1);
          Files.createFile(Path.of(folder, "stuck" + ranks.rank()));
          ranks.receive(never, 1 - ranks.rank());
          return never.get(0);
        };
    FutureTask<List<Integer>> job = new FutureTask<>(() -> Gang.of(2).run(numbers, stuck));
    new Thread(job).start();
    while (!Files.exists(scratch.resolve("stuck0")) || !Files.exists(scratch.resolve("stuck1"))) {
      Thread.sleep(20);
    }
    spark.sparkContext().cancelAllJobs();
    assertThrows(ExecutionException.class, job::get);
    assertRightAfter(ranks -> {});
  }

  private static void assertRightAfter(Mishap mishap) throws Exception {
    Gang.Work<Integer, Integer> sum =
        (ranks, share) -> {
          int own = 0;
          while (share.hasNext()) {
            own += incremented(share.next());
          }
          if (TaskContext.get().stageAttemptNumber() == 0) {
            mishap.befall(ranks);
          }
          try (IntArray total = ranks.stream().upload(new int[] {own})) {
            ranks.allReduce(total, Reduction.SUM);
            return total.get(0) + ranks.rank();
          }
        };
    assertEquals(List.of(5150, 5151), Gang.ofAll().run(numbers, sum));
  }

  private static int incremented(int value) {
    GpuTask task = GpuTask.current();
    try (IntArray array = task.stream().upload(new int[] {value})) {
      task.launch(Loopback.INCREMENT, Launch.over(1), 1, array, 1);
      return array.get(0);
    }
  }

  private static void assertATaskEndedWith(String words) throws Exception {
    spark.sparkContext().listenerBus().waitUntilEmpty();
    assertTrue(TASK_ENDS.stream().anyMatch(each -> each.contains(words)), TASK_ENDS::toString);
  }
}
