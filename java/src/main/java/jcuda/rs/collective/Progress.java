package jcuda.rs.collective;

import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.rs.internal.calls.Driver.cuStreamWriteValue32;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import jcuda.CudaException;
import jcuda.driver.CUresult;
import jcuda.rs.Access;
import jcuda.rs.Addresses;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;

/**
 * How far a stream has got with a communicator's operations. The stream counts in pinned memory as
 * each begins and ends. So watching it takes no call of CUDA, which could wait behind another
 * thread's call, and that for the very operation that is stuck.
 */
final class Progress {
  private final GpuStream stream;
  private final IntArray counter;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private ByteBuffer reached;
  private int issued;

  private static final class Pending {
    final String name;
    final int start;
    final CompletableFuture<Void> outcome = new CompletableFuture<>();
    boolean isRunning;
    long runningSince;

    Pending(String name, int start) {
      this.name = name;
      this.start = start;
    }
  }

  Progress(GpuStream stream) {
    this.stream = stream;
    counter = stream.gpu().pinnedInts(1);
    counter.set(0, 0);
    access().run(scope -> reached = Addresses.view(scope.address(counter), Integer.BYTES));
  }

  /** All these write the counter, so threads have them one at a time. */
  Access access() {
    return stream.access().writes(counter.asOutput());
  }

  /** Notes an operation, and returns its outcome. */
  synchronized CompletableFuture<Void> add(String name) {
    pending.add(new Pending(name, issued + 1));
    return pending.getLast().outcome;
  }

  /** Comes before an operation is queued, and again afterwards. */
  void count(Access.Scope scope) {
    int status = cuStreamWriteValue32(scope.stream(), scope.pointer(counter), ++issued, 0);
    if (status != CUDA_SUCCESS) {
      throw new CudaException(status, CUresult.stringFor(status));
    }
  }

  /** Returns the name of the oldest operation that has not ended, or null. */
  synchronized String oldest() {
    while (!pending.isEmpty() && reached.getInt(0) - pending.peek().start > 0) {
      pending.poll().outcome.complete(null);
    }
    return pending.isEmpty() ? null : pending.peek().name;
  }

  /** Returns for how long the stream has been seen at that operation. */
  synchronized long nanosRunning() {
    Pending oldest = pending.peek();
    if (oldest == null || reached.getInt(0) != oldest.start) {
      return 0;
    }
    if (!oldest.isRunning) {
      oldest.isRunning = true;
      oldest.runningSince = System.nanoTime();
    }
    return System.nanoTime() - oldest.runningSince;
  }

  /** Fails each operation that has not ended. */
  synchronized void fail(CudaException reason) {
    while (oldest() != null) {
      pending.poll().outcome.completeExceptionally(reason);
    }
  }

  /** Waits until the stream is past all operations, and throws if the last has failed. */
  void await() {
    counter.get(0);
    oldest();
  }

  void close() {
    counter.close();
  }
}
