package jcuda.rs.internal.work;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A step's place in the order, which is all that a {@link History} keeps of it. */
final class Ticket {
  /** Null for a step that the calling thread waits for, and that is done when it ends. */
  final Timeline timeline;

  /** How many entries of histories name it. Under the context's lock. */
  int mentions;

  /** While it is open: the steps that it must follow, or null for none. */
  volatile List<Ticket> earlier;

  /** Zero while it is open, which is until its work has been queued. */
  private volatile long position;

  private volatile CompletableFuture<Void> ended;

  Ticket(Timeline timeline) {
    this.timeline = timeline;
  }

  Ticket(Timeline timeline, long position) {
    this.timeline = timeline;
    this.position = position;
  }

  long position() {
    return position;
  }

  boolean isOpen() {
    return position == 0;
  }

  boolean isKnownDone() {
    long at = position;
    return at != 0 && (timeline == null || timeline.isKnownDone(at));
  }

  /** Whether work that is put on the queue now follows it with no more ado. */
  boolean leads(Timeline queue) {
    return queue != null && timeline == queue && !isOpen() && queue.keepsOrder;
  }

  /** Whether it cannot be queued before one of these has been. */
  boolean waitsForAny(Set<Ticket> others) {
    List<Ticket> awaited = earlier;
    return awaited != null
        && awaited.stream().anyMatch(each -> others.contains(each) || each.waitsForAny(others));
  }

  void end() {
    position = timeline == null ? 1 : timeline.advance();
    if (earlier != null) {
      earlier = null;
    }
    CompletableFuture<Void> awaited = ended;
    if (awaited != null) {
      awaited.complete(null);
    }
  }

  /** Waits until another thread has queued the work. */
  void awaitEnd() {
    if (isOpen()) {
      synchronized (this) {
        ended = ended == null ? new CompletableFuture<>() : ended;
      }
      if (isOpen()) {
        ended.join();
      }
    }
  }
}
