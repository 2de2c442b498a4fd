package jcuda.rs.internal.work;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static jcuda.rs.internal.calls.Driver.cuCtxRecordEvent;
import static jcuda.rs.internal.calls.Driver.cuCtxSynchronize;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import jcuda.driver.CUevent;

/**
 * All work in the context, on streams that we know or not. Only this covers what other code does
 * with an address that it was given.
 *
 * <p>CUDA spoils every open capture when it is asked about the whole context. So a thread first
 * lets captures end. One that has stalled may be waiting for that very thread, which therefore goes
 * on, after the work that preceded the capture and that of every stream that we know.
 */
public final class WholeContext extends Timeline {
  private static final long STALL_NANOS = MILLISECONDS.toNanos(250);
  private static final int FIRST_WITH_CONTEXT_EVENTS = 12_050;

  private final boolean hasContextEvents;
  private final AtomicInteger waitingThreads = new AtomicInteger();
  private final Set<Stall> captures = ConcurrentHashMap.newKeySet();

  WholeContext(Context context) {
    super(context, false);
    hasContextEvents = context.driverVersion >= FIRST_WITH_CONTEXT_EVENTS;
  }

  /** Waits for all work so far. */
  public void await() {
    await(settle());
  }

  /** Makes the queue's later work wait for all work so far. */
  void precede(WorkQueue follower) {
    precede(settle(), follower);
  }

  @Override
  boolean tryAwait(long position) {
    return markBetweenCaptures(position) && super.tryAwait(position);
  }

  /** Returns the position of a mark after all work that this has not waited for itself. */
  private long settle() {
    long position = advance();
    if (!markBetweenCaptures(position)) {
      context.streams.await(queue -> true);
    }
    return Math.min(position, marked());
  }

  private boolean markBetweenCaptures(long position) {
    if (mark(position)) {
      return true;
    }
    waitingThreads.incrementAndGet();
    try {
      Waits.until(
          () -> mark(position) || captures.stream().anyMatch(each -> each.hasLasted(STALL_NANOS)));
      return position <= marked();
    } finally {
      waitingThreads.decrementAndGet();
    }
  }

  void captureBegins(Stall capture) {
    // Captures that overlap without end would otherwise starve those threads.
    Waits.until(() -> waitingThreads.get() == 0);
    synchronized (this) {
      if (hasContextEvents && !context.exposed.isEmpty()) {
        mark(advance());
      }
      captures.add(capture);
    }
  }

  void captureEnds(Stall capture) {
    captures.remove(capture);
  }

  @Override
  boolean canRecord() {
    return captures.isEmpty();
  }

  @Override
  void record(CUevent event) {
    if (hasContextEvents) {
      context.call(() -> cuCtxRecordEvent(context.handle, event));
    } else {
      context.call(() -> cuCtxSynchronize());
      context.record(event, null);
    }
  }
}
