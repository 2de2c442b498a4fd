package jcuda.rs.maths;

/** Elements that were picked from each row, with their positions in it. */
public final class Selection {
  private final Tensor values;
  private final Tensor indices;

  Selection(Tensor values, Tensor indices) {
    this.values = values;
    this.indices = indices;
  }

  /** Returns the elements, the best first. */
  public Tensor values() {
    return values;
  }

  /** Returns the position of each along the last axis, as {@code I64}. */
  public Tensor indices() {
    return indices;
  }
}
