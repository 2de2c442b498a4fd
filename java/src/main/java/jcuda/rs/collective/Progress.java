package jcuda.rs.collective;

import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.rs.internal.calls.Driver.cuStreamWriteValue32;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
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
  private static final long NAP_NANOS = 100_000;

  private final GpuStream stream;
  private final IntArray counter;
  private final Supplier<CudaException> alarm;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private ByteBuffer reached;
  private int issued;
  private boolean hasFailedAny;

  /** While NCCL may abort by itself, an operation that has ended need not have ended well. */
  private boolean isOnTrial;

  /** An operation's outcome. */
  final class Pending extends CompletableFuture<Void> {
    final String name;
    private final int start = issued + 1;
    private boolean isRunning;
    private long runningSince;

    Pending(String name) {
      this.name = name;
    }

    /** Whoever has waited for the stream may be ahead of the watcher. */
    @Override
    public Void getNow(Void absent) {
      while (!isDone() && awaitsVerdict(this)) {
        LockSupport.parkNanos(NAP_NANOS);
      }
      return super.getNow(absent);
    }
  }

  /** The alarm gives the failure of another rank, or null. */
  Progress(GpuStream stream, Supplier<CudaException> alarm) {
    this.stream = stream;
    this.alarm = alarm;
    counter = stream.gpu().pinnedInts(1);
    counter.set(0, 0);
    access().run(scope -> reached = Addresses.view(scope.address(counter), Integer.BYTES));
  }

  /** All these write the counter, so threads have them one at a time. */
  Access access() {
    return stream.access().writes(counter.asOutput());
  }

  synchronized void add(Pending operation) {
    pending.add(operation);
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
    // The counter is read first, since an alarm comes before the values that it warns of.
    int at = pending.isEmpty() ? 0 : reached.getInt(0);
    CudaException failure = hasEnded(at) ? alarm.get() : null;
    if (failure != null) {
      failAll(failure);
    }
    while (hasEnded(at)) {
      pending.poll().complete(null);
    }
    return pending.isEmpty() ? null : pending.peek().name;
  }

  private boolean hasEnded(int at) {
    return !isOnTrial && !pending.isEmpty() && at - pending.peek().start > 0;
  }

  private synchronized boolean awaitsVerdict(Pending operation) {
    return oldest() != null && isOnTrial && reached.getInt(0) - operation.start > 0;
  }

  /** A trial that goes badly ends with {@link #fail} instead. */
  synchronized void setOnTrial(boolean isOnTrial) {
    oldest();
    this.isOnTrial = isOnTrial;
  }

  /** Returns the name of the operation that the stream has been seen at for longer, or null. */
  synchronized String slowerThan(long nanos) {
    int at = pending.isEmpty() ? 0 : reached.getInt(0);
    Pending running = pending.stream().filter(each -> each.start == at).findAny().orElse(null);
    if (running == null) {
      return null;
    }
    if (!running.isRunning) {
      running.isRunning = true;
      running.runningSince = System.nanoTime();
    }
    return System.nanoTime() - running.runningSince > nanos ? running.name : null;
  }

  /** Fails each operation that has not ended. */
  synchronized void fail(CudaException reason) {
    oldest();
    failAll(reason);
  }

  private void failAll(CudaException reason) {
    hasFailedAny |= !pending.isEmpty();
    while (!pending.isEmpty()) {
      pending.poll().completeExceptionally(reason);
    }
  }

  synchronized boolean hasFailedAny() {
    return hasFailedAny;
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
