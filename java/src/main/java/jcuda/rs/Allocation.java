package jcuda.rs;

import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;
import static jcuda.rs.Statuses.check;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;

/** The memory behind an array and its slices, and the streams that have used it. */
final class Allocation {
  enum Kind {
    POOLED,
    PINNED,
    BORROWED
  }

  /** A ByteBuffer is shorter than 2 GiB. */
  private static final int VIEW_BYTES = 1 << 30;

  final Context context;
  final Kind kind;
  final long address;
  final Lifetime lifetime;

  private final Set<WorkQueue> users = ConcurrentHashMap.newKeySet(2);
  private final ByteBuffer[] views;

  /** Saves the usual launch the search among the users. */
  private volatile WorkQueue lastUser;

  /** After the allocation and the first upload, which every other stream must wait for. */
  private volatile CUevent ready;

  /** Counts the work on pinned memory, so that the host need not ask CUDA for each element. */
  private final AtomicLong uses = new AtomicLong();

  private volatile long usesAwaited;

  /** Runs within the context. */
  Allocation(
      Object owner, Context context, Kind kind, long address, long bytes, Supplier<String> name) {
    this.context = context;
    this.kind = kind;
    this.address = address;
    views = new ByteBuffer[kind == Kind.PINNED ? (int) ((bytes + VIEW_BYTES - 1) / VIEW_BYTES) : 0];
    for (int i = 0; i < views.length; i++) {
      long start = (long) i * VIEW_BYTES;
      views[i] = Addresses.view(address + start, Math.min(VIEW_BYTES, bytes - start));
    }
    lifetime = context.lifetime.child(kind == Kind.BORROWED ? null : owner, name, this::release);
  }

  /** Says on which stream it came into being. Runs within the context. */
  void madeOn(WorkQueue queue) {
    users.add(queue);
    lastUser = queue;
    ready = context.mark(queue.handle);
  }

  /** Comes before each piece of work on it. The caller holds both. */
  void use(WorkQueue queue) {
    Capture capture = queue.capture;
    if (capture != null) {
      capture.keep(this);
    } else if (queue != lastUser) {
      if (!users.contains(queue)) {
        admit(queue);
      }
      lastUser = queue;
    }
  }

  private synchronized void admit(WorkQueue queue) {
    if (ready != null) {
      context.call(() -> cuStreamWaitEvent(queue.handle, ready, 0));
    }
    // One stream that is gone stands for them all.
    users.stream()
        .filter(WorkQueue::isHandedOver)
        .skip(1)
        .collect(Collectors.toList())
        .forEach(users::remove);
    users.add(queue);
  }

  /** Comes after each piece of work on it. */
  void used() {
    if (kind == Kind.PINNED) {
      uses.incrementAndGet();
    }
  }

  /** Waits for every stream that has used it. */
  void await() {
    long seen = uses.get();
    if (kind != Kind.PINNED || seen != usesAwaited) {
      users.forEach(WorkQueue::await);
      usesAwaited = seen;
    }
  }

  /** Of pinned memory: the view that has this byte, which is at {@link #indexInView}. */
  ByteBuffer viewOf(long offset) {
    return views[(int) (offset / VIEW_BYTES)];
  }

  static int indexInView(long offset) {
    return (int) (offset % VIEW_BYTES);
  }

  private void release() {
    if (ready != null) {
      context.recycle(ready);
    }
    if (kind == Kind.BORROWED || address == 0) {
      return;
    }
    if (users.size() == 1) {
      lastUser.afterItsWork(this::free);
      return;
    }
    AtomicInteger left = new AtomicInteger(users.size() + 1);
    Runnable freeIfLast =
        () -> {
          if (left.decrementAndGet() == 0) {
            free(context.afterwards);
          }
        };
    for (WorkQueue user : users) {
      user.afterItsWork(
          stream -> {
            context.follow(context.afterwards, stream);
            freeIfLast.run();
          });
    }
    context.cleanUp(freeIfLast);
  }

  private void free(CUstream after) {
    if (kind == Kind.POOLED) {
      context.pool.free(Addresses.devicePointer(address), after);
    } else {
      check(cuStreamSynchronize(after));
      check(cuMemFreeHost(Addresses.pointer(address)));
    }
  }
}
