package jcudars.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuLaunchKernelEx;
import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasSaxpy;
import static jcuda.jcublas.JCublas2.cublasSetStream;
import static jcuda.jcublas.JCublas2.cublasSgemm;
import static jcudars.bench.Checks.check;
import static jcudars.bench.Checks.require;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUlaunchConfig;
import jcuda.jcublas.cublasHandle;
import jcuda.rs.FloatArray;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Launch;
import jcudars.bench.Sampler.Timing;

/** What only our own classes and natives can do: cuLaunchKernelEx, cuBLAS and the Java API. */
final class OwnCases {
  private static final int BATCH = 200;
  private static final int SIDE = 16;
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

  /** The API takes more care with a stream whose handle other code has. */
  private final GpuStream handedOut = gpu.newStream();

  private cublasHandle blas;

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
      case "CHECKED", "EXTENDED" -> new double[] {launch(millis, words[2].equals("CHECKED"))};
      case "SAXPY", "SGEMM" -> new double[] {blas(millis, words[2].equals("SGEMM"))};
      case "ALLOCATE" -> new double[] {allocate(millis, Integer.parseInt(words[3]))};
      case "COPY" -> copy(millis, Integer.parseInt(words[3]));
      case "CACHED" -> new double[] {cached()};
      case "LOADED" -> new double[] {loaded(millis)};
      default -> new double[] {ordering.answer(words)};
    };
  }

  private double launch(int millis, boolean checked) {
    try (jcuda.rs.Kernel tally = gpu.compile(TALLY, "tally");
        FloatArray a = stream.upload(new float[1]);
        FloatArray b = stream.upload(new float[1]);
        FloatArray c = stream.upload(new float[1])) {
      Launch one = Launch.grid(1).block(1).on(stream);
      Runnable launch = checked ? () -> tally.run(one, 1, a, b, c) : extended(tally, a, b, c);
      Timing timing =
          Sampler.sample(millis, BATCH, launch, (checked ? stream : handedOut)::synchronize);
      require(c.get(0) == timing.runs(), "a counter is wrong");
      return timing.nanoseconds();
    }
  }

  private Runnable extended(jcuda.rs.Kernel tally, FloatArray a, FloatArray b, FloatArray c) {
    CUlaunchConfig config = new CUlaunchConfig();
    config.gridDimX = config.gridDimY = config.gridDimZ = 1;
    config.blockDimX = config.blockDimY = config.blockDimZ = 1;
    config.hStream = handedOut.handle();
    CUfunction function = tally.handle();
    Pointer parameters =
        Pointer.to(
            Pointer.to(new int[] {1}),
            Pointer.to(a.pointer()),
            Pointer.to(b.pointer()),
            Pointer.to(c.pointer()));
    return () -> cuLaunchKernelEx(config, function, parameters, null);
  }

  /** Each call adds to a sum, with its factors in Java arrays. plain.c does the same. */
  private double blas(int millis, boolean product) {
    if (blas == null) {
      blas = new cublasHandle();
      check(cublasCreate(blas));
      check(cublasSetStream(blas, handedOut.runtimeHandle()));
    }
    try (FloatArray ones = stream.allocateFloats(SIDE * SIDE);
        FloatArray sums = stream.upload(new float[SIDE * SIDE])) {
      stream.fill(ones, 1);
      Pointer one = Pointer.to(new float[] {1});
      Pointer x = ones.pointer();
      Pointer y = sums.pointer();
      Runnable call =
          product
              ? () ->
                  check(
                      cublasSgemm(
                          blas, 0, 0, SIDE, SIDE, SIDE, one, x, SIDE, x, SIDE, one, y, SIDE))
              : () -> check(cublasSaxpy(blas, SIDE * SIDE, one, x, 1, y, 1));
      Timing timing = Sampler.sample(millis, BATCH, call, handedOut::synchronize);
      require(sums.get(0) == timing.runs() * (product ? SIDE : 1), "a sum is wrong");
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
