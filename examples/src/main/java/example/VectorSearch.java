package example;

import java.io.IOException;
import java.nio.file.Paths;
import jcuda.rs.Gpu;
import jcuda.rs.Type;
import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;

/** Finds the nearest neighbours of the first three rows of the .npy file that it is given. */
public final class VectorSearch {
  private VectorSearch() {}

  public static void main(String[] args) throws IOException {
    try (Gpu gpu = Gpu.open();
        Ops o = Ops.on(gpu)) {
      Tensor points = o.cast(o.readNpy(Paths.get(args[0])), Type.F32);
      Tensor products = o.matmul(points.slice(0, 0, 3), points.t());
      // A query's own length is the same for all points, so it is left out.
      Formula distances = Formula.of("a - 2 * b", o.sum(Formula.of("a * a", points), 1), products);
      System.out.println("The nearest rows are " + o.smallest(distances, 5).indices());
    }
  }
}
