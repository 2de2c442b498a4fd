package jcuda.rs;

import static jcuda.driver.CUevent_flags.CU_EVENT_DEFAULT;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventElapsedTime;
import static jcuda.driver.JCudaDriver.cuEventQuery;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;
import static jcuda.rs.Statuses.check;

import java.time.Duration;
import jcuda.CudaException;
import jcuda.driver.CUevent;

/** A point in a stream's work, from {@link GpuStream#record}. */
public final class GpuEvent implements AutoCloseable {
  final Context context;
  final CUevent handle = new CUevent();
  final Lifetime lifetime;

  /** Null unless it was recorded in a capture, where it only orders streams. */
  final Capture capture;

  /** Runs within the context. */
  GpuEvent(WorkQueue queue) {
    context = queue.context;
    capture = queue.capture;
    check(cuEventCreate(handle, CU_EVENT_DEFAULT));
    Runnable release = destroying(context, handle);
    try {
      check(cuEventRecord(handle, queue.handle));
    } catch (CudaException failure) {
      release.run();
      throw failure;
    }
    lifetime = context.lifetime.child(this, () -> "A GpuEvent", release);
  }

  private static Runnable destroying(Context context, CUevent handle) {
    return () -> context.cleanUp(() -> cuEventDestroy(handle));
  }

  /** Waits until it has happened. */
  public void synchronize() {
    ask(() -> check(cuEventSynchronize(handle)));
  }

  /** Returns whether it has happened. */
  public boolean isDone() {
    boolean[] done = {false};
    ask(() -> done[0] = Statuses.succeedsUnless(CUDA_ERROR_NOT_READY, () -> cuEventQuery(handle)));
    return done[0];
  }

  /** Waits for both events, and returns the GPU's time between them, to about a microsecond. */
  public Duration since(GpuEvent start) {
    context.requireOwn(start.context, "The first event");
    start.synchronize();
    synchronize();
    float[] milliseconds = {0};
    start.ask(() -> ask(() -> check(cuEventElapsedTime(milliseconds, start.handle, handle))));
    return Duration.ofNanos(Math.round(milliseconds[0] * 1e6));
  }

  /** Returns the event for the driver API, which is valid until it is closed. */
  public CUevent handle() {
    lifetime.requireOpen();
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
    lifetime.during(() -> context.run(question));
  }
}
