package jcuda.jcudnn;

/** Receives the log of cuDNN. */
public interface cudnnCallback {
  /** Takes a {@link cudnnSeverity}, the object that it was set with, details, and the message. */
  void call(int severity, Object userData, cudnnDebug details, String message);
}
