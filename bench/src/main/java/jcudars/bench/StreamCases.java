package jcudars.bench;

import static jcudars.bench.Checks.require;

import java.util.List;
import java.util.stream.Stream;
import jcuda.rs.FloatArray;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Source;
import jcudars.bench.Sampler.Timing;

/** What the Java API's ordering and its pool cost. */
final class StreamCases {
  private static final int BATCH = 200;
  private static final Launch ONE = Launch.grid(1).block(1);

  // plain.c has the same.
  private static final int SLICES = 16;
  private static final int SLICE_FLOATS = 1 << 20;
  private static final long SPIN_NANOS = 80_000;

  private static final String SOURCE =
      """
      __global__ void next(int step, const float *from, float *to, float *count) {
        *to = *from + step;
        *count += step;
      }
      __device__ long long now() {
        long long nanos;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanos));
        return nanos;
      }
      __global__ void spin(long long nanos, float *slice) {
        for (long long start = now(); now() - start < nanos;) {}
        *slice += 1;
      }
      """;

  private final Gpu gpu;
  private final GpuStream[] streams;
  private final Launch[] launches;
  private final Kernel next;
  private final Kernel spin;
  private int turn;

  StreamCases(Gpu gpu) {
    this.gpu = gpu;
    streams = new GpuStream[] {gpu.newStream(), gpu.newStream()};
    launches = new Launch[] {ONE.on(streams[0]), ONE.on(streams[1])};
    List<Kernel> kernels = gpu.compileAll(Source.of(SOURCE), "next", "spin");
    next = kernels.get(0);
    spin = kernels.get(1);
  }

  /** The words are the milliseconds, "OWN", the case and, for some, a count. */
  double answer(String[] words) {
    int millis = Integer.parseInt(words[0]);
    return switch (words[2]) {
      case "ALTERNATING" -> alternating(millis, 0);
      case "SWITCH" -> alternating(millis, 1) - alternating(millis, 0);
      case "TEMPORARY" -> temporary(millis, words[3].equals("OUTPUT"));
      case "OVERLAP" -> overlap(millis);
      case "ARRAYS" -> manyArrays(Integer.parseInt(words[3]));
      case "STREAMS" -> manyStreams(Integer.parseInt(words[3]));
      default -> throw new IllegalArgumentException("unknown case " + words[2]);
    };
  }

  /** Each launch reads what the last has written. A mask of 1 changes the stream each time. */
  private double alternating(int millis, int streamMask) {
    try (FloatArray even = gpu.allocateFloats(1);
        FloatArray odd = gpu.allocateFloats(1);
        FloatArray count = gpu.allocateFloats(1)) {
      FloatArray[] pair = {even, odd};
      turn = 0;
      Runnable launch =
          () -> next.run(launches[turn & streamMask], 1, pair[turn & 1], pair[++turn & 1], count);
      Timing timing = Sampler.sample(millis, BATCH, launch, gpu::synchronize);
      require(pair[turn & 1].get(0) == timing.runs(), "a launch was out of order");
      return timing.nanoseconds();
    }
  }

  private double temporary(int millis, boolean isOutput) {
    try (FloatArray from = gpu.allocateFloats(1);
        FloatArray count = gpu.allocateFloats(1)) {
      Runnable use =
          () -> {
            try (FloatArray to = streams[0].allocateFloats(1024)) {
              next.run(launches[0], 1, from, isOutput ? to.asOutput() : to, count);
            }
          };
      Timing timing = Sampler.sample(millis, BATCH, use, streams[0]::synchronize);
      require(count.get(0) == timing.runs(), "a counter is wrong");
      return timing.nanoseconds();
    }
  }

  /** The streams take turns to upload a slice of one array, work on it, and download it. */
  private double overlap(int millis) {
    try (FloatArray host = gpu.pinnedFloats((long) SLICES * SLICE_FLOATS);
        FloatArray device = gpu.allocateFloats(host.length())) {
      Runnable pipeline =
          () -> {
            for (long i = 0; i < SLICES; i++) {
              FloatArray outer = host.slice(i * SLICE_FLOATS, (i + 1) * SLICE_FLOATS);
              FloatArray inner = device.slice(i * SLICE_FLOATS, (i + 1) * SLICE_FLOATS);
              int lane = (int) i & 1;
              streams[lane].copy(outer, inner);
              spin.run(launches[lane], SPIN_NANOS, inner);
              streams[lane].copy(inner, outer);
            }
            gpu.synchronize();
          };
      Timing timing = Sampler.sample(millis, 1, pipeline);
      require(host.get(host.length() - SLICE_FLOATS) == timing.runs(), "a slice is wrong");
      return timing.nanoseconds();
    }
  }

  /** The time for each array, from its making to its closing, while all are open at once. */
  private double manyArrays(int count) {
    gpu.trim();
    long start = System.nanoTime();
    try (FloatArray sum = gpu.allocateFloats(1);
        FloatArray zero = gpu.allocateFloats(1)) {
      List<FloatArray> all = Stream.generate(() -> gpu.allocateFloats(16)).limit(count).toList();
      all.forEach(each -> next.run(launches[0], 1, zero, each, sum));
      all.forEach(FloatArray::close);
      require(sum.get(0) == count, "a counter is wrong");
    }
    return (double) (System.nanoTime() - start) / count;
  }

  /** The same for streams, each of which reads one shared array and writes its slice of another. */
  private double manyStreams(int count) {
    long start = System.nanoTime();
    try (FloatArray shared = gpu.upload(new float[] {1});
        FloatArray results = gpu.allocateFloats(2L * count)) {
      List<GpuStream> all = Stream.generate(gpu::newStream).limit(count).toList();
      for (int i = 0; i < count; i++) {
        FloatArray own = results.slice(2L * i, 2L * i + 2);
        next.run(ONE.on(all.get(i)), 1, shared, own.slice(0, 1), own.slice(1, 2));
      }
      all.forEach(GpuStream::close);
      require(results.toArray()[2 * count - 2] == 2, "a result is wrong");
    }
    return (double) (System.nanoTime() - start) / count;
  }
}
