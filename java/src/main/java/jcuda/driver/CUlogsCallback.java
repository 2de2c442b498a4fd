package jcuda.driver;

/** Receives the driver's error log. It runs within the call that fails, and must not call CUDA. */
public interface CUlogsCallback {
  /** Takes the object that it was registered with, a {@link CUlogLevel}, and the message. */
  void call(Object userData, int logLevel, String message);
}
