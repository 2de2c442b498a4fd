package jcuda.rs.maths;

import java.util.function.Consumer;
import java.util.function.LongFunction;
import jcuda.rs.GpuStream;
import jcuda.rs.LongArray;

/**
 * Turns what only a kernel can find wrong, such as an index, into an exception. The kernel writes
 * the fault's kind and value to two longs of pinned memory.
 */
final class Faults {
  private static final long BAD_INDEX = 1;

  private final GpuStream stream;

  /** What all recorded kernels write to, since nothing can wait for them. Null until needed. */
  private volatile LongArray ofGraphs;

  Faults(GpuStream stream) {
    this.stream = stream;
  }

  /** Runs the work, waits for it unless it is being recorded, and throws what it has reported. */
  void check(Consumer<LongArray> work, LongFunction<RuntimeException> complaint) {
    if (stream.isCapturing()) {
      work.accept(prepareForGraphs());
      return;
    }
    try (LongArray fault = stream.gpu().pinnedLongs(2)) {
      fault.set(0, 0);
      work.accept(fault);
      if (fault.get(0) != 0) {
        throw complaint.apply(fault.get(1));
      }
    }
  }

  /** Best called before a capture, since an array from within one is zeroed by each run. */
  synchronized LongArray prepareForGraphs() {
    if (ofGraphs == null) {
      ofGraphs = stream.gpu().pinnedLongs(2);
    }
    return ofGraphs;
  }

  /** Waits for the graphs that can report, and throws their fault once. */
  void throwThoseOfGraphs() {
    if (ofGraphs == null || stream.isCapturing()) {
      return;
    }
    synchronized (this) {
      long kind = ofGraphs == null ? 0 : ofGraphs.get(0);
      if (kind != 0) {
        long value = ofGraphs.get(1);
        ofGraphs.set(0, 0);
        throw kind == BAD_INDEX
            ? new IndexOutOfBoundsException(
                "A graph met the index " + value + ", which is out of range")
            : new ArithmeticException("A graph met a matrix that it could not factorise");
      }
    }
  }

  synchronized void close() {
    LongArray last = ofGraphs;
    try {
      throwThoseOfGraphs();
    } finally {
      ofGraphs = null;
      if (last != null) {
        last.close();
      }
    }
  }
}
