package jcuda.rs.internal.work;

import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.rs.internal.calls.Driver.cuStreamCreate;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import jcuda.Internals;
import jcuda.driver.CUstream;

/**
 * The streams of a context. One that is closed drains by itself, so that nothing else waits for its
 * work, and is then used again.
 */
public final class Streams {
  private static final int MOST_IDLE = 64;

  /** CU_STREAM_LEGACY, the other name of the default stream. */
  private static final long LEGACY = 1;

  private final Context context;

  /** All that have, or may have, work of ours. */
  private final Set<WorkQueue> busy = new HashSet<>();

  private final Deque<WorkQueue> draining = new ArrayDeque<>();
  private final Deque<WorkQueue> idle = new ArrayDeque<>();

  Streams(Context context) {
    this.context = context;
  }

  /** Returns a stream with no work, until {@link #close}. */
  public WorkQueue open(Object tenant) {
    sweep();
    WorkQueue queue = takeIdle();
    queue.tenant = tenant;
    queue.doubts.set(null);
    synchronized (this) {
      busy.add(queue);
    }
    return queue;
  }

  /** Returns a queue over other code's stream. It needs no closing. */
  public WorkQueue borrow(CUstream handle, Object tenant) {
    long address = Internals.valueOf(handle);
    if (address == 0 || address == LEGACY) {
      return context.defaultQueue;
    }
    WorkQueue queue = new WorkQueue(context, handle, true);
    queue.tenant = tenant;
    return queue;
  }

  /** Takes a stream back, without waiting for its work. */
  public void close(WorkQueue queue) {
    try {
      queue.position();
    } finally {
      drain(queue);
    }
  }

  /** Watches a stream, all of whose work has a mark, until that is done. */
  void drain(WorkQueue queue) {
    if (queue.isDraining.compareAndSet(false, true)) {
      synchronized (this) {
        busy.add(queue);
        draining.add(queue);
      }
      sweep();
    }
  }

  /** Waits for the work so far of the default stream, and of those that were opened for a Gpu. */
  public void awaitThoseOf(Object tenant) {
    await(queue -> queue.tenant == tenant || queue == context.defaultQueue);
  }

  void await(Predicate<WorkQueue> which) {
    for (WorkQueue queue : known()) {
      if (which.test(queue)) {
        queue.await(end(queue));
      }
    }
  }

  /** Throws if work of an open stream was given up, and no wait for that has said so. */
  public void reportFailures() {
    known().stream()
        .filter(queue -> !queue.isDraining.get())
        .forEach(queue -> queue.report(queue.doubts()));
  }

  /** Asks each stream about its work, which is how the driver notices a kernel's fault. */
  void poll() {
    known().forEach(queue -> queue.hasReached(end(queue)));
  }

  /** A borrowed stream may be gone, and only its marks are safe to use. */
  private static long end(WorkQueue queue) {
    return queue.isBorrowed || queue.isDraining.get() ? queue.marked() : queue.position();
  }

  private synchronized List<WorkQueue> known() {
    List<WorkQueue> all = new ArrayList<>(busy);
    all.add(context.defaultQueue);
    return all;
  }

  /** Returns a stream for work that the caller waits for, before it calls {@link #putIdle}. */
  public WorkQueue takeIdle() {
    synchronized (this) {
      if (!idle.isEmpty()) {
        return idle.pop();
      }
    }
    CUstream handle = new CUstream();
    context.call(() -> cuStreamCreate(handle, CU_STREAM_NON_BLOCKING));
    return new WorkQueue(context, handle, false);
  }

  /** Takes a stream back that has no work. */
  public void putIdle(WorkQueue queue) {
    synchronized (this) {
      if (idle.size() < MOST_IDLE || queue.isPermanent) {
        idle.push(queue);
        return;
      }
    }
    context.cleanUp(queue::destroy);
  }

  /** Looks at two, so that the list shrinks faster than it grows. */
  private void sweep() {
    for (int i = 0; i < 2; i++) {
      WorkQueue queue;
      synchronized (this) {
        queue = draining.poll();
      }
      if (queue != null && !(queue.hasReached(queue.marked()) && retire(queue))) {
        synchronized (this) {
          draining.add(queue);
        }
      }
    }
  }

  private boolean retire(WorkQueue queue) {
    synchronized (this) {
      queue.isDraining.set(false);
      // A borrowed stream may have got more work since it was asked.
      if (queue.isBorrowed && !queue.isKnownDone(queue.marked())) {
        return !queue.isDraining.compareAndSet(false, true);
      }
      busy.remove(queue);
    }
    if (!queue.isBorrowed) {
      queue.isShared = false;
      putIdle(queue);
    }
    return true;
  }

  /** Runs within the context. */
  synchronized void destroy() {
    busy.addAll(idle);
    for (WorkQueue queue : busy) {
      if (queue.isBorrowed) {
        queue.forgetMarks();
      } else {
        queue.destroy();
      }
    }
  }
}
