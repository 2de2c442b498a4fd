package jcuda.rs.internal.work;

import static jcuda.rs.internal.calls.Driver.cuGraphExecDestroy;
import static jcuda.rs.internal.calls.Driver.cuGraphLaunch;

import java.util.Map;
import java.util.Set;
import jcuda.driver.CUgraphExec;

/** What a {@link Capture} has recorded, with all that this uses. */
public final class Recording {
  public final CUgraphExec handle;
  private final Context context;
  private final Set<Lifetime> held;

  /** Whether other code may have added steps, whose arrays are not known. */
  private final boolean hasOtherCode;

  private Use uses;

  Recording(
      Context context,
      CUgraphExec handle,
      Map<Memory, History> histories,
      Set<Lifetime> held,
      boolean hasOtherCode) {
    this.context = context;
    this.handle = handle;
    this.held = held;
    this.hasOtherCode = hasOtherCode && !context.exposed.isEmpty();
    histories.forEach(
        (memory, history) -> {
          for (Stretch each : history.stretches()) {
            uses = new Use(memory, each.from, each.to, each.mode(), uses);
          }
        });
  }

  /** Begins the step, and queues one run as its work. The caller ends it. */
  public void run(Step step) {
    for (Use use = uses; use != null; use = use.next) {
      step.addHeld(use.memory, use.from, use.to, use.mode);
    }
    if (hasOtherCode) {
      step.followEverything();
    }
    WorkQueue queue = step.begin();
    context.call(() -> cuGraphLaunch(handle, queue.handle));
    step.queued("A graph");
  }

  /** Comes before other code is given the handle, with which it can use the arrays at any time. */
  public void expose() {
    for (Use use = uses; use != null; use = use.next) {
      use.memory.expose(use.from, use.to, use.mode);
    }
  }

  /** Ends the graph and its holds. Runs that are queued go on. */
  public void release() {
    context.cleanUp(() -> cuGraphExecDestroy(handle));
    held.forEach(Lifetime::drop);
  }
}
