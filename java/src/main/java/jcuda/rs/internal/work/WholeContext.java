package jcuda.rs.internal.work;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static jcuda.rs.internal.calls.Driver.cuCtxRecordEvent;
import static jcuda.rs.internal.calls.Driver.cuCtxSynchronize;
import static jcuda.rs.internal.calls.Driver.cuMemFreeHost;
import static jcuda.rs.internal.calls.Driver.cuMemHostAlloc;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import jcuda.Pointer;
import jcuda.driver.CUevent;
import jcuda.rs.internal.calls.OpenCaptures;

/**
 * All work in the context, on streams that we know or not. Only this covers what other code does
 * with an address that it was given.
 *
 * <p>CUDA spoils every open capture when it is asked about the whole context. So a thread first
 * lets our captures end. One that has stalled, or one of other code's, may be waiting for that very
 * thread. It then frees a little memory instead: CUDA waits for all streams before it does so, and
 * leaves captures alone.
 */
public final class WholeContext extends Timeline {
  private static final long STALL_NANOS = MILLISECONDS.toNanos(250);
  private static final int FIRST_WITH_CONTEXT_EVENTS = 12_050;

  private final boolean hasContextEvents;
  private final AtomicInteger waitingThreads = new AtomicInteger();
  private final Set<Capture> captures = ConcurrentHashMap.newKeySet();

  WholeContext(Context context) {
    super(context, false);
    hasContextEvents = context.driverVersion >= FIRST_WITH_CONTEXT_EVENTS;
  }

  /** Waits for all work so far. */
  public void await() {
    await(advance());
  }

  @Override
  public void await(long position) {
    settle(position);
    super.await(position);
  }

  /** Makes the queue's later work wait for all work so far. */
  void precede(WorkQueue follower) {
    long position = advance();
    settle(position);
    precede(position, follower);
  }

  /** Sees to a mark after the position, or else waits for the work up to it. */
  private void settle(long position) {
    if (isKnownDone(position) || markBetweenCaptures(position)) {
      return;
    }
    // Other threads' calls of CUDA may stand still during the free, so it should find little to do.
    context.defaultQueue.await(markDefaultStream());
    context.streams.await(queue -> queue != context.defaultQueue);
    // Pinned memory, since the GPU's may have run out.
    Pointer little = new Pointer();
    context.callRelaxed(() -> cuMemHostAlloc(little, 1, 0));
    context.callRelaxed(() -> cuMemFreeHost(little));
    complete(position);
  }

  /** A new mark there would spoil the capture of a blocking stream, which only other code makes. */
  private synchronized long markDefaultStream() {
    if (captures.stream().noneMatch(each -> each.hasBorrowedStream)) {
      OpenCaptures.runUnlessAny(context.defaultQueue::position);
    }
    return context.defaultQueue.marked();
  }

  private boolean markBetweenCaptures(long position) {
    if (mark(position)) {
      return true;
    }
    if (Capture.current() != null) {
      return false;
    }
    waitingThreads.incrementAndGet();
    try {
      Waits.until(
          () ->
              captures.isEmpty()
                  || captures.stream().anyMatch(each -> each.stall.hasLasted(STALL_NANOS)));
      return mark(position);
    } finally {
      waitingThreads.decrementAndGet();
    }
  }

  void captureBegins(Capture capture) {
    // Captures that overlap without end would otherwise starve those threads.
    Waits.until(() -> waitingThreads.get() == 0);
    synchronized (this) {
      captures.add(capture);
    }
  }

  void captureEnds(Capture capture) {
    captures.remove(capture);
  }

  @Override
  boolean tryRecord(CUevent event) {
    if (!captures.isEmpty()) {
      return false;
    }
    if (hasContextEvents) {
      return OpenCaptures.runUnlessAny(
          () -> context.call(() -> cuCtxRecordEvent(context.handle, event)));
    }
    // This wait is too long to keep captures from beginning meanwhile.
    boolean isFree = OpenCaptures.runUnlessAny(() -> {});
    if (isFree) {
      context.call(() -> cuCtxSynchronize());
      context.record(event, null);
    }
    return isFree;
  }
}
