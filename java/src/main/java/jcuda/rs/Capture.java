package jcuda.rs;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What the work that is being recorded uses. Its {@link Graph} takes over the holds. */
final class Capture {
  final Set<Lifetime> held = new LinkedHashSet<>();
  final Set<Allocation> memory = new LinkedHashSet<>();
  private final Map<WorkQueue, Lifetime> streams = new HashMap<>();
  private final Queue<Runnable> postponed = new ConcurrentLinkedQueue<>();
  private boolean isOver;

  /** The caller holds it. */
  synchronized void keep(Lifetime lifetime) {
    if (!isOver && held.add(lifetime)) {
      lifetime.holdAgain();
    }
  }

  synchronized void keep(Allocation allocation) {
    if (!isOver) {
      keep(allocation.lifetime);
      memory.add(allocation);
    }
  }

  /** Makes a stream, which the caller holds, a part of the capture. */
  synchronized void join(WorkQueue queue, Lifetime stream) {
    if (isOver) {
      throw new IllegalStateException("An event of a capture means nothing once that has ended");
    }
    synchronized (queue) {
      if (queue.capture != this) {
        queue.requireNoCapture("begin or join a capture");
        stream.holdAgain();
        streams.put(queue, stream);
        queue.capture = this;
      }
    }
  }

  /** The caller has the lock of one of its streams. */
  void whenOver(Runnable action) {
    postponed.add(action);
  }

  void end() {
    synchronized (this) {
      isOver = true;
    }
    for (WorkQueue queue : streams.keySet()) {
      synchronized (queue) {
        queue.capture = null;
      }
    }
    postponed.forEach(Runnable::run);
    streams.values().forEach(Lifetime::drop);
  }
}
