package jcuda.runtime;

/** Runs on a thread of CUDA's when a stream reaches it. It must not call CUDA. */
public interface cudaStreamCallback {
  /** Takes the stream, its {@link cudaError}, and the object that it was queued with. */
  void call(cudaStream_t stream, int status, Object userData);
}
