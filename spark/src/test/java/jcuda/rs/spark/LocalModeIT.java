package jcuda.rs.spark;

import static jcuda.rs.spark.Checks.assertFailsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Launch;
import jcuda.rs.LongArray;
import jcuda.rs.Type;
import jcuda.rs.collective.Reduction;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;
import jcuda.rs.spark.example.Points;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.resource.ResourceID;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.resource.ResourceRequest;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The module in local[*], with no setting of its own. The test driver has two GPUs here. */
class LocalModeIT {
  private static final AtomicReference<GpuStream> LAST_STREAM = new AtomicReference<>();
  private static final AtomicLong MOST_LIVE_BYTES = new AtomicLong();
  private static final AtomicLong ROWS_SEEN = new AtomicLong();

  @TempDir static Path scratch;
  private static SparkSession spark;
  private static JavaSparkContext context;

  @BeforeAll
  static void start() {
    spark = SparkSession.builder().config(Loopback.local(scratch)).getOrCreate();
    context = JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  @AfterAll
  static void stop() {
    spark.stop();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      boolean holdsExit = thread.getName().startsWith("Barrier task") && !thread.isDaemon();
      assertFalse(holdsExit, thread + " would keep a program from ending");
    }
  }

  @Test
  void aTaskHasAStreamAndAScopeThatEndWithIt() {
    List<Integer> results =
        context
            .parallelize(List.of(1, 2, 3, 4), 4)
            .map(
                value -> {
                  GpuTask task = GpuTask.current();
                  assertSame(task, GpuTask.current());
                  LAST_STREAM.set(task.stream());
                  IntArray array = task.closeWithTask(task.stream().upload(new int[] {value}));
                  task.launch(Loopback.INCREMENT, Launch.over(1), 1, array, 10);
                  task.ops().zeros(Type.I32, 1000);
                  return array.get(0);
                })
            .collect();
    assertEquals(List.of(11, 12, 13, 14), results);
    assertFailsSaying("is closed", LAST_STREAM.get()::synchronize);
    assertNothingIsLeft();
    assertFailsSaying("within a Spark task", GpuTask::current);
  }

  private static void assertNothingIsLeft() {
    ExecutorGpus.open().forEach(gpu -> assertEquals(0, gpu.liveBytes()));
  }

  @Test
  void everyKindOfColumnGoesInAndComesBack() {
    StructType schema =
        StructType.fromDDL(
                "text STRING, a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT,"
                    + " g DOUBLE, h ARRAY<FLOAT>, `i.j` ARRAY<BIGINT>, none ARRAY<INT>")
            .add("k", SQLDataTypes.VectorType());
    Object[] full = {
      "kept",
      true,
      (byte) -2,
      (short) -3,
      -4,
      Long.MIN_VALUE,
      Float.NaN,
      -0.0,
      List.of(1f, 2f),
      List.of(5L),
      List.of(),
      Vectors.sparse(3, new int[] {1}, new double[] {7})
    };
    Object[] other = full.clone();
    other[1] = false;
    other[8] = List.of(3f, 4f);
    Object[] holed = full.clone();
    holed[4] = null;
    List<Row> rows =
        List.of(holed, holed, full, holed, other, full, other).stream()
            .map(RowFactory::create)
            .toList();
    String[] names = Arrays.copyOfRange(schema.fieldNames(), 1, full.length);
    StructType copies = new StructType();
    for (int i = 0; i < names.length; i++) {
      copies = copies.add("copy" + i, schema.fields()[i + 1].dataType());
    }
    Batches.Function copy =
        batch -> {
          assertArrayEquals(new long[] {batch.rows(), 2}, batch.get("h").shape());
          for (int i = 0; i < names.length; i++) {
            batch.set("copy" + i, batch.get(names[i]));
          }
        };
    Dataset<Row> frame = spark.createDataFrame(rows, schema).coalesce(1);
    List<Row> results = Batches.of(frame, names).rows(2).withColumns(copies, copy).collectAsList();

    assertEquals(rows.size(), results.size());
    for (int r = 0; r < rows.size(); r++) {
      Row result = results.get(r);
      assertEquals("kept", result.get(0));
      assertEquals(rows.get(r).isNullAt(4), result.isNullAt(4));
      for (int i = 1; i < full.length; i++) {
        assertEquals(result.isNullAt(4) ? null : result.get(i), result.get(names.length + i));
      }
    }
    assertEquals(List.of(3f, 4f), results.get(4).getList(names.length + 8));
  }

  @Test
  void memoryDoesNotGrowWithThePartition() {
    Dataset<Row> frame = spark.range(0, 100_000, 1, 1).selectExpr("CAST(id AS INT) AS Number");
    Batches.Function next =
        batch -> {
          Tensor numbers = batch.get("number");
          batch
              .task()
              .launch(
                  Loopback.INCREMENT, Launch.over(batch.rows()), batch.rows(), numbers.array(), 1);
          batch.set("next", numbers);
          ROWS_SEEN.addAndGet(batch.rows());
          MOST_LIVE_BYTES.accumulateAndGet(batch.task().gpu().liveBytes(), Math::max);
        };
    Dataset<Row> result = Batches.of(frame, "number").rows(1000).withColumns("next INT", next);
    assertEquals(RowFactory.create(0, 1), result.first());
    assertEquals(1000, ROWS_SEEN.get());
    assertEquals(100_000, result.where("next = number + 1").javaRDD().count());
    assertTrue(MOST_LIVE_BYTES.get() < 10_000, MOST_LIVE_BYTES + " bytes");
    assertNothingIsLeft();
  }

  /** As in the manual. The test driver runs none of these kernels. */
  @Test
  void tensorsComputeOnBatches() throws Exception {
    assumeTrue(Loopback.HAS_GPU, "This machine has no GPU");
    Dataset<Row> frame =
        spark.range(100).selectExpr("id + 0D AS amount", "array(3F * id, 4F * id) AS embedding");
    Batches.Function measure =
        batch -> {
          Ops o = batch.ops();
          Tensor squares = o.map("a * a", batch.get("embedding"));
          batch.set("length", o.map("sqrt(a)", o.sum(squares, 1)));
          batch.set("flipped", batch.get("embedding").flip(1));
        };
    for (Row row :
        Batches.of(frame, "embedding")
            .withColumns("length FLOAT, flipped ARRAY<FLOAT>", measure)
            .collectAsList()) {
      float id = (float) row.getDouble(0);
      assertEquals(5 * id, row.getFloat(2));
      assertEquals(List.of(4 * id, 3 * id), row.getList(3));
    }
    Gang.Work<Batch, Double> addUp =
        (ranks, batches) -> {
          Tensor total = GpuTask.current().ops().zeros(Type.F64);
          batches.forEachRemaining(
              batch -> {
                Ops step = batch.ops();
                step.copy(step.map("a + b", total, step.sum(batch.get("amount"))), total);
              });
          ranks.allReduce(total, Reduction.SUM);
          return total.toDouble();
        };
    assertEquals(4950, Gang.ofAll().run(Batches.of(frame, "amount"), addUp).get(0));
    assertNothingIsLeft();
  }

  @Test
  void whatNoTensorCanHoldIsRefusedByName() {
    Dataset<Row> frame =
        spark
            .range(0, 3, 1, 1)
            .selectExpr(
                "id", "'x' AS text", "sequence(0L, id) AS ragged", "array(nullif(id, 1)) AS holed");
    Batches ids = Batches.of(frame, "id");
    assertFailsSaying("no column \"di\" among [id,", () -> Batches.of(frame, "di"));
    assertFailsSaying("\"text\" is of string", () -> Batches.of(frame, "text"));
    assertFailsSaying("\"ID\" already", () -> ids.withColumns("ID INT", batch -> {}));
    assertFailsSaying("at most 0 rows", () -> ids.rows(0));
    assertFails("1 numbers in one row and 2", Batches.of(frame, "ragged"), batch -> {});
    assertFails("\"holed\" holds a null", Batches.of(frame, "holed"), batch -> {});
    assertFails("did not set the column \"out\"", ids, batch -> {});
    assertFails("[id], not \"text\"", ids, batch -> batch.get("text"));
    assertFails("I32 with the shape [3], not I64", ids, batch -> batch.set("out", batch.get("id")));
    Batches nulls = Batches.of(frame.selectExpr("nullif(id, 1) AS id"), "id");
    assertFailsSaying("\"id\" has a null", () -> Gang.of(1).run(nulls, (ranks, share) -> 0));
    assertNothingIsLeft();
  }

  private static void assertFails(String words, Batches batches, Batches.Function function) {
    assertFailsSaying(words, batches.withColumns("out INT", function)::collectAsList);
  }

  @Test
  void aGangHasARankForEachGpu() throws Exception {
    int gpus = Math.min(Gpu.count(), Runtime.getRuntime().availableProcessors());
    Batches numbers = Batches.of(spark.range(1, 1001).toDF(), "id").rows(64);
    List<Long> sums =
        Gang.ofAll()
            .run(
                numbers,
                (ranks, share) -> {
                  long sum = 0;
                  while (share.hasNext()) {
                    sum += Arrays.stream(share.next().get("id").toLongs()).sum();
                  }
                  try (LongArray total = ranks.stream().upload(new long[] {sum})) {
                    ranks.allReduce(total, Reduction.SUM);
                    return total.get(0);
                  }
                });
    assertEquals(Collections.nCopies(gpus, 500_500L), sums);
    assertEquals(
        List.of(false), Gang.of(1).run(context.emptyRDD(), (ranks, share) -> share.hasNext()));
    assertFailsSaying("at most " + gpus, () -> Gang.of(gpus + 1).run(numbers, (ranks, share) -> 0));
    assertNothingIsLeft();
  }

  @Test
  void kMeansReadsParquet() throws Exception {
    String file = scratch.resolve("points").toString();
    Points.aroundCentres(spark, 2000, 7, 5).coalesce(1).write().parquet(file);
    Checks.assertKMeansAsPlainJava(spark.read().parquet(file), 2000);
  }

  @Test
  void thePluginFindsGpusAndRefusesABadOne() {
    ResourceInformation found = discover("gpu", Optional.empty()).orElseThrow();
    assertEquals(Gpu.count(), found.addresses().length);
    assertFalse(discover("fpga", Optional.empty()).isPresent());
    assertFalse(discover("gpu", Optional.of("script")).isPresent());

    startExecutorWith(found.addresses());
    assertFailsSaying("There is no GPU 99", () -> startExecutorWith("99"));
    assertFailsSaying("neither a number nor the UUID", () -> startExecutorWith("GPU-1234"));
    if (!Loopback.HAS_GPU) {
      assertEquals(1, ExecutorGpus.at("GPU-a1a2a3a4-a5a6-a7a8-a9aa-abacadaeafb0").ordinal());
    }
  }

  private static Optional<ResourceInformation> discover(String name, Optional<String> script) {
    ResourceRequest request =
        new ResourceRequest(new ResourceID("spark.executor", name), 1, script, Optional.empty());
    return new GpuPlugin().discoverResource(request, new SparkConf());
  }

  private static void startExecutorWith(String... addresses) {
    Map<String, ResourceInformation> given =
        Map.of("gpu", new ResourceInformation("gpu", addresses));
    Object executor =
        Proxy.newProxyInstance(
            PluginContext.class.getClassLoader(),
            new Class<?>[] {PluginContext.class},
            (self, method, arguments) -> method.getName().equals("resources") ? given : "test");
    new GpuPlugin().executorPlugin().init((PluginContext) executor, Map.of());
  }
}
