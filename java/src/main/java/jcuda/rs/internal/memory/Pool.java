package jcuda.rs.internal.memory;

import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.rs.internal.calls.Driver.cuMemAllocHost;
import static jcuda.rs.internal.calls.Driver.cuMemFree;
import static jcuda.rs.internal.calls.Driver.cuMemFreeHost;
import static jcuda.rs.internal.calls.Driver.cuMemGetInfo;
import static jcuda.rs.internal.work.Statuses.succeedsUnless;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongFunction;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.WorkQueue;

/** The device memory and the pinned memory of a device's arrays. */
public final class Pool {
  private static final long MIB = 1 << 20;
  private static final long SMALLEST = 512;
  private static final long LARGEST = 1L << 56;
  private static final int MOST_ATTEMPTS = 20;

  final Context context;
  private final DriverPool driver;

  /** Small blocks stay, since asking the driver costs as much as a tiny kernel's share of work. */
  private final Shelf small;

  private final Shelf large;

  /** Freeing pinned memory waits for every kernel in the context, so some of that stays too. */
  private final Shelf pinned;

  /** A thread must not give up while another has taken the closed blocks, and waits for them. */
  private final ReentrantLock makingRoom = new ReentrantLock(true);

  private final AtomicLong liveBytes = new AtomicLong();
  private final AtomicLong peakBytes = new AtomicLong();
  private final AtomicLong pinnedBytes = new AtomicLong();

  /** The host never says that it is full, so the collector is run each time this has doubled. */
  private volatile long pinnedLimit = 1024 * MIB;

  /** Makes the driver's pool, which lasts until {@link #destroy}. */
  public Pool(Context context) {
    this.context = context;
    driver = new DriverPool(context);
    small = new Shelf(this::freeOnDevice, 64 * MIB);
    large = new Shelf(this::freeOnDevice, 0);
    pinned = new Shelf(this::freePinned, 256 * MIB);
  }

  /** Returns null if there is no room. The block may have work on the queue, and on no other. */
  Block takeOnDevice(long bytes, WorkQueue queue) {
    long size = rounded(bytes);
    Block block = (size <= MIB ? small : large).take(size, queue);
    if (block == null) {
      small.sweep();
      large.sweep();
      block = persistently(size, driver::allocate);
    }
    if (block != null) {
      long live = liveBytes.addAndGet(size);
      if (live > peakBytes.get()) {
        peakBytes.accumulateAndGet(live, Math::max);
      }
    }
    return block;
  }

  void putOnDevice(Block block) {
    liveBytes.addAndGet(-block.bytes);
    (block.bytes <= MIB ? small : large).put(block);
  }

  /** Tries again after each further way of making room, the cheapest first. */
  Block persistently(long size, LongFunction<Block> allocate) {
    Block block = size < LARGEST ? allocate.apply(size) : null;
    if (block != null || size > freeAndTotal()[1]) {
      return block;
    }
    makingRoom.lock();
    try {
      block = afterClosedArrays(size, allocate);
      if (block == null) {
        Lifetime.collect();
        block = afterClosedArrays(size, allocate);
      }
      return block;
    } finally {
      makingRoom.unlock();
    }
  }

  /** Other threads may take what has been freed, and close it again, so it tries several times. */
  private Block afterClosedArrays(long size, LongFunction<Block> allocate) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      small.empty(attempt > 0);
      large.empty(attempt > 0);
      driver.trim();
      Block block = allocate.apply(size);
      if (block != null || (attempt > 0 && freeAndTotal()[0] + pooledBytes() < size)) {
        return block;
      }
    }
    return null;
  }

  /** Returns null if the host has no room. */
  Block takePinned(long bytes) {
    long size = rounded(bytes);
    if (pinnedBytes.get() > pinnedLimit) {
      Lifetime.collect();
      pinnedLimit = Math.max(pinnedLimit, 2 * pinnedBytes.get());
    }
    Block block = pinned.take(size, null);
    if (block == null) {
      pinned.sweep();
      block = allocatePinned(size);
    }
    if (block == null) {
      Lifetime.collect();
      pinned.empty(true);
      block = allocatePinned(size);
    }
    pinnedBytes.addAndGet(block == null ? 0 : size);
    return block;
  }

  void putPinned(Block block) {
    pinnedBytes.addAndGet(-block.bytes);
    pinned.put(block);
    context.cleanUp(pinned::sweep);
  }

  private Block allocatePinned(long size) {
    Pointer start = new Pointer();
    return context.relaxed(
        () ->
            succeedsUnless(CUDA_ERROR_OUT_OF_MEMORY, () -> cuMemAllocHost(start, size))
                ? new Block(start, size)
                : null);
  }

  private void freePinned(Block block) {
    context.cleanUp(() -> context.callRelaxed(() -> cuMemFreeHost(block.start)));
  }

  private void freeOnDevice(Block block) {
    if (context.wasReset()) {
      cuMemFree((CUdeviceptr) block.start);
    } else {
      context.cleanUp(() -> driver.free(block));
    }
  }

  /** Few sizes make blocks easy to use again. A large one wastes less than a hundredth. */
  private static long rounded(long bytes) {
    long unit = Math.max(SMALLEST, Long.highestOneBit(bytes) / (bytes <= MIB ? 8 : 128));
    return bytes > LARGEST ? LARGEST : (bytes + unit - 1) & -unit;
  }

  /** Returns the device memory of the arrays that are open, or that a graph keeps. */
  public long liveBytes() {
    return liveBytes.get();
  }

  /** Returns the most that {@link #liveBytes} has been. */
  public long peakBytes() {
    return peakBytes.get();
  }

  /** Returns the device memory that is kept for new arrays. */
  public long pooledBytes() {
    return small.bytes() + large.bytes() + driver.spareBytes();
  }

  /** Returns the device's free bytes, and all of them. */
  public long[] freeAndTotal() {
    long[] free = {0};
    long[] total = {0};
    context.call(() -> cuMemGetInfo(free, total));
    return new long[] {free[0], total[0]};
  }

  /** Gives the memory of closed arrays back to the system, once their work is done. */
  public void trim() {
    small.empty(true);
    large.empty(true);
    pinned.empty(true);
    driver.trim();
  }

  /** Gives all back. No array is left. */
  public void destroy() {
    context.cleanUp(this::trim);
    try {
      try {
        small.discard();
        large.discard();
        pinned.discard();
      } finally {
        driver.destroy();
      }
    } catch (CudaException contextHasFailed) {
      // Whoever closed the Gpu has been told.
    }
  }
}
