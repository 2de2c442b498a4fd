package jcuda.rs.internal.work;

import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static jcuda.rs.internal.calls.Driver.cuEventCreate;
import static jcuda.rs.internal.calls.Driver.cuEventDestroy;
import static jcuda.rs.internal.calls.Driver.cuEventRecord;
import static jcuda.rs.internal.calls.Driver.cuGraphDestroy;
import static jcuda.rs.internal.calls.Driver.cuGraphInstantiate;
import static jcuda.rs.internal.calls.Driver.cuStreamWaitEvent;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import jcuda.CudaException;
import jcuda.Internals;
import jcuda.driver.CUevent;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.rs.internal.calls.OpenCaptures;

/** Records every step that one thread takes, on whichever stream. Only that thread changes it. */
public final class Capture {
  private static final ThreadLocal<Capture> CURRENT = new ThreadLocal<>();

  /** Saves the usual step the thread's map. */
  private static final AtomicInteger OPEN = new AtomicInteger();

  final Context context;
  final Stall stall = new Stall();
  volatile boolean hasBorrowedStream;
  private final WorkQueue origin;

  /** Those that CUDA is capturing, with their holds. */
  private final Map<WorkQueue, Lifetime> streams = new LinkedHashMap<>();

  private final Set<Lifetime> held = new HashSet<>();

  /** The order within the graph, which also tells what a run of it reads and writes. */
  private final Map<Memory, History> histories = new HashMap<>();

  /** What was allocated meanwhile, and has not been used yet. Each run zeroes it anew. */
  private final Set<Memory> fresh = new HashSet<>();

  private Capture(WorkQueue origin) {
    this.context = origin.context;
    this.origin = origin;
  }

  /** Returns the capture that this thread is making, or null. */
  public static Capture current() {
    return OPEN.get() == 0 ? null : CURRENT.get();
  }

  /** For what no graph can hold. */
  public static void requireNone(String action) {
    if (current() != null) {
      throw new IllegalStateException(
          "Cannot " + action + " while this thread's steps are being captured");
    }
  }

  /** Records the steps, with the stream as the graph's first. The caller holds that. */
  public static Recording record(WorkQueue origin, Lifetime stream, Runnable steps) {
    requireNone("begin a capture");
    Context context = origin.context;
    synchronized (context.lock) {
      if (context.scopes.containsKey(Thread.currentThread())) {
        throw new IllegalStateException("Cannot begin a capture within an Access");
      }
    }
    Capture capture = new Capture(origin);
    CUgraphExec executable = new CUgraphExec();
    try {
      capture.claim(origin, stream);
      capture.instantiate(executable, steps);
      boolean hasOtherCode = capture.streams.keySet().stream().anyMatch(each -> each.isShared);
      return new Recording(context, executable, capture.histories, capture.held, hasOtherCode);
    } catch (RuntimeException | Error failure) {
      capture.held.forEach(Lifetime::drop);
      throw failure;
    } finally {
      capture.streams.forEach(Capture::giveUp);
    }
  }

  private void instantiate(CUgraphExec executable, Runnable steps) {
    CUgraph graph = new CUgraph();
    context.everything.captureBegins(this);
    try {
      try {
        // The relaxed mode leaves other threads free to do anything meanwhile.
        context.call(
            () -> OpenCaptures.beginUnlisted(origin.handle, CU_STREAM_CAPTURE_MODE_RELAXED));
        runSteps(steps, graph);
        context.call(() -> OpenCaptures.endUnlisted(origin.handle, graph));
      } finally {
        context.everything.captureEnds(this);
      }
      context.callRelaxed(() -> cuGraphInstantiate(executable, graph, 0));
    } finally {
      if (Internals.valueOf(graph) != 0) {
        context.cleanUp(() -> cuGraphDestroy(graph));
      }
    }
  }

  private void runSteps(Runnable steps, CUgraph graph) {
    OPEN.incrementAndGet();
    CURRENT.set(this);
    try {
      keepExposed();
      stall.watch();
      context.lend(steps);
      keepExposed();
      streams.keySet().forEach(stream -> follow(origin, stream));
    } catch (RuntimeException | Error failure) {
      try {
        context.call(() -> OpenCaptures.endUnlisted(origin.handle, graph));
      } catch (CudaException spoiled) {
        failure.addSuppressed(spoiled);
      }
      throw failure;
    } finally {
      CURRENT.remove();
      OPEN.decrementAndGet();
    }
  }

  /** Other code's steps, and tables of addresses, may use any array whose address was taken. */
  private void keepExposed() {
    for (Memory memory : context.exposed.values()) {
      if (!held.contains(memory.lifetime) && memory.lifetime.tryHold()) {
        held.add(memory.lifetime);
      }
    }
  }

  /** Takes a stream, which the caller holds, from the other threads. */
  private void claim(WorkQueue queue, Lifetime stream) {
    if (queue.isCapturedByOtherCode()) {
      throw new IllegalStateException("The stream is being captured by other code");
    }
    Turn.awaitStream(queue, () -> tryToClaim(queue));
    stream.holdAgain();
    streams.put(queue, stream);
    hasBorrowedStream |= queue.isBorrowed;
    Waits.until(() -> queue.openSteps.get() == 0);
    queue.seal();
  }

  private boolean tryToClaim(WorkQueue queue) {
    synchronized (context.lock) {
      if (queue.capture == null) {
        queue.capture = this;
      }
      return queue.capture == this;
    }
  }

  private static void giveUp(WorkQueue queue, Lifetime stream) {
    queue.unseal();
    queue.capture = null;
    try {
      if (queue.isBorrowed) {
        queue.context.cleanUp(() -> queue.context.streams.drain(queue));
      }
    } finally {
      stream.drop();
    }
  }

  /** Makes a stream, which the caller holds, a branch of the graph that starts at the event. */
  public void branch(WorkQueue queue, Lifetime stream, CUevent start) {
    context.requireOwn(queue.context, "The stream");
    if (queue.address != 0 && !streams.containsKey(queue)) {
      claim(queue, stream);
    }
    context.call(() -> cuStreamWaitEvent(streamFor(queue).handle, start, 0));
  }

  private WorkQueue streamFor(WorkQueue wanted) {
    return streams.containsKey(wanted) ? wanted : origin;
  }

  void noteNew(Memory memory) {
    fresh.add(memory);
  }

  /** Orders a step within the graph, and returns the stream that records it. */
  WorkQueue record(Step step, WorkQueue wanted) {
    if (wanted.context != context) {
      throw new IllegalStateException(
          "Cannot use GPU " + wanted.context.ordinal + " while another GPU is being captured");
    }
    WorkQueue queue = streamFor(wanted);
    keep(step.codeHeld);
    for (Use use = step.uses; use != null; use = use.next) {
      Memory memory = use.memory;
      keep(memory.lifetime);
      if (!use.setsEveryByte() && memory.bytes > 0 && fresh.remove(memory)) {
        order(new Use(memory, 0, memory.bytes, Mode.WRITE, null), queue);
        context.run(() -> memory.zero(queue.handle));
      }
    }
    for (Use use = step.uses; use != null; use = use.next) {
      fresh.remove(use.memory);
      order(use, queue);
    }
    return queue;
  }

  private void order(Use use, WorkQueue queue) {
    Set<Timeline> leaders = new HashSet<>();
    Ticket neverDone = new Ticket(queue, Long.MAX_VALUE);
    histories
        .computeIfAbsent(use.memory, unused -> new History())
        .add(neverDone, use.from, use.to, use.mode, true, other -> leaders.add(other.timeline));
    leaders.forEach(leader -> follow(queue, (WorkQueue) leader));
  }

  private void keep(Lifetime lifetime) {
    if (lifetime != null && held.add(lifetime)) {
      lifetime.holdAgain();
    }
  }

  private void follow(WorkQueue follower, WorkQueue leader) {
    if (follower == leader) {
      return;
    }
    context.run(
        () -> {
          CUevent edge = new CUevent();
          check(cuEventCreate(edge, CU_EVENT_DISABLE_TIMING));
          try {
            check(cuEventRecord(edge, leader.handle));
            check(cuStreamWaitEvent(follower.handle, edge, 0));
          } finally {
            cuEventDestroy(edge);
          }
        });
  }
}
