package jcudars.api;

import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.rs.Access;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Graph;
import jcuda.rs.IntArray;
import jcuda.rs.Launch;

/** Takes random steps on the GPU, and each at once on Java arrays, which must agree. */
final class RandomProgram {
  private static final int LENGTH = 8;
  private static final int ARRAYS = 5;

  private final long seed;
  private final Random random;
  private final Gpu gpu;
  private final Mix mix;
  private final List<GpuStream> streams;
  private final CUstream theirs;
  private final List<Part> arrays = new ArrayList<>();
  private final List<Replay> graphs = new ArrayList<>();
  private final List<String> log = new ArrayList<>();

  /** Null unless a capture is under way. Then it collects what each run does to the models. */
  private List<Runnable> recorded;

  /** Some elements of an array, and of its model. */
  private record Part(IntArray array, int[] model, int start) {
    int length() {
      return (int) array.length();
    }

    Part slice(int from, int length) {
      return new Part(array.slice(from, from + length), model, start + from);
    }

    int[] expected() {
      return Arrays.copyOfRange(model, start, start + length());
    }

    @Override
    public String toString() {
      return "%x[%d+%d]".formatted(System.identityHashCode(model), start, length());
    }
  }

  private record Replay(Graph graph, List<Runnable> effects) {}

  /** Takes streams that other programs use meanwhile. */
  RandomProgram(long seed, Gpu gpu, Mix mix, List<GpuStream> shared) {
    this.seed = seed;
    this.random = new Random(seed);
    this.gpu = gpu;
    this.mix = mix;
    theirs = mix.newStreamOfOtherCode();
    streams = new ArrayList<>(List.of(gpu.newStream(), gpu.stream(), gpu.borrow(theirs)));
    streams.addAll(shared);
    IntStream.range(0, ARRAYS).forEach(i -> arrays.add(newArray()));
  }

  void step() {
    switch (random.nextInt(16)) {
      case 0 -> replaceArray();
      case 1 -> capture();
      case 2, 3 -> runGraph();
      case 4 -> read(anyPart(1 + random.nextInt(LENGTH)));
      case 5 -> write();
      case 6 -> launchByAddress();
      case 7 -> {
        streams.set(0, gpu.newStream()).close();
        log.add("new stream");
      }
      default -> queuedStep();
    }
  }

  void finish() {
    arrays.forEach(this::read);
    arrays.forEach(each -> each.array.close());
    graphs.forEach(each -> each.graph.close());
    streams.get(0).close();
    gpu.withContext(() -> ok(cuStreamDestroy(theirs)));
  }

  private void queuedStep() {
    GpuStream stream = pick(streams);
    Part to = anyPart(1 + random.nextInt(LENGTH));
    Part from = partApartFrom(to);
    int n = to.length();
    int micros = duration();
    int kind = random.nextInt(5);
    log.add("step %d on %d: %s to %s".formatted(kind, streams.indexOf(stream), from, to));
    switch (kind) {
      case 0 -> {
        int value = random.nextInt();
        stream.fill(to.array, value);
        model(() -> Arrays.fill(to.model, to.start, to.start + n, value));
      }
      case 1 -> {
        stream.copy(from.array, to.array);
        model(() -> System.arraycopy(from.model, from.start, to.model, to.start, n));
      }
      case 2 -> {
        Consumer<Access.Scope> launch =
            scope ->
                mix.runAsOtherCode(
                    scope.stream(), n, scope.pointer(from.array), scope.pointer(to.array), micros);
        stream.access().reads(from.array).writes(to.array).run(launch);
        modelMix(from, to);
      }
      default -> {
        mix.run(stream, from.array, to.array, micros);
        modelMix(from, to);
      }
    }
  }

  private void launchByAddress() {
    Part to = anyPart(1 + random.nextInt(LENGTH));
    Part from = partApartFrom(to);
    log.add("by address: " + from + " to " + to);
    Pointer source = from.array.pointer();
    if (random.nextBoolean()) {
      mix.runAsOtherCode(theirs, to.length(), source, to.array.pointer(), duration());
    } else {
      Launch launch = Launch.over(to.length()).on(pick(streams));
      mix.kernel.run(launch, to.length(), source, to.array, duration());
    }
    modelMix(from, to);
  }

  private void capture() {
    log.add("capture");
    List<Runnable> effects = recorded = new ArrayList<>();
    GpuStream stream = pick(streams.stream().filter(each -> each != gpu.stream()).toList());
    Runnable steps =
        () -> {
          for (int i = random.nextInt(5); i >= 0; i--) {
            if (random.nextInt(6) == 0) {
              useTemporary(stream);
            } else {
              queuedStep();
            }
          }
        };
    graphs.add(new Replay(stream.capture(steps), effects));
    recorded = null;
    log.add("end of capture");
    if (graphs.size() > 3) {
      graphs.remove(0).graph.close();
    }
  }

  private void useTemporary(GpuStream stream) {
    Part outer = pick(arrays);
    try (IntArray array = stream.allocateInts(LENGTH)) {
      Part temporary = new Part(array, new int[LENGTH], 0);
      model(() -> Arrays.fill(temporary.model, 0));
      mix.run(stream, outer.array, array, 0);
      modelMix(outer, temporary);
      mix.run(stream, array, outer.array, 0);
      modelMix(temporary, outer);
    }
  }

  private void runGraph() {
    if (!graphs.isEmpty()) {
      Replay replay = pick(graphs);
      log.add("run graph " + graphs.indexOf(replay));
      replay.graph.run(pick(streams));
      replay.effects.forEach(Runnable::run);
    }
  }

  private void write() {
    Part to = anyPart(1 + random.nextInt(LENGTH));
    int[] values = random.ints(to.length()).toArray();
    log.add("write " + to);
    System.arraycopy(values, 0, to.model, to.start, values.length);
    if (random.nextBoolean()) {
      pick(streams).upload(values, to.array);
    } else if (values.length == 1) {
      to.array.set(0, values[0]);
    } else {
      to.array.copyFrom(values, 0);
    }
  }

  private void read(Part part) {
    log.add("read " + part);
    int[] values =
        switch (random.nextInt(3)) {
          case 0 -> part.array.toArray();
          case 1 -> pick(streams).download(part.array);
          default -> IntStream.range(0, part.length()).map(part.array::get).toArray();
        };
    assertArrayEquals(
        part.expected(), values, () -> "Seed " + seed + ":\n" + String.join("\n", log));
  }

  private void replaceArray() {
    arrays.remove(random.nextInt(ARRAYS)).array.close();
    arrays.add(newArray());
  }

  private Part newArray() {
    boolean isPinned = random.nextInt(4) == 0;
    IntArray array = isPinned ? gpu.pinnedInts(LENGTH) : pick(streams).allocateInts(LENGTH);
    Part whole = new Part(array, new int[LENGTH], 0);
    log.add((isPinned ? "new pinned " : "new ") + whole);
    return whole;
  }

  private Part anyPart(int length) {
    return pick(arrays).slice(random.nextInt(LENGTH - length + 1), length);
  }

  private Part partApartFrom(Part other) {
    return Stream.generate(() -> anyPart(other.length()))
        .filter(part -> !part.array.overlaps(other.array))
        .findFirst()
        .orElseThrow();
  }

  private int duration() {
    return random.nextInt(4) == 0 ? random.nextInt(1000) : 0;
  }

  private void modelMix(Part from, Part to) {
    model(
        () -> {
          for (int i = 0; i < to.length(); i++) {
            to.model[to.start + i] = 31 * to.model[to.start + i] + from.model[from.start + i];
          }
        });
  }

  private void model(Runnable effect) {
    if (recorded == null) {
      effect.run();
    } else {
      recorded.add(effect);
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
