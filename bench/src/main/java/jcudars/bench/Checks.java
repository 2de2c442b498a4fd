package jcudars.bench;

/** A wrong result ends the benchmark, so that its time is never reported. */
public final class Checks {
  private Checks() {}

  /** Requires that a CUDA call succeeded. */
  public static void check(int status) {
    if (status != 0) {
      throw new IllegalStateException("a CUDA call failed with code " + status);
    }
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException(otherwise);
    }
  }
}
