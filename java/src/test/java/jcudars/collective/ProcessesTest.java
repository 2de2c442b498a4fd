package jcudars.collective;

import static jcuda.rs.collective.Reduction.MAXIMUM;
import static jcuda.rs.collective.Reduction.MEAN;
import static jcuda.rs.collective.Reduction.MINIMUM;
import static jcuda.rs.collective.Reduction.PRODUCT;
import static jcuda.rs.collective.Reduction.SUM;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.rs.Gpu;
import jcuda.rs.GpuArray;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Type;
import jcuda.rs.collective.Communicator;
import jcuda.rs.collective.Reduction;
import jcuda.rs.maths.Tensor;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Outcome;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each rank is a process. On a real GPU they share it, which NCCL takes for several machines. */
class ProcessesTest {
  private static final int LENGTH = 100_003;
  private static final Duration SHORT = Duration.ofMillis(800);

  private Path folder;
  private int rank;
  private int size;
  private GpuStream stream;

  @ParameterizedTest
  @CsvSource({"DOUBLE, 2", "DOUBLE, 4", "GPU, 2", "GPU, 4"})
  void ranksAgreeAndOutliveTheirPeers(Backend backend, int size, @TempDir Path shared)
      throws Exception {
    assumeTrue(backend.isSelected(), "The backend is not selected");
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Outcome>> running = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      Child child =
          WithNccl.child(backend, getClass(), "rank", shared.toString(), "" + rank, "" + size)
              .environment("NCCL_HOSTID", "rank" + rank)
              .environment("TMPDIR", shared.toString());
      running.add(threads.submit(child::run));
    }
    threads.shutdown();
    List<Outcome> outcomes = new ArrayList<>();
    for (Future<Outcome> each : running) {
      outcomes.add(each.get());
    }
    outcomes.forEach(each -> System.out.print(each.output()));
    outcomes.get(0).assertPassed();
    assertAll(outcomes.subList(0, size - 1).stream().map(each -> each::assertPassed));
    assertEquals(9, outcomes.get(size - 1).exitCode(), outcomes.get(size - 1).output());
  }

  void rank(String shared, String ownRank, String allRanks) throws Exception {
    folder = Path.of(shared);
    rank = Integer.parseInt(ownRank);
    size = Integer.parseInt(allRanks);
    try (Gpu gpu = Gpu.open()) {
      stream = gpu.newStream();
      try (Communicator ranks = join("values", size)) {
        everyOperation(ranks);
        everyTypeAndReduction(ranks);
        ranks.barrier();
        lastRankFallsSilent(ranks);
      }
      try (Communicator ranks = join("pause", size)) {
        lastRankStandsStill(ranks);
      }
      lastRankNeverComes();
      try (Communicator ranks = join("death", size)) {
        lastRankDies(ranks);
      }
      try (Communicator survivors = join("survivors", size - 1)) {
        IntArray ones = stream.upload(new int[] {1});
        survivors.allReduce(ones, SUM);
        assertEquals(size - 1, ones.get(0));
        survivors.barrier();
      }
    }
  }

  private void everyOperation(Communicator ranks) {
    assertEquals(List.of(rank, size), List.of(ranks.rank(), ranks.size()));
    int sumOfRanks = size * (size - 1) / 2;
    IntUnaryOperator sum = i -> size * i + 1000 * sumOfRanks;
    IntArray own = stream.upload(valuesOf(rank));
    IntArray result = stream.allocateInts(LENGTH);
    ranks.allReduce(own, result, SUM);
    assertArrayEquals(values(LENGTH, sum), result.toArray());

    stream.copy(own, result);
    ranks.reduce(result, SUM, 1);
    assertArrayEquals(rank == 1 ? values(LENGTH, sum) : valuesOf(rank), stream.download(result));
    ranks.broadcast(Tensor.of(result), 1);
    assertArrayEquals(values(LENGTH, sum), result.toArray());

    IntArray whole = stream.allocateInts((long) size * LENGTH);
    IntUnaryOperator gathered = i -> i % LENGTH + 1000 * (i / LENGTH);
    ranks.allGather(own, whole);
    assertArrayEquals(values(size * LENGTH, gathered), whole.toArray());
    IntArray ownPart = whole.slice((long) rank * LENGTH, (rank + 1L) * LENGTH);
    ranks.reduceScatter(whole, ownPart, SUM);
    ranks.allGather(ownPart, whole);
    assertArrayEquals(values(size * LENGTH, i -> size * gathered.applyAsInt(i)), whole.toArray());

    int previous = (rank + size - 1) % size;
    Communicator.group(
        () -> {
          ranks.send(own, (rank + 1) % size);
          ranks.receive(result, previous);
        });
    assertArrayEquals(valuesOf(previous), result.toArray());
    ranks.allReduce(stream.allocateInts(0), SUM);
  }

  private void everyTypeAndReduction(Communicator ranks) {
    int product = IntStream.rangeClosed(1, size).reduce(1, (a, b) -> a * b);
    for (Type type : Type.values()) {
      boolean isHalf = type == Type.F16 || type == Type.BF16;
      if (type.bytes() == 2 && !(isHalf && Backend.current() == Backend.GPU)) {
        continue;
      }
      if (type == Type.BOOL) {
        assertReduces(ranks, type, SUM, rank == 0 ? 0 : 1, 1);
        assertReduces(ranks, type, PRODUCT, rank == 0 ? 0 : 1, 0);
        continue;
      }
      assertReduces(ranks, type, SUM, rank + 1, size * (size + 1) / 2);
      if (type.kind() == Type.Kind.REAL || type.kind() == Type.Kind.COMPLEX) {
        assertReduces(ranks, type, MEAN, rank + 1, (size + 1) / 2.0);
      }
      if (type.kind() != Type.Kind.COMPLEX) {
        // All bits set is the least value or the greatest, which tells signed from unsigned.
        boolean isUnsigned = type.kind() == Type.Kind.UNSIGNED;
        assertReduces(ranks, type, PRODUCT, rank + 1, product);
        assertReduces(ranks, type, MINIMUM, rank == 0 ? -1 : rank, isUnsigned ? 1 : -1);
        assertReduces(ranks, type, MAXIMUM, rank == 0 ? -1 : rank, isUnsigned ? -1 : size - 1);
      }
    }
  }

  private void assertReduces(
      Communicator ranks, Type type, Reduction reduction, double own, double expected) {
    try (GpuArray<?> values = stream.upload(type, ByteBuffer.wrap(twice(type, own)))) {
      ranks.allReduce(values, reduction);
      assertArrayEquals(twice(type, expected), values.asBytes().toArray(), reduction + " " + type);
    }
  }

  /** Returns a small number twice over, which for a complex type is one element. */
  private static byte[] twice(Type type, double value) {
    int floatBits = Float.floatToIntBits((float) value);
    int half = (floatBits >>> 31 << 15) | (((floatBits & 0x7fffffff) >> 13) - (112 << 10));
    long bits =
        switch (type) {
          case F16 -> half;
          case BF16 -> floatBits >> 16;
          case F32, C64 -> floatBits;
          case F64, C128 -> Double.doubleToLongBits(value);
          default -> (long) value;
        };
    int width = type.kind() == Type.Kind.COMPLEX ? type.bytes() / 2 : type.bytes();
    byte[] one = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(bits).array();
    return ByteBuffer.allocate(2 * width).put(one, 0, width).put(one, 0, width).array();
  }

  private void lastRankFallsSilent(Communicator ranks) throws Exception {
    if (rank < size - 1) {
      IntArray finished = stream.upload(new int[] {7});
      ranks.setTimeout(SHORT);
      assertGivenUp(ranks);
      assertEquals(7, finished.get(0));
    }
    meet("given up", size);
    if (rank == size - 1) {
      assertThrowsSaying(CudaException.class, ranks::barrier, "another rank", "Gave up allReduce");
    }
  }

  /** As in a long collection. It goes on only after the others have given up, and sent rubbish. */
  private void lastRankStandsStill(Communicator ranks) throws Exception {
    IntArray values = stream.upload(valuesOf(rank));
    IntArray unanswered = stream.allocateInts(1);
    ranks.allReduce(values, SUM);
    // NCCL connects two ranks when one first sends to the other.
    if (rank == 0) {
      ranks.receive(unanswered, size - 1);
    } else if (rank == size - 1) {
      ranks.send(unanswered, 0);
      Files.writeString(folder.resolve("pid"), "" + ProcessHandle.current().pid());
    }
    ranks.barrier();
    if (rank == 0) {
      meet("queued", size);
      signalLastRank("-STOP");
      try {
        ranks.receive(unanswered, size - 1);
        ranks.allReduce(values, SUM);
        ranks.setTimeout(SHORT);
        assertThrowsSaying(CudaException.class, ranks::synchronize, "Gave up receive");
      } finally {
        signalLastRank("-CONT");
      }
    } else {
      ranks.allReduce(values, SUM);
      meet("queued", size);
      assertThrowsSaying(CudaException.class, values::toArray, "another rank", "Gave up receive");
    }
    ranks.abort();
  }

  private void signalLastRank(String signal) throws Exception {
    String command = "kill " + signal + " " + Files.readString(folder.resolve("pid"));
    assertEquals(0, new ProcessBuilder("sh", "-c", command).start().waitFor());
  }

  private void lastRankNeverComes() throws Exception {
    byte[] id = id("missing");
    if (rank < size - 1) {
      assertThrowsSaying(
          CudaException.class, () -> Communicator.join(stream, id, rank, size, SHORT), "joining");
    }
  }

  private void lastRankDies(Communicator ranks) throws Exception {
    IntArray warm = stream.upload(valuesOf(rank));
    ranks.allReduce(warm, SUM);
    ranks.barrier();
    if (rank == size - 1) {
      meet("waiting", size);
      Runtime.getRuntime().halt(9);
    }
    ranks.setTimeout(SHORT.multipliedBy(2));
    Files.createFile(folder.resolve("waiting" + rank));
    assertGivenUp(ranks);
  }

  private void assertGivenUp(Communicator ranks) {
    IntArray values = stream.upload(valuesOf(rank));
    CudaException failure =
        assertThrows(
            CudaException.class,
            () -> {
              ranks.allReduce(values, SUM);
              stream.download(values);
            });
    System.out.println(ranks + ": " + failure.getMessage());
    assertThrowsSaying(CudaException.class, values::toArray, "allReduce");
    assertThrowsSaying(CudaException.class, ranks::synchronize, "allReduce");
  }

  private Communicator join(String name, int ranks) throws Exception {
    return Communicator.join(stream, id(name), rank, ranks, Duration.ofSeconds(60));
  }

  private byte[] id(String name) throws IOException, InterruptedException {
    byte[] own = rank == 0 || name.equals("values") ? WithNccl.newId() : null;
    if (rank == 0) {
      Files.write(folder.resolve(name), own);
    }
    meet(name, name.equals("survivors") ? size - 1 : size);
    return Files.readAllBytes(folder.resolve(name));
  }

  /** The harness ends a child that waits too long. */
  private void meet(String name, int ranks) throws IOException, InterruptedException {
    Files.createFile(folder.resolve(name + rank));
    while (!IntStream.range(0, ranks).allMatch(each -> Files.exists(folder.resolve(name + each)))) {
      Thread.sleep(5);
    }
  }

  private static int[] valuesOf(int rank) {
    return values(LENGTH, i -> i + 1000 * rank);
  }

  private static int[] values(int length, IntUnaryOperator value) {
    return IntStream.range(0, length).map(value).toArray();
  }
}
