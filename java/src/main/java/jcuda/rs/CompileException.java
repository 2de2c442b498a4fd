package jcuda.rs;

import jcuda.CudaException;

/** A source does not compile. The message has the log, NVRTC's version and the options. */
public final class CompileException extends CudaException {
  private static final long serialVersionUID = 1;

  private final String log;

  CompileException(String message, String log) {
    super(message);
    this.log = log;
  }

  /** Returns the compiler's log alone. Its line numbers are those of the source. */
  public String log() {
    return log;
  }
}
