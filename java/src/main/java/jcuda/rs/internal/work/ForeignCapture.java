package jcuda.rs.internal.work;

import static jcuda.rs.internal.calls.Driver.cuGraphRetainUserObject;
import static jcuda.rs.internal.calls.Driver.cuStreamGetCaptureInfo;
import static jcuda.rs.internal.calls.Driver.cuUserObjectCreate;
import static jcuda.rs.internal.calls.Driver.cuUserObjectRelease;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.ArrayList;
import java.util.List;
import jcuda.driver.CUgraph;
import jcuda.driver.CUuserObject;

/** Steps that become part of a graph which other code is capturing, and may run at any time. */
final class ForeignCapture {
  /** CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, which CUDA demands. */
  private static final int NO_DESTRUCTOR_SYNC = 1;

  /** With an older driver, whoever made the graph keeps its arrays open. */
  private static final int FIRST_THAT_NAMES_THE_GRAPH = 12_030;

  private ForeignCapture() {}

  /** Hands the step's arrays out, and keeps them and its kernel for as long as the graph lives. */
  static void record(Step step, WorkQueue queue) {
    List<Lifetime> used = new ArrayList<>();
    for (Use use = step.uses; use != null; use = use.next) {
      use.memory.expose(use.from, use.to, use.mode);
      used.add(use.memory.lifetime);
    }
    if (step.codeHeld != null) {
      used.add(step.codeHeld);
    }
    if (queue.context.driverVersion < FIRST_THAT_NAMES_THE_GRAPH) {
      return;
    }
    queue.context.run(
        () -> {
          CUgraph graph = new CUgraph();
          check(cuStreamGetCaptureInfo(queue.handle, new int[1], null, graph, null, null, null));
          CUuserObject keeper = new CUuserObject();
          check(
              cuUserObjectCreate(
                  keeper,
                  null,
                  unused -> used.forEach(Lifetime::dropLater),
                  1,
                  NO_DESTRUCTOR_SYNC));
          used.forEach(Lifetime::holdAgain);
          try {
            check(cuGraphRetainUserObject(graph, keeper, 1, 0));
          } finally {
            cuUserObjectRelease(keeper, 1);
          }
        });
  }
}
