package jcuda.jcufft;

import jcuda.rs.internal.calls.Life;
import jcuda.runtime.cudaStream_t;

/** A plan of cuFFT's, which a call fills and later calls take. */
public class cufftHandle extends Life.Holder {
  // The natives read and write this by name.
  private int plan;

  /** What the transforms of Java arrays must know. Each is null until it is set. */
  Layout layout;

  cudaStream_t stream;

  /** Starts empty. */
  public cufftHandle() {}

  @Override
  public String toString() {
    return "cufftHandle[" + (layout == null ? "uninitialized" : "id=" + plan + "," + layout) + "]";
  }
}
