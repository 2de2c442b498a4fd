package jcuda.rs;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.rs.internal.work.Mode;
import jcuda.rs.internal.work.Step;
import jcuda.rs.internal.work.WorkQueue;
import jcuda.runtime.cudaStream_t;

/**
 * Other code's work on a stream, with the arrays that it reads and writes. It is ordered, and
 * captured, just as a kernel's launch is, and nothing waits for it without need.
 *
 * <pre>{@code
 * stream.access().reads(x).writes(y).run(scope -> {
 *   cublasSetStream(blas, scope.runtimeStream());
 *   cublasSaxpy(blas, n, alpha, scope.pointer(x), 1, scope.pointer(y), 1);
 * });
 * }</pre>
 *
 * <p>One thread names the arrays. After that, any thread may run it any number of times.
 */
public final class Access {
  private final GpuStream stream;
  private final List<Span> read = new ArrayList<>(4);
  private final List<Span> written = new ArrayList<>(4);

  Access(GpuStream stream) {
    this.stream = stream;
  }

  /** Names arrays that the work only reads, and returns this. */
  public Access reads(GpuArray<?>... arrays) {
    return add(read, arrays);
  }

  /** Names arrays that the work may read and write, and returns this. */
  public Access writes(GpuArray<?>... arrays) {
    return add(written, arrays);
  }

  private Access add(List<Span> spans, GpuArray<?>[] arrays) {
    for (GpuArray<?> array : arrays) {
      spans.add(Objects.requireNonNull(array, "array").span);
    }
    return this;
  }

  /**
   * Runs code that queues the work on the scope's stream, with the GPU's context current. Other
   * threads' work that conflicts with it is queued after it returns. The code may use this API too,
   * on arrays that are named here or that no other thread has.
   */
  public void run(Consumer<Scope> code) {
    Objects.requireNonNull(code, "code");
    Step step = stream.step();
    try {
      read.forEach(span -> span.addTo(step, Mode.READ));
      written.forEach(span -> span.addTo(step, Mode.WRITE));
    } catch (RuntimeException refusal) {
      step.end();
      throw refusal;
    }
    step.runScope(
        queue -> {
          Scope scope = new Scope(step, queue);
          try {
            code.accept(scope);
          } finally {
            scope.isOver = true;
          }
        });
  }

  /** The addresses and the stream for one run. They are valid only for work that it queues. */
  public static final class Scope {
    private final Step step;
    private final WorkQueue queue;
    private boolean isOver;

    private Scope(Step step, WorkQueue queue) {
      this.step = step;
      this.queue = queue;
    }

    /**
     * Returns the address of an array that was named, or of a view within one.
     *
     * @throws IllegalArgumentException for any other array
     */
    public long address(GpuArray<?> array) {
      requireRunning();
      Span span = array.span;
      if (!step.has(span.memory, span.offset, span.offset + span.bytes)) {
        throw new IllegalArgumentException(array + " was not named in reads(..) or writes(..)");
      }
      return span.address();
    }

    /** Returns the same as a Pointer. */
    public CUdeviceptr pointer(GpuArray<?> array) {
      return Addresses.devicePointer(address(array));
    }

    /** Returns the stream for the driver API. In a capture it is the one that is recording. */
    public CUstream stream() {
      return new CUstream(runtimeStream());
    }

    /** Returns the same for the runtime API and the siblings. */
    public cudaStream_t runtimeStream() {
      requireRunning();
      return new cudaStream_t(queue.handle);
    }

    /**
     * Says that the work may be given up after it was queued, as a collective is at its deadline.
     * If the outcome fails, waiting for the stream throws. So does each use of an array that the
     * work wrote, or that was computed from one, until all of that array is set anew.
     *
     * <p>Call it before the work is queued. If the arrays rest on such work of another source, it
     * waits for that to end well, so that no unfinished values leave the GPU.
     *
     * @param source what queues the work; its outcomes end in order, and fail from the first
     *     failure on
     * @param outcome its {@code getNow} must throw once the stream is past unfinished work
     * @throws IllegalStateException in a capture
     */
    public void mayFailLater(Object source, CompletableFuture<?> outcome) {
      requireRunning();
      step.mayFailLater(Objects.requireNonNull(source), Objects.requireNonNull(outcome));
    }

    private void requireRunning() {
      if (isOver) {
        throw new IllegalStateException("The scope of an Access has ended with its run");
      }
    }
  }
}
