package jcuda.rs;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import jcuda.rs.internal.memory.Pool;
import jcuda.rs.internal.work.Context;

/**
 * What all open {@link Gpu} objects of one device share: the order of its work, and its memory.
 *
 * <p>There must be only one pool. Driver 580 deadlocks, or crashes, when threads each make a pool,
 * free into it on the same stream, and destroy it. Plain C does so too, with no kernel and no copy,
 * and runs on with one pool or with a stream for each. So the pool is destroyed only after the last
 * Gpu, and the next is not made before that has ended.
 */
final class Device {
  private static final Map<Integer, Slot> SLOTS = new ConcurrentHashMap<>();

  final Context context;
  final Pool pool;
  private final Slot slot;
  private int users;

  private static final class Slot {
    final ReentrantLock lock = new ReentrantLock();
    Device open;
  }

  private Device(int ordinal, Slot slot) {
    this.slot = slot;
    context = new Context(ordinal);
    try {
      pool = new Pool(context);
    } catch (RuntimeException failure) {
      context.release();
      throw failure;
    }
  }

  /** Returns the device, until {@link #release}. */
  static Device acquire(int ordinal) {
    Slot slot = SLOTS.computeIfAbsent(ordinal, unused -> new Slot());
    slot.lock.lock();
    try {
      if (slot.open == null || slot.open.context.wasReset()) {
        slot.open = new Device(ordinal, slot);
      } else {
        slot.open.context.requireUsable();
      }
      slot.open.users++;
      return slot.open;
    } finally {
      slot.lock.unlock();
    }
  }

  void release() {
    slot.lock.lock();
    try {
      if (--users == 0) {
        slot.open = slot.open == this ? null : slot.open;
        pool.destroy();
        context.release();
      }
    } finally {
      slot.lock.unlock();
    }
  }
}
