package jcuda.rs.internal.work;

import static jcuda.driver.CUstreamCaptureStatus.CU_STREAM_CAPTURE_STATUS_NONE;
import static jcuda.rs.internal.calls.Driver.cuStreamDestroy;
import static jcuda.rs.internal.calls.Driver.cuStreamIsCapturing;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import jcuda.CudaException;
import jcuda.Internals;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;

/** One of CUDA's streams. It serves one GpuStream at a time, and may outlive it. */
public final class WorkQueue extends Timeline {
  /** CU_STREAM_PER_THREAD, which names another stream on each thread. */
  private static final long PER_THREAD = 2;

  public final CUstream handle;
  public final long address;
  final boolean isBorrowed;

  /** Steps that have their place in the order, and are not queued yet. */
  final AtomicInteger openSteps = new AtomicInteger();

  /** Whether {@link Streams} is waiting for its work to end. */
  final AtomicBoolean isDraining = new AtomicBoolean();

  /** What its work so far rests on. */
  final AtomicReference<Doubts> doubts = new AtomicReference<>();

  /** Stands for the Gpu that it works for. */
  volatile Object tenant;

  /** Under the context's lock. */
  Ticket lastStep;

  /** The capture that has it or is about to. It is set under the context's lock. */
  volatile Capture capture;

  /**
   * Whether other code has the handle. That code may begin a capture, or destroy a stream of its
   * own, at any time. So each step asks about a capture first, and leaves a mark afterwards.
   */
  volatile boolean isShared;

  /** Whether a library may remember the handle, and would crash if the stream were destroyed. */
  volatile boolean isPermanent;

  /** While it records, and once it is destroyed. Every step before that has its mark. */
  private boolean isSealed;

  WorkQueue(Context context, CUstream handle, boolean isBorrowed) {
    super(context, Internals.valueOf(handle) != PER_THREAD);
    this.handle = handle;
    this.address = Internals.valueOf(handle);
    this.isBorrowed = isBorrowed;
    this.isShared = isBorrowed;
  }

  /** Returns the position after all its work so far, other code's included, with a mark there. */
  public synchronized long position() {
    if (!isSealed && !isCapturedByOtherCode()) {
      mark(advance());
    }
    return marked();
  }

  /** Returns what its work so far rests on, for {@link #report} once that is done. */
  public Doubts doubts() {
    return doubts.get();
  }

  /** Throws if any of that work was given up. Waits for later work are not told again. */
  public void report(Doubts earlier) {
    try {
      Doubts.requireNoFailure(earlier);
    } catch (CudaException failure) {
      doubts.updateAndGet(Doubts::withoutFailures);
      throw failure;
    }
  }

  /** Comes before other code is given the handle, for use at any time. */
  public void share() {
    if (address != 0 && !isShared) {
      isPermanent = isShared = true;
      mark(issued());
    }
  }

  /** Returns whether a thread is capturing it. */
  public boolean isCaptured() {
    return capture != null;
  }

  /** Returns whether other code, which has the handle, is capturing it. */
  public boolean isCapturedByOtherCode() {
    if (!isShared || capture != null) {
      return false;
    }
    int[] status = {0};
    context.call(() -> cuStreamIsCapturing(handle, status));
    return status[0] != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  /** Ends the making of marks, after one for all its work so far. */
  synchronized void seal() {
    mark(advance());
    isSealed = true;
  }

  synchronized void unseal() {
    isSealed = false;
  }

  /** Runs within the context. */
  synchronized void destroy() {
    isSealed = true;
    forgetMarks();
    cuStreamDestroy(handle);
  }

  @Override
  boolean tryRecord(CUevent event) {
    if (!isSealed) {
      context.record(event, handle);
    }
    return !isSealed;
  }
}
