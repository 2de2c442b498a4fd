package jcuda.rs;

import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;
import static jcuda.rs.Statuses.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import jcuda.CudaException;
import jcuda.KernelWords;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** What a {@link Gpu} and all that it has made share. It does not keep the Gpu reachable. */
final class Context {
  final int ordinal;
  final CUdevice device = new CUdevice();
  final CUcontext handle = new CUcontext();
  final long address;
  final Lifetime lifetime;
  final Pool pool;
  final WorkQueue defaultQueue;

  /** The capture whose lambda a thread is running. */
  final ThreadLocal<Capture> capture = new ThreadLocal<>();

  /** Follows the streams that we may no longer touch, and frees what several streams have used. */
  final CUstream afterwards = new CUstream();

  private final Queue<CUevent> idleMarks = new ConcurrentLinkedQueue<>();

  Context(Gpu owner, int ordinal) {
    this.ordinal = ordinal;
    check(cuDeviceGet(device, ordinal));
    check(cuDevicePrimaryCtxRetain(handle, device));
    address = KernelWords.valueOf(handle);
    pool = new Pool(this);
    defaultQueue = new WorkQueue(this, new CUstream(), false);
    lifetime = Lifetime.root(owner, () -> "Gpu " + ordinal, this::release);
    try {
      call(() -> cuStreamCreate(afterwards, CU_STREAM_NON_BLOCKING));
      run(pool::create);
    } catch (RuntimeException failure) {
      cleanUp(lifetime::close);
      throw failure;
    }
  }

  /** The caller holds the lifetime, or that of something within it. */
  void run(Runnable task) {
    try {
      check(Bridge.withinNative(address, task));
    } catch (CudaException failure) {
      throw Statuses.explained(failure);
    }
  }

  void call(IntSupplier call) {
    run(() -> check(call.getAsInt()));
  }

  <T> T get(Supplier<T> task) {
    List<T> result = new ArrayList<>(1);
    run(() -> result.add(task.get()));
    return result.get(0);
  }

  /** The same for a caller that holds nothing yet. */
  <T> T make(Supplier<T> task) {
    lifetime.hold();
    try {
      return get(task);
    } finally {
      lifetime.drop();
    }
  }

  /** For the steps of a release, which fail only if the context has. Closing the Gpu says so. */
  void cleanUp(Runnable steps) {
    try {
      run(steps);
    } catch (CudaException contextHasFailed) {
      // All that the context had goes with it.
    }
  }

  int attribute(int attribute) {
    int[] value = {0};
    check(cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  void requireOwn(Context other, Object what) {
    if (other != this) {
      throw new IllegalArgumentException(what + " belongs to another Gpu object");
    }
  }

  /** An event after the stream's work so far. It goes back by {@link #recycle}. */
  CUevent mark(CUstream stream) {
    CUevent event = idleMarks.poll();
    if (event == null) {
      event = new CUevent();
      check(cuEventCreate(event, CU_EVENT_DISABLE_TIMING));
    }
    check(cuEventRecord(event, stream));
    return event;
  }

  void recycle(CUevent mark) {
    idleMarks.add(mark);
  }

  /** Has {@code follower} wait for the work that {@code leader} has so far. */
  void follow(CUstream follower, CUstream leader) {
    CUevent mark = mark(leader);
    check(cuStreamWaitEvent(follower, mark, 0));
    recycle(mark);
  }

  /** Throws the fault of a kernel that nobody has waited for, once all is given back. */
  private void release() {
    try {
      call(() -> cuStreamSynchronize(afterwards));
      call(() -> cuStreamSynchronize(defaultQueue.handle));
    } finally {
      cleanUp(
          () -> {
            pool.destroy();
            idleMarks.forEach(JCudaDriver::cuEventDestroy);
            if (KernelWords.valueOf(afterwards) != 0) {
              cuStreamDestroy(afterwards);
            }
          });
      check(cuDevicePrimaryCtxRelease(device));
    }
  }
}
