package jcudars.collective;

import static jcuda.rs.collective.Reduction.MAXIMUM;
import static jcuda.rs.collective.Reduction.MEAN;
import static jcuda.rs.collective.Reduction.SUM;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import jcuda.CudaException;
import jcuda.rs.Gpu;
import jcuda.rs.GpuEvent;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Type;
import jcuda.rs.collective.Communicator;
import jcudars.harness.Backend;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two ranks in one process, which takes two GPUs and so the test driver. */
class CommunicatorTest {
  private Gpu gpu;
  private GpuStream stream;
  private GpuStream otherStream;
  private Communicator first;
  private Communicator second;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "works",
        "spoilsWhatRestsOnAFailure",
        "endsWhenAsked",
        "spoilsItsNeighboursResults",
        "passesNoDoubtOn",
        "losesWhatNcclAbortsByItself",
        "joinsWithinAGroup",
        "refusesMistakes",
        "alone"
      })
  void inOneProcess(String scenario) {
    WithNccl.child(Backend.DOUBLE, getClass(), "run", scenario)
        .environment("JCUDA_DOUBLE_DEVICES", "2")
        .run()
        .assertPassed();
  }

  void run(String scenario) throws Exception {
    try (Gpu one = Gpu.open(0);
        Gpu other = Gpu.open(1)) {
      gpu = one;
      stream = one.newStream();
      otherStream = other.newStream();
      joinAnew();
      getClass().getDeclaredMethod(scenario).invoke(this);
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().contains("NCCL")) {
        thread.join();
      }
    }
  }

  private void joinAnew() {
    List<Communicator> ranks = Communicator.among(List.of(stream, otherStream));
    first = ranks.get(0);
    second = ranks.get(1);
  }

  void works() {
    Kernel sleep = gpu.load(".version 8.0", "sleep");
    Kernel mix = gpu.load(".version 8.0", "mix");
    IntArray a = stream.allocateInts(2);
    IntArray b = otherStream.upload(new int[] {10, 20});
    // The collective follows a slow kernel of another stream, and its time begins only then.
    first.setTimeout(Duration.ofSeconds(1));
    GpuStream slow = gpu.newStream();
    sleep.run(Launch.over(1).on(slow), 1500);
    mix.run(Launch.over(2).on(slow), 2, stream.upload(new int[] {1, 2}), a, 0);
    Communicator.group(
        () -> {
          first.allReduce(a, SUM);
          Communicator.group(() -> second.allReduce(b, SUM));
        });
    assertArrayEquals(new int[] {11, 22}, a.toArray());
    assertArrayEquals(new int[] {11, 22}, b.toArray());

    first.setTimeout(Duration.ofDays(Integer.MAX_VALUE));
    first.allReduce(a, SUM);
    assertFalse(stream.isDone(), "The call returns before its peer has come");
    CompletableFuture.runAsync(() -> second.allReduce(b, SUM)).join();
    assertArrayEquals(new int[] {22, 44}, stream.download(a));

    assertThrowsSaying(
        ArithmeticException.class,
        () ->
            Communicator.group(
                () -> {
                  first.allReduce(a, SUM);
                  throw new ArithmeticException("mine");
                }),
        "mine");
    CompletableFuture<Void> barrier = CompletableFuture.runAsync(second::barrier);
    first.barrier();
    barrier.join();
    assertArrayEquals(new int[] {22, 44}, a.toArray());
  }

  void spoilsWhatRestsOnAFailure() {
    Kernel mix = gpu.load(".version 8.0", "mix");
    IntArray earlier = stream.upload(new int[] {1});
    IntArray peers = otherStream.upload(new int[] {2});
    Communicator.group(
        () -> {
          first.allReduce(earlier, SUM);
          second.allReduce(peers, SUM);
        });
    IntArray result = stream.allocateInts(1);
    first.allReduce(earlier, result, SUM);
    GpuStream follower = gpu.newStream();
    IntArray derived = follower.allocateInts(1);
    IntArray pinned = gpu.pinnedInts(1);
    mix.run(Launch.over(1).on(follower), 1, result, derived, 0);
    follower.copy(derived, pinned);
    GpuEvent event = follower.record();
    CompletableFuture<Void> completion = follower.completion();
    second.synchronize();
    first.setTimeout(Duration.ofMillis(100));

    assertGivenUp(() -> follower.download(derived));
    assertThrowsSaying(CompletionException.class, completion::join, "Gave up allReduce");
    assertGivenUp(event::synchronize);
    assertGivenUp(result::toArray);
    assertGivenUp(result::pointer);
    assertGivenUp(() -> pinned.get(0));
    assertGivenUp(() -> stream.copy(derived, earlier));
    assertGivenUp(stream::synchronize);
    assertGivenUp(() -> first.send(earlier, 1));
    stream.synchronize();
    assertEquals(3, earlier.get(0));
    derived.fill(5);
    assertEquals(5, derived.get(0));

    first.close();
    // It has lost no operation of its own.
    second.close();
    joinAnew();
    Communicator.group(
        () -> {
          first.allReduce(earlier, result, SUM);
          second.allReduce(peers, SUM);
        });
    assertEquals(6, result.get(0));
  }

  private static void assertGivenUp(Executable use) {
    assertThrowsSaying(CudaException.class, use, "Gave up allReduce as rank 0 of 2 after 100 ms");
  }

  void endsWhenAsked() {
    IntArray values = stream.upload(new int[] {1});
    first.allReduce(values, SUM);
    second.receive(otherStream.allocateInts(1), 0);
    CompletableFuture.runAsync(first::abort);
    assertThrowsSaying(CudaException.class, values::toArray, "aborted");
    assertThrowsSaying(CudaException.class, gpu::synchronize, "aborted");
    first.close();
    first.close();
    assertThrowsSaying(IllegalStateException.class, () -> first.allReduce(values, SUM), "closed");

    // Its peer has gone, and nothing but close() is there to say so.
    assertThrowsSaying(CudaException.class, second::close, "rank 0 of 2 was aborted");

    joinAnew();
    first.abort();
    Executable fromAnIdleRank =
        () -> {
          second.receive(otherStream.allocateInts(1), 0);
          second.synchronize();
        };
    assertThrowsSaying(CudaException.class, fromAnIdleRank, "rank 0 has gone");
  }

  void spoilsItsNeighboursResults() {
    IntArray sum = otherStream.upload(new int[] {2});
    first.receive(stream.allocateInts(1), 1);
    first.allReduce(stream.upload(new int[] {1}), SUM);
    second.allReduce(sum, SUM);
    // The first rank's kernels now run on, and give the second what its all-reduce waits for.
    first.abort();
    assertThrowsSaying(CudaException.class, sum::toArray, "another rank", "aborted");
    assertThrowsSaying(CudaException.class, second::synchronize, "another rank");
  }

  void passesNoDoubtOn() {
    List<Communicator> further =
        Communicator.among(List.of(gpu.newStream(), otherStream.gpu().newStream()));
    IntArray values = stream.allocateInts(1);
    IntArray passed = otherStream.allocateInts(1);
    further.get(1).receive(passed, 0);
    first.receive(values, 1);
    second.send(otherStream.upload(new int[] {7}), 0);
    further.get(0).send(values, 1);
    assertEquals(7, passed.get(0));

    further.get(1).receive(passed, 0);
    first.receive(values, 1);
    first.setTimeout(Duration.ofMillis(300));
    assertThrowsSaying(
        CudaException.class, () -> further.get(0).send(values, 1), "Gave up receive");
    further.get(0).abort();
    assertThrowsSaying(CudaException.class, passed::toArray, "receive as rank 1");
    first.abort();
    further.get(1).abort();
  }

  void losesWhatNcclAbortsByItself() {
    IntArray earlier = stream.allocateInts(1);
    IntArray unconnectable = stream.allocateInts(4242);
    IntArray peers = otherStream.allocateInts(4242);
    first.receive(earlier, 1);
    CompletableFuture<Void> reader = CompletableFuture.runAsync(earlier::toArray);
    Runnable both =
        () -> {
          first.allReduce(unconnectable, SUM);
          second.allReduce(peers, SUM);
        };
    assertThrowsSaying(CudaException.class, () -> Communicator.group(both), "system");
    assertThrowsSaying(CompletionException.class, reader::join, "work that failed");
    assertThrowsSaying(CudaException.class, earlier::toArray, "work that failed");
  }

  void joinsWithinAGroup() {
    IntArray values = stream.allocateInts(1);
    Communicator.group(this::joinAnew);
    first.receive(values, 1);
    second.send(otherStream.upload(new int[] {7}), 0);
    Thread.currentThread().interrupt();
    assertEquals(7, values.get(0));
    assertTrue(Thread.interrupted());
    first.synchronize();
  }

  void refusesMistakes() {
    IntArray four = stream.allocateInts(4);
    IntArray two = four.slice(1, 3);
    assertRefused(() -> first.allReduce(four, stream.allocateInts(3), SUM), "needs 4 values");
    assertRefused(() -> first.allReduce(four, stream.allocateFloats(4), SUM), "the same type");
    assertRefused(() -> first.allReduce(two, four.slice(0, 2), SUM), "lie apart");
    assertRefused(() -> first.allGather(two, four), "at index 0");
    assertRefused(() -> first.reduceScatter(four, four, SUM), "needs 8 values");
    assertRefused(() -> first.allReduce(four, MEAN), "MEAN of I32");
    assertRefused(() -> first.allReduce(stream.allocateShorts(1), SUM), "SUM of I16");
    assertRefused(() -> first.reduce(stream.allocate(Type.C64, 1), MAXIMUM, 0), "MAXIMUM of C64");
    assertRefused(() -> first.broadcast(four, 2), "no rank 2 among 2");
    assertRefused(() -> first.send(four, -1), "no rank -1");
    assertRefused(() -> second.receive(four, 0), "belongs to GPU 0");
    assertRefused(() -> Communicator.join(stream, new byte[3], 0, 1), "128 bytes, not 3");
    assertRefused(() -> Communicator.join(stream, new byte[128], 1, 1), "no rank 1 among 1");
    assertRefused(() -> first.setTimeout(Duration.ZERO), "positive");
    assertRefused(() -> Communicator.among(List.of(stream, gpu.stream())), "a GPU of its own");
    assertRefused(
        () ->
            Communicator.group(
                () -> {
                  first.send(four, 1);
                  first.receive(two, 1);
                }),
        "no order");
    assertThrowsSaying(
        IllegalStateException.class, () -> Communicator.group(first::barrier), "waits");
    assertThrowsSaying(
        IllegalStateException.class,
        () -> stream.capture(() -> first.allReduce(four, SUM)),
        "no deadline");
    assertThrowsSaying(
        CudaException.class, () -> Communicator.join(stream, new byte[128], 0, 1), "made this id");

    Thread.currentThread().interrupt();
    assertThrowsSaying(
        CudaException.class,
        () -> Communicator.join(stream, Communicator.newId(), 0, 2),
        "interrupted");
    assertTrue(Thread.interrupted());

    // None of these has harmed it.
    second.send(otherStream.upload(new int[] {5, 6}), 0);
    first.receive(two, 1);
    assertArrayEquals(new int[] {0, 5, 6, 0}, four.toArray());
  }

  private static void assertRefused(Executable call, String words) {
    assertThrowsSaying(IllegalArgumentException.class, call, words);
  }

  void alone() {
    try (Communicator only = Communicator.alone(stream)) {
      IntArray values = stream.upload(new int[] {1, 2});
      IntArray gathered = stream.allocateInts(2);
      IntArray received = stream.allocateInts(2);
      only.allReduce(values, SUM);
      only.reduce(values, SUM, 0);
      only.broadcast(values, 0);
      only.allGather(values, gathered);
      Communicator.group(
          () -> {
            only.receive(received, 0);
            only.send(gathered, 0);
          });
      only.barrier();
      assertArrayEquals(new int[] {1, 2}, received.toArray());
      assertRefused(() -> only.send(values, 0), "same group");
    }
  }
}
