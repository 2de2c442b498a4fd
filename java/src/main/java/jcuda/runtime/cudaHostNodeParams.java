package jcuda.runtime;

/** CUDA's struct {@code cudaHostNodeParams}: what a host node calls, and with which object. */
public class cudaHostNodeParams {
  public cudaHostFn fn;
  public Object userData;

  /** A node that does nothing. */
  public cudaHostNodeParams() {}

  @Override
  public String toString() {
    return "cudaHostNodeParams[fn=" + fn + ",userData=" + userData + "]";
  }
}
