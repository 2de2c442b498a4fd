package jcuda.rs.spark.example;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import jcuda.rs.DoubleArray;
import jcuda.rs.GpuStream;
import jcuda.rs.Launch;
import jcuda.rs.collective.Communicator;
import jcuda.rs.collective.Reduction;
import jcuda.rs.maths.Tensor;
import jcuda.rs.spark.Batch;
import jcuda.rs.spark.Batches;
import jcuda.rs.spark.Gang;
import jcuda.rs.spark.GpuTask;
import jcuda.rs.spark.KernelSpec;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * K-means on all GPUs of a Spark application. Each GPU keeps its share of the points. In each step
 * it adds them up by their nearest centre, and the sums of all GPUs are all-reduced.
 *
 * <p>The arguments are {@code [centres [steps [Parquet file [column]]]]}. Without a file it makes
 * up a million points.
 */
public final class KMeans {
  /** A centre's row of the totals has the sum of its points, their number, and their cost. */
  private static final KernelSpec ADD_UP =
      KernelSpec.of(
          String.join(
              "\n",
              "__global__ void addUp(int rows, const NUMBER* points, int k,",
              "                      const double* __restrict__ centres, double* totals) {",
              "  long long row = blockIdx.x * blockDim.x + threadIdx.x;",
              "  if (row >= rows) return;",
              "  double point[WIDTH], least = 1.0 / 0.0;",
              "  int nearest = 0;",
              "  #pragma unroll 128",
              "  for (int i = 0; i < WIDTH; i++) point[i] = points[row * WIDTH + i];",
              "  #pragma unroll 4",
              "  for (int c = 0; c < k; c++) {",
              "    double distance = 0;",
              "    #pragma unroll 128",
              "    for (int i = 0; i < WIDTH; i++) {",
              "      double step = point[i] - centres[c * WIDTH + i];",
              "      distance += step * step;",
              "    }",
              "    if (distance < least) least = distance, nearest = c;",
              "  }",
              "  double* total = totals + nearest * (WIDTH + 2);",
              "  #pragma unroll 128",
              "  for (int i = 0; i < WIDTH; i++) atomicAdd(total + i, point[i]);",
              "  atomicAdd(total + WIDTH, 1.0);",
              "  atomicAdd(total + WIDTH + 1, least);",
              "}"),
          "addUp");

  /** What the steps have found. */
  public static final class Model implements Serializable {
    private static final long serialVersionUID = 1;

    /** One row for each centre. */
    public final double[][] centres;

    /** For each step, the sum of the squared distances to the centres that it began with. */
    public final double[] costs;

    /** For each step, its time on the first GPU. */
    public final double[] seconds;

    Model(double[][] centres, int steps) {
      this.centres = Arrays.stream(centres).map(double[]::clone).toArray(double[][]::new);
      costs = new double[steps];
      seconds = new double[steps];
    }
  }

  private KMeans() {}

  /** Runs it, in local mode unless spark-submit has chosen a master. */
  public static void main(String[] arguments) throws SparkException, InterruptedException {
    int centres = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 16;
    int steps = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 10;
    String column = arguments.length > 3 ? arguments[3] : Points.COLUMN;
    SparkConf conf = new SparkConf().setAppName("k-means").setIfMissing("spark.master", "local[*]");
    SparkSession spark = SparkSession.builder().config(conf).getOrCreate();
    try {
      Dataset<Row> points =
          arguments.length > 2
              ? spark.read().parquet(arguments[2])
              : Points.aroundCentres(spark, 1_000_000, 64, centres);
      Model model = fit(points, column, Points.first(points, column, centres), steps);
      for (int step = 0; step < steps; step++) {
        System.out.printf(
            "Step %d: cost %.6g, in %.1f ms%n",
            step + 1, model.costs[step], model.seconds[step] * 1e3);
      }
      System.out.println("The first centre is " + Arrays.toString(model.centres[0]));
    } finally {
      spark.stop();
    }
  }

  /** Takes so many steps from the given centres. The column has arrays or vectors. */
  public static Model fit(Dataset<Row> points, String column, double[][] start, int steps)
      throws SparkException, InterruptedException {
    Batches batches = Batches.of(points, column).rows(250_000);
    return Gang.ofAll()
        .run(batches, (ranks, share) -> fit(ranks, keep(share, column, start), start, steps))
        .get(0);
  }

  private static List<Tensor> keep(Iterator<Batch> share, String column, double[][] start) {
    List<Tensor> kept = new ArrayList<>();
    while (share.hasNext()) {
      Tensor points = share.next().keep().get(column);
      if (points.shape().length != 2 || points.shape()[1] != start[0].length) {
        throw new IllegalArgumentException("Not all points have " + start[0].length + " numbers");
      }
      kept.add(points);
    }
    return kept;
  }

  private static Model fit(Communicator ranks, List<Tensor> share, double[][] start, int steps) {
    Model model = new Model(start, steps);
    int k = start.length;
    int width = start[0].length;
    GpuStream stream = ranks.stream();
    for (int step = 0; step < steps; step++) {
      long began = System.nanoTime();
      double[] flat = Arrays.stream(model.centres).flatMapToDouble(Arrays::stream).toArray();
      try (DoubleArray centres = stream.upload(flat);
          DoubleArray totals = stream.allocateDoubles(k * (width + 2L))) {
        for (Tensor points : share) {
          int rows = (int) points.shape()[0];
          KernelSpec addUp =
              ADD_UP.options("-DWIDTH=" + width, "-DNUMBER=" + points.type().cudaName());
          GpuTask.current()
              .launch(
                  addUp, Launch.over(rows).block(128), rows, points.array(), k, centres, totals);
        }
        ranks.allReduce(totals, Reduction.SUM);
        model.costs[step] = move(model.centres, totals.toArray());
      }
      model.seconds[step] = (System.nanoTime() - began) / 1e9;
    }
    return model;
  }

  /** Moves each centre that has points to their mean, and returns the cost. */
  private static double move(double[][] centres, double[] totals) {
    int width = centres[0].length;
    double cost = 0;
    for (int c = 0, row = 0; c < centres.length; c++, row += width + 2) {
      for (int i = 0; i < width && totals[row + width] > 0; i++) {
        centres[c][i] = totals[row + i] / totals[row + width];
      }
      cost += totals[row + width + 1];
    }
    return cost;
  }
}
