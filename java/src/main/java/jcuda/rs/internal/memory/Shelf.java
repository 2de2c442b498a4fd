package jcuda.rs.internal.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jcuda.rs.internal.work.WorkQueue;

/**
 * The blocks of closed arrays, whose work may not be done yet. Each call looks at only a few, so
 * that the cost does not grow with their number, and none calls CUDA under the lock.
 */
final class Shelf {
  private static final int FEW = 8;

  /** The size that was used longest ago is first, and so is its oldest block. */
  private final Map<Long, Deque<Block>> bySize = new LinkedHashMap<>(16, 0.75f, true);

  private final Consumer<Block> free;
  private final long bytesKept;
  private volatile long bytes;

  /** Takes what gives a block back to the driver, and how much a {@link #sweep} leaves. */
  Shelf(Consumer<Block> free, long bytesKept) {
    this.free = free;
    this.bytesKept = bytesKept;
  }

  long bytes() {
    return bytes;
  }

  synchronized void put(Block block) {
    bySize.computeIfAbsent(block.bytes, size -> new ArrayDeque<>()).addLast(block);
    bytes += block.bytes;
  }

  /** Returns a block that is idle or whose work is all on the queue, if one is given; or null. */
  Block take(long size, WorkQueue queue) {
    Block block;
    synchronized (this) {
      Deque<Block> blocks = bySize.get(size);
      if (blocks == null || blocks.isEmpty()) {
        return null;
      }
      Iterator<Block> newest = blocks.descendingIterator();
      for (int i = 0; i < FEW && newest.hasNext(); i++) {
        block = newest.next();
        if (block.history.isFreeFor(queue)) {
          newest.remove();
          bytes -= size;
          return block;
        }
      }
      block = blocks.removeFirst();
      bytes -= size;
    }
    return isDoneOrPutBack(block) ? block : null;
  }

  /** Gives some of the oldest idle blocks back, for arrays of other sizes. */
  void sweep() {
    for (Block block : bytes > bytesKept ? takeOldest(FEW, bytesKept) : new ArrayList<Block>()) {
      if (isDoneOrPutBack(block)) {
        free.accept(block);
      }
    }
  }

  /** Gives back the blocks that are idle, or all of them once their work is done. */
  void empty(boolean waits) {
    Deque<Block> blocks = new ArrayDeque<>(takeOldest(Integer.MAX_VALUE, -1));
    try {
      while (!blocks.isEmpty()) {
        if (waits) {
          blocks.peek().history.await();
        }
        boolean isIdle = waits || blocks.peek().history.isDone();
        (isIdle ? free : (Consumer<Block>) this::put).accept(blocks.pop());
      }
    } finally {
      blocks.forEach(this::put);
    }
  }

  /** For a context that has failed, in which no work goes on. */
  void discard() {
    takeOldest(Integer.MAX_VALUE, -1).forEach(free);
  }

  private boolean isDoneOrPutBack(Block block) {
    boolean isDone = false;
    try {
      isDone = block.history.isDone();
      return isDone;
    } finally {
      if (!isDone) {
        put(block);
      }
    }
  }

  private synchronized List<Block> takeOldest(int most, long bytesLeft) {
    List<Block> taken = new ArrayList<>();
    for (Iterator<Deque<Block>> sizes = bySize.values().iterator(); sizes.hasNext(); ) {
      Deque<Block> blocks = sizes.next();
      while (!blocks.isEmpty()) {
        if (taken.size() == most || bytes <= bytesLeft) {
          return taken;
        }
        bytes -= blocks.getFirst().bytes;
        taken.add(blocks.removeFirst());
      }
      sizes.remove();
    }
    return taken;
  }
}
