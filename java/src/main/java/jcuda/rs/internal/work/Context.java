package jcuda.rs.internal.work;

import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUresult.CUDA_ERROR_CONTEXT_IS_DESTROYED;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static jcuda.rs.internal.calls.Driver.cuCtxGetCurrent;
import static jcuda.rs.internal.calls.Driver.cuCtxGetId;
import static jcuda.rs.internal.calls.Driver.cuCtxSetCurrent;
import static jcuda.rs.internal.calls.Driver.cuDeviceGet;
import static jcuda.rs.internal.calls.Driver.cuDeviceGetAttribute;
import static jcuda.rs.internal.calls.Driver.cuDevicePrimaryCtxRelease;
import static jcuda.rs.internal.calls.Driver.cuDevicePrimaryCtxRetain;
import static jcuda.rs.internal.calls.Driver.cuDriverGetVersion;
import static jcuda.rs.internal.calls.Driver.cuEventCreate;
import static jcuda.rs.internal.calls.Driver.cuEventDestroy;
import static jcuda.rs.internal.calls.Driver.cuEventQuery;
import static jcuda.rs.internal.calls.Driver.cuEventSynchronize;
import static jcuda.rs.internal.calls.Driver.cuThreadExchangeStreamCaptureMode;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import jcuda.CudaException;
import jcuda.Internals;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.rs.internal.calls.Contexts;
import jcuda.rs.internal.calls.Resets;

/** A device's primary context, which all Gpu objects of that device share. */
public final class Context {
  public final int ordinal;
  public final CUdevice device = new CUdevice();
  public final long address;
  public final int driverVersion;
  public final WorkQueue defaultQueue;
  public final Streams streams = new Streams(this);
  public final WholeContext everything;

  /** Guards every {@link History} and {@link #scopes}. Nobody waits or calls CUDA under it. */
  final Object lock = new Object();

  /** The innermost step in which a thread is running other code. */
  final Map<Thread, Turn> scopes = new HashMap<>();

  /** The memory whose address other code has, by that address. */
  final ConcurrentNavigableMap<Long, Memory> exposed = new ConcurrentSkipListMap<>();

  final CUcontext handle = new CUcontext();
  private final Queue<CUevent> idleEvents = new ConcurrentLinkedQueue<>();

  /** A reset keeps the handle, and changes this. */
  private final long id;

  private volatile int resetsSeen = Resets.count();

  /** The status that has ended the context, if any has. */
  private volatile int fault = CUDA_SUCCESS;

  /** Retains the context until {@link #release}. */
  public Context(int ordinal) {
    this.ordinal = ordinal;
    int[] version = {0};
    check(cuDriverGetVersion(version));
    driverVersion = version[0];
    check(cuDeviceGet(device, ordinal));
    check(cuDevicePrimaryCtxRetain(handle, device));
    try {
      address = Internals.valueOf(handle);
      id = currentId();
      defaultQueue = new WorkQueue(this, new CUstream(), false);
      everything = new WholeContext(this);
    } catch (RuntimeException failure) {
      cuDevicePrimaryCtxRelease(device);
      throw failure;
    }
  }

  /** Throws the explanation if a kernel is known to have failed, or the context was reset. */
  public void requireUsable() {
    if (wasReset()) {
      throw new CudaException(
          CUDA_ERROR_CONTEXT_IS_DESTROYED,
          "CUDA_ERROR_CONTEXT_IS_DESTROYED: other code has reset GPU "
              + ordinal
              + ", which ended all that this Gpu had made; open a new one");
    }
    if (fault != CUDA_SUCCESS) {
      throw Statuses.lost(fault);
    }
  }

  /** Returns whether other code has reset the device since this was made. */
  public boolean wasReset() {
    int resets = Resets.count();
    if (resets != resetsSeen) {
      try {
        if (currentId() != id) {
          fault = CUDA_ERROR_CONTEXT_IS_DESTROYED;
        }
      } catch (CudaException notActive) {
        fault = CUDA_ERROR_CONTEXT_IS_DESTROYED;
      }
      resetsSeen = resets;
    }
    return fault == CUDA_ERROR_CONTEXT_IS_DESTROYED;
  }

  private long currentId() {
    long[] current = {0};
    check(cuCtxGetId(handle, current));
    return current[0];
  }

  /** Asks the driver whether the context has ended, without waiting for any work. */
  public boolean isLost() {
    try {
      // The driver notices a fault only when it is asked about the work that had it.
      streams.poll();
      everything.hasReached(everything.advance());
    } catch (CudaException failure) {
      return fault != CUDA_SUCCESS;
    }
    return false;
  }

  /** Runs short calls of ours with the context current. A virtual thread keeps its carrier. */
  public void run(Runnable task) {
    requireUsable();
    try {
      check(Contexts.within(address, task));
    } catch (CudaException failure) {
      throw noted(failure);
    }
  }

  /** Does the same for one call, and throws unless that succeeds. */
  public void call(IntSupplier call) {
    run(() -> check(call.getAsInt()));
  }

  /** Does the same for a task with a result. */
  public <T> T get(Supplier<T> task) {
    List<T> result = new ArrayList<>(1);
    run(() -> result.add(task.get()));
    return result.get(0);
  }

  /** Does the same for calls that wait, ask or allocate, which would spoil other code's capture. */
  public <T> T relaxed(Supplier<T> task) {
    return get(
        () -> {
          int[] mode = {CU_STREAM_CAPTURE_MODE_RELAXED};
          check(cuThreadExchangeStreamCaptureMode(mode));
          try {
            return task.get();
          } finally {
            cuThreadExchangeStreamCaptureMode(mode);
          }
        });
  }

  /** Does the same for one call, and throws unless that succeeds. */
  public void callRelaxed(IntSupplier call) {
    relaxed(
        () -> {
          check(call.getAsInt());
          return null;
        });
  }

  /** Runs the user's code with the context current. What that throws passes through. */
  public void lend(Runnable code) {
    requireUsable();
    if (!Waits.isVirtualThread()) {
      check(Contexts.within(address, code));
      return;
    }
    // A native frame would keep the carrier while the code waits. The context follows the thread.
    CUcontext own = new CUcontext();
    check(cuCtxGetCurrent(own));
    check(cuCtxSetCurrent(handle));
    try {
      code.run();
    } finally {
      cuCtxSetCurrent(own);
    }
  }

  /** For the steps of a release, which fail only if the context has. Closing the Gpu says so. */
  public void cleanUp(Runnable steps) {
    try {
      if (!wasReset()) {
        Contexts.within(address, steps);
      }
    } catch (CudaException contextHasFailed) {
      // All that the context had goes with it.
    }
  }

  /** Remembers a failure that ends the context, and returns what to throw for it. */
  public CudaException noted(CudaException failure) {
    if (Statuses.isFatal(failure.getStatus())) {
      fault = failure.getStatus();
    }
    return Statuses.explained(failure);
  }

  /** Returns the value of one of the device's attributes. */
  public int attribute(int attribute) {
    int[] value = {0};
    check(cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  /** Throws unless something that belongs to the other context can be used in this one. */
  public void requireOwn(Context other, Object what) {
    if (other != this) {
      requireUsable();
      other.requireUsable();
      throw new IllegalArgumentException(
          what + " belongs to GPU " + other.ordinal + ", not to GPU " + ordinal);
    }
  }

  /** Returns the array's memory around an address that other code was given, or null. */
  public Memory exposedAt(long address) {
    Map.Entry<Long, Memory> below = exposed.floorEntry(address);
    return below != null && address - below.getKey() < below.getValue().bytes
        ? below.getValue()
        : null;
  }

  /** Returns whether an event has happened. */
  public boolean hasHappened(CUevent event) {
    return relaxed(() -> Statuses.succeedsUnless(CUDA_ERROR_NOT_READY, () -> cuEventQuery(event)));
  }

  /** Waits for an event. A virtual thread does so in Java, and leaves its carrier to others. */
  public void await(CUevent event) {
    if (Waits.isVirtualThread()) {
      Waits.until(() -> hasHappened(event));
    } else {
      callRelaxed(() -> cuEventSynchronize(event));
    }
  }

  CUevent takeEvent() {
    CUevent idle = idleEvents.poll();
    if (idle != null) {
      return idle;
    }
    CUevent made = new CUevent();
    call(() -> cuEventCreate(made, CU_EVENT_DISABLE_TIMING));
    return made;
  }

  /** Does what {@link #call} would for {@code cuEventRecord}, which many launches need. */
  void record(CUevent event, CUstream stream) {
    requireUsable();
    try {
      check(Contexts.record(address, event, stream));
    } catch (CudaException failure) {
      throw noted(failure);
    }
  }

  void recycle(CUevent event) {
    idleEvents.add(event);
  }

  /** Gives all back. Nothing may use it any more. */
  public void release() {
    cleanUp(
        () -> {
          streams.destroy();
          defaultQueue.forgetMarks();
          everything.forgetMarks();
          idleEvents.forEach(event -> cuEventDestroy(event));
        });
    try {
      cuDevicePrimaryCtxRelease(device);
    } catch (CudaException contextHasFailed) {
      // Whoever closed the Gpu has been told.
    }
  }
}
