package jcudars.bench;

import static jcudars.bench.Checks.require;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import jcudars.bench.Binding.Api;
import jcudars.bench.Binding.Lane;
import jcudars.bench.HostData.Kind;
import jcudars.bench.Sampler.Timing;

/** What is timed, in nanoseconds, and the check of each result. plain.c does the same in C. */
final class Workloads {
  static final int PROGRAM_BYTES = 64 << 20;
  private static final int PROGRAM_LAUNCHES = 1000;
  private static final int BATCH = 200;
  private static final int CALLBACK_BATCH = 100;
  private static final int SMALL_COPY = 64 << 10;
  private static final int SMALL_COPY_BATCH = 10;
  private static final long GAP_NANOSECONDS = 1_000_000;
  private static final long SPIN_NANOSECONDS = 1_000_000_000;

  /** How a launch is made. */
  enum Style {
    PREBUILT,
    FRESH,
    EXTENDED
  }

  private record Shape(Kind kind, int size) {}

  private final Binding cuda;
  private final boolean kernelsRun;
  private final HostData counter = HostData.allocate(Kind.FLOATS, Float.BYTES);
  private final Map<Shape, HostData> hostData = new HashMap<>();
  private int pattern;

  /** The test driver runs no kernels, so what they would compute cannot be checked on it. */
  Workloads(Binding cuda, boolean kernelsRun) {
    this.cuda = cuda;
    this.kernelsRun = kernelsRun;
  }

  double deviceQuery(int millis, Api api) {
    IntSupplier query = cuda.deviceQuery(api);
    return Sampler.sample(millis, BATCH, () -> require(query.getAsInt() == 0, "not device 0"))
        .nanoseconds();
  }

  double deviceSelection(int millis) {
    return Sampler.sample(millis, BATCH, cuda::selectDevice).nanoseconds();
  }

  double idleSynchronize(int millis) {
    try (Lane lane = cuda.openLane()) {
      return Sampler.sample(millis, BATCH, lane::synchronize).nanoseconds();
    }
  }

  /** The time to queue one launch. The stream drains between batches. */
  double launch(int millis, Kernel kernel, Style style) {
    clearCounters();
    Timing timing = timeLaunches(millis, kernel, style);
    checkCounters(kernel, timing.runs());
    return timing.nanoseconds();
  }

  /** The elapsed time for each finished launch, while every thread feeds a stream of its own. */
  double launchFromThreads(int millis, int threads)
      throws InterruptedException, ExecutionException {
    clearCounters();
    Callable<Timing> feed = () -> timeLaunches(millis, Kernel.TALLY4, Style.FRESH);
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    long start = System.nanoTime();
    List<Future<Timing>> finished = pool.invokeAll(Collections.nCopies(threads, feed));
    long elapsed = System.nanoTime() - start;
    pool.shutdown();
    long launches = 0;
    for (Future<Timing> timing : finished) {
      launches += timing.get().runs();
    }
    checkCounters(Kernel.TALLY4, launches);
    return (double) elapsed / launches;
  }

  /** The time for each callback of a batch that is queued and drained. */
  double callback(int millis) {
    AtomicLong calls = new AtomicLong();
    try (Lane lane = cuda.openLane()) {
      Runnable queue = lane.callback(calls::incrementAndGet);
      Runnable batch =
          () -> {
            Sampler.time(CALLBACK_BATCH, queue);
            lane.synchronize();
          };
      Timing timing = Sampler.sample(millis, 1, batch);
      require(calls.get() == timing.runs() * CALLBACK_BATCH, "a callback was lost");
      return timing.nanoseconds() / CALLBACK_BATCH;
    }
  }

  /** The times of an upload and of a download, each with a final synchronise. */
  double[] copy(int millis, Api api, Kind kind, int size) {
    int batch = size <= SMALL_COPY ? SMALL_COPY_BATCH : 1;
    return medians(timeCopies(millis, api, filled(kind, size), batch, () -> {}));
  }

  Timing[] copyTimings(int millis, int size) {
    return timeCopies(millis, Api.DRIVER, filled(Kind.FLOATS, size), 1, () -> {});
  }

  /** As {@link #copy}, when the thread computes between copies for so long that helpers sleep. */
  double[] spacedCopy(int millis, int size) {
    Runnable compute =
        () -> {
          long end = System.nanoTime() + GAP_NANOSECONDS;
          while (System.nanoTime() < end) {
            Thread.onSpinWait();
          }
        };
    return medians(timeCopies(millis, Api.DRIVER, filled(Kind.FLOATS, size), 1, compute));
  }

  private static double[] medians(Timing[] timings) {
    return Stream.of(timings).mapToDouble(Timing::nanoseconds).toArray();
  }

  private Timing[] timeCopies(int millis, Api api, HostData data, int batch, Runnable between) {
    Runnable upload =
        () -> {
          cuda.upload(api, data, 0);
          cuda.synchronize();
        };
    Runnable download =
        () -> {
          cuda.download(api, data, 0);
          cuda.synchronize();
        };
    Timing up = Sampler.sample(millis, batch, upload, between);
    spoil(data);
    Timing down = Sampler.sample(millis, batch, download, between);
    check(data);
    return new Timing[] {up, down};
  }

  /** Overwrites what {@link #filled} gave last. */
  void spoil(HostData data) {
    data.fill(-pattern);
  }

  void check(HostData data) {
    require(data.holds(pattern), "the data changed on its way to the device and back");
  }

  /** The longest stop of an allocating thread while a download waits behind a long kernel. */
  double pause(int size) throws InterruptedException {
    HostData data = filled(Kind.FLOATS, size);
    cuda.upload(Api.DRIVER, data, 0);
    data.fill(-pattern);
    Bystander bystander = new Bystander();
    bystander.start();
    cuda.spin(SPIN_NANOSECONDS);
    long waited = Sampler.time(1, () -> cuda.download(Api.DRIVER, data, 0));
    long pause = bystander.finish();
    require(!kernelsRun || waited > SPIN_NANOSECONDS / 2, "the copy did not wait for the kernel");
    require(data.holds(pattern), "the download is wrong");
    return pause;
  }

  /** A whole program, which the caller times from outside the process. */
  void program() {
    HostData data = filled(Kind.FLOATS, PROGRAM_BYTES);
    clearCounters();
    cuda.upload(Api.DRIVER, data, 0);
    cuda.synchronize();
    try (Lane lane = cuda.openLane()) {
      Sampler.time(PROGRAM_LAUNCHES, lane.freshLaunch(Kernel.TALLY4));
      lane.synchronize();
    }
    data.fill(-pattern);
    cuda.download(Api.DRIVER, data, 0);
    data.floats().put(0, data.floats().get(0) - (kernelsRun ? PROGRAM_LAUNCHES : 0));
    require(data.holds(pattern), "the program's result is wrong");
  }

  private Timing timeLaunches(int millis, Kernel kernel, Style style) {
    try (Lane lane = cuda.openLane()) {
      Runnable launch =
          switch (style) {
            case PREBUILT -> lane.prebuiltLaunch(kernel);
            case FRESH -> lane.freshLaunch(kernel);
            case EXTENDED -> lane.extendedLaunch(kernel);
          };
      return Sampler.sample(millis, BATCH, launch, lane::synchronize);
    }
  }

  /** Each use has a new pattern, so that what an earlier one left on the device cannot pass. */
  HostData filled(Kind kind, int size) {
    HostData data =
        hostData.computeIfAbsent(new Shape(kind, size), unused -> HostData.allocate(kind, size));
    data.fill(++pattern);
    return data;
  }

  private void clearCounters() {
    counter.fill(0);
    for (int buffer = 0; buffer < Binding.BUFFERS; buffer++) {
      cuda.upload(Api.DRIVER, counter, buffer);
    }
    cuda.synchronize();
  }

  private void checkCounters(Kernel kernel, long launches) {
    for (int buffer = 0; kernelsRun && buffer < Binding.BUFFERS; buffer++) {
      cuda.download(Api.DRIVER, counter, buffer);
      require(counter.floats().get(0) == launches * kernel.stepOf(buffer), "a counter is wrong");
    }
  }
}
