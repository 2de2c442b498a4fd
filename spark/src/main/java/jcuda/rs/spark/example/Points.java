package jcuda.rs.spark.example;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Data for {@link KMeans}. */
public final class Points {
  /** The name of the column that is made up. */
  public static final String COLUMN = "features";

  private Points() {}

  /** Makes up arrays of floats that lie around so many centres. They are the same in every run. */
  public static Dataset<Row> aroundCentres(SparkSession spark, long rows, int width, int centres) {
    UDF1<Long, float[]> point =
        row -> {
          SplittableRandom noise = new SplittableRandom(row);
          SplittableRandom centre = new SplittableRandom(-1 - noise.nextInt(centres));
          float[] values = new float[width];
          for (int i = 0; i < width; i++) {
            values[i] = (float) (centre.nextDouble() + noise.nextDouble());
          }
          return values;
        };
    return spark
        .range(rows)
        .select(
            udf(point, DataTypes.createArrayType(DataTypes.FloatType)).apply(col("id")).as(COLUMN));
  }

  /** Returns the first points of a column of arrays or vectors, as centres to start from. */
  public static double[][] first(Dataset<Row> points, String column, int count) {
    List<Row> rows = points.select(column).na().drop().takeAsList(count);
    if (count < 1 || rows.size() < count) {
      throw new IllegalArgumentException(rows.size() + " points cannot give " + count + " centres");
    }
    return rows.stream().map(Points::numbersOf).toArray(double[][]::new);
  }

  private static double[] numbersOf(Row row) {
    return row.get(0) instanceof Vector
        ? ((Vector) row.get(0)).toArray()
        : row.<Number>getList(0).stream().mapToDouble(Number::doubleValue).toArray();
  }
}
