package jcuda.rs.spark;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;

/** MLlib's vectors. Only this class names them, so other columns do without MLlib's jars. */
final class MlVectors {
  static final String CLASS = "org.apache.spark.ml.linalg.Vector";

  private MlVectors() {}

  static int sizeOf(Object vector) {
    return ((Vector) vector).size();
  }

  /** A sparse one gets its zeroes. */
  static void write(Object vector, ByteBuffer to) {
    for (double value : ((Vector) vector).toArray()) {
      to.putDouble(value);
    }
  }

  static Object read(ByteBuffer from, int size) {
    double[] values = new double[size];
    Arrays.setAll(values, index -> from.getDouble());
    return Vectors.dense(values);
  }
}
