package jcuda.rs.spark.bench;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jcuda.rs.spark.example.KMeans;
import jcuda.rs.spark.example.Points;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.mllib.clustering.KMeansModel;
import org.apache.spark.mllib.linalg.Vector;
import org.apache.spark.mllib.linalg.Vectors;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The example against MLlib, on the same points and from the same start. It takes the numbers of
 * rows and steps, and prints "= contender, seconds for its best step, seconds in all" for each.
 */
public final class KMeansRace {
  private static final int WIDTH = 64;
  private static final int CENTRES = 256;

  private KMeansRace() {}

  public static void main(String[] arguments) throws Exception {
    long rows = Long.parseLong(arguments[0]);
    int steps = Integer.parseInt(arguments[1]);
    SparkSession spark = SparkSession.builder().master("local[*]").getOrCreate();
    try {
      Dataset<Row> points = Points.aroundCentres(spark, rows, WIDTH, CENTRES);
      double[][] start = Points.first(points, Points.COLUMN, CENTRES);

      long began = System.nanoTime();
      KMeans.Model ours = KMeans.fit(points, Points.COLUMN, start, steps);
      print("ours", ours.seconds, began);

      List<Double> seconds = timeSteps(spark);
      began = System.nanoTime();
      Vector[] theirs = withMllib(points, start, steps).clusterCenters();
      spark.sparkContext().listenerBus().waitUntilEmpty();
      print("mllib", seconds.stream().mapToDouble(each -> each).toArray(), began);

      double difference = 0;
      for (int c = 0; c < CENTRES; c++) {
        for (int i = 0; i < WIDTH; i++) {
          difference = Math.max(difference, Math.abs(theirs[c].apply(i) - ours.centres[c][i]));
        }
      }
      System.out.println("= difference " + difference);
    } finally {
      spark.stop();
    }
  }

  /** Only the RDD interface takes centres to start from. The DataFrame one calls the same code. */
  private static KMeansModel withMllib(Dataset<Row> points, double[][] start, int steps) {
    JavaRDD<Vector> vectors =
        points
            .javaRDD()
            .map(row -> row.<Float>getList(0).stream().mapToDouble(value -> value).toArray())
            .map(Vectors::dense);
    return new org.apache.spark.mllib.clustering.KMeans()
        .setK(CENTRES)
        .setMaxIterations(steps)
        .setEpsilon(0)
        .setInitialModel(
            new KMeansModel(Arrays.stream(start).map(Vectors::dense).toArray(Vector[]::new)))
        .run(vectors.rdd());
  }

  /** Counts only the stage that passes over the points, which favours MLlib. */
  private static List<Double> timeSteps(SparkSession spark) {
    List<Double> seconds = new CopyOnWriteArrayList<>();
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onStageCompleted(SparkListenerStageCompleted event) {
                StageInfo stage = event.stageInfo();
                if (stage.name().startsWith("mapPartitions at KMeans")) {
                  long end = (Long) stage.completionTime().get();
                  seconds.add((end - (Long) stage.submissionTime().get()) / 1e3);
                }
              }
            });
    return seconds;
  }

  private static void print(String contender, double[] steps, long began) {
    double whole = (System.nanoTime() - began) / 1e9;
    System.out.println(contender + "'s steps took " + Arrays.toString(steps));
    System.out.println(
        "= " + contender + " " + Arrays.stream(steps).min().orElseThrow() + " " + whole);
  }
}
