package jcuda.rs.spark.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import jcuda.rs.FloatArray;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.collective.Communicator;
import jcuda.rs.collective.Reduction;

/** One rank of the all-reduce benchmark. all_reduce.c does the same, and describes it. */
public final class AllReduceRank {
  private static final int CALLS_FOR_THE_JIT = 20_000;

  private AllReduceRank() {}

  public static void main(String[] arguments) throws Exception {
    int rank = Integer.parseInt(arguments[0]);
    int size = Integer.parseInt(arguments[1]);
    Path id = Path.of(arguments[2]);
    int calls = Integer.parseInt(arguments[3]);
    try (Gpu gpu = Gpu.open(rank % Gpu.count());
        GpuStream stream = gpu.newStream()) {
      warmUp(stream);
      if (rank == 0) {
        Files.move(Files.write(Path.of(id + ".draft"), Communicator.newId()), id);
      }
      while (!Files.exists(id)) {
        Thread.sleep(1);
      }
      try (Communicator ranks =
          Communicator.join(stream, Files.readAllBytes(id), rank, size, Duration.ofMinutes(1))) {
        for (int i = 4; i < arguments.length; i++) {
          measure(ranks, Long.parseLong(arguments[i]), calls);
        }
      }
    }
  }

  private static void warmUp(GpuStream stream) {
    try (Communicator only = Communicator.join(stream, Communicator.newId(), 0, 1);
        FloatArray values = stream.allocateFloats(1)) {
      for (int call = 0; call < CALLS_FOR_THE_JIT; call++) {
        only.allReduce(values, Reduction.SUM);
      }
    }
  }

  private static void measure(Communicator ranks, long bytes, int calls) {
    GpuStream stream = ranks.stream();
    try (FloatArray ones = stream.allocateFloats(bytes / Float.BYTES);
        FloatArray sums = stream.allocateFloats(ones.length())) {
      stream.fill(ones, 1);
      for (int call = 0; call < calls; call++) {
        long start = System.nanoTime();
        ranks.allReduce(ones, sums, Reduction.SUM);
        long queued = System.nanoTime();
        stream.synchronize();
        long done = System.nanoTime();
        System.out.println("= " + bytes + " " + (done - start) + " " + (queued - start));
      }
      if (sums.get(sums.length() - 1) != ranks.size()) {
        throw new AssertionError("The sum is wrong");
      }
    }
  }
}
