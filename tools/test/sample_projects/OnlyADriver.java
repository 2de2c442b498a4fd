package example;

import jcuda.rs.Gpu;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.NvidiaLibraries;
import jcuda.rs.NvrtcHeaders;

/** Compiles a kernel with headers, and fails unless all that it took came from the class path. */
public final class OnlyADriver {
  /** The test driver has a kernel of this name built in. */
  private static final String SOURCE =
      String.join(
          "\n",
          "#include <cstdint>",
          "#include <cub/cub.cuh>",
          "#include <cuda_fp16.h>",
          "extern \"C\" __global__ void increment(std::int32_t n, int *values, int amount) {",
          "  using Sum = cub::BlockReduce<int, 1>;",
          "  __shared__ Sum::TempStorage storage;",
          "  *values += Sum(storage).Sum(n * __half2int_rn(__int2half_rn(amount)));",
          "}");

  private OnlyADriver() {}

  public static void main(String[] args) {
    try (Gpu gpu = Gpu.open();
        IntArray values = gpu.upload(new int[] {40})) {
      Kernel increment = gpu.compile(SOURCE, "increment");
      increment.run(Launch.grid(1).block(1), 1, values, 2);
      String cache = System.getenv("JCUDA_CACHE_DIR");
      boolean isUnpacked =
          NvidiaLibraries.open("nvrtc").startsWith(cache)
              && NvrtcHeaders.folders().stream().allMatch(folder -> folder.startsWith(cache));
      if (!isUnpacked) {
        throw new IllegalStateException("NVRTC or its headers are from elsewhere");
      }
      System.out.println("The kernel gave " + values.get(0));
    }
  }
}
