package jcuda.rs.internal.memory;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import jcuda.rs.internal.work.History;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Memory;
import jcuda.rs.internal.work.WorkQueue;

/** An array's memory that comes from the {@link Pool}. */
public final class Allocation extends Memory {
  /** A ByteBuffer is shorter than 2 GiB. */
  private static final int VIEW_BYTES = 1 << 30;

  private final Pool pool;

  /** Null if it has no bytes. */
  private final Block block;

  private final Supplier<String> name;

  /** Null unless it is pinned. */
  private final ByteBuffer[] views;

  private Allocation(Pool pool, Block block, long bytes, boolean isPinned, Supplier<String> name) {
    super(
        pool.context,
        block == null ? 0 : block.address + Guards.BYTES,
        bytes,
        block == null ? new History() : block.history);
    this.pool = pool;
    this.block = block;
    this.name = name;
    views = isPinned ? new ByteBuffer[(int) ((bytes + VIEW_BYTES - 1) / VIEW_BYTES)] : null;
  }

  /**
   * Returns new memory, or null if there is no room.
   *
   * @param queue the stream that is likely to use it first, or null for pinned memory
   * @param parent held by the caller
   * @param owner what keeps it from being collected
   */
  public static Allocation make(
      Pool pool,
      long bytes,
      WorkQueue queue,
      Lifetime parent,
      Object owner,
      Supplier<String> name) {
    pool.context.requireUsable();
    Block block = null;
    if (bytes > 0) {
      long size = Math.max(bytes, bytes + 2 * Guards.BYTES);
      // Guards are written at once, so their block must be idle.
      WorkQueue user = Guards.BYTES == 0 ? queue : null;
      block = queue == null ? pool.takePinned(size) : pool.takeOnDevice(size, user);
      if (block == null) {
        return null;
      }
    }
    Allocation memory = new Allocation(pool, block, bytes, queue == null, name);
    memory.lifetime = parent.child(owner, name, memory::release);
    try {
      memory.prepare();
    } catch (RuntimeException failure) {
      memory.lifetime.close();
      throw failure;
    }
    return memory;
  }

  private void prepare() {
    for (int i = 0; views != null && i < views.length; i++) {
      long start = (long) i * VIEW_BYTES;
      views[i] =
          block.start.getByteBuffer(Guards.BYTES + start, Math.min(VIEW_BYTES, bytes - start));
    }
    if (Guards.BYTES > 0 && block != null) {
      Guards.write(this);
    }
  }

  /** Returns whether it is host memory. */
  public boolean isPinned() {
    return views != null;
  }

  /** Of pinned memory: the view that has this byte, which is at {@link #indexInView}. */
  public ByteBuffer viewOf(long offset) {
    return views[(int) (offset / VIEW_BYTES)];
  }

  /** Returns where a byte is in its view. */
  public static int indexInView(long offset) {
    return (int) (offset % VIEW_BYTES);
  }

  @Override
  protected void checkBounds(Object culprit) {
    if (block != null) {
      Guards.check(this, culprit);
    }
  }

  @Override
  public String toString() {
    return name.get();
  }

  private void release() {
    if (block == null) {
      return;
    }
    retire();
    if (isPinned()) {
      pool.putPinned(block);
    } else {
      pool.putOnDevice(block);
    }
  }
}
