package jcuda.rs.maths;

/** The different values of a tensor, and how often each occurs. */
public final class Counts {
  private final Tensor values;
  private final Tensor counts;

  Counts(Tensor values, Tensor counts) {
    this.values = values;
    this.counts = counts;
  }

  /** Returns the values, in ascending order. */
  public Tensor values() {
    return values;
  }

  /** Returns the count of each, as {@code I64}. */
  public Tensor counts() {
    return counts;
  }
}
