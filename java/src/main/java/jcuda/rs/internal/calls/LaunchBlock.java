package jcuda.rs.internal.calls;

import static jcuda.driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
import static jcuda.driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_COOPERATIVE;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicReferenceArray;
import jcuda.Internals;
import jcuda.Pointer;

/**
 * One launch, written to native memory so that the native needs no JNI call. Take a block, fill it
 * and launch it; it then passes to another launch. One that is never launched is just garbage.
 */
public final class LaunchBlock {
  /** The result for values that may not suit the kernel. CUDA has no such status. */
  public static final int NOT_LAUNCHED = -1;

  public static final int MOST_ATTRIBUTES = 4;

  // The native's Header: the attributes, C's CUlaunchConfig, and what it lacks.
  private static final int ATTRIBUTE_BYTES = 72;
  private static final int SHAPE = MOST_ATTRIBUTES * ATTRIBUTE_BYTES;
  private static final int STREAM = SHAPE + 32;
  private static final int ATTRIBUTE_COUNT = SHAPE + 48;
  private static final int FUNCTION = SHAPE + 56;
  private static final int CONTEXT = FUNCTION + 8;
  private static final int COUNTS = CONTEXT + 8;
  private static final int FLAGS = COUNTS + 8;
  private static final int RECORDS = FLAGS + 8;

  private static final int WORD_RECORD = 2 * Long.BYTES;
  private static final int USUAL_VALUES = 256;

  /** A driver that does not tell a parameter's size may read this far past its value. */
  private static final int SLACK = 32 * 1024;

  // Virtual threads are too many to have a block each. The gaps keep the slots on lines of their
  // own.
  private static final int SLOTS = 64;
  private static final int GAP = 16;
  private static final AtomicReferenceArray<LaunchBlock> IDLE =
      new AtomicReferenceArray<>(SLOTS * GAP);

  static {
    Support.load("JCudaDriver");
  }

  private ByteBuffer memory;
  private long address;
  private int end;
  private int count;
  private int attributes;
  private boolean isConfigured;
  private boolean isUnchecked;

  private LaunchBlock() {
    allocate(RECORDS + USUAL_VALUES * WORD_RECORD);
  }

  /** Returns an empty block. */
  public static LaunchBlock take() {
    LaunchBlock block = IDLE.getAndSet(slot(0), null);
    for (int step = 1; block == null; step++) {
      block = step < SLOTS ? IDLE.getAndSet(slot(step), null) : new LaunchBlock();
    }
    block.end = RECORDS;
    block.count = block.attributes = 0;
    block.isConfigured = block.isUnchecked = false;
    return block;
  }

  /** Gives the block up without a launch. */
  public void release() {
    for (int step = 0; step < SLOTS; step++) {
      if (IDLE.get(slot(step)) == null) {
        IDLE.lazySet(slot(step), this);
        return;
      }
    }
  }

  @SuppressWarnings("deprecation") // Its successor is not in Java 8.
  private static int slot(int step) {
    return (int) (Thread.currentThread().getId() + step & SLOTS - 1) * GAP;
  }

  /** Sets the grid, the block and the bytes of dynamic shared memory. */
  public void shape(int gx, int gy, int gz, int bx, int by, int bz, int sharedBytes) {
    memory.putLong(SHAPE, pair(gx, gy));
    memory.putLong(SHAPE + 8, pair(gz, bx));
    memory.putLong(SHAPE + 16, pair(by, bz));
    memory.putInt(SHAPE + 24, sharedBytes);
  }

  /** Makes it a call of {@code cuLaunchKernelEx}, as any attribute does. */
  public void configured() {
    isConfigured = true;
  }

  /** Adds an attribute whose value is up to three ints. */
  public void attribute(int id, int first, int second, int third) {
    if (attributes == MOST_ATTRIBUTES) {
      throw new IllegalStateException("A launch block has no room for another attribute");
    }
    int at = attributes++ * ATTRIBUTE_BYTES;
    memory.putInt(at, id);
    memory.putLong(at + 8, pair(first, second));
    memory.putInt(at + 16, third);
    isConfigured = true;
  }

  /** Sets the size of a cluster, in blocks. */
  public void cluster(int x, int y, int z) {
    attribute(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, x, y, z);
  }

  /** Lets the whole grid synchronise. */
  public void cooperative() {
    attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, 1, 0, 0);
  }

  /** Adds a parameter of up to 8 bytes, which the caller has checked. */
  public void add(long word) {
    int at = record(Long.BYTES);
    memory.putLong(at, word);
  }

  /** Adds a parameter of any size, which the caller has checked. */
  public void add(byte[] struct) {
    int at = record(struct.length);
    memory.putLong(end - Long.BYTES, 0);
    for (int i = 0; i < struct.length; i++) {
      memory.put(at + i, struct[i]);
    }
  }

  /**
   * Takes all parameters from JCuda's list, for the native to compare with the kernel's. Returns
   * false if they are too unusual.
   */
  public boolean setParameters(Pointer list) {
    count = Internals.putParameters(list, USUAL_VALUES, memory, RECORDS);
    end = RECORDS + count * WORD_RECORD;
    isUnchecked = true;
    return count >= 0;
  }

  /** Launches in a context, or with 0 in the thread's own, and returns the status. */
  public int launch(long context, long function, long stream) {
    memory.putLong(STREAM, stream);
    memory.putInt(ATTRIBUTE_COUNT, attributes);
    memory.putLong(FUNCTION, function);
    memory.putLong(CONTEXT, context);
    memory.putLong(COUNTS, pair(count, (end - RECORDS) / Long.BYTES));
    memory.putLong(FLAGS, pair(isConfigured ? 1 : 0, isUnchecked ? 1 : 0));
    try {
      return launchNative(address);
    } finally {
      release();
    }
  }

  /** Starts a record, and returns where its value goes. */
  private int record(int size) {
    int at = end + Long.BYTES;
    end = at + (Math.max(size, 1) + 7 & -8);
    if (end > memory.capacity() - SLACK) {
      ByteBuffer old = memory;
      allocate(2 * end);
      memory.duplicate().put(old);
    }
    memory.putLong(at - Long.BYTES, size);
    count++;
    return at;
  }

  private void allocate(int bytes) {
    memory = ByteBuffer.allocateDirect(bytes + SLACK).order(ByteOrder.nativeOrder());
    address = locateNative(Pointer.to(memory));
  }

  private static long pair(int low, int high) {
    return (long) high << 32 | low & 0xffffffffL;
  }

  private static native int launchNative(long block);

  private static native long locateNative(Pointer block);
}
