package jcuda.rs.internal.work;

import static jcuda.rs.internal.calls.Driver.cuStreamWaitEvent;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import jcuda.driver.CUevent;

/**
 * Work that ends in the order in which it was queued. A position counts that work from 1, and a
 * mark is an event that happens once all work up to a position is done.
 */
public abstract class Timeline {
  private static final int FEW_MARKS = 128;

  public final Context context;

  /** Whether it is one stream, whose later work follows the earlier by itself. */
  final boolean keepsOrder;

  private final AtomicLong issued = new AtomicLong();

  /** Those that are not known to have happened, the oldest first. */
  private final List<Mark> marks = new ArrayList<>();

  private int markLimit = FEW_MARKS;
  private volatile long marked;
  private volatile long completed;

  private static final class Mark {
    final long position;
    final CUevent event;

    /** The list is one. Without any, the event may be recorded anew. */
    int users = 1;

    boolean wasFollowed;

    Mark(long position, CUevent event) {
      this.position = position;
      this.event = event;
    }
  }

  Timeline(Context context, boolean keepsOrder) {
    this.keepsOrder = keepsOrder;
    this.context = context;
  }

  /**
   * Records the event after the work so far, or returns false if that cannot be now. It runs under
   * the lock.
   */
  abstract boolean tryRecord(CUevent event);

  /** Counts work that has just been queued, and returns its position. */
  final long advance() {
    return issued.incrementAndGet();
  }

  final long issued() {
    return issued.get();
  }

  final long marked() {
    return marked;
  }

  final boolean isKnownDone(long position) {
    return position <= completed;
  }

  /** Sees to a mark at or after the position, and returns false if none can be made now. */
  final boolean mark(long position) {
    return position <= marked || markAnew(position);
  }

  private synchronized boolean markAnew(long position) {
    if (position > marked) {
      addMark();
      if (marks.size() >= markLimit) {
        forgetWhatIsDone();
      }
    }
    return position <= marked;
  }

  private void addMark() {
    Mark mark = new Mark(issued.get(), context.takeEvent());
    boolean isRecorded = false;
    try {
      isRecorded = tryRecord(mark.event);
    } finally {
      if (isRecorded) {
        marks.add(mark);
        marked = mark.position;
      } else {
        context.recycle(mark.event);
      }
    }
  }

  /** Keeps the marks, and the histories, no longer than the work that is under way. */
  private void forgetWhatIsDone() {
    int back = 8;
    while (back <= marks.size() && !hasHappened(marks.get(marks.size() - back))) {
      back *= 4;
    }
    markLimit = marks.size() + FEW_MARKS;
  }

  /** Returns whether the work up to the position is done. It does not wait. */
  public final boolean hasReached(long position) {
    if (!isKnownDone(position) && mark(position)) {
      Mark mark = hold(position);
      try {
        return mark == null || hasHappened(mark);
      } finally {
        drop(mark);
      }
    }
    return isKnownDone(position);
  }

  /** Waits for the work up to a position that has a mark, or can be given one. */
  public void await(long position) {
    Mark mark = hold(position);
    try {
      if (mark != null) {
        context.await(mark.event);
        complete(mark.position);
      }
    } finally {
      drop(mark);
    }
  }

  /** Makes the queue's later work wait for the work up to the position. */
  final void precede(long position, WorkQueue follower) {
    Mark mark = hold(position);
    try {
      // Work that many steps read after, such as an upload of weights, is soon known to be done.
      if (mark != null && !(mark.wasFollowed && hasHappened(mark))) {
        mark.wasFollowed = true;
        context.call(() -> cuStreamWaitEvent(follower.handle, mark.event, 0));
      }
    } finally {
      drop(mark);
    }
  }

  /** For the end of the context. */
  final synchronized void forgetMarks() {
    complete(marked);
  }

  private boolean hasHappened(Mark mark) {
    boolean isDone = context.hasHappened(mark.event);
    if (isDone) {
      complete(mark.position);
    }
    return isDone;
  }

  final synchronized void complete(long position) {
    if (position > completed) {
      completed = position;
      List<Mark> past = marks.subList(0, firstFrom(position + 1));
      past.forEach(this::drop);
      past.clear();
    }
  }

  /** Returns the first mark at or after the position, or null if that is known to be done. */
  private synchronized Mark hold(long position) {
    if (isKnownDone(position)) {
      return null;
    }
    if (!mark(position)) {
      throw new IllegalStateException("Cannot wait for a stream while it is being captured");
    }
    if (isKnownDone(position)) {
      return null;
    }
    Mark mark = marks.get(firstFrom(position));
    mark.users++;
    return mark;
  }

  private synchronized void drop(Mark mark) {
    if (mark != null && --mark.users == 0) {
      context.recycle(mark.event);
    }
  }

  private int firstFrom(long position) {
    int low = 0;
    for (int high = marks.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (marks.get(middle).position < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
