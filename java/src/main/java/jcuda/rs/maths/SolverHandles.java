package jcuda.rs.maths;

import static jcuda.rs.internal.calls.Cusolver.cusolverDnCreate;
import static jcuda.rs.internal.calls.Cusolver.cusolverDnCreateParams;
import static jcuda.rs.internal.calls.Cusolver.cusolverDnDestroy;
import static jcuda.rs.internal.calls.Cusolver.cusolverDnDestroyParams;
import static jcuda.rs.internal.calls.Cusolver.cusolverDnSetStream;

import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jcuda.jcusolver.cusolverDnHandle;
import jcuda.jcusolver.cusolverDnParams;
import jcuda.rs.Access;
import jcuda.rs.Gpu;
import jcuda.rs.Type;

/**
 * A Gpu's handles of cuSOLVER. Each has scratch memory of its own, so it serves one stream at a
 * time.
 */
final class SolverHandles implements AutoCloseable {
  /** No more than threads have used at once. */
  private final Deque<Handle> idle = new ConcurrentLinkedDeque<>();

  static final class Handle {
    final cusolverDnHandle dense = new cusolverDnHandle();
    final cusolverDnParams options = new cusolverDnParams();

    Handle() {
      Solver.check(cusolverDnCreate(dense));
      Solver.check(cusolverDnCreateParams(options));
      Libraries.awaitSetUp();
    }

    void destroy() {
      cusolverDnDestroyParams(options);
      cusolverDnDestroy(dense);
    }
  }

  SolverHandles(Gpu gpu) {}

  /**
   * Runs a routine for each matrix, and waits.
   *
   * @param others the further tensors that it writes, of which some may be null
   * @return the first matrix for which the routine's info is not 0, or -1
   */
  static long forEach(Scope scope, Tensor matrices, Consumer<Solver> routine, Tensor... others) {
    if (matrices.length == 0) {
      return -1;
    }
    Deque<Handle> idle =
        scope.stream.gpu().attachment(SolverHandles.class, SolverHandles::new).idle;
    Tensor infos = scope.allocate(Type.I32, matrices.shape[0]);
    Access access = scope.stream.access().writes(matrices.region(), infos.region());
    Arrays.stream(others).filter(Objects::nonNull).forEach(other -> access.writes(other.region()));
    Handle[] handle = {idle.pollFirst()};
    int[] found;
    try {
      access.run(
          on -> {
            handle[0] = handle[0] != null ? handle[0] : new Handle();
            Solver.check(cusolverDnSetStream(handle[0].dense, on.runtimeStream()));
            for (long index = 0; index < infos.length; index++) {
              routine.accept(new Solver(scope, on, handle[0], matrices, infos, index));
            }
          });
      found = scope.stream.download(infos.region().asInts());
    } finally {
      if (handle[0] != null) {
        idle.addFirst(handle[0]);
      }
    }
    return IntStream.range(0, found.length).filter(i -> found[i] != 0).findFirst().orElse(-1);
  }

  @Override
  public void close() {
    idle.forEach(Handle::destroy);
  }
}
