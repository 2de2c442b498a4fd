package jcuda.rs.maths;

import java.util.function.Consumer;
import java.util.function.LongFunction;
import jcuda.rs.GpuStream;
import jcuda.rs.LongArray;

/**
 * Turns an index that a kernel finds out of range into an exception. The kernel writes a 1 and the
 * index to pinned memory.
 */
final class Faults {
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
      if (ofGraphs != null && ofGraphs.get(0) != 0) {
        long index = ofGraphs.get(1);
        ofGraphs.set(0, 0);
        throw new IndexOutOfBoundsException(
            "A graph met the index " + index + ", which is out of range");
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
