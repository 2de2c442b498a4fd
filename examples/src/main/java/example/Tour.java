package example;

import java.io.IOException;
import jcuda.rs.Gpu;
import jcuda.rs.NvidiaLibraries;

/** Runs every example that this machine can. Its argument is the PNG to write. */
public final class Tour {
  private Tour() {}

  public static void main(String[] args) throws IOException {
    // With no GPU it says why, for all of them.
    VectorAdd.main(args);
    if (Gpu.count() == 0) {
      return;
    }
    Reduction.main(args);
    EdgeFilter.main(args);
    try {
      NvidiaLibraries.open("cublas");
    } catch (UnsatisfiedLinkError missing) {
      System.out.println("PowerIteration was left out: " + missing.getMessage());
      return;
    }
    PowerIteration.main(args);
  }
}
