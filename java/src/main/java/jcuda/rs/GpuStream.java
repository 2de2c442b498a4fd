package jcuda.rs;

import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.cuStreamAddCallback;
import static jcuda.driver.JCudaDriver.cuStreamQuery;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;
import static jcuda.rs.Statuses.check;

import java.lang.reflect.Array;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import jcuda.CudaException;
import jcuda.KernelWords;
import jcuda.Pointer;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.runtime.cudaStream_t;

/**
 * A queue of work for the GPU, which runs in order and beside that of other streams. Any thread may
 * use it. Two streams are ordered by {@link #waitFor}.
 */
public final class GpuStream extends ArraySource implements AutoCloseable {
  final WorkQueue queue;
  final Lifetime lifetime;
  private final Context context;

  /** Runs within the context. */
  GpuStream(WorkQueue queue) {
    this.queue = queue;
    this.context = queue.context;
    Object owner = queue.isHandedOver() ? null : this;
    lifetime =
        isDefault()
            ? context.lifetime
            : context.lifetime.child(owner, () -> "A GpuStream", queue::release);
  }

  @Override
  GpuStream stream() {
    return this;
  }

  /** Queues a copy from a Java array of the same length, which may be changed on return. */
  public <H> void upload(H values, GpuArray<H> to) {
    requireSameLength(Array.getLength(values), to);
    upload(values, 0, to);
  }

  /** Queues a copy of as many values as the array has, from {@code offset} on. */
  public <H> void upload(H values, int offset, GpuArray<H> to) {
    uploadBytes(to.within(values, offset), to);
  }

  /** Waits for the work so far, and returns a copy of the elements. */
  public <H> H download(GpuArray<H> from) {
    H values = from.newJavaArray();
    download(from, values, 0);
    return values;
  }

  /** Waits for the work so far, and copies into a Java array of the same length. */
  public <H> void download(GpuArray<H> from, H values) {
    requireSameLength(Array.getLength(values), from);
    download(from, values, 0);
  }

  /** Waits for the work so far, and copies into a Java array from {@code offset} on. */
  public <H> void download(GpuArray<H> from, H values, int offset) {
    downloadBytes(from, from.within(values, offset));
  }

  /** Queues a copy between arrays of the same length that do not overlap. Either may be pinned. */
  public <H> void copy(GpuArray<H> from, GpuArray<H> to) {
    if (from.length() != to.length() || from.element != to.element) {
      throw new IllegalArgumentException("Cannot copy " + from + " to " + to + "; take a slice");
    }
    if (Math.abs(from.address - to.address) < from.byteSize()) {
      throw new IllegalArgumentException("Cannot copy " + from + " to memory that overlaps it");
    }
    enqueue(() -> Transfers.copy(from, to, queue.handle), from, to);
  }

  /** Queues the setting of every element. */
  public void fill(ByteArray array, byte value) {
    fillBits(array, value);
  }

  /** Queues the setting of every element. */
  public void fill(ShortArray array, short value) {
    fillBits(array, value);
  }

  /** Queues the setting of every element. */
  public void fill(IntArray array, int value) {
    fillBits(array, value);
  }

  /** Queues the setting of every element. */
  public void fill(LongArray array, long value) {
    fillBits(array, value);
  }

  /** Queues the setting of every element. */
  public void fill(FloatArray array, float value) {
    fillBits(array, Float.floatToRawIntBits(value));
  }

  /** Queues the setting of every element. */
  public void fill(DoubleArray array, double value) {
    fillBits(array, Double.doubleToRawLongBits(value));
  }

  /**
   * Tells the arrays that other code queues work for them on this stream. The stream then waits for
   * them to be there, and closing them waits for the stream.
   */
  public void use(GpuArray<?>... arrays) {
    enqueue(() -> {}, arrays.clone());
  }

  /** Returns an event that happens when the work so far is done. */
  public GpuEvent record() {
    return holding(() -> new GpuEvent(queue));
  }

  /** Makes later work wait for the event. The calling thread does not wait. */
  public void waitFor(GpuEvent event) {
    context.requireOwn(event.context, "The event");
    event.lifetime.during(
        () ->
            enqueue(
                () -> {
                  if (event.capture != null) {
                    event.capture.join(queue, lifetime);
                  }
                  check(cuStreamWaitEvent(queue.handle, event.handle, 0));
                }));
  }

  /** Makes later work wait for the work that the other stream has so far. */
  public void waitFor(GpuStream other) {
    try (GpuEvent event = other.record()) {
      waitFor(event);
    }
  }

  /** Waits for the work so far. A virtual thread keeps its carrier; see {@link #completion}. */
  public void synchronize() {
    queue.requireNoCapture("wait");
    enqueue(() -> check(cuStreamSynchronize(queue.handle)));
  }

  /** Returns whether all its work is done. */
  public boolean isDone() {
    queue.requireNoCapture("ask for the end of the work");
    return holding(
        () -> Statuses.succeedsUnless(CUDA_ERROR_NOT_READY, () -> cuStreamQuery(queue.handle)));
  }

  /**
   * Returns a future of the work so far, which fails if a kernel does. It is completed on the
   * common pool, so what depends on it may use the GPU.
   */
  public CompletableFuture<Void> completion() {
    queue.requireNoCapture("ask for the end of the work");
    CompletableFuture<Integer> status = new CompletableFuture<>();
    CompletableFuture<Void> done =
        status.thenAcceptAsync(
            code -> {
              if (code != CUDA_SUCCESS) {
                throw Statuses.explained(new CudaException(CUresult.stringFor(code)));
              }
            });
    try {
      enqueue(
          () ->
              check(
                  cuStreamAddCallback(
                      queue.handle, (stream, code, data) -> status.complete(code), null, 0)));
    } catch (CudaException hasFailedAlready) {
      done.completeExceptionally(hasFailedAlready);
    }
    return done;
  }

  /**
   * Records the work that {@code steps} queues on this stream, without running it. That may be work
   * of JCuda and its siblings, since the GPU's context is current meanwhile. Another stream joins
   * in by waiting for this one, which must then wait for it in turn.
   *
   * <p>The steps cannot allocate, wait, or copy Java arrays: use pinned ones. The graph keeps the
   * arrays and kernels that it uses, even if they are closed.
   */
  public Graph capture(Runnable steps) {
    Objects.requireNonNull(steps, "steps");
    if (queue.address == 0) {
      throw new IllegalStateException("CUDA cannot capture the default stream; use newStream()");
    }
    return holding(() -> Graph.capture(this, steps));
  }

  /** Returns the stream for the driver API, which is valid until it is closed. */
  public CUstream handle() {
    return new CUstream(runtimeHandle());
  }

  /** Returns the stream for the runtime API and the siblings, which is valid until it is closed. */
  public cudaStream_t runtimeHandle() {
    lifetime.requireOpen();
    return new cudaStream_t(queue.handle);
  }

  /** Ends the stream without waiting. Its work goes on. The default stream ends with its Gpu. */
  @Override
  public void close() {
    if (!isDefault()) {
      lifetime.close();
    }
  }

  private boolean isDefault() {
    return queue == context.defaultQueue;
  }

  <H, A extends GpuArray<H>> A newArray(Element<H> element, long length, H values, Maker<A> maker) {
    long bytes = element.bytesOf(length);
    queue.requireNoCapture("allocate");
    Supplier<String> name = () -> element.describe(length);
    return holding(
        () -> {
          long address =
              bytes == 0
                  ? 0
                  : KernelWords.valueOf(context.pool.allocate(bytes, queue.handle, name));
          A array =
              maker.make(
                  length,
                  owner ->
                      new Allocation(owner, context, Allocation.Kind.POOLED, address, bytes, name));
          try {
            array.allocation.lifetime.during(() -> prepare(array, values));
          } catch (RuntimeException | Error failure) {
            array.close();
            throw failure;
          }
          return array;
        });
  }

  private <H> void prepare(GpuArray<H> array, H values) {
    try {
      if (values != null) {
        Transfers.upload(array.within(values, 0), array, queue.handle);
      }
    } finally {
      array.allocation.madeOn(queue);
    }
    queue.queued();
  }

  void uploadBytes(Pointer from, GpuArray<?> to) {
    queue.requireNoCapture("copy memory that is not pinned");
    enqueue(() -> Transfers.upload(from, to, queue.handle), to);
  }

  void downloadBytes(GpuArray<?> from, Pointer to) {
    queue.requireNoCapture("copy to memory that is not pinned");
    enqueue(() -> Transfers.download(from, to, queue.handle), from);
  }

  private void fillBits(GpuArray<?> array, long bits) {
    enqueue(() -> Transfers.fill(array, bits, queue.handle), array);
  }

  private <T> T holding(Supplier<T> task) {
    lifetime.hold();
    try {
      return context.get(task);
    } finally {
      lifetime.drop();
    }
  }

  void enqueue(Runnable work, GpuArray<?>... arrays) {
    Uses uses = new Uses(this, arrays.length);
    try {
      for (GpuArray<?> array : arrays) {
        uses.add(array);
      }
      context.run(work);
      queue.queued();
    } finally {
      uses.end();
    }
  }

  private static void requireSameLength(int length, GpuArray<?> array) {
    if (length != array.length()) {
      throw new IllegalArgumentException(
          "A Java array of "
              + length
              + " elements is not as long as "
              + array
              + "; take a slice, or give an offset");
    }
  }
}
