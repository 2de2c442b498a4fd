package jcuda.rs;

import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.rs.internal.calls.Driver.cuStreamAddCallback;
import static jcuda.rs.internal.calls.Driver.cuStreamWaitEvent;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import jcuda.CudaException;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.rs.internal.work.Capture;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Doubts;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Mode;
import jcuda.rs.internal.work.Step;
import jcuda.rs.internal.work.WorkQueue;
import jcuda.runtime.cudaStream_t;

/**
 * A queue of work for the GPU, which runs in order and beside that of other streams. Any thread may
 * use it. Work waits for another stream's where one of them writes bytes that the other uses.
 */
public final class GpuStream extends ArraySource implements AutoCloseable {
  final Gpu gpu;
  final WorkQueue queue;

  /** That of the Gpu for the default stream and for a borrowed one, which have nothing to end. */
  final Lifetime lifetime;

  private final Context context;
  private volatile boolean isGivenBack;

  private GpuStream(Gpu gpu, WorkQueue queue, boolean isOwn) {
    this.gpu = gpu;
    this.queue = queue;
    Context context = queue.context;
    this.context = context;
    Runnable release = () -> context.cleanUp(() -> context.streams.close(queue));
    lifetime = isOwn ? gpu.lifetime.child(this, () -> "A GpuStream", release) : gpu.lifetime;
  }

  /** The caller holds the Gpu. */
  static GpuStream open(Gpu gpu) {
    return new GpuStream(gpu, gpu.context.streams.open(gpu.lifetime), true);
  }

  static GpuStream over(Gpu gpu, WorkQueue queue) {
    return new GpuStream(gpu, queue, false);
  }

  @Override
  GpuStream stream() {
    return this;
  }

  /** Returns the Gpu that made it. */
  public Gpu gpu() {
    return gpu;
  }

  /** Queues a copy from a Java array of the same length, which may be changed on return. */
  public <H> void upload(H values, GpuArray<H> to) {
    to.javaArrays.requireSameSize(values, to.span);
    upload(values, 0, to);
  }

  /** Queues a copy of as many values as the array has, from {@code offset} on. */
  public <H> void upload(H values, int offset, GpuArray<H> to) {
    Transfers.upload(this, to.javaArrays.within(values, offset, to.span), to.span);
  }

  /** Waits for the work so far, and returns a copy of the elements. */
  public <H> H download(GpuArray<H> from) {
    H values = from.javaArrays.newFor(from.span);
    download(from, values, 0);
    return values;
  }

  /** Waits for the work so far, and copies into a Java array of the same length. */
  public <H> void download(GpuArray<H> from, H values) {
    from.javaArrays.requireSameSize(values, from.span);
    download(from, values, 0);
  }

  /** Waits for the work so far, and copies into a Java array from {@code offset} on. */
  public <H> void download(GpuArray<H> from, H values, int offset) {
    Transfers.download(this, from.span, from.javaArrays.within(values, offset, from.span));
  }

  /**
   * Queues a copy between arrays of the same type and length that do not overlap. Either may be
   * pinned.
   */
  public void copy(GpuArray<?> from, GpuArray<?> to) {
    if (from.length() != to.length() || from.type() != to.type()) {
      throw new IllegalArgumentException(
          "Cannot copy " + from + " to " + to + "; take a slice, or a view of the same type");
    }
    if (from.overlaps(to)) {
      throw new IllegalArgumentException("Cannot copy " + from + " to memory that overlaps it");
    }
    Transfers.copy(this, from.span, to.span);
  }

  /** Queues the setting of every element. */
  public void fill(ByteArray array, byte value) {
    Transfers.fill(this, array.span, value);
  }

  /** Queues the setting of every element. */
  public void fill(ShortArray array, short value) {
    Transfers.fill(this, array.span, value);
  }

  /** Queues the setting of every element. */
  public void fill(IntArray array, int value) {
    Transfers.fill(this, array.span, value);
  }

  /** Queues the setting of every element. */
  public void fill(LongArray array, long value) {
    Transfers.fill(this, array.span, value);
  }

  /** Queues the setting of every element. */
  public void fill(FloatArray array, float value) {
    Transfers.fill(this, array.span, Float.floatToRawIntBits(value));
  }

  /** Queues the setting of every element. */
  public void fill(DoubleArray array, double value) {
    Transfers.fill(this, array.span, Double.doubleToRawLongBits(value));
  }

  /** Begins to describe other code's work on this stream, such as a call of cuBLAS. */
  public Access access() {
    return new Access(this);
  }

  /**
   * Tells the arrays that other code will queue work for them on this stream, by their {@link
   * GpuArray#pointer}. An {@link #access} does that at far less cost.
   */
  public void use(GpuArray<?>... arrays) {
    for (GpuArray<?> array : arrays) {
      Transfers.step(this, array.span, Mode.WRITE).run(stream -> {});
      array.span.expose();
    }
  }

  /** Returns an event that happens when the work so far is done. */
  public GpuEvent record() {
    Step step = step();
    try {
      WorkQueue stream = step.begin();
      return gpu.make(() -> new GpuEvent(gpu, stream));
    } finally {
      step.end();
    }
  }

  /** Makes later work wait for the event. The calling thread does not wait. */
  public void waitFor(GpuEvent event) {
    context.requireOwn(event.context, "The event");
    Capture capture = Capture.current();
    if (event.capture != capture) {
      throw new IllegalStateException(
          "Only the steps of a capture can wait for its events, and they can wait for no other");
    }
    event.lifetime.during(
        event,
        () -> {
          if (capture == null) {
            step().run(stream -> check(cuStreamWaitEvent(stream, event.handle, 0)));
          } else {
            lifetime.during(this, () -> capture.branch(queue, lifetime, event.handle));
          }
        });
  }

  /** Makes later work wait for the work that the other stream has so far. */
  public void waitFor(GpuStream other) {
    try (GpuEvent event = other.record()) {
      waitFor(event);
    }
  }

  /** Waits for the work so far. */
  public void synchronize() {
    Capture.requireNone("wait");
    holding(
        () -> {
          Doubts doubts = queue.doubts();
          queue.await(queue.position());
          queue.report(doubts);
          return null;
        });
  }

  /** Returns whether all its work is done. */
  public boolean isDone() {
    Capture.requireNone("ask for the end of the work");
    return holding(() -> queue.hasReached(queue.position()));
  }

  /**
   * Returns a future of the work so far, which fails if a kernel does. It is completed on the
   * common pool, so what depends on it may use the GPU.
   */
  public CompletableFuture<Void> completion() {
    Capture.requireNone("ask for the end of the work");
    Doubts doubts = queue.doubts();
    CompletableFuture<Integer> status = new CompletableFuture<>();
    CompletableFuture<Void> done =
        status.thenAcceptAsync(
            code -> {
              if (code != CUDA_SUCCESS) {
                throw context.noted(new CudaException(code, CUresult.stringFor(code)));
              }
              queue.report(doubts);
            });
    try {
      step()
          .run(
              on ->
                  check(
                      cuStreamAddCallback(
                          on, (stream, code, data) -> status.complete(code), null, 0)));
    } catch (CudaException hasFailedAlready) {
      done.completeExceptionally(hasFailedAlready);
    }
    return done;
  }

  /**
   * Records all work that {@code steps} queues on this thread, without running it. That may be work
   * of JCuda and its siblings on this stream, since the GPU's context is current meanwhile. Steps
   * are recorded one after another, whichever stream they name. A stream that waits for this one
   * becomes a branch of the graph, which runs beside it.
   *
   * <p>The steps cannot wait, or copy Java arrays: use pinned ones. An array that they allocate
   * starts each run with zeroes. The graph keeps the arrays and kernels that it uses, even if they
   * are closed.
   */
  public Graph capture(Runnable steps) {
    Objects.requireNonNull(steps, "steps");
    if (queue.address == 0) {
      throw new IllegalStateException("CUDA cannot capture the default stream; use newStream()");
    }
    return holding(() -> new Graph(gpu, Capture.record(queue, lifetime, steps)));
  }

  /** Returns whether this thread is within {@link #capture}, so that its work is recorded. */
  public boolean isCapturing() {
    return Capture.current() != null;
  }

  /** Returns the stream for the driver API, which is valid until it is closed. */
  public CUstream handle() {
    return new CUstream(runtimeHandle());
  }

  /** Returns the stream for the runtime API and the siblings, which is valid until it is closed. */
  public cudaStream_t runtimeHandle() {
    return holding(
        () -> {
          lifetime.handOut();
          queue.share();
          return new cudaStream_t(queue.handle);
        });
  }

  /** Ends the stream without waiting. Its work goes on. The default stream ends with its Gpu. */
  @Override
  public void close() {
    if (lifetime != gpu.lifetime) {
      lifetime.close();
    } else if (this != gpu.stream()) {
      isGivenBack = true;
    }
  }

  /** Returns a step on this stream, which the caller must end. */
  Step step() {
    requireOpen();
    Step step = Step.onStream(queue);
    step.holdStream(lifetime, this);
    return step;
  }

  Span newSpan(Type type, long length) {
    requireOpen();
    lifetime.requireOpen();
    return Spans.allocate(gpu, type, length, queue);
  }

  private <T> T holding(Supplier<T> task) {
    requireOpen();
    lifetime.hold(this);
    try {
      context.requireUsable();
      return task.get();
    } finally {
      lifetime.drop();
    }
  }

  private void requireOpen() {
    if (isGivenBack) {
      throw new IllegalStateException("A GpuStream is closed");
    }
  }
}
