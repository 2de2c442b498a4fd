package jcuda.runtime;

/** Runs on a thread of CUDA's when a stream or a graph reaches it. It must not call CUDA. */
public interface cudaHostFn {
  /** Takes the object that it was queued with. */
  void call(Object userData);
}
