package jcudars.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcudars.bench.Checks.require;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jcuda.rs.FloatArray;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Launch;
import jcudars.bench.Sampler.Timing;

/** The Java API, which only our own classes have. */
final class OwnCases {
  private static final int BATCH = 200;
  private static final String TALLY =
      """
      __global__ void tally(int step, float *a, float *b, float *c) {
        atomicAdd(a, step);
        atomicAdd(b, step);
        atomicAdd(c, step);
      }
      """;

  private final Workloads work;
  private final Gpu gpu = Gpu.open();
  private final GpuStream stream = gpu.newStream();
  private final StreamCases ordering = new StreamCases(gpu);

  OwnCases(Workloads work) {
    this.work = work;
  }

  /** Prints how long a new JVM takes to get the kernel, once it has opened the GPU. */
  public static void main(String[] args) {
    try (Gpu gpu = Gpu.open()) {
      long start = System.nanoTime();
      gpu.compile(TALLY, "tally");
      System.out.println(System.nanoTime() - start);
    }
  }

  /** The words are the milliseconds, "OWN", the case and, for some, a size. */
  double[] answer(String[] words) throws IOException {
    int millis = Integer.parseInt(words[0]);
    return switch (words[2]) {
      case "CHECKED" -> new double[] {launch(millis)};
      case "ALLOCATE" -> new double[] {allocate(millis, Integer.parseInt(words[3]))};
      case "COPY" -> copy(millis, Integer.parseInt(words[3]));
      case "CACHED" -> new double[] {cached()};
      case "LOADED" -> new double[] {loaded(millis)};
      default -> new double[] {ordering.answer(words)};
    };
  }

  private double launch(int millis) {
    try (jcuda.rs.Kernel tally = gpu.compile(TALLY, "tally");
        FloatArray a = stream.upload(new float[1]);
        FloatArray b = stream.upload(new float[1]);
        FloatArray c = stream.upload(new float[1])) {
      Launch one = Launch.grid(1).block(1).on(stream);
      Timing timing =
          Sampler.sample(millis, BATCH, () -> tally.run(one, 1, a, b, c), stream::synchronize);
      require(c.get(0) == timing.runs(), "a counter is wrong");
      return timing.nanoseconds();
    }
  }

  private double allocate(int millis, int size) {
    return Sampler.sample(
            millis, BATCH, () -> stream.allocateBytes(size).close(), stream::synchronize)
        .nanoseconds();
  }

  private double[] copy(int millis, int size) {
    HostData data = work.filled(HostData.Kind.FLOATS, size);
    float[] values = (float[]) data.store();
    try (FloatArray array = stream.allocateFloats(values.length)) {
      Runnable upload =
          () -> {
            stream.upload(values, array);
            stream.synchronize();
          };
      Timing up = Sampler.sample(millis, 1, upload);
      work.spoil(data);
      Timing down = Sampler.sample(millis, 1, () -> stream.download(array, values));
      work.check(data);
      return new double[] {up.nanoseconds(), down.nanoseconds()};
    }
  }

  private double loaded(int millis) {
    gpu.compile(TALLY, "tally");
    return Sampler.sample(millis, BATCH, () -> gpu.compile(TALLY, "tally")).nanoseconds();
  }

  private static double cached() throws IOException {
    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    command.add("--enable-native-access=ALL-UNNAMED");
    for (String path : List.of("java.library.path", "java.class.path")) {
      command.add("-D" + path + "=" + System.getProperty(path));
    }
    command.add(OwnCases.class.getName());
    Process child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    return Double.parseDouble(new String(child.getInputStream().readAllBytes(), UTF_8));
  }
}
