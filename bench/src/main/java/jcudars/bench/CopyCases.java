package jcudars.bench;

import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcudars.bench.Checks.require;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.driver.CUcontext;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcudars.bench.Binding.Api;
import jcudars.bench.CopyShape.Form;
import jcudars.bench.HostData.Kind;
import jcudars.bench.Sampler.Timing;

/** Copies in other shapes and on a host that is not idle, for stock and for us. */
final class CopyCases {
  private static final long MILLISECOND = 1_000_000;
  private static final int CROWD = 64;
  private static final int COPIES_IN_A_CROWD = 2;

  private final JCudaBinding cuda;
  private final Workloads linear;
  private final CUcontext context = new CUcontext();
  private final Map<List<Object>, CopyShape> shapes = new HashMap<>();
  private int pattern;

  CopyCases(JCudaBinding cuda, Workloads linear) {
    this.cuda = cuda;
    this.linear = linear;
    JCudaDriver.cuCtxGetCurrent(context);
  }

  /** The words are the milliseconds, "CASE", its name, the size and, for some, a detail. */
  double[] answer(String[] words) throws InterruptedException {
    int millis = Integer.parseInt(words[0]);
    int size = Integer.parseInt(words[3]);
    String detail = words[words.length - 1];
    return switch (words[2]) {
      case "MEAN" -> means(millis, size);
      case "FULL" -> besideAFullGpu(size);
      case "SHAPE" -> shape(millis, Form.valueOf(detail), size);
      case "BUSY" -> busy(millis, size);
      case "CROWD" -> crowd(size);
      case "FIRST" -> firstCall(size, detail.equals("PAUSE"));
      case "BESIDE" -> besideKernels(size);
      case "CPU" -> processorTime(millis, size);
      default -> throw new IllegalArgumentException("unknown case " + words[2]);
    };
  }

  private CopyShape filled(Form form, int size, int owner) {
    CopyShape shape =
        shapes.computeIfAbsent(List.of(form, size, owner), unused -> CopyShape.of(form, size));
    shape.data().fill(pattern);
    return shape;
  }

  private double[] shape(int millis, Form form, int size) {
    pattern++;
    CopyShape shape = filled(form, size, 0);
    Timing away = Sampler.sample(millis, 1, finished(shape.away()));
    shape.spoil();
    Timing back = Sampler.sample(millis, 1, finished(shape.back()));
    require(shape.data().holds(pattern), "the rows or their gaps changed");
    return new double[] {away.mean(), back.mean()};
  }

  private double[] busy(int millis, int size) {
    int threads = 2 * Runtime.getRuntime().availableProcessors();
    // Whatever a first copy sets up is done before the host is busy.
    means(0, size);
    return whileOthers(threads, () -> {}, () -> means(millis, size));
  }

  /** The elapsed time for each copy, while every thread copies on a stream of its own. */
  private double[] crowd(int size) {
    pattern++;
    List<CopyShape> all =
        IntStream.range(0, CROWD).mapToObj(owner -> filled(Form.QUEUED, size, owner)).toList();
    double up = together(all.stream().map(CopyShape::away).toList());
    all.forEach(CopyShape::spoil);
    double down = together(all.stream().map(CopyShape::back).toList());
    all.forEach(shape -> require(shape.data().holds(pattern), "a thread's data changed"));
    return new double[] {up, down};
  }

  private double together(List<Runnable> copies) {
    Phaser ready = new Phaser(copies.size() + 1);
    List<CompletableFuture<Void>> threads = new ArrayList<>();
    for (Runnable copy : copies) {
      threads.add(
          inContext(
              () -> {
                ready.arriveAndAwaitAdvance();
                Sampler.time(COPIES_IN_A_CROWD, copy);
              }));
    }
    while (ready.getUnarrivedParties() > 1) {
      LockSupport.parkNanos(MILLISECOND);
    }
    long start = System.nanoTime();
    ready.arrive();
    threads.forEach(CompletableFuture::join);
    cuda.synchronize();
    return (double) (System.nanoTime() - start) / copies.size() / COPIES_IN_A_CROWD;
  }

  /** A new thread's first runtime call: its time, or the longest pause of another thread. */
  private double[] firstCall(int size, boolean pause) throws InterruptedException {
    HostData data = linear.filled(Kind.FLOATS, size);
    double[] figures = new double[2];
    for (int direction = 0; direction < 2; direction++) {
      Runnable copy =
          direction == 0
              ? () -> cuda.upload(Api.RUNTIME, data, 0)
              : () -> cuda.download(Api.RUNTIME, data, 0);
      Bystander bystander = new Bystander();
      if (pause) {
        bystander.start();
      }
      long time =
          CompletableFuture.supplyAsync(() -> Sampler.time(1, finished(copy)), CopyCases::start)
              .join();
      figures[direction] = pause ? bystander.finish() : time;
      if (direction == 0) {
        linear.spoil(data);
      }
    }
    linear.check(data);
    return figures;
  }

  private double[] means(int millis, int size) {
    return Stream.of(linear.copyTimings(millis, size)).mapToDouble(Timing::mean).toArray();
  }

  private double[] besideKernels(int size) {
    return whileOthers(1, finished(() -> cuda.spin(10 * MILLISECOND)), () -> means(0, size));
  }

  private double[] besideAFullGpu(int size) {
    HostData data = linear.filled(Kind.FLOATS, size);
    double up = timeBesideAFullGpu(() -> cuda.upload(Api.DRIVER, data, 0));
    linear.spoil(data);
    double down = timeBesideAFullGpu(() -> cuda.download(Api.DRIVER, data, 0));
    linear.check(data);
    return new double[] {up, down};
  }

  private double timeBesideAFullGpu(Runnable copy) {
    CUstream other = new CUstream();
    JCudaDriver.cuStreamCreate(other, CU_STREAM_NON_BLOCKING);
    cuda.fillGpu(50 * MILLISECOND, other);
    long start = System.nanoTime();
    copy.run();
    JCudaDriver.cuStreamSynchronize(null);
    long time = System.nanoTime() - start;
    cuda.synchronize();
    JCudaDriver.cuStreamDestroy(other);
    return time;
  }

  /** The whole process's processor time for an upload and a download, at most each millisecond. */
  private double[] processorTime(int millis, int size) {
    HostData data = linear.filled(Kind.FLOATS, size);
    Supplier<Duration> used = () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    Duration before = used.get();
    long start = System.nanoTime();
    int trips = 0;
    while (System.nanoTime() - start < millis * MILLISECOND) {
      cuda.upload(Api.DRIVER, data, 0);
      cuda.download(Api.DRIVER, data, 0);
      LockSupport.parkNanos(start + ++trips * MILLISECOND - System.nanoTime());
    }
    double each = (double) used.get().minus(before).toNanos() / trips;
    linear.check(data);
    return new double[] {each};
  }

  /** Measures while so many other threads repeat an action. */
  private double[] whileOthers(int count, Runnable action, Supplier<double[]> measure) {
    AtomicBoolean done = new AtomicBoolean();
    Runnable repeat =
        () -> {
          while (!done.get()) {
            action.run();
          }
        };
    List<CompletableFuture<Void>> others =
        Stream.generate(() -> inContext(repeat)).limit(count).toList();
    try {
      return measure.get();
    } finally {
      done.set(true);
      others.forEach(CompletableFuture::join);
    }
  }

  private CompletableFuture<Void> inContext(Runnable task) {
    return CompletableFuture.runAsync(
        () -> {
          JCudaDriver.cuCtxSetCurrent(context);
          task.run();
        },
        CopyCases::start);
  }

  private static void start(Runnable task) {
    new Thread(task).start();
  }

  private Runnable finished(Runnable work) {
    return () -> {
      work.run();
      cuda.synchronize();
    };
  }
}
