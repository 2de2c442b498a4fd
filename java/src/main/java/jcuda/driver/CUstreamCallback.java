package jcuda.driver;

/** Runs on a thread of CUDA's when a stream reaches it. It must not call CUDA. */
public interface CUstreamCallback {
  /** Takes the stream, its {@link CUresult}, and the object that it was queued with. */
  void call(CUstream hStream, int status, Object userData);
}
