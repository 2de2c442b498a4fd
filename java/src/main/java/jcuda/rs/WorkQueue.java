package jcuda.rs;

import static jcuda.driver.CUstreamCaptureStatus.CU_STREAM_CAPTURE_STATUS_NONE;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamIsCapturing;
import static jcuda.rs.Statuses.check;

import java.util.function.Consumer;
import jcuda.KernelWords;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;

/** A stream as its arrays know it. They may outlive the {@link GpuStream}. */
final class WorkQueue {
  final Context context;
  final CUstream handle;
  final long address;
  private final boolean isBorrowed;

  /** Null unless its work is being recorded. */
  volatile Capture capture;

  /**
   * Whether the handle may be gone, and {@link Context#afterwards} stands for its work. A borrowed
   * stream is so from the start, since its owner may destroy it at any time.
   */
  private volatile boolean isHandedOver;

  WorkQueue(Context context, CUstream handle, boolean isBorrowed) {
    this.context = context;
    this.handle = handle;
    this.address = KernelWords.valueOf(handle);
    this.isBorrowed = isBorrowed;
    this.isHandedOver = isBorrowed;
  }

  boolean isHandedOver() {
    return isHandedOver;
  }

  void requireNoCapture(String action) {
    if (capture != null) {
      throw new IllegalStateException("Cannot " + action + " while the stream is being captured");
    }
  }

  /** Follows each piece of work that has been queued. */
  void queued() {
    if (isBorrowed && capture == null) {
      context.run(
          () -> {
            int[] status = {0};
            check(cuStreamIsCapturing(handle, status));
            if (status[0] == CU_STREAM_CAPTURE_STATUS_NONE) {
              context.follow(context.afterwards, handle);
            }
          });
    }
  }

  /** Gives the action a stream that is after all the work so far: now, or once a capture ends. */
  synchronized void afterItsWork(Consumer<CUstream> action) {
    if (capture != null) {
      capture.whenOver(() -> afterItsWork(action));
    } else {
      context.cleanUp(() -> action.accept(isHandedOver ? context.afterwards : handle));
    }
  }

  /** For a caller that does not hold the stream. */
  void await() {
    CUevent mark;
    synchronized (this) {
      requireNoCapture("wait for an array");
      mark = context.get(() -> context.mark(isHandedOver ? context.afterwards : handle));
    }
    context.call(() -> cuEventSynchronize(mark));
    context.recycle(mark);
  }

  synchronized void release() {
    if (!isHandedOver) {
      isHandedOver = true;
      context.cleanUp(() -> context.follow(context.afterwards, handle));
      context.cleanUp(() -> cuStreamDestroy(handle));
    }
  }
}
