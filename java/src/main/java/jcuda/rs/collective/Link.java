package jcuda.rs.collective;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static jcuda.nccl.ncclResult.ncclInProgress;
import static jcuda.nccl.ncclResult.ncclSuccess;
import static jcuda.rs.internal.calls.Nccl.ncclCommAbort;
import static jcuda.rs.internal.calls.Nccl.ncclCommDestroy;
import static jcuda.rs.internal.calls.Nccl.ncclCommGetAsyncError;
import static jcuda.rs.internal.calls.Nccl.ncclCommInitRankConfig;
import static jcuda.rs.internal.calls.Nccl.ncclGetErrorString;
import static jcuda.rs.internal.calls.Nccl.ncclGetLastError;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import jcuda.CudaException;
import jcuda.nccl.ncclComm_t;
import jcuda.nccl.ncclConfig_t;
import jcuda.nccl.ncclUniqueId;
import jcuda.rs.Access;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;

/**
 * One of NCCL's communicators, and the thread that watches it. NCCL itself waits for ever, and can
 * be stopped only while no call is within it. So its calls are made not to block, and that thread
 * alone ends it: by an abort after a failure, and in good order after {@link #close}.
 */
final class Link {
  private static final long TICK_NANOS = MILLISECONDS.toNanos(20);
  private static final long SPIN_NANOS = MILLISECONDS.toNanos(1);
  private static final long LONGEST_ALARM_NANOS = SECONDS.toNanos(30);

  /** Even a short timeout leaves NCCL this long to free what it has. */
  private static final long LEAST_TO_END_NANOS = SECONDS.toNanos(30);

  final ncclComm_t comm = new ncclComm_t();
  final Alarm alarm;
  volatile long timeoutNanos;

  private final Gpu gpu;
  private final String name;
  private final Progress progress;
  private final Thread watcher;

  /** Is held during each call of NCCL with the communicator. */
  private final ReentrantLock calls = new ReentrantLock();

  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile CudaException failure;
  private volatile boolean isFailureKnown;
  private volatile boolean isClosed;

  /** Until it has joined, an interrupt of this thread gives it up. */
  private volatile Thread joiner = Thread.currentThread();

  /** Begins to join. {@link #awaitJoined} and {@link #learn} must follow. */
  Link(GpuStream stream, ncclUniqueId id, int rank, int size, long timeoutNanos) {
    gpu = stream.gpu();
    name = "rank " + rank + " of " + size;
    this.timeoutNanos = timeoutNanos;
    alarm = new Alarm(rank, size);
    progress = new Progress(stream, this::alarmed);
    watcher = new Thread(this::watch, "jcuda-rs NCCL " + name);
    watcher.setDaemon(true);
    ncclConfig_t config = new ncclConfig_t();
    config.blocking = 0;
    try {
      gpu.withContext(() -> check("joining", ncclCommInitRankConfig(comm, size, id, rank, config)));
    } catch (RuntimeException | Error refusal) {
      progress.close();
      throw refusal;
    }
    watcher.start();
  }

  void awaitJoined() {
    long start = System.nanoTime();
    lock();
    try {
      awaitNccl("joining", () -> System.nanoTime() - start > timeoutNanos);
    } finally {
      unlock();
    }
  }

  /** Ends the joining, with the doors of all ranks. */
  void learn(byte[] doors) throws IOException {
    alarm.learn(doors);
    joiner = null;
  }

  Access access() {
    requireWorking();
    return progress.access();
  }

  void begin(Access.Scope scope, String operation) {
    Progress.Pending outcome = progress.new Pending(operation);
    scope.mayFailLater(this, outcome);
    synchronized (this) {
      if (failure != null || isClosed) {
        outcome.completeExceptionally(failure != null ? failure : closedInUse());
      }
      requireWorking();
      progress.add(outcome);
    }
    progress.count(scope);
  }

  void finish(Access.Scope scope) {
    progress.count(scope);
  }

  void setOnTrial(boolean isOnTrial) {
    progress.setOnTrial(isOnTrial);
  }

  /** Keeps the communicator from ending until {@link #unlock}. */
  void lock() {
    calls.lock();
    try {
      requireWorking();
    } catch (RuntimeException over) {
      calls.unlock();
      throw over;
    }
  }

  void unlock() {
    calls.unlock();
  }

  /**
   * Waits until NCCL has put the operation on the stream. The watcher keeps its deadline from when
   * the stream gets there, which that of a lost GPU never does.
   */
  void awaitQueued(String operation) {
    long start = System.nanoTime();
    awaitNccl(operation, () -> System.nanoTime() - start > timeoutNanos && gpu.isLost());
  }

  private void awaitNccl(String action, BooleanSupplier isLate) {
    long start = System.nanoTime();
    int status;
    while ((status = status()) == ncclInProgress) {
      requireWorking();
      if (isLate.getAsBoolean()) {
        throw late(action);
      }
      long waited = System.nanoTime() - start;
      if (waited < SPIN_NANOS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(Math.min(waited / 16, TICK_NANOS));
      }
    }
    check(action, status);
  }

  private int status() {
    int[] state = {ncclSuccess};
    int status = ncclCommGetAsyncError(comm, state);
    return status == ncclSuccess ? state[0] : status;
  }

  void check(String action, int status) {
    if (status != ncclSuccess && status != ncclInProgress) {
      throw refused(action + " as " + name, status);
    }
  }

  static CudaException refused(String action, int status) {
    return new CudaException(
        status, "NCCL failed in " + action + ": " + ncclGetErrorString(status) + lastWarning());
  }

  private CudaException late(String action) {
    return new CudaException(
        ncclInProgress,
        String.format(
            "Gave up %s as %s after %d ms, since a rank has not taken part: %s%s",
            action,
            name,
            timeoutNanos / 1_000_000,
            ncclGetErrorString(ncclInProgress),
            lastWarning()));
  }

  private static String lastWarning() {
    String words = ncclGetLastError(null);
    return words == null || words.isEmpty() ? "" : "; NCCL's last warning was: " + words.trim();
  }

  static CudaException failureOf(String action, Throwable cause) {
    return cause instanceof CudaException
        ? (CudaException) cause
        : new CudaException(action + " has failed: " + cause, cause);
  }

  void requireWorking() {
    if (failure != null) {
      isFailureKnown = true;
      throw new CudaException(failure.getMessage(), failure);
    }
    if (isClosed) {
      throw new IllegalStateException("The Communicator is closed");
    }
  }

  /** Gives up for a reason that the caller knows, and does not wait. */
  void fail(CudaException reason) {
    note(reason);
    isFailureKnown = true;
    LockSupport.unpark(watcher);
  }

  /** The outcomes fail before the abort, which lets the stream go on. */
  private synchronized void note(CudaException reason) {
    if (failure == null) {
      progress.fail(reason);
      failure = reason;
    }
  }

  void synchronize() {
    try {
      progress.await();
    } finally {
      requireWorking();
    }
  }

  private void watch() {
    try {
      while (failure == null && !isClosed) {
        LockSupport.parkNanos(TICK_NANOS);
        look();
      }
    } catch (RuntimeException | Error trouble) {
      note(failureOf("Watching " + name, trouble));
    }
    alarm.close();
    if (progress.hasFailedAny()) {
      String heard = alarm.listen();
      alarm.raise(
          heard != null ? heard : failure.getMessage(),
          Math.min(timeoutNanos / 4, LONGEST_ALARM_NANOS));
    }
    calls.lock();
    try {
      if (failure != null) {
        ncclCommAbort(comm);
      } else {
        check("closing", ncclCommDestroy(comm));
      }
    } catch (CudaException refusal) {
      note(refusal);
    } finally {
      calls.unlock();
      ended.countDown();
    }
  }

  private void look() {
    String operation = progress.oldest();
    CudaException elsewhere = alarmed();
    String slow = progress.slowerThan(timeoutNanos);
    Thread joining = joiner;
    if (elsewhere != null) {
      note(elsewhere);
    } else if (joining != null && joining.isInterrupted()) {
      note(new CudaException("Joining as " + name + " was interrupted"));
    } else if (slow != null) {
      note(late(slow));
    } else if (operation != null && calls.tryLock()) {
      try {
        check(operation, status());
      } finally {
        calls.unlock();
      }
    }
  }

  private CudaException alarmed() {
    String heard = alarm.listen();
    return heard == null
        ? null
        : new CudaException("Gave up as " + name + ", because another rank has: " + heard);
  }

  private CudaException closedInUse() {
    return new CudaException("The Communicator of " + name + " was closed while in use");
  }

  void abort() {
    fail(new CudaException("The Communicator of " + name + " was aborted"));
  }

  /** Returns whether NCCL has let go in time. */
  boolean awaitEnd() {
    long start = System.nanoTime();
    boolean wasInterrupted = false;
    while (ended.getCount() > 0 && System.nanoTime() - start < timeoutNanos + LEAST_TO_END_NANOS) {
      try {
        ended.await(1, SECONDS);
      } catch (InterruptedException keptForLater) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
    return ended.getCount() == 0;
  }

  /** Waits for the operations, ends the communicator, and throws a failure that nobody knows of. */
  void close() {
    try {
      progress.await();
    } catch (RuntimeException unfinished) {
      note(failureOf("Closing " + name, unfinished));
    }
    synchronized (this) {
      if (progress.oldest() != null) {
        note(closedInUse());
      }
      isClosed = true;
    }
    LockSupport.unpark(watcher);
    if (!awaitEnd()) {
      note(late("closing"));
    }
    progress.close();
    boolean isOnlyAnothers = alarm.listen() != null && !progress.hasFailedAny();
    if (failure != null && !isFailureKnown && !isOnlyAnothers) {
      requireWorking();
    }
  }
}
