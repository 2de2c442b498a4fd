package jcuda.rs.internal.compile;

/** A source does not compile or link. The API throws it on as a {@code CompileException}. */
public final class CompileFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public final String log;

  CompileFailure(String message, String log) {
    super(message);
    this.log = log;
  }
}
