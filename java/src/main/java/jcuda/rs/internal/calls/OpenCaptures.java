package jcuda.rs.internal.calls;

import static jcuda.driver.CUresult.CUDA_ERROR_STREAM_CAPTURE_UNMATCHED;
import static jcuda.driver.CUresult.CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import jcuda.driver.CUgraph;
import jcuda.driver.CUstream;

/**
 * The captures that a program has begun with JCuda's calls. A question about a whole context would
 * spoil them.
 */
public final class OpenCaptures {
  /** Their streams. */
  private static final List<Object> OPEN = new ArrayList<>();

  private OpenCaptures() {}

  /** For the Java API, which keeps its own captures by their context. */
  public static int beginUnlisted(CUstream stream, int mode) {
    return Driver.cuStreamBeginCaptureDirectly(stream, mode);
  }

  /** Ends such a capture. */
  public static int endUnlisted(CUstream stream, CUgraph graph) {
    return Driver.cuStreamEndCaptureDirectly(stream, graph);
  }

  static int begin(Object stream, IntSupplier call) {
    synchronized (OPEN) {
      OPEN.removeIf(Lives::hasEnded);
      OPEN.add(stream);
    }
    boolean hasBegun = false;
    try {
      int status = call.getAsInt();
      hasBegun = status == 0;
      return status;
    } finally {
      if (!hasBegun) {
        forget(stream);
      }
    }
  }

  /**
   * Takes the status of the call that ends one, and returns it. The runtime has the same values.
   */
  static int ended(Object stream, int status) {
    if (status != CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD
        && status != CUDA_ERROR_STREAM_CAPTURE_UNMATCHED) {
      forget(stream);
    }
    return status;
  }

  private static void forget(Object stream) {
    synchronized (OPEN) {
      for (int i = 0; i < OPEN.size(); i++) {
        if (Lives.valueOf(OPEN.get(i)) == Lives.valueOf(stream)) {
          OPEN.remove(i);
          return;
        }
      }
    }
  }

  /** Runs a short call unless there is any, on whichever device, and returns whether it has run. */
  public static boolean runUnlessAny(Runnable call) {
    synchronized (OPEN) {
      OPEN.removeIf(Lives::hasEnded);
      if (OPEN.isEmpty()) {
        call.run();
      }
      return OPEN.isEmpty();
    }
  }
}
