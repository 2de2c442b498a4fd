package jcuda.rs.internal.work;

import static java.util.concurrent.TimeUnit.SECONDS;
import static jcuda.rs.internal.calls.Driver.cuStreamSynchronize;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import jcuda.driver.CUstream;
import jcuda.rs.internal.Settings;

/**
 * One piece of work, with the memory that it uses. One thread names the uses, calls {@link #begin},
 * queues the work on the stream that it gets, calls {@link #queued}, and at last {@link #end}.
 */
public final class Step {
  /** Debug mode has waited for the stream already, unless the work waits for this thread. */
  private static final long BOUNDS_PATIENCE_NANOS = SECONDS.toNanos(1);

  private final Context context;

  /** Null if the calling thread waits for the work. */
  private final WorkQueue queue;

  /** Whether it leaves other code's work and the thread's capture out of account. */
  private final boolean isOursAlone;

  Use uses;

  /** The stream's and the kernel's, or the graph's. */
  private Lifetime streamHeld;

  Lifetime codeHeld;
  private boolean followsEverything;

  /** Null until it has begun, and if it is recorded. */
  private Turn turn;

  private boolean isQueued;

  /** What its results rest on. */
  private Doubts doubts;

  private Step(Context context, WorkQueue queue, boolean isOursAlone) {
    this.context = context;
    this.queue = queue;
    this.isOursAlone = isOursAlone;
  }

  /** Returns a step that is queued, or is recorded if the thread is capturing. */
  public static Step onStream(WorkQueue queue) {
    return new Step(queue.context, queue, false);
  }

  /** Returns a step that is done when it ends, and that waits for no unrelated stream. */
  public static Step onHost(Context context) {
    Capture.requireNone("wait for an array, or copy Java memory");
    return new Step(context, null, false);
  }

  static Step besideOtherCode(Context context) {
    return new Step(context, null, true);
  }

  /** Holds the stream until the step ends. */
  public void holdStream(Lifetime lifetime, Object owner) {
    lifetime.hold(owner);
    streamHeld = lifetime;
  }

  /** Holds the kernel or graph until the step ends, and for a graph that records it. */
  public void holdCode(Lifetime lifetime, Object owner) {
    lifetime.hold(owner);
    codeHeld = lifetime;
  }

  /** Names bytes, counted from the memory's start, and holds the memory until the step ends. */
  public void add(Memory memory, long from, long to, Mode mode, Object owner) {
    context.requireOwn(memory.context, owner);
    memory.lifetime.hold(owner);
    addHeld(memory, from, to, mode);
    uses.holds = true;
  }

  /** Names the array that a bare address lies in, if it is one of ours. */
  public void addAddress(long address, Mode mode) {
    Memory memory = context.exposedAt(address);
    if (memory != null) {
      add(memory, 0, memory.bytes, mode, memory);
    }
  }

  void addHeld(Memory memory, long from, long to, Mode mode) {
    uses = new Use(memory, from, to, mode, uses);
  }

  /** Returns whether a use that was named has all these bytes. */
  public boolean has(Memory memory, long from, long to) {
    for (Use use = uses; use != null; use = use.next) {
      if (use.memory == memory && use.from <= from && to <= use.to) {
        return true;
      }
    }
    return false;
  }

  /** For work that may use any address that other code has. */
  void followEverything() {
    followsEverything = true;
  }

  /** Orders the step after all that it conflicts with, and returns the stream for its work. */
  public WorkQueue begin() {
    return begin(false);
  }

  private WorkQueue begin(boolean isScope) {
    context.requireUsable();
    if (queue != null) {
      Capture capture = Capture.current();
      if (capture != null) {
        return capture.record(this, queue);
      }
      if (queue.isCapturedByOtherCode()) {
        ForeignCapture.record(this, queue);
        return queue;
      }
    }
    for (Use use = uses; use != null; use = use.next) {
      if (use.memory.needsZeroes && !use.setsEveryByte()) {
        zero(use.memory);
      }
      followsEverything |= use.memory.isExposed && use.mode != Mode.UNORDERED;
    }
    turn = new Turn(context, queue);
    turn.take(uses, isScope);
    turn.awaitEarlier();
    if (followsEverything && !isOursAlone) {
      if (queue == null) {
        context.everything.await();
      } else {
        context.everything.precede(queue);
      }
    }
    inheritDoubts();
    return queue;
  }

  /** The earlier steps have ended by now, and so have left theirs. */
  private void inheritDoubts() {
    Doubts inherited = null;
    for (Use use = uses; use != null; use = use.next) {
      use.earlierDoubts = use.memory.doubts;
      if (use.earlierDoubts != null && use.mode != Mode.OVERWRITE) {
        inherited = Doubts.both(inherited, use.earlierDoubts);
      }
    }
    Doubts.requireNoFailure(inherited);
    doubts = inherited;
  }

  /** Says that the work may yet be given up. Later work of the source then fails too. */
  public void mayFailLater(Object source, CompletableFuture<?> outcome) {
    if (turn == null) {
      throw new IllegalStateException(
          "A graph cannot hold work that may be given up, since nothing would watch its runs");
    }
    // Such work sends values where their doubts cannot follow.
    Doubts.settleOthers(doubts, source);
    doubts = Doubts.both(doubts, Doubts.of(source, outcome));
  }

  private void passDoubtsOn() {
    for (Use use = uses; use != null; use = use.next) {
      if (use.mode != Mode.READ && (doubts != null || use.earlierDoubts != null)) {
        synchronized (context.lock) {
          Memory memory = use.memory;
          boolean replacesAll =
              isQueued && use.setsEveryByte() && memory.doubts == use.earlierDoubts;
          memory.doubts = Doubts.both(replacesAll ? null : memory.doubts, doubts);
        }
      }
    }
    if (doubts != null && queue != null) {
      queue.doubts.accumulateAndGet(doubts, Doubts::both);
    }
  }

  /** A step of its own, so that steps on other slices wait for it and not for this one. */
  private void zero(Memory memory) {
    Step zeroing = new Step(context, queue, true);
    zeroing.addHeld(memory, 0, memory.bytes, Mode.OVERWRITE);
    try {
      zeroing.begin();
    } finally {
      zeroing.end();
    }
  }

  /**
   * Says that the work has been queued. In debug mode it throws if the work wrote out of bounds.
   *
   * @param culprit what the message then names
   */
  public void queued(Object culprit) {
    isQueued = true;
    if (Settings.DEBUG && turn != null && queue != null && culprit != null) {
      List<Memory> written = new ArrayList<>();
      for (Use use = uses; use != null; use = use.next) {
        if (use.mode.isExclusive()) {
          written.add(use.memory);
        }
      }
      long position = queue.position();
      if (!written.isEmpty()
          && Waits.until(() -> queue.hasReached(position), BOUNDS_PATIENCE_NANOS)) {
        written.forEach(memory -> memory.checkBounds(culprit));
      }
    }
  }

  /** Lets later steps go ahead, and drops the holds. */
  public void end() {
    try {
      if (turn != null) {
        endTurn();
      }
    } finally {
      for (Use use = uses; use != null; use = use.next) {
        if (use.holds) {
          use.memory.lifetime.drop();
        }
      }
      if (codeHeld != null) {
        codeHeld.drop();
      }
      if (streamHeld != null) {
        streamHeld.drop();
      }
    }
  }

  private void endTurn() {
    try {
      passDoubtsOn();
      // No work has come in place of the zeroes, so they are due after all.
      for (Use use = uses; use != null && !isQueued; use = use.next) {
        if (use.replacesZeroes) {
          issue(queue, use.memory::zero);
        }
      }
    } finally {
      turn.end();
    }
  }

  /** Does all of the step, for calls of the driver that take a stream. */
  public void run(Consumer<CUstream> calls) {
    try {
      issue(begin(), calls);
      queued(null);
    } finally {
      end();
    }
  }

  /** Does all of a host's step, for work that needs no stream. */
  public void runOnHost(Runnable work) {
    try {
      begin();
      work.run();
      queued(null);
    } finally {
      end();
    }
  }

  /** Does all of the step, for a call that blocks until the stream has got to it. */
  public void runBlocking(Consumer<CUstream> calls) {
    try {
      WorkQueue stream = begin();
      if (Waits.isVirtualThread()) {
        stream.await(stream.position());
      }
      issue(stream, calls);
      queued(null);
      Doubts.requireNoFailure(doubts);
    } finally {
      end();
    }
  }

  /** Does all of the step, for other code, which may take steps of its own meanwhile. */
  public void runScope(Consumer<WorkQueue> code) {
    try {
      WorkQueue stream = begin(true);
      stream.isPermanent = true;
      context.lend(() -> code.accept(stream));
      queued("Other code");
    } finally {
      end();
    }
  }

  /** Runs calls on a stream or, given none, on an idle one that it then waits for. */
  private void issue(WorkQueue stream, Consumer<CUstream> calls) {
    if (stream != null) {
      context.run(() -> calls.accept(stream.handle));
    } else {
      onIdleStream(context, calls);
    }
  }

  /** Runs calls on a stream that has no other work, and waits for them. */
  public static void onIdleStream(Context context, Consumer<CUstream> calls) {
    WorkQueue idle = context.streams.takeIdle();
    try {
      context.callRelaxed(
          () -> {
            calls.accept(idle.handle);
            return cuStreamSynchronize(idle.handle);
          });
    } finally {
      context.streams.putIdle(idle);
    }
  }
}
