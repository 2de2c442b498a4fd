package jcuda.rs.internal.work;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Gives a step its place in the order, and makes it follow the earlier steps that it conflicts
 * with. A step only ever waits for steps that took their place before it, so threads cannot wait in
 * a circle, and none can starve.
 */
final class Turn implements Consumer<Ticket> {
  private static final long STALL_NANOS = SECONDS.toNanos(2);

  /** Only marks tell a stream that its work is done, so a long run of like steps needs some too. */
  private static final int MOST_WITHOUT_A_MARK = 256;

  private final Context context;
  private final WorkQueue queue;
  private final Ticket ticket;
  private List<Ticket> earlier;
  private boolean isTaken;
  private boolean needsMark;
  private boolean isScope;

  /** The scope that this thread is in, if any. */
  private Turn outer;

  /** Of a scope: the steps that its code has taken, and that it stands for. */
  private List<Ticket> inner;

  Turn(Context context, WorkQueue queue) {
    this.context = context;
    this.queue = queue;
    ticket = new Ticket(queue);
  }

  /** Takes the place. A stream that another thread is capturing would record the step. */
  void take(Use uses, boolean isScope) {
    if (!tryToTake(uses, isScope)) {
      awaitStream(queue, () -> tryToTake(uses, isScope));
    }
  }

  /** Repeats an attempt that fails while another thread captures the stream. */
  static void awaitStream(WorkQueue queue, BooleanSupplier attempt) {
    while (!attempt.getAsBoolean()) {
      Capture capture = queue.capture;
      if (capture != null) {
        Waits.until(() -> queue.capture != capture || capture.stall.hasLasted(STALL_NANOS));
        if (queue.capture == capture) {
          throw new IllegalStateException(
              "The stream is being captured by another thread, which seems to be waiting;"
                  + " queue a graph's steps on the thread that captures them");
        }
      }
    }
  }

  private boolean tryToTake(Use uses, boolean isScope) {
    synchronized (context.lock) {
      if (queue != null && queue.capture != null) {
        return false;
      }
      outer = context.scopes.isEmpty() ? null : context.scopes.get(Thread.currentThread());
      for (Use use = uses; use != null; use = use.next) {
        if (use.from < use.to) {
          enter(use);
        }
      }
      if (earlier != null) {
        ticket.earlier = earlier;
      }
      if (queue != null) {
        queue.openSteps.incrementAndGet();
        // Whoever waits for the last step must not wait for this one too, unless it stands for it.
        needsMark = queue.lastStep != null && queue.lastStep.mentions > 0;
        queue.lastStep = ticket;
      }
      if (isScope) {
        this.isScope = true;
        context.scopes.put(Thread.currentThread(), this);
      }
      isTaken = true;
      return true;
    }
  }

  private void enter(Use use) {
    Memory memory = use.memory;
    if (memory.needsZeroes) {
      memory.needsZeroes = false;
      use.replacesZeroes = true;
    }
    memory.history.add(ticket, use.from, use.to, use.mode, outer == null, this);
  }

  /** Takes a step that this one conflicts with. */
  @Override
  public void accept(Ticket other) {
    if (other == ticket || other.leads(queue)) {
      return;
    }
    if (outer != null && other.isOpen()) {
      Set<Ticket> own = new HashSet<>();
      for (Turn scope = outer; scope != null; scope = scope.outer) {
        own.add(scope.ticket);
      }
      if (own.contains(other) || other.waitsForAny(own)) {
        overtake(other, own);
        return;
      }
    }
    follow(other);
  }

  /** That step cannot end before this thread's scope does, so this follows what it would have. */
  private void overtake(Ticket other, Set<Ticket> own) {
    if (other.timeline != null && other.timeline != queue) {
      follow(new Ticket(other.timeline, other.timeline.advance()));
    }
    if (!own.contains(other)) {
      other.earlier.forEach(this);
    }
  }

  private void follow(Ticket other) {
    earlier = earlier == null ? new ArrayList<>(2) : earlier;
    if (earlier.isEmpty() || earlier.get(earlier.size() - 1) != other) {
      earlier.add(other);
    }
  }

  void awaitEarlier() {
    if (queue != null && (needsMark || queue.issued() - queue.marked() > MOST_WITHOUT_A_MARK)) {
      queue.mark(queue.issued());
    }
    if (earlier != null) {
      earlier.forEach(Ticket::awaitEnd);
      earlier.forEach(this::order);
    }
  }

  private void order(Ticket other) {
    if (other.isKnownDone() || other.leads(queue)) {
      return;
    }
    if (queue == null) {
      other.timeline.await(other.position());
    } else {
      other.timeline.precede(other.position(), queue);
    }
  }

  void end() {
    if (!isTaken) {
      return;
    }
    try {
      if (isScope) {
        leaveScope();
      }
    } finally {
      ticket.end();
      if (outer != null) {
        outer.inner = outer.inner == null ? new ArrayList<>() : outer.inner;
        outer.inner.add(ticket);
      }
      if (queue != null) {
        leaveQueue();
      }
    }
  }

  private void leaveScope() {
    synchronized (context.lock) {
      context.scopes.compute(Thread.currentThread(), (thread, self) -> outer);
    }
    if (inner != null) {
      inner.forEach(this::order);
    }
  }

  private void leaveQueue() {
    try {
      if (queue.isShared) {
        queue.mark(ticket.position());
      }
      if (queue.isBorrowed) {
        context.streams.drain(queue);
      }
    } finally {
      queue.openSteps.decrementAndGet();
    }
  }
}
