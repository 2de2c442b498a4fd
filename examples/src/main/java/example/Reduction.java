package example;

import java.util.stream.IntStream;
import jcuda.rs.Gpu;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.LongArray;

/** Sums ten million numbers with CUB, whose headers come with CUDA. */
public final class Reduction {
  private static final int LENGTH = 10_000_000;
  private static final int THREADS = 256;

  private static final String SOURCE =
      String.join(
          "\n",
          "#include <cub/block/block_reduce.cuh>",
          "template <int THREADS>",
          "__global__ void sum(size_t n, const int *values, unsigned long long *total) {",
          "  using Reduce = cub::BlockReduce<unsigned long long, THREADS>;",
          "  __shared__ typename Reduce::TempStorage storage;",
          "  unsigned long long mine = 0;",
          "  for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)",
          "    mine += values[i];",
          "  unsigned long long ofBlock = Reduce(storage).Sum(mine);",
          "  if (threadIdx.x == 0) atomicAdd(total, ofBlock);",
          "}");

  private Reduction() {}

  public static void main(String[] args) {
    int[] numbers = IntStream.rangeClosed(1, LENGTH).toArray();
    try (Gpu gpu = Gpu.open();
        IntArray values = gpu.upload(numbers);
        LongArray total = gpu.upload(new long[1])) {
      Kernel sum = gpu.compile(SOURCE, "sum<" + THREADS + ">");
      sum.run(Launch.grid(1024).block(THREADS), values.length(), values, total);
      System.out.println("The numbers from 1 to " + LENGTH + " add up to " + total.get(0) + ".");
    }
  }
}
