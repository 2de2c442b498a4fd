package jcuda.rs.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import jcuda.rs.spark.example.KMeans;
import jcuda.rs.spark.example.Points;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.function.Executable;

/** What the tests of local mode and of the cluster share. */
final class Checks {
  private Checks() {}

  /** Spark wraps a task's exception, and quotes its message. */
  static void assertFailsSaying(String words, Executable action) {
    String message = assertThrows(Exception.class, action).getMessage();
    assertTrue(message.contains(words), message);
  }

  /** The test driver runs no kernel of a user's, so there no point moves a centre. */
  static void assertKMeansAsPlainJava(Dataset<Row> points, int rows) throws Exception {
    double[][] all = Points.first(points, Points.COLUMN, rows);
    double[][] centres = Arrays.copyOf(all, 5);
    KMeans.Model model = KMeans.fit(points, Points.COLUMN, centres, 3);
    for (int step = 0; step < 3 && Loopback.HAS_GPU; step++) {
      assertEquals(step(all, centres), model.costs[step], 1e-9 * model.costs[step]);
    }
    for (int c = 0; c < centres.length; c++) {
      assertArrayEquals(centres[c], model.centres[c], 1e-12);
    }
  }

  private static double step(double[][] points, double[][] centres) {
    double[][] sums = new double[centres.length][points[0].length];
    int[] counts = new int[centres.length];
    double cost = 0;
    for (double[] point : points) {
      int nearest = 0;
      for (int c = 1; c < centres.length; c++) {
        nearest = distance(point, centres[c]) < distance(point, centres[nearest]) ? c : nearest;
      }
      cost += distance(point, centres[nearest]);
      counts[nearest]++;
      double[] sum = sums[nearest];
      Arrays.setAll(sum, i -> sum[i] + point[i]);
    }
    Arrays.setAll(centres, c -> Arrays.stream(sums[c]).map(sum -> sum / counts[c]).toArray());
    return cost;
  }

  private static double distance(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
  }
}
