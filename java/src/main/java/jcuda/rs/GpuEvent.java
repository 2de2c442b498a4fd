package jcuda.rs;

import static jcuda.driver.CUevent_flags.CU_EVENT_DEFAULT;
import static jcuda.rs.internal.calls.Driver.cuEventCreate;
import static jcuda.rs.internal.calls.Driver.cuEventDestroy;
import static jcuda.rs.internal.calls.Driver.cuEventElapsedTime;
import static jcuda.rs.internal.calls.Driver.cuEventRecord;
import static jcuda.rs.internal.work.Statuses.check;

import java.time.Duration;
import jcuda.CudaException;
import jcuda.driver.CUevent;
import jcuda.rs.internal.work.Capture;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Doubts;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.WorkQueue;

/** A point in a stream's work, from {@link GpuStream#record}. */
public final class GpuEvent implements AutoCloseable {
  final Context context;
  final CUevent handle = new CUevent();
  final Lifetime lifetime;

  /** Null unless it was recorded in a capture, where it only orders streams. */
  final Capture capture;

  /** Keeps the Gpu from being abandoned. */
  private final Gpu gpu;

  private final Doubts doubts;

  /** Runs within the context. */
  GpuEvent(Gpu gpu, WorkQueue queue) {
    this.gpu = gpu;
    context = queue.context;
    capture = Capture.current();
    doubts = queue.doubts();
    check(cuEventCreate(handle, CU_EVENT_DEFAULT));
    Runnable release = destroying(context, handle);
    try {
      check(cuEventRecord(handle, queue.handle));
    } catch (CudaException failure) {
      release.run();
      throw failure;
    }
    lifetime = this.gpu.lifetime.child(this, () -> "A GpuEvent", release);
  }

  private static Runnable destroying(Context context, CUevent handle) {
    return () -> context.cleanUp(() -> cuEventDestroy(handle));
  }

  /** Waits until it has happened. */
  public void synchronize() {
    Capture.requireNone("wait");
    ask(() -> context.await(handle));
    Doubts.requireNoFailure(doubts);
  }

  /** Returns whether it has happened. */
  public boolean isDone() {
    boolean[] done = {false};
    ask(() -> done[0] = context.hasHappened(handle));
    return done[0];
  }

  /** Waits for both events, and returns the GPU's time between them, to about a microsecond. */
  public Duration since(GpuEvent start) {
    context.requireOwn(start.context, "The first event");
    start.synchronize();
    synchronize();
    float[] milliseconds = {0};
    start.ask(
        () ->
            ask(() -> context.call(() -> cuEventElapsedTime(milliseconds, start.handle, handle))));
    return Duration.ofNanos(Math.round(milliseconds[0] * 1e6));
  }

  /** Returns the event for the driver API, which is valid until it is closed. */
  public CUevent handle() {
    lifetime.requireOpen();
    lifetime.handOut();
    return handle;
  }

  /** Ends the event. Streams that wait for it still do. */
  @Override
  public void close() {
    lifetime.close();
  }

  private void ask(Runnable question) {
    if (capture != null) {
      throw new IllegalStateException(
          "An event of a capture never happens; it only orders streams");
    }
    lifetime.during(this, question);
  }
}
